#!/usr/bin/env bash
# --match, and the refusal of a log.
. "$(dirname "$0")/harness.bash"

faults=$fixtures/samples/faults

rows() { paste -d: <(field series) <(field n) <(field measured | awk '{ print $1 * 1e6 }') | paste -sd' '; }

# reads PATTERN ROWS LINE...: each row is SERIES:N:MICROSECONDS.
reads() {
    printf '%b\n' "${@:3}" >log
    expect 0 perfmodel report log --match "$1" --format csv
    equal "$(rows)" "$2"
}

# refused_log LINE...: the refusal shows the last line, and offers no pattern and no unit.
refused_log() {
    printf '%s\n' "$@" >log
    expect 2 perfmodel report log
    has err "'${*: -1}'"
    has err --match
    lacks err "--match '"
    lacks err --unit
}

test_a_log_is_refused_with_its_lines_and_no_guess() {
    refused_log 'n=1000 real 0m0.102s' 'n=1000000 real 0m3.310s'
    refused_log 'N=1024 time=0.031 ms' 'N=4096 time=0.032 ms'
    refused_log '[0] size (B): 8, time (s): 0.000002' '[0] size (B): 64, time (s): 0.000003'
    refused_log 'Add/size=64-8 90000 1000 ns/op' 'Add/size=512-8 20000 4000 ns/op'
    refused_log "set-up took 3 s" "size 10: host 1 us, gpu 5 us (0.2x)" "size 90: host 9 us, gpu 6 us (1.5x)"
    refused_log "[12:00:01] a n=10 t: 1 us" "[12:00:02] a n=90 t: 2 us"
    refused_log "elements=10 time_ms=2.0" "elements=90 time_ms=3.0"
    refused_log "iteration 1 took 5 ms" "iteration 2 took 5 ms"
    expect 2 perfmodel report "$faults/interval_lines.txt" --unit ns
    has err interval_lines.txt:1:
}

# seconds PATTERN TEXT: what the pattern reads from a line that ends with the text.
seconds() {
    echo "n=8 took $2" >log
    expect 0 perfmodel report log --match "n={n} took $1" --format csv
    field measured
}

test_a_time_keeps_all_its_parts_and_its_unit() {
    while IFS='|' read -r pattern text wanted; do
        near "$(seconds "$pattern" "$text")" "$wanted" 1e-9
    done <<'END'
{s}|0m0.102s|0.102
{s}|2m3,5s|123.5
{ms}|1min 5s|65
{s} s|1 h 2 min 3 s|3723
{s}|1 minute, 5 seconds|65
{s}|1s 200ms|1.2
{s}|2.17 min|130.2
{s} min|2.17 min|130.2
{s}|2.17 min 5 GB/s|130.2
{ms}|3 mins|180
{s}|2 hrs|7200
{s}|250 msecs|0.25
{*}m{s}s|1m5.5s|65.5
{*} {s}s|1min 5s|65
{s}|1:05.20|65.2
{s}elapsed|1:05.20elapsed|65.2
{s}|1:02:03|3723
{s}|1-00:00:05|86405
{ms}|2.1 min 1.9 max 2.5|0.0021
{ms} min {*}|2.1 min 1.9|0.0021
{ms}|2.1 min: 1.9|0.0021
END
    reads 'n={n} {a:s} {b:ms}' "a:8:2000000 b:8:5000" 'n=8 2s 5ms'
}

test_a_pattern_splits_no_number() {
    for case in '{*}.{s}s|0m0.102s' '{*}.{s}|1.5' '1{ms}|15' '{*}e-{s}|1.5e-3' '{s}|2m' '{s}|2 m'; do
        echo "n=8 took ${case#*|}" >log
        expect 2 perfmodel report log --match "n={n} took ${case%|*}"
        has err log
    done
    reads 'n={n} {us}' "log:1000000:2" 'n=1_000_000 2'
}

test_a_size_and_a_rate_keep_their_units() {
    reads '{n} KiB in {us}' "log:4096:2" '4 KiB in 2'
    reads 'n={n}k {us}' "log:4000:2" 'n=4k 2'
    reads 'N {n} K {k} {us}' "log:512:2" 'N 512 K 64 2'
    printf 'n=%s rate=%s\n' 1000 '12000 MB/s' 4000 24GB/s >log
    for pattern in 'n={n} rate={GB/s}' 'n={n} rate={GB/s} GB/s'; do
        expect 0 perfmodel report log -m add --match "$pattern" --format csv
        equal "$(rows)" "log:1000:2 log:4000:4"
    done
}

test_long_names_in_a_log_stay_apart() {
    long=$(printf 'Layout%.0s' {1..60})
    printf '%s n=8 %s\n' "${long}A$long" 1 "${long}B$long" 2 >log
    expect 0 perfmodel report log --match '{series} n={n} {us}' --format csv
    equal "$(field series | sort -u | wc -l) $(field measured | xargs)" "2 1e-06 2e-06"
}

test_headings_part_sweeps_but_not_repeats() {
    reads 'n={n} {us}' "old:8:1 old:64:2 new:8:3 new:64:4" \
        '== old ==' 'n=8 1' 'sum 0.1' 'n=64 2' 'sum 0.2' '== new ==' 'n=8 3' 'sum 0.3' 'n=64 4'
    reads 'n={n} {us}' "log:8:2 log:64:3" 'Run 1' 'n=8 1' 'n=64 2' 'Run 2' 'n=8 3' 'n=64 4'
    reads 'n={n} {us}' "log:8:2 log:64:3" 'at 9:15' 'n=8 1' 'n=64 2' 'at 9:16' 'n=8 3' 'n=64 4'
}

test_a_table_is_not_called_a_log() {
    printf '%s\n' 'what,side,time' 'a,8,1 ms' 'b,16,3 ms' >table.csv
    expect 2 perfmodel report table.csv
    has err "--size COLUMN"
}

test_the_grammar() {
    reads 'N={n} t={ms} ms' "log:1024:500 log:4000:2000000" 'x N=  1,024\tt=0.5ms' 'MIN=7 t=1 ms' '\033[1mN=4k\033[0m t=2 s'
    reads '{n},{us}' "log:128:256 log:512:0.5" 128,256 512,0.5
    reads '{series}: {n}x{n} {*} {us}' "big add:8:2 mul:8:3" 'big add: 8x8 in 2' 'mul: 8x8 in 3' 'mul: 8x4 in 9'
    reads '{series} {n} {up:us} {down:ms}' "a up:8:1 a down:8:2000" 'a 8 1 2'
    reads 'size {n}\ntook {us}' "log:8:1 log:16:3" 'took 9' 'size 8' 'took 1' 'size 16' other 'took 3'
    reads '{"n": {n}, "t": {us}}' "log:8:1.5" '{"n": 8, "t": 1.5}'
    reads 'b={batch} n={n} {us}' "batch=1:8:1 batch=4:8:2" 'b=1 n=8 1' 'b=4 n=8 2'
    has err "batch from 'batch'"
}

test_bad_patterns_are_refused() {
    refused() {
        expect 2 perfmodel report "$faults/labelled_lines.log" --match "$1"
        has err "$2"
    }
    refused 'N={n} time={t}' "it has no time"
    refused 'time={ms}' "it has no size"
    refused 'N={n time={ms}' "not closed"
    refused 'N={n} {ms} {us}' "a name of its own"
    refused 'N={n} {a:min}' "after its colon"
    refused 'N={n} time={us} ms' "make the two agree"
    refused 'size={n} time={ms}' "'N=1024 time=0.031 ms'"
}

test_compare_and_calibrate_take_a_pattern() {
    sed 's/0.460/0.920/' "$faults/labelled_lines.log" >after.log
    expect 0 perfmodel compare "$faults/labelled_lines.log" after.log --match 'N={n} time={ms} ms' --format csv --all
    has out 9.2e-04
    printf 'add took %s ms\n' 1.00 1.01 1.02 >a.log
    printf 'add took %s ms\n' 2.00 2.01 2.02 >b.log
    expect 4 perfmodel compare a.log b.log --match '{series} took {ms} ms' --fail-above 10%
    expect 0 perfmodel predict add -d h100 -n 1048576 --calibrate "$faults/labelled_lines.log" \
        --match 'N={n} time={ms} ms' --format csv
    near "$(field seconds)" 460e-6 0.2
}

run_tests
