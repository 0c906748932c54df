#!/usr/bin/env bash
. "$(dirname "$0")/harness.bash"

gpu=$fixtures/example-gpu.profile

# runs FACTOR: timings with a spread of 2%.
runs() {
    printf '# format: perfmodel-runs 1\n# model: add\nn,seconds,low,high,samples\n'
    awk -v f="$1" 'BEGIN { for (n = 1000; n <= 1e6; n *= 10) { t = (1e-5 + n * 1e-10) * (n > 1e5 ? f : 1)
        print n "," t "," 0.98 * t "," 1.02 * t ",30" } }'
    echo '# end'
}

# fleet COUNT DEVICE SCALE: sound nodes, each figure within 2% either way.
fleet() {
    mkdir -p nodes
    awk -v count="$1" -v device="$2" -v scale="$3" 'BEGIN { srand(1)
        for (i = 1; i <= count; i++) {
            file = sprintf("nodes/%s%03d.profile", device, i)
            printf "# device: %s\n# host: %s%03d\nmetric,value,spread\n", device, device, i >file
            printf "bandwidth,%g,0.005\n", scale * 3e12 * (0.98 + 0.04 * rand()) >file
            printf "launch,%g,0.005\n", 9e-6 * (0.98 + 0.04 * rand()) >file
            printf "group_size,%d,\n", (rand() < 0.9 ? 256 : 512) >file
            close(file)
        } }'
}

test_profiles_show_only_changes_beyond_the_spread() {
    sed 's/^bandwidth,3.07/bandwidth,2.5/; s/^launch,9.2/launch,9.5/; /^gather/d' "$gpu" >after.profile
    expect 0 perfmodel compare "$gpu" after.profile
    lacks out launch
    expect 0 perfmodel compare "$gpu" after.profile --format json
    near "$(finding differs value metric=bandwidth)" 2.5e12 0.002
    near "$(finding differs baseline_value)" 3.07e12 0.002
    near "$(finding differs change)" -0.186 0.003
    expect 0 perfmodel compare "$gpu" after.profile --format csv
    equal "$(field verdict metric=bandwidth) $(field verdict metric=launch)" "worse same"
    equal "$(field verdict metric=gather)" missing
    expect 4 perfmodel compare "$gpu" after.profile --fail-above 10%
    has err "bandwidth is 18.6% worse"
    expect 0 perfmodel compare "$gpu" after.profile --fail-above 20%
    expect 0 perfmodel compare after.profile "$gpu" --fail-above 10%
}

test_a_clpeak_log_is_a_profile() {
    expect 0 perfmodel compare "$gpu" - --format csv <"$fixtures/samples/h100/clpeak.log"
    near "$(field value metric=bandwidth)" 3050e9 0.001
}

test_runs_fail_only_when_slower() {
    runs 1 >before.runs
    runs 1.3 >slower.runs
    runs 1.03 >noise.runs
    expect 4 perfmodel compare before.runs slower.runs --fail-above 10% --format csv
    equal "$(field n verdict=worse)" 1000000
    near "$(field change verdict=worse)" 0.3 1e-4
    expect 0 perfmodel compare slower.runs before.runs --fail-above 10%
    expect 0 perfmodel compare before.runs noise.runs --fail-above 0% --format json
    finds maybe-worse
    finds_no differs
}

test_samples_are_reduced_as_report_reduces_them() {
    printf 'n,seconds\n1000,0.164\n1000,1e-5\n1000,1.01e-5\n' >before.csv
    printf 'n,seconds\n1000,0.164\n1000,3e-5\n1000,3.03e-5\n' >after.csv
    expect 0 perfmodel report after.csv -m add --format csv
    measured=$(field measured)
    expect 4 perfmodel compare before.csv after.csv --fail-above 10% --format csv
    equal "$(field value)" "$measured"
    near "$(field change)" 2 1e-6
}

test_tables_of_timings_match_by_series() {
    sed 's/^add,sync,512,9.499e-06/add,sync,512,19e-06/' "$fixtures/samples/h100/vector_ops.csv" >after.csv
    expect 0 perfmodel compare "$fixtures/samples/h100/vector_ops.csv" after.csv --format csv
    equal "$(field metric verdict=worse) $(field n verdict=worse)" "add sync 512"
}

test_outliers_among_hundreds_of_two_kinds() {
    need jq
    fleet 300 big 1
    fleet 40 small 0.3
    expect 0 perfmodel compare nodes --fail-above 5% --format json
    finds no-outlier members=340
    sed -i 's/^bandwidth,[^,]*/bandwidth,2.4e12/' nodes/big001.profile
    sed -i 's/^launch,[^,]*/launch,20e-6/' nodes/small017.profile
    echo notes >nodes/README
    expect 4 perfmodel compare nodes --format json --fail-above 10%
    equal "$(jq -r '[.outliers[] | .host + " " + .metric] | join(", ")' out)" "small017 launch, big001 bandwidth"
    expect 0 perfmodel compare nodes/*.profile --format json
    finds outlier outliers=2 members=340
}

test_a_damaged_profile_in_a_folder_is_named_and_cannot_pass() {
    fleet 6 big 1
    head -n 10 "$gpu" >nodes/cut.profile
    expect 0 perfmodel compare nodes --format json
    has err cut.profile
    finds unreadable-profiles count=1
    expect 2 perfmodel compare nodes --fail-above 10%
}

test_refusals() {
    runs 1 >a.runs
    sed 's/^10/20/' a.runs >b.runs
    mkdir empty
    expect 2 perfmodel compare a.runs b.runs --fail-above 10%
    has err "in common"
    expect 2 perfmodel compare a.runs "$gpu"
    has err "a profile"
    expect 2 perfmodel compare a.runs
    expect 2 perfmodel compare a.runs absent.runs
    expect 2 perfmodel compare empty
    expect 2 perfmodel compare a.runs a.runs --fail-above 0.1
    has err "such as 10%"
}

# sweep FACTOR: five samples within 2% at each of three sizes.
sweep() {
    awk -v f="$1" 'BEGIN { print "n,seconds,status"
        for (i = -2; i <= 2; i++) for (n = 1000; n <= 1e5; n *= 10) printf "%d,%.6e,ok\n", n, n * 1e-6 * f * (1 + i / 100) }'
}

verdicts() { paste -d: <(field verdict) <(field reason) | sed 's/:$//' | xargs; }

test_a_doubling_fails_whichever_side_has_a_wild_sample() {
    faults=$fixtures/samples/faults
    expect 4 perfmodel compare "$faults/gate_before.csv" "$faults/gate_after_outlier.csv" --fail-above 10% --format csv
    equal "$(verdicts)" "worse worse worse"
    printf 'n,ms\n8,1.012\n8,9.153\n8,1.034\n' >before.csv
    printf 'n,ms\n8,2.021\n8,2.063\n' >after.csv
    expect 4 perfmodel compare before.csv after.csv --fail-above 10%
    printf '# format: perfmodel-runs 1\nn,seconds,low,high,samples\n8,1.012e-3,0.991e-3,8.5e-3,5\n# end\n' >before.runs
    sed 's/1.012e-3,0.991e-3/2.012e-3,1.991e-3/' before.runs >after.runs
    expect 4 perfmodel compare before.runs after.runs --fail-above 10%
}

# mixed SLOW: five samples at each of ten sizes, of which the last SLOW take twice as long.
mixed() {
    awk -v slow="$1" 'BEGIN { print "n,seconds"
        for (i = 1; i <= 5; i++) for (k = 1; k <= 10; k++)
            printf "%d,%.6e\n", 2^k, 2^k * 1e-6 * (i > 5 - slow ? 2 : 1) * (1 + sin(7 * i + k + slow) / 50) }'
}

test_a_series_fails_as_a_whole() {
    for slow in 0 2 3; do mixed $slow >$slow.csv; done
    expect 4 perfmodel compare 0.csv 3.csv --fail-above 10% --format json
    finds series-changed verdict=worse subject=3.csv changed=10 sizes=10
    has err "the series as a whole"
    expect 0 perfmodel compare 3.csv 0.csv --fail-above 10% --format csv
    equal "$(field verdict | sort -u) $(field reason | sort -u)" "better series"
    expect 0 perfmodel compare 0.csv 3.csv --fail-above 150%
    expect 0 perfmodel compare 0.csv 2.csv --fail-above 10% --format csv
    equal "$(field verdict | sort -u)" unclear
}

test_many_files_must_pass_against_the_first_too() {
    sweep 1 >a.csv
    sweep 2 >b.csv
    expect 4 perfmodel compare a.csv a.csv a.csv b.csv b.csv b.csv --fail-above 10% --format json
    finds differs baseline=a.csv subject=b.csv worse=3 compared=3
    expect 4 perfmodel compare a.csv b.csv b.csv b.csv b.csv --fail-above 10%
    expect 4 perfmodel compare b.csv a.csv a.csv a.csv a.csv --fail-above 10% --format json
    finds outlier outliers=1 members=5
    expect 0 perfmodel compare a.csv a.csv a.csv a.csv a.csv --fail-above 10%
    expect 0 perfmodel compare a.csv a.csv a.csv b.csv b.csv b.csv --fail-above 10% --against median --format json
    near "$(finding unclear change)" 0.333 0.002
    equal "$(finding unclear low)" "no value low"
    expect 0 perfmodel compare "$gpu" "$gpu" "$gpu" "$gpu" "$gpu" --fail-above 10%
    has err "held against their median"
}

test_one_run_of_a_program_settles_only_large_changes() {
    trace=$fixtures/trace-1.csv
    for case in "0.8 unclear:no-repeats" "0.5 unclear:no-repeats" "1.3 worse" "0.3 better" "0.63 same"; do
        sed "s/^# wall_seconds: .*/# wall_seconds: ${case% *}/" "$trace" >after.csv
        expect 0 perfmodel compare "$trace" after.csv --format csv
        equal "$(verdicts | cut -d' ' -f1)" "${case#* }"
    done
    sed 's/^increment,10000,0.02,/increment,10000,0.023,/' "$trace" >after.csv
    expect 0 perfmodel compare "$trace" after.csv --fail-above 10% --format json
    finds unclear reason=no-repeats
    finds single-trace
}

test_rounding_and_noise_are_unclear_and_named() {
    faults=$fixtures/samples/faults
    expect 0 perfmodel compare "$faults"/gate_round_{before,after}.csv --fail-above 10% --format json
    finds unclear reason=rounding threshold=0.1
    expect 4 perfmodel compare "$faults"/gate_round_{before,after}.csv --fail-unclear --format csv
    equal "$(field verdict n=10000) $(field reason n=10000)" "unclear rounding"
    has err rounding
    printf 'n,ms\n8,1.012\n8,1.353\n8,0.834\n8,1.181\n' >noisy.csv
    expect 0 perfmodel compare noisy.csv noisy.csv --format csv
    equal "$(verdicts)" unclear:noise
    expect 0 perfmodel compare noisy.csv noisy.csv --fail-above 80% --fail-unclear --format csv
    equal "$(verdicts)" same
    printf 'n,ms\n8,1.012\n' >once.csv
    expect 4 perfmodel compare once.csv once.csv --fail-above 2% --fail-unclear --format csv
    equal "$(verdicts)" unclear:no-repeats
}

test_a_size_that_failed_or_was_skipped_fails() {
    sweep 1 >before.csv
    expect 0 perfmodel compare before.csv before.csv --fail-unclear
    for edit in 's/^10000,.*/10000,,failed/' 's/^10000,.*/10000,OOM,ok/' '3s/ok/timeout/'; do
        sed "$edit" before.csv >after.csv
        expect 4 perfmodel compare before.csv after.csv --fail-above 10% --format csv
        equal "$(verdicts)" "same failed same"
        has err "n = 10,000 failed"
        expect 0 perfmodel compare before.csv after.csv --fail-unclear --where 'n!=10000'
        expect 0 perfmodel compare after.csv before.csv --fail-unclear
    done
    sed '2,$s/,.*/,,failed/' before.csv >after.csv
    expect 4 perfmodel compare before.csv after.csv --fail-above 10% --format csv
    equal "$(verdicts)" "failed failed failed"
    expect 4 perfmodel compare after.csv after.csv --fail-above 10% --format csv
    equal "$(verdicts)" "failed failed failed"
    sed 's/^10000,.*/10000,,skipped/' before.csv >after.csv
    expect 0 perfmodel compare before.csv after.csv --format csv
    equal "$(verdicts)" "same missing same"
    expect 4 perfmodel compare before.csv after.csv --fail-above 10% --format csv
    equal "$(verdicts)" "same failed:missing same"
    expect 0 perfmodel compare after.csv before.csv --fail-unclear
}

test_a_size_that_run_could_not_time_has_failed() {
    pretend_probed host
    expect 1 perfmodel run add -d host -n 1000,2^50 -o after.runs
    has after.runs "# failed: 1125899906842624 "
    expect 4 perfmodel compare after.runs after.runs --fail-above 10% --format csv
    equal "$(field n verdict=failed)" 1125899906842624
}

test_a_series_is_recognised_when_the_others_are_gone() {
    printf 'op,mode,n,ms\nadd,sync,8,1.012\nadd,queued,8,2.012\ndot,sync,8,3.012\ndot,queued,8,4.012\n' >before.csv
    printf 'op,mode,n,ms\ndot,sync,8,6.012\ndot,queued,8,crashed\n' >after.csv
    expect 4 perfmodel compare before.csv after.csv --fail-above 10% --format csv
    equal "$(verdicts)" "failed:missing failed:missing worse failed"
    printf 'n,old_ms,new_ms\n8,1.012,2.012\n' >before.csv
    printf 'n,new_ms\n8,2.013\n' >after.csv
    expect 0 perfmodel compare before.csv after.csv --format csv
    equal "$(verdicts)" "missing same"
}

test_names_need_no_sizes() {
    printf 'name,time\nresnet_50,10.21\nbert,20.45\nvgg_16,5.551\n' >before.csv
    printf 'name,time\nvgg_16,8.571\nresnet_50,10.22\n' >after.csv
    expect 4 perfmodel compare before.csv after.csv --unit ms --fail-above 10% --format csv
    equal "$(field metric | xargs) $(verdicts)" "resnet_50 bert vgg_16 same failed:missing worse"
    equal "$(field n | xargs)" ""
    printf 'kernel,iterations,us\nadd,1000,10.21\nmul,1200,20.45\nadd,1010,10.11\nmul,1210,20.35\n' >before.csv
    sed 's/,12\(..\),20/,8\1,30/' before.csv >after.csv
    expect 4 perfmodel compare before.csv after.csv --fail-above 10% --format csv
    equal "$(field metric | xargs) $(verdicts)" "add mul same worse"
}

test_hyperfine_without_a_parameter() {
    printf 'command,mean,stddev,median,user,system,min,max\n' >before.csv
    printf 'gzip -%s f,0.1312,0.0951,0.1012,0.1,0,0.0981,0.4012\n' 1 9 >>before.csv
    sed '/-9/s/0.1312,0.0951,0.1012,0.1,0,0.0981/0.2212,0.0651,0.2012,0.2,0,0.1961/' before.csv >after.csv
    expect 4 perfmodel compare before.csv after.csv --fail-above 10% --format csv
    equal "$(field metric verdict=worse)" "gzip -9 f"
}

# aggregates NAME MEDIAN DEVIATION: Google Benchmark's records when it reports nothing else.
aggregates() {
    for row in "mean $2" "median $2" "stddev $3"; do
        printf '{"name": "%s_%s", "run_type": "aggregate", "repetitions": 9, "aggregate_name": "%s",
            "iterations": 9, "real_time": %s, "cpu_time": 1, "time_unit": "ns"},' "$1" "${row% *}" "${row% *}" "${row#* }"
    done
}

test_google_benchmark_without_a_size() {
    end='{"name": "BM_last", "iterations": 9, "real_time": 1.001, "cpu_time": 1, "time_unit": "ns"'
    echo "{\"benchmarks\": [$(aggregates BM_calm 101.1 1.1; aggregates 'BM_noisy<int>' 101.1 30.1)]}" | sed 's/,]/]/' >before.json
    sed 's/101.1/121.1/' before.json >after.json
    expect 4 perfmodel compare before.json after.json --fail-above 10% --format csv
    equal "$(field metric | xargs) $(verdicts)" "BM_calm BM_noisy<int> worse unclear:noise"
    echo "{\"benchmarks\": [$end}]}" >before.json
    echo "{\"benchmarks\": [$end, \"error_occurred\": true}]}" >after.json
    expect 4 perfmodel compare before.json after.json --fail-above 10% --format csv
    equal "$(verdicts)" failed
}

test_an_error_in_google_benchmarks_console_output_has_failed() {
    {
        echo 'Benchmark             Time             CPU   Iterations'
        printf 'BM_copy/%-6s    10.12 ns        10.11 ns     69000000\n' 8 512 262144
    } >before.txt
    sed "s/\(262144\) .*/\1 ERROR OCCURRED: 'no room for 2 arrays'/" before.txt >after.txt
    expect 4 perfmodel compare before.txt after.txt --fail-above 10% --format csv
    equal "$(field n | xargs) $(verdicts)" "8 512 262144 same same failed"
    sed "s/\(copy.8 *\)10.*/\1ERROR OCCURRED: 'lost'/" before.txt >after.txt
    expect 4 perfmodel compare before.txt after.txt --fail-above 10% --format csv
    equal "$(verdicts)" "failed same same"
}

test_traces_by_kernel_and_in_total() {
    trace=$fixtures/trace-1.csv
    kernel=$(grep -v '^#' "$trace" | sed -n '2s/,.*//p')
    expect 0 perfmodel compare "$trace" "$trace" --fail-unclear
    awk -F, -v OFS=, -v kernel="$kernel" '$1 == kernel { $3 *= 2 } 1' "$trace" >slower.csv
    expect 4 perfmodel compare "$trace" slower.csv --fail-above 10% --format csv
    equal "$(field metric verdict=worse | xargs)" "device_seconds $kernel"
    sed "s/^$kernel,/fused,/; s/^# waits: .*/# waits: 10/" "$trace" >fused.csv
    expect 0 perfmodel compare "$trace" fused.csv --fail-above 10% --format json
    [[ $(finding kernels-vanished kernels subject=fused.csv) == "$kernel "* ]]
    [[ $(finding kernels-appeared kernels subject=fused.csv) == "fused "* ]]
    finds differs metric=waits value=10 baseline_value=10000
    sed 's/^# readbacks: 0/# readbacks: 500/' "$trace" >reads.csv
    expect 4 perfmodel compare "$trace" reads.csv --fail-above 10%
    has err "readbacks is 500 against 0"
    sed 's/exit status 0/signal 11 (Segmentation fault)/' "$trace" >crashed.csv
    expect 4 perfmodel compare "$trace" crashed.csv --fail-above 10%
    has err "the program failed"
    expect 2 perfmodel compare "$trace" "$gpu"
}

test_report_fails_on_flags_after_writing_everything() {
    jump=$fixtures/samples/cases/fft_jump.csv
    expect 4 perfmodel report "$jump" -m fft --format csv --fail-on slow,jump
    equal "$(field n flags=jump)" 512
    has perfmodel-report/index.html "</html>"
    equal "$(tail -n 1 err)" "perfmodel: --fail-on: jump in fft_jump at n = 512"
    expect 4 perfmodel report "$jump" -m fft --format csv --fail-on any
    expect 0 perfmodel report "$jump" -m fft --format csv --fail-on warm-up
    expect 2 perfmodel report --fail-on jmup
    has err "did you mean 'jump'?"
    expect 2 perfmodel report "$jump" --fail-on ,
    expect 4 perfmodel report "$fixtures/trace-1.csv" --format csv --fail-on any
    has err "wait-per-launch, 10,000 times"
    expect 0 perfmodel report "$fixtures/trace-1.csv" --format csv --fail-on build-in-loop
    expect 2 perfmodel report "$fixtures/trace-1.csv" --fail-on jump
}

test_charts() {
    need gnuplot
    runs 1 >a.runs
    runs 2 >b.runs
    expect 0 perfmodel compare a.runs b.runs --plot runs.svg
    has runs.svg b.runs
    grep -v '^1000,' b.runs >c.runs
    expect 4 perfmodel compare a.runs c.runs --fail-above 10% --plot runs.svg
    has runs.svg "failed (missing)"
    expect 0 perfmodel compare "$gpu" "$fixtures/samples/h100/clpeak.log" --plot profiles.svg
    has profiles.svg "</svg>"
}

run_tests
