#!/usr/bin/env bash
# usage: bench/trace.sh BUILD_DIR OUT_DIR
# Measures how much tracing slows a loop of short launches, and how well it predicts the saving
# from curing that loop; then traces ViennaCL and clpeak. Run `make bench-programs` first, and
# `perfmodel probe`, or the first trace will. REPEATS (5) sets the rounds, DEVICE is passed to -d.
set -euo pipefail
export LC_ALL=C
[ $# -ge 2 ] || { echo "usage: $0 BUILD_DIR OUT_DIR" >&2 && exit 2; }
build=$1 out=$2
loop=$build/bench/launch_loop
mkdir -p "$out"

# trace NAME COMMAND...: leaves trace-NAME.csv and trace-NAME.txt.
trace() {
    local name=$out/trace-$1
    shift
    "$build/perfmodel" trace ${DEVICE:+-d "$DEVICE"} -o "$name.csv" -- "$@" 2>"$name.txt" ||
        { cat "$name.txt" >&2 && return 1; }
}

# total NAME KEY
total() { awk -v key="$2:" '$1 == "#" && $2 == key { print $3 }' "$out/trace-$1.csv"; }

# The three runs take turns, so that a drift in the machine's speed falls on all of them.
echo "plain,traced,cured,stated_slowdown,predicted_saving" >"$out/trace-rounds.csv"
for ((round = 0; round < ${REPEATS:-5}; round++)); do
    plain=$("$loop")
    traced=$(trace loop "$loop")
    cured=$("$loop" cured)
    echo "$plain,$traced,$cured,$(total loop slowdown_seconds),$(total loop combined_saving_seconds)"
done >>"$out/trace-rounds.csv"

cat "$out/trace-loop.txt"
awk -F, '
    function median(column,    i, j, sorted) {
        for (i = 1; i <= rounds; i++) {
            for (j = i; j > 1 && sorted[j - 1] > cell[i, column]; j--) sorted[j] = sorted[j - 1]
            sorted[j] = cell[i, column]
        }
        return (sorted[int((rounds + 1) / 2)] + sorted[int(rounds / 2) + 1]) / 2
    }
    NR > 1 { rounds++; for (i = 1; i <= NF; i++) cell[rounds, i] = $i + 0 }
    END {
        plain = median(1); real = plain - median(3)
        printf "\nloop, medians of %d: %.1f ms plain, %.1f ms traced, %.1f ms cured\n",
            rounds, 1e3 * plain, 1e3 * median(2), 1e3 * median(3)
        printf "slow-down: %.1f%% real, %.1f%% stated (target: at most 15%%)\n",
            100 * (median(2) / plain - 1), 100 * median(4) / plain
        printf "saving: %.1f ms real, %.1f ms predicted, error %+.1f%% (target: within 25%%)\n",
            1e3 * real, 1e3 * median(5), 100 * (median(5) / real - 1)
    }' "$out/trace-rounds.csv"

if [ -x "$build/bench/viennacl_bicgstab" ]; then
    trace viennacl "$build/bench/viennacl_bicgstab" 10000 >/dev/null
    cat "$out/trace-viennacl.txt"
    # The solver updates its vectors once in each iteration.
    awk -F, -v readbacks="$(total viennacl readbacks)" '
        $1 ~ /^bicgstab_/ { launches += $2 }
        $1 == "bicgstab_vector_update" { iterations = $2 }
        END {
            printf "\nViennaCL: %d iterations, each with %.2f launches and %.2f read-backs\n",
                iterations, launches / iterations, readbacks / iterations
        }' "$out/trace-viennacl.csv"
else
    echo "ViennaCL is left out: bench/viennacl_bicgstab is not built"
fi

if command -v clpeak >/dev/null; then
    trace clpeak clpeak --kernel-latency
    cat "$out/trace-clpeak.txt"
else
    echo "clpeak is left out: it is not installed"
fi
