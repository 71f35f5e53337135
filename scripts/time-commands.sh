#!/bin/sh
# Times each command on inputs that are not in the corpus, and prints a Markdown table.
#
#     scripts/time-commands.sh target/release
#
# The argument is the folder with the executables. It takes about 300 MB under TMPDIR, and GNU date.
set -eu

[ $# = 1 ] && [ -x "$1/wangbench" ] || { echo "usage: $0 FOLDER_WITH_WANGBENCH" >&2; exit 2; }
wangbench=$(cd "$1" && pwd)/wangbench
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'exit 130' INT TERM
cd "$work"

# measure INPUT COMMAND ARGUMENT... runs the command once and prints its row. Standard output goes to the file
# `printed`. An argument that names a file counts as read, or as written if it follows --output or --html.
measure() {
    input=$1
    shift
    status=0
    rm -f printed
    times >cpu
    start=$(date +%s%N)
    "$wangbench" "$@" >printed 2>errors || status=$?
    end=$(date +%s%N)
    times >>cpu
    case $status in 0 | 10 | 20) ;; *) echo "wangbench $* exited with $status:" >&2; cat errors >&2; exit 1 ;; esac

    name=$1 read=0 written=$(wc -c <printed) previous=
    for argument; do
        if [ -f "$argument" ]; then
            case $previous in
            --output | --html) written=$((written + $(wc -c <"$argument"))) name="$name $previous" ;;
            *) read=$((read + $(wc -c <"$argument"))) ;;
            esac
        fi
        previous=$argument
    done
    # Every second line of `times` has the user and system time of this shell's children, as in 0m1.250s.
    awk -F '[ms ]+' -v row="| \`$name\` | $input | $read | $written" -v wall=$((end - start)) '
        NR % 2 == 0 { cpu = ($1 + $3) * 60 + $2 + $4 - cpu }
        END { printf "%s | %.3f | %.2f |\n", row, wall / 1e9, cpu }' cpu
}

# solved INPUT FILE times what follows from a satisfiable formula or problem.
solved() {
    measure "$1" solve "$2" --threads 1 --output tiling.json
    measure "$1" verify "$2" tiling.json
    measure "$1" render "$2" tiling.json --output picture.png
    rm tiling.json picture.png
}

box() {
    printf '{"tiles": "%s", "width": %s, "height": %s}\n' "$@" >problem.json
}

# scattered KEY FORMAT SIDE puts a hole or a pin on every ninth position of a square.
scattered() {
    awk -v key="$1" -v format="$2" -v side="$3" 'BEGIN {
        printf "{\"tiles\": \"cohen\", \"width\": %d, \"height\": %d, \"%s\": [\n", side, side, key
        for (y = 0; y < side; y += 3) for (x = y % 2; x < side; x += 3) printf (count++ ? ",\n" : "") format, x, y
        print "]}"
    }' >problem.json
}

echo '| Command | Input | Bytes read | Bytes written | Wall time (s) | CPU time (s) |'
echo '| --- | --- | ---: | ---: | ---: | ---: |'

for variables in 9 27 45; do
    "$wangbench" generate --family planted --variables $variables --seed 2027 --output formula.cm13
    solved "planted, n = $variables" formula.cm13
    measure "planted, n = $variables" count formula.cm13
    measure "planted, n = $variables" reduce formula.cm13 --output region.json
    measure "planted, n = $variables, as a problem file" solve region.json --threads 1
done

for variables in 99999 999999; do
    measure "planted, n = $variables" generate --family planted --variables $variables --seed 2027
done

for shape in '300 300' '3000 3000' '10000 10000' '1 10000000' '10000000 1'; do
    # shellcheck disable=SC2086 # The shape is two words.
    box cohen $shape
    solved "cohen, ${shape% *} × ${shape#* }" problem.json
done

for side in 300 1000; do
    scattered holes '[%d, %d]' $side
    solved "cohen, $side × $side, a ninth holes" problem.json
    scattered pins '{"x": %d, "y": %d, "tiles": [0, 3, 5]}' $side
    solved "cohen, $side × $side, a ninth pinned" problem.json
done

# One tile for each position of a 32 × 32 torus, so that the first tile decides all the others.
for side in 100 316; do
    awk -v side=$side 'BEGIN {
        printf "{\"width\": %d, \"height\": %d, \"tiles\": [\n", side, side
        for (t = 0; t < 1024; t++)
            printf "%s[%d, %d, %d, %d]", t ? ",\n" : "", t, t - t % 32 + (t + 1) % 32, (t + 32) % 1024, t
        print "]}"
    }' >problem.json
    solved "1,024 tiles and colours, $side × $side" problem.json
done

for side in 100 316; do
    box culik $side $side
    measure "culik, $side × $side" export problem.json
done

box cohen 12 12
measure 'cohen, 12 × 12' count problem.json
for height in 1000 10000; do
    box jeandel-rao 6 $height
    measure "jeandel-rao, 6 × $height" count problem.json
done

# A long run is a short one whose samples are repeated under new indices.
"$wangbench" compare --preset standard --engine native-reference --engine native-optimized --samples 5 \
    --output short.jsonl 2>errors || { cat errors >&2; exit 1; }
for samples in 80 10000 100000; do
    awk -v rounds=$((samples / 80)) '
        /"record":"environment"/ { sub(/"samples":5/, "\"samples\":" 5 * rounds); print }
        /"record":"sample"/ { taken[count++] = $0 }
        END {
            for (round = 0; round < rounds; round++) for (i = 0; i < count; i++) {
                line = taken[i]
                sub(/"sample_index":[0-9]+/, "\"sample_index\":" 5 * round + int(i / 16), line)
                print line
            }
        }' short.jsonl >run.jsonl
    measure "$samples samples" report run.jsonl
    measure "$samples samples" report run.jsonl --html page.html
    measure "$samples samples" diff run.jsonl run.jsonl
done
