#!/bin/sh
# Makes the runs behind docs/results.md, each as FOLDER/RUN.jsonl, in about 20 minutes on two idle CPUs.
#
#     cargo build --release --features kissat
#     scripts/record-results.sh target/release FOLDER [RUN...]
#
# Some runs need other programs, and are skipped without their commands: CADICAL for a DIMACS solver, and for workers
# FOUNDRY_OPTIMIZED and FOUNDRY_REFERENCE (Tiling Foundry's solvers) and PREVIOUS (an earlier `wangbench worker`).
# shellcheck disable=SC2035,SC2046,SC2086 # `each` and the lists of flags make several words.
set -eu

[ $# -ge 2 ] && [ -x "$1/wangbench" ] || { echo "usage: $0 FOLDER_WITH_WANGBENCH FOLDER [RUN...]" >&2; exit 2; }
wangbench=$(cd "$1" && pwd)/wangbench
scripts=$(cd "$(dirname "$0")" && pwd)
records=$(mkdir -p "$2" && cd "$2" && pwd)
shift 2
[ $# -gt 0 ] || set -- broad hunt puzzles large-puzzles tuning tilesets squares largest-squares pinned hard-pinned targets hard \
    formulas peers peers-large previous-scaling previous-hard previous-tilesets threads smoke scaling \
    sizes few-pins metallic targets-kissat cadical
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'exit 130' INT TERM
cd "$work"

# A run that fails is reported, and the others still take place.
record() { "$wangbench" compare --output "$records/$run.jsonl" "$@" 2>table || { tail -n 40 table >&2; status=1; }; }
# timed SAMPLES SECONDS FLAG... times solving and verifying; `solving` adds the optimized solver, on one CPU.
timed() {
    samples=$1 seconds=$2 && shift 2
    record --scope wang-solve-verified --samples $samples --timeout-seconds $seconds "$@"
}
solving() { timed "$@" --engine native-optimized --pin 1; }
# each FLAG VALUE... repeats the flag before each value.
each() { flag=$1 && shift && for value; do printf '%s %s ' "$flag" "$value"; done; }
# given COMMAND... says whether none is empty.
given() { for command; do [ -n "$command" ] || { echo "$run: skipped" >&2 && return 1; }; done; }
foundry() {
    given "${FOUNDRY_OPTIMIZED-}" "${FOUNDRY_REFERENCE-}" || return 0
    solving "$@" --engine foundry --worker "foundry=$FOUNDRY_OPTIMIZED" --worker "foundry-reference=$FOUNDRY_REFERENCE"
}
# previous SAMPLES PRESET runs both builds as workers, so that their processes do the same work.
previous() {
    given "${PREVIOUS-}" || return 0
    timed $1 3 --preset $2 --pin 1 --worker "current='$wangbench' worker" --worker "previous=$PREVIOUS" \
        --engine current --engine previous
}
# generate reads lines of FAMILY SIZE [SEED], and writes each problem into the current folder.
generate() {
    grep -v '^#' | while read -r family size seed; do
        "$wangbench" generate --family $family --size $size --seed ${seed:-0} >"${family}_$size.json"
    done
}
# slow prints the corpus cases that took the optimized solver 0.1 to 10 s in the runs made so far.
slow() {
    cat "$records"/*.jsonl | grep '"record":"summary"' | grep '"engine":"native-optimized"' |
        grep -E '"median_ns_per_iteration":[0-9]{9,10}[,}]' | sed -nE 's/.*"case":"([a-z0-9_]+)".*/\1/p' | sort -u
}

kissats='--engine wang-kissat --engine wang-kissat-default --memory-limit-mib 6144'
orders=$(each --variant plain shuffle:1 shuffle:2 shuffle:3 shuffle:4 transpose)
pinned='jeandel_rao_55_pinned jeandel_rao_10_55_pinned kari_45_pinned metallic_3_60_pinned pinned_jeandel_rao_18_60
    pinned_culik_40_40 pinned_labbe_19_16_110 pinned_ammann_40_110 pinned_metallic_3_32_72'
free='jeandel_rao_10_212 culik_400 kari_400 jeandel_rao_1000 labbe_19_1000 robinson_1000'

status=0
for run; do
    start=$(date +%s) && rm -f ./*
    case $run in
    broad) solving 1 10 --preset broad $kissats --certify ;;
    hunt) generate <"$scripts/cases/hunt.txt"; solving 1 2 --case *.json $kissats --certify ;;
    puzzles) python3 "$scripts/puzzles" . <"$scripts/cases/puzzles.txt"; solving 1 3 --case *.json $kissats --certify ;;
    large-puzzles) python3 "$scripts/puzzles" . <"$scripts/cases/large-puzzles.txt"; solving 1 15 --case *.json $kissats ;;
    metallic)
        printf 'metallic 1000 1000 %s 0\n' 5 13 26 35 | python3 "$scripts/puzzles" .
        solving 1 10 --case *.json $(each --variant plain shuffle:1 shuffle:2 transpose) ;;
    tuning)
        generate <"$scripts/cases/tuning.txt"
        echo alignment 35 40 29 1328 | python3 "$scripts/puzzles" .
        solving 3 5 --case *.json $kissats ;;
    tilesets) solving 1 10 --preset tilesets $kissats --certify ;;
    squares) solving 1 5 --case $free $pinned $orders ;;
    largest-squares) solving 3 30 --case jeandel_rao_5000 ammann_5000 metallic_3_5000 metallic_9_5000 $orders --memory-limit-mib 4096 ;;
    few-pins)
        for set in ammann jeandel-rao kari culik metallic-9; do printf "pinned:$set,5 %s 7001\n" 300 1000; done | generate
        solving 3 5 --case *.json ;;
    hard-pinned) generate <"$scripts/cases/hard-pinned.txt"; solving 1 30 --case *.json $kissats --certify ;;
    pinned) solving 1 10 --case $pinned $kissats --certify ;;
    targets) # The band is longer than `generate` allows.
        echo '{"tiles": "cohen", "width": 200000000, "height": 8, "north": 0}' >cohen_band.json
        cat "$scripts/cases/targets.txt" "$scripts/cases/large-targets.txt" | generate
        solving 3 10 --case *.json --memory-limit-mib 6144 --certify ;;
    targets-kissat) generate <"$scripts/cases/targets.txt"; solving 1 1 --case *.json $kissats ;;
    sizes)
        for set in cohen ammann metallic-3 jeandel-rao culik kari; do printf "free:$set %s\n" 23 47 95 133 190 265 380; done | generate
        solving 3 2 --case *.json ;;
    hard) solving 7 30 --preset hard --certify ;;
    formulas)
        for recipe in planted-24 planted-36 planted-48 planted-72 refuted-24 refuted-36 refuted-48; do
            "$wangbench" generate --family ${recipe%-*} --variables ${recipe#*-} --seed 6101 >$recipe.cm13
        done
        solving 5 30 --case *.cm13 ;;
    smoke) record --preset smoke --pin 1 --samples 5 --certify ;;
    scaling) solving 1 10 --preset scaling $kissats --engine wang-z3 --certify ;;
    peers) foundry 15 10 --preset scaling --engine native-reference --engine foundry-reference ;;
    peers-large) foundry 3 10 --case planted_12 planted_24 refuted_12 refuted_24 ;;
    previous-scaling) previous 31 scaling ;;
    previous-hard | previous-tilesets) previous 5 ${run#*-} ;;
    threads)
        generate <"$scripts/cases/hard-pinned.txt"
        python3 "$scripts/puzzles" . <"$scripts/cases/large-puzzles.txt"
        timed 3 15 --case $(slow) *.json --threads 2 --engine native-optimized --engine native-parallel ;;
    cadical) given "${CADICAL-}" && solving 1 10 --preset broad --sat-solver "cadical=$CADICAL" --engine cadical ;;
    *) echo "there is no run called $run" >&2 && exit 2 ;;
    esac
    echo "$run: $(($(date +%s) - start)) s" >&2
done
exit $status
