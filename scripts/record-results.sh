#!/bin/sh
# Makes the runs behind docs/results.md. It takes about 25 minutes, on two CPUs with nothing else to do.
#
#     cargo build --release --features kissat
#     scripts/record-results.sh target/release FOLDER [RUN...]
#
# Each run becomes FOLDER/RUN.jsonl. `scaling` needs the z3 program on PATH, and `cadical` that solver.
set -eu

[ $# -ge 2 ] && [ -x "$1/wangbench" ] || { echo "usage: $0 FOLDER_WITH_WANGBENCH FOLDER [RUN...]" >&2; exit 2; }
wangbench=$(cd "$1" && pwd)/wangbench
mkdir -p "$2"
records=$(cd "$2" && pwd)
shift 2
[ $# -gt 0 ] || set -- smoke scaling small hard hard-reference unseen symmetry tilesets shuffles cadical \
    unseen-sets tile-counts parallel-formulas parallel-tilesets
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'exit 130' INT TERM
cd "$work"

record() { "$wangbench" compare --output "$records/$run.jsonl" "$@" 2>table || { cat table >&2; exit 1; }; }
solving() { record --scope wang-solve-verified --engine native-optimized "$@"; }
# each FLAG VALUE... repeats the flag before each value.
each() {
    flag=$1
    shift
    for value; do printf '%s %s ' "$flag" "$value"; done
}

# buried GROUPS PLACE writes a thrash formula with its contradictory pair after PLACE of the groups.
buried() {
    awk -v groups="$1" -v place="$2" 'BEGIN {
        print "p cm13", 3 * groups + 2, 3 * groups + 2
        for (group = 0; group <= groups; group++) {
            if (group == place) { print v + 1, v + 1, v + 2, 0; print v + 1, v + 2, v + 2, 0; v += 2 }
            if (group < groups) { for (copy = 0; copy < 3; copy++) print v + 1, v + 2, v + 3, 0; v += 3 }
        }
    }' >"buried_$1_at_$2.cm13"
}

# repeated COUNT writes a square for Ammann's 16 tiles, repeated to make COUNT tiles.
repeated() {
    awk -v count="$1" 'BEGIN {
        split("0011 2233 3344 5522 2343 2523 3234 5232 1402 1305 0403 1215 3150 4120 2151 4030", tiles)
        printf "{\"width\": 150, \"height\": 150, \"tiles\": ["
        for (tile = 0; tile < count; tile++) {
            colors = tiles[tile % 16 + 1]
            gsub(/./, ",&", colors)
            printf "%s[%s]", tile ? ", " : "", substr(colors, 2)
        }
        print "]}"
    }' >"$(printf 'ammann_as_%04d.json' "$1")"
}

rectangle() { echo "{\"tiles\": \"$1\", \"width\": $2, \"height\": $3}" >"$1_$2x$3.json"; }

slow_sets='culik_100 kari_100 jeandel_rao_10_100 cohen_8_odd_boundary jeandel_rao_55_pinned jeandel_rao_10_55_pinned
    kari_45_pinned'
quick_sets="ammann_150 metallic_3_100 metallic_3_60_pinned culik_60 kari_60 jeandel_rao_10_60 jeandel_rao_70 jeandel_rao_100
    jeandel_vanier_7_15 $(seq -f jeandel_rao_without_%g 0 10)"
shuffles=$(each --variant plain shuffle:1 shuffle:2 shuffle:3 shuffle:4)

# shellcheck disable=SC2035,SC2046,SC2086 # `each` and the lists above make several words.
for run; do
    echo "$run" >&2
    rm -f ./*
    case $run in
    smoke)
        record --preset smoke --pin 1 $(each --engine native-reference native-optimized boolean-z3 wang-z3 wang-z3-int) ;;
    scaling)
        solving --preset scaling --pin 1 --samples 3 --timeout-seconds 120 --sat-solver 'z3-program=z3 -dimacs -model' \
            $(each --engine native-reference wang-kissat wang-z3 z3-program) ;;
    small)
        solving --preset scaling --samples 31 --engine native-parallel ;;
    hard)
        record --preset hard --pin 1 --engine native-optimized ;;
    hard-reference)
        solving --preset hard --pin 1 --samples 1 --timeout-seconds 5 --memory-limit-mib 4096 --engine native-reference ;;
    unseen)
        for size in 24 36; do
            for family in planted refuted; do
                "$wangbench" generate --family $family --variables $size --seed 77 >"${family}_${size}_seed_77.cm13"
            done
        done
        "$wangbench" generate --family planted --variables 72 --seed 77 >planted_72_seed_77.cm13
        buried 8 3 && buried 32 0 && buried 32 17
        solving --pin 1 --samples 5 $(each --case *.cm13) ;;
    symmetry)
        solving --pin 1 --samples 5 $(each --case yang_zhang_sat_12 planted_36 refuted_36 thrash_50) \
            $(each --variant plain shuffle:1 mirror transpose) ;;
    tilesets)
        solving --preset tilesets --pin 1 --samples 3 --timeout-seconds 20 --engine wang-kissat ;;
    shuffles)
        solving --pin 1 --samples 1 --timeout-seconds 20 --engine wang-kissat $(each --case $quick_sets $slow_sets) $shuffles ;;
    cadical)
        solving --preset tilesets --pin 1 --samples 1 --timeout-seconds 20 --sat-solver cadical=cadical --engine cadical ;;
    unseen-sets)
        rectangle metallic-9 80 80 && rectangle ammann 300 40 && rectangle culik 45 85 && rectangle kari 80 40
        rectangle jeandel-rao 130 60 && rectangle jeandel-rao-10 50 80 && rectangle jeandel-vanier-7 40 40
        rectangle cohen 150 150
        solving --pin 1 --samples 1 --timeout-seconds 20 --engine wang-kissat $(each --case *.json) $shuffles ;;
    tile-counts)
        for count in 32 33 64 65 128 129 256 257 1024; do repeated $count; done
        solving --pin 1 --samples 5 $(each --case *.json) ;;
    parallel-formulas)
        solving --samples 15 --engine native-parallel $(each --case planted_48 refuted_48) ;;
    parallel-tilesets)
        solving --samples 1 --timeout-seconds 20 --engine native-parallel $(each --case $slow_sets) $shuffles ;;
    *)
        echo "there is no run called $run" >&2 && exit 2 ;;
    esac
done
