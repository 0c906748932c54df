#!/usr/bin/env bash
# Regressions that the layout of a file must not hide from compare.
. "$(dirname "$0")/harness.bash"

faults=$fixtures/samples/faults

# gate STATUS [OPTION]...: on before.csv and after.csv.
gate() { expect "$1" perfmodel compare before.csv after.csv --fail-above 10% --format csv "${@:2}"; }
gate_sample() {
    cp "$faults/gate_$2"_before.* before.csv
    cp "$faults/gate_$2"_after.* after.csv
    gate "$1" "${@:3}"
}
before() { printf '%s\n' "$@" >before.csv; }
after() { sed "$1" before.csv >after.csv; }

# Each time that report reads is among those that compare does.
same_as_report() {
    expect 0 perfmodel report after.csv --format csv
    field measured | sort -u >reported
    perfmodel compare after.csv after.csv --format csv >out 2>err
    equal "$(field value | sort -u | comm -13 - reported)" ""
}

test_a_total_is_divided_by_its_count() {
    gate_sample 4 total
    near "$(field change n=10000)" 0.5 0.02
    same_as_report
    for count in iterations calls nreps; do
        before "n,$count,total_ms" 1000,1000,10.01 2000,1000,20.02
        after 's/,1000,/,500,/'
        gate 4
        after 's/,1000,\(.\)0\.0./,10000,\100.1/'
        gate 0
    done
}

test_a_solver_that_needs_more_iterations_fails() {
    before n,iterations,total_ms 1000,41,41.00 4000,83,166.00
    after 's/41,41/82,82/; s/83,166/166,332/'
    gate 4
    gate 0 --per iterations
}

test_a_time_that_may_be_a_total_cannot_pass_on_one_reading() {
    before n,iterations,elapsed_s 1000,9000,1.001 10000,900,1.002
    after 's/,9/,6/'
    gate 2
    gate 4 --per iterations
    gate 0 --per 1
    # These are of one call, since each row's count and time multiply to a second.
    before name,iterations,time_us add,100000,10.00 mul,1000,1000.0
    after 's/100000,10.00/94000,10.60/'
    gate 0
}

test_phases_are_compared_alone_and_together() {
    cp "$faults/phases.csv" before.csv
    after 's/0.027/0.033/'
    gate 4
    near "$(field value | tail -n 1)" 0.093 1e-6
    same_as_report
}

test_names_that_differ_are_different_benchmarks() {
    gate_sample 4 template
    equal "$(field n verdict=worse) $(field n | wc -l)" "65536 4"
    same_as_report
    gate_sample 4 long_names
    equal "$(field metric verdict=worse | grep -c Stages4) $(field n | wc -l)" "2 6"
    same_as_report
    equal "$(wc -l <reported)" 6
    long=$(printf 'Layout%.0s' {1..900})
    while read -r first second; do
        before name,time_us "other/8,5.001" "$first,10.01" "$second,10.02"
        after '$s/10.02/20.04/'
        gate 4
        equal "$(field n | wc -l)" 3
    done <<END
scan/64/128 scan/64/256
scan/64/0.25 scan/64/0.75
scan/64/max_depth:4 scan/64/max_depth:8
scan/64/real_time scan/64/manual_time
scan/64/iterations:10 scan/64/iterations:20
a_64_b a_b_64
reduce_64 reduce_64_max
${long}A/64 ${long}B/64
END
}

test_a_new_instance_of_a_template_fails_nothing() {
    before name,time_us 'reduce<64>_4096,10.01' 'reduce<256>_65536,160.1'
    after '$a reduce<512>_65536,320.1'
    gate 0
}

test_a_setting_that_changes_with_the_size_is_no_repeat() {
    before n,block,time_us 4096,64,10.21 4096,128,10.42 65536,256,163.4 65536,512,161.8
    after 's/161.8/323.7/'
    gate 4
}

test_long_titles_and_column_names_stay_apart() {
    long=$(printf 'Layout%.0s' {1..30})
    before "n,${long}A${long} (ms),${long}B${long} (ms)" 8,1.001,2.002
    printf '%s\n' "n,${long}B${long} (ms),${long}A${long} (ms)" 8,1.001,2.002 >after.csv
    gate 4
    equal "$(field verdict | xargs)" "worse better"
    before "${long}A" n,ms 8,1.001 16,1.002 "" "${long}B" n,ms 8,2.001 16,2.002
    after 's/,2\./,4./'
    gate 4
}

test_a_missing_benchmark_fails_until_it_is_left_out() {
    gate_sample 4 crash
    equal "$(field metric verdict=failed reason=missing | xargs)" "BM_Sort BM_Sort"
    gate 0 --where "$(sed -n "s/.*--where '\(.*\)'$/\1/p" err)"
    before n,a_ms,b_ms 8,1.001,2.002 16,1.001,2.002
    for edit in '$d' '$s/2.002//' '$s/2.002/0/' '$s/2.002/nan/' 's/,[^,]*$//'; do
        after "$edit"
        gate 4
    done
}

test_the_wall_time_is_never_dropped() {
    gate_sample 4 wall
    same_as_report
    gate_sample 2 real
    gate 4 --unit ms
    gate 4 --unit s
    near "$(field baseline n=1000 metric=cpu)" 9.06e-3 1e-6
    for wall in wall_min_ms wall_p95_ms elapsed_max_ms mean_ms gpu_avg_ms; do
        before "n,cpu_median_ms,$wall" 8,9.011,10.01
        after 's/10.01/20.02/'
        gate 4
    done
    before n,real,user,sys 8,0m59.011s,0m9.011s,0m0.101s
    after 's/0m59/1m59/'
    gate 4
    before n,elapsed,user_s 8,0:10.01,9.011 16,0:20.01,18.01
    cp before.csv after.csv
    gate 2
}

run_tests
