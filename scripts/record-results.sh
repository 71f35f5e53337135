#!/bin/sh
# Makes the runs behind docs/results.md, each as FOLDER/RUN.jsonl, in about 50 minutes on two idle CPUs.
#
#     cargo build --release --features kissat
#     scripts/record-results.sh target/release FOLDER [RUN...]
#
# It needs `fzn-chuffed` on the PATH, and OR-Tools in `python3`. The run `foundry` is skipped unless FOUNDRY is the
# command of a worker for Tiling Foundry's optimized solver.
# shellcheck disable=SC2035,SC2046,SC2086 # `each` and the lists of flags make several words.
set -eu

[ $# -ge 2 ] && [ -x "$1/wangbench" ] || { echo "usage: $0 FOLDER_WITH_WANGBENCH FOLDER [RUN...]" >&2; exit 2; }
wangbench=$(cd "$1" && pwd)/wangbench
scripts=$(cd "$(dirname "$0")" && pwd)
records=$(mkdir -p "$2" && cd "$2" && pwd)
shift 2
[ $# -gt 0 ] || set -- search broad drawn hard-pinned cuts targets squares largest-squares metallic \
    formulas foundry scaling ablation threads
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'exit 130' INT TERM
cd "$work"

# timed SAMPLES SECONDS FLAG... times solving and verifying. A run that fails is reported, and the others still take place.
timed() {
    samples=$1 seconds=$2 && shift 2
    "$wangbench" compare --output "$records/$run.jsonl" --scope wang-solve-verified --samples $samples \
        --timeout-seconds $seconds --memory-limit-mib 6144 "$@" 2>table || { tail -n 40 table >&2; status=1; }
}
# solving adds the optimized solver, on one CPU.
solving() { timed "$@" --engine native-optimized --pin 1; }
# with_peers adds both configurations of Kissat, Chuffed and CP-SAT as well.
with_peers() {
    solving "$@" $kissats --fzn-solver 'chuffed=fzn-chuffed -f' --engine chuffed \
        --worker "cp-sat=python3 -B '$scripts/../examples/cpsat_worker.py'" --engine cp-sat
}
# each FLAG VALUE... repeats the flag before each value.
each() { flag=$1 && shift && for value; do printf '%s %s ' "$flag" "$value"; done; }
# given VALUE says whether it is not empty.
given() { [ -n "$1" ] || { echo "$run: skipped" >&2 && return 1; }; }
# generate reads lines of FAMILY SIZE [SEED], and writes each problem into the current folder.
generate() {
    grep -v '^#' | while read -r family size seed; do
        "$wangbench" generate --family $family --size $size --seed ${seed:-0} >"${family}_$size.json"
    done
}
# draw SEED writes new problems of all kinds into the current folder. The solver's shares were fitted on other seeds.
draw() { python3 -B "$scripts/draw-problems.py" "$wangbench" $1 .; }
# slow prints the corpus cases that took the optimized solver 0.1 to 10 s in the runs made so far.
slow() {
    cat "$records"/search.jsonl "$records"/broad.jsonl | grep '"record":"summary"' | grep '"engine":"native-optimized"' |
        grep -E '"median_ns_per_iteration":[0-9]{9,10}[,}]' | sed -nE 's/.*"case":"([a-z0-9_]+)".*/\1/p' | sort -u
}

kissats='--engine wang-kissat --engine wang-kissat-default'
orders=$(each --variant plain shuffle:1 shuffle:2 shuffle:3 shuffle:4 transpose)
free='jeandel_rao_10_212 culik_400 kari_400 jeandel_rao_1000 labbe_19_1000 robinson_1000'

status=0
for run; do
    start=$(date +%s) && rm -f ./*
    case $run in
    search) with_peers 1 4 --preset search ;;
    broad) with_peers 1 4 --preset broad --certify ;;
    drawn) draw 5; with_peers 1 1.5 --case *.json ;;
    hard-pinned) generate <"$scripts/cases/hard-pinned.txt"; solving 1 10 --case *.json $kissats --certify ;;
    cuts) generate <"$scripts/cases/cuts.txt"; solving 3 30 --case *.json --certify ;;
    targets) # The band is longer than `generate` allows.
        echo '{"tiles": "cohen", "width": 200000000, "height": 8, "north": 0}' >cohen_band.json
        cat "$scripts/cases/targets.txt" "$scripts/cases/large-targets.txt" | generate
        solving 3 10 --case *.json --certify ;;
    squares) solving 1 5 --case $free $orders ;;
    largest-squares) solving 3 30 --case jeandel_rao_5000 ammann_5000 metallic_3_5000 metallic_9_5000 $orders ;;
    metallic)
        printf 'metallic 1000 1000 %s 0\n' 5 13 26 35 | python3 -B "$scripts/puzzles" .
        solving 1 10 --case *.json $(each --variant plain shuffle:1 shuffle:2 transpose) ;;
    formulas)
        for recipe in planted-24 planted-36 planted-48 planted-72 refuted-24 refuted-36 refuted-48; do
            "$wangbench" generate --family ${recipe%-*} --variables ${recipe#*-} --seed 6101 >$recipe.cm13
        done
        solving 5 30 --case *.cm13 ;;
    foundry)
        given "${FOUNDRY-}" && solving 3 10 --worker "foundry=$FOUNDRY" --engine foundry --case pipeline_unsat pipeline_sat \
            yang_zhang_unsat_6 yang_zhang_sat_6 yang_zhang_sat_12 planted_12 planted_24 refuted_24 ;;
    scaling) solving 1 10 --preset scaling $kissats --engine native-reference --engine wang-z3 --certify ;;
    ablation)
        draw 6
        generate <"$scripts/cases/large-targets.txt"
        solving 1 1 --case . $free --ablate ;;
    threads) timed 3 15 --case $(slow) --threads 2 --engine native-optimized --engine native-parallel ;;
    *) echo "there is no run called $run" >&2 && exit 2 ;;
    esac
    echo "$run: $(($(date +%s) - start)) s" >&2
done
exit $status
