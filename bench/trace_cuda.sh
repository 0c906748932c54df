#!/usr/bin/env bash
# usage: bench/trace_cuda.sh BUILD_DIR OUT_DIR
# Measures how much tracing slows CUDA loops, and how well it states their times and the savings of
# their fixes. It needs a CUDA device, CuPy and PyTorch. REPEATS (5) sets the rounds.
# shellcheck source=bench/common.sh
. "$(dirname "$0")/common.sh" "$1" "$2" cuda
programs=(python3 "$(dirname "$0")/programs.py")
loops=(torch_item 100000 torch_queued 100000 torch_graph 100000 stencil 1024 stencil 4096)
rows=$out/trace_cuda.txt

if ! have_cuda_python; then
    echo "tracing CUDA is left out: it needs a CUDA device, CuPy and PyTorch"
    exit
fi

# stated NAME: what a trace of that loop says that its four kernels take; a graph holds many such.
stated() {
    perfmodel trace -o "$out/$1.csv" -- "${programs[@]}" "$1" 100000 >/dev/null 2>"$out/$1.txt"
    perfmodel report "$out/$1.csv" -o "$out/page" --format json 2>/dev/null | python3 -c '
import json, sys
found = {each["id"]: each["figures"] for each in json.load(sys.stdin)["findings"]}
print(sys.argv[1], 100000, found["step"]["seconds"] * 4 / found["loop"]["kernels"])' "$1"
}

# What each costly pattern of torch_item is said to cost a step.
savings() {
    awk '$2 == "habit:" { sub(/.*=/, "", $5); savings[$3] = $5 }
         $2 == "loop_turns:" { for (habit in savings) print habit, 100000, savings[habit] / $3 }' \
        "$out/torch_item.csv"
}

# The runs take turns, so that a drift in the machine's speed falls on all of them.
for ((round = 0; round < ${REPEATS:-5}; round++)); do
    "${programs[@]}" "${loops[@]}" | sed 's/^/untraced /'
    perfmodel trace -- "${programs[@]}" "${loops[@]}" 2>>"$out/log" | sed 's/^/traced /'
    { stated torch_item && savings && stated torch_graph; } | sed 's/^/stated /'
done >"$rows"

# seconds WAY NAME [SIZE]: the median of the rounds.
seconds() { awk -v key="$1 $2 ${3:-100000}" '$1 " " $2 " " $3 == key { print $4 }' "$rows" | median; }

# row LABEL REAL OTHER
row() {
    awk -v label="$1" -v real="$2" -v other="$3" \
        'BEGIN { printf "%s\t%.1f us\t%.1f us\t%+.1f%%\n", label, 1e6 * real, 1e6 * other, 100 * (other / real - 1) }'
}

printf 'a step of\tuntraced\ttraced\tslow-down (targets: 25%% host-bound, 5%% device-bound)\n'
printf '%s %s\n' "${loops[@]}" | while read -r name n; do
    row "$name $n" "$(seconds untraced "$name" "$n")" "$(seconds traced "$name" "$n")"
done
printf '\n\treal\tstated\terror (target for the savings: 25%%)\n'
before=$(seconds untraced torch_item)
for name in torch_item torch_graph; do
    row "a step of $name" "$(seconds untraced "$name")" "$(seconds stated "$name")"
done
for pair in readback-per-reduction:torch_queued launch-per-kernel:torch_graph; do
    row "${pair%:*}" "$(awk -v a="$before" -v b="$(seconds untraced "${pair#*:}")" 'BEGIN { print a - b }')" \
        "$(seconds stated "${pair%:*}")"
done
