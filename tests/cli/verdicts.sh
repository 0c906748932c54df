#!/usr/bin/env bash
# What a report may claim: the simplest explanation, and advice that holds.
# shellcheck disable=SC2046
# shellcheck source=tests/cli/harness.bash
. "$(dirname "$0")/harness.bash"
faults=$fixtures/samples/faults
h100=$fixtures/samples/h100
card=$fixtures/example-gpu.profile

report() { expect 0 env PATH="$build_dir" perfmodel report "$@"; }
predict() { expect 0 perfmodel predict "$@"; }
flags() { field flags | xargs -n 1 | sort -u | xargs; }

doublings() { for power in $(seq "$1" "$2"); do echo $((2 ** power)); done; }

# table EXPR SIZE...: times by an awk expression of n.
table() {
    echo n,seconds
    printf '%s\n' "${@:2}" | awk "{ n = \$1; printf \"%d,%.6g\n\", n, $1 }"
}

test_a_power_law_is_named_and_has_no_knee() {
    report "$faults/quadratic.csv" -m add --format json
    near "$(finding power-law exponent)" 2 0.025
    finds_no knee
    report "$faults/quadratic.csv" -m add --format csv
    equal "$(flags)" no-fit
    report "$faults/nbody.csv" --format json
    near "$(finding power-law exponent)" 2.45 0.205
    finds_no knee
    finds_no '*jump*'
}

test_the_count_that_a_power_law_suggests_fits() {
    table '1e-5 + 1e-12 * n ^ 3' 100 200 300 400 500 600 700 800 900 1000 >cubic.csv
    report cubic.csv --format json
    finds no-fit flops_exponent=3
    report cubic.csv --flops 'n^3' --format csv
    lacks out no-fit
}

test_a_power_law_on_decades_a_low_one_and_one_under_the_work() {
    table '8e-6 + 1e-10 * n ^ 2' 10 100 1000 10000 >t.csv
    report t.csv --format json
    near "$(finding power-law exponent)" 2 0.025
    table '8e-6 + 5e-3 * (n / 2 ^ 25) ^ 1.3' $(doublings 10 25) >t.csv
    report t.csv -m add --format json
    near "$(finding power-law exponent)" 1.3 0.038
    table '1e-5 + 1e-11 * n ^ 2.2' $(seq 512 512 8192) >t.csv
    report t.csv -m gemm --format json
    near "$(finding power-law exponent)" 2.2 0.022
    table '2e-5 + 1e-9 * n ^ 2' $(seq 512 512 8192) >t.csv
    report t.csv -m gemm --format json
    [ -n "$(finding follows-bytes)" ] || near "$(finding power-law exponent)" 2 0.025
    finds_no regimes limiter=compute
}

test_a_class_on_top_of_a_power_law() {
    table '(5e-6 + 1e-11 * n ^ 2) * (n % 1024 ? 1 : 4)' $(seq 256 256 8192) >t.csv
    report t.csv --format json
    finds size-class "class=multiples of 1024" slow=1
    near "$(finding no-fit exponent)" 2 0.025
    finds_no knee
}

test_a_fixed_cost_that_sets_in_is_one_step() {
    table '8e-6 + 24e-12 * n + (n >= 2 ^ 18) * 5e-4' $(doublings 10 26) >t.csv
    report t.csv -m add --format json
    near "$(finding added-cost seconds)" 500e-6 0.001
    finds_no knee
    report t.csv -m add --format csv
    equal "$(field flags | xargs) $(field n flags=jump)" "jump 262144"
}

test_a_slow_class_of_sizes() {
    report "$faults/transpose.csv" -m "$faults/transpose.model" --format json
    finds size-class "class=powers of two from 256" slow=1
    finds class-jump cause=stride
    table '(1e-5 + 1e-9 * n * n) * (n % 32 ? 1 : 4)' 480 500 544 600 672 700 800 900 992 1000 >rows.csv
    report rows.csv --bytes '16 * n * n' --format json
    finds size-class "class=multiples of 32" slow=1
}

test_a_fast_class_of_sizes() {
    report "$faults/fft_pow2_faster.csv" -m fft --set dims=2 --format json
    finds size-class "class=powers of two" slow=0
    near "$(finding size-class least_factor)" 2.8 0.018
    near "$(finding size-class most_factor)" 3.5 0.014
    lacks out overhead
}

test_a_step_at_a_fixed_total_is_a_pass() {
    report "$faults/fft_extra_pass.csv" -m fft --format json
    near "$(finding knee factor from=4096 to=8192)" 2 0.025
    finds knee cause=pass
}

test_a_fast_path_that_starts_late() {
    report "$faults/late_switch.csv" --format json
    near "$(finding drop seconds subject=old n=131072)" 349e-6 0.002
    near "$(finding drop factor subject=old)" 17 0.03
    finds slow cause=late-switch
    table 'n <= 4096 ? 2e-6 + 1e-9 * n ^ 2 : 3e-5 + 2e-8 * n' $(doublings 4 20) >t.csv
    report t.csv --format json
    finds drop n=4096
    table 'n <= 65536 ? 2e-6 + 1e-8 * n : 3e-4 + 2.5e-9 * n' $(doublings 10 22) >t.csv
    report t.csv --format json
    finds slow cause=late-switch
}

test_times_that_cover_many_operations() {
    report "$faults/whole_solve.csv" -m cg --format json
    finds fixed-cost cause=whole-solve
    has out "--per"
    report "$faults/whole_solve.csv" -m cg --per 1000 --format csv
    near "$(field measured n=100)" 241.4e-6 1e-9
    lacks out fixed-cost
    table '2.15e-3 + 6.2e-9 * n' $(doublings 18 24) >large.csv
    report large.csv -m cg --format json
    finds fixed-cost cause=whole-solve
    predict add -d "$card" -n 10M,20M,40M,80M --format csv
    paste -d, <(echo n && field n) <(echo seconds && field seconds | awk '{ print 50 * $1 }') >fifty.csv
    report fifty.csv -m add -d "$card" --format json
    finds '*' hint=per
}

test_per_takes_a_column_and_divides_the_range_too() {
    printf '%s\n' n,steps,median_ms,min_ms,max_ms 1000,10,1,0.99,1.01 2000,20,4,3.96,4.04 4000,5,2,1.98,2.02 >t.csv
    report t.csv --per steps --format csv
    equal "$(field measured | xargs printf '%g ')" "0.0001 0.0002 0.0004 "
    equal "$(flags)" ""
    has err "divided by 'steps'"
    expect 2 perfmodel report t.csv --per 'steps - 20'
    has err "t.csv:2: --per gives -10 operations"
    expect 2 perfmodel report t.csv --per step
    has err "'steps'"
}

test_a_models_own_predictions_have_no_fault() {
    report "$faults/padded.csv" -m "$faults/padded.model" -d h100 --format json
    finds_no '*' kind=fault
}

test_advice_starts_from_the_measured_time() {
    report "$h100/viennacl_bicgstab.csv" -d "$card" --format json
    finds against-tuned
    finds floor-differs fused_model=bicgstab-fused
    finds_no '*' kind=advice
    report "$h100/cupy_cg.csv" -m cg -d h100 --format json
    near "$(finding try-fusing seconds)" 259.5e-6 0.038
    finds_no try-batch
    report "$h100/vector_ops.csv" -d "$card" --where op=add --where mode=sync --host bandwidth=20GB/s,launch=0 --format json
    finding 'try-*' speedup | sed /null/d >gains
    [[ $(wc -l <gains) == [23] ]] || fail "not two or three pieces"
    sort -c -g -r gains
}

test_causes_in_a_users_code_are_not_offered_for_our_own_runs() {
    table '2e-4 + 2e-10 * n * (n >= 2 ^ 22 ? 9 : 1)' $(doublings 10 24) >t.csv
    { printf '# format: perfmodel-runs 1\n# model: fft\nn,seconds,low,high,samples\n' &&
        awk -F, 'NR > 1 { print $0 "," $2 "," $2 ",9" }' t.csv && echo '# end'; } >own.csv
    report own.csv -d h100 --format json
    finds floor-differs
    finds floor-differs cause=device
    finds_no '*' cause=more-calls
    equal "$(finding slow cause | sed /^device$/d)" ""
    lacks out "--per"
    sed '2a # command: ./mine {n}' own.csv >swept.csv
    report swept.csv -d h100 --format json
    finds against-tuned
    finds floor-differs cause=more-calls
    finds_no '*' cause=device
}

test_a_floor_that_no_size_sits_on_is_called_fitted() {
    table '29e-6 + 2e-11 * n' $(doublings 20 27) >t.csv
    report t.csv -m add -d bandwidth=1200GB/s,launch=45us --format json
    near "$(finding regimes first_seconds)" 50e-6 0.001
    near "$(finding regimes fitted_floor)" 29e-6 0.002
    finds_no floor-differs cause=fewer-calls
}

test_a_chart_draws_the_roof_of_its_headline() {
    need gnuplot
    table '1e-5 + 24 * n / 1.5e12' $(doublings 20 28) >t.csv
    expect 0 perfmodel report t.csv -m axpy -d bandwidth=1TB/s,bandwidth_update=2TB/s,launch=10us --plot t.svg --format json
    near "$(finding regimes roof_share)" 0.75 0.007
    has t.svg "memory roof for updates, 2 TB/s"
}

test_a_wide_spread_is_a_factor() {
    printf '%s\n' n,us 1000,{10,2,50,4,30} 2000,20 4000,40 >t.csv
    report t.csv
    has out "× either way"
    lacks out "±"
}

test_a_knee_is_not_always_a_cache() {
    table '(1e-5 + 3e-11 * n) * (n > 1e8 ? 25 : 1)' $(doublings 16 29) >t.csv
    report t.csv -m add --format json
    finds knee cause=memory-or-path
    report t.csv -m add --format csv
    equal "$(field limiter n=2097152)" memory
    table '4e-9 * n * log(n)' 1000 3000 9000 27000 81000 243000 729000 2187000 6561000 >t.csv
    report t.csv --format json
    finds knee cause=cache-or-n-log-n
}

test_a_class_with_two_readings_has_both() {
    table '(1e-5 + 2e-13 * n ^ 3) * (n % 2 ? 2.2 : 1)' $(seq 500 250 2250) $(seq 601 250 2351) >t.csv
    report t.csv -m gemm --format json
    finds size-class "class=multiples of 2" slow=0
    finds class-jump other_cause=factors
}

test_a_solve_that_lengthens_with_n() {
    table '2 * sqrt(n) * (4e-5 + 2e-10 * n)' $(doublings 16 24) >t.csv
    report t.csv -m cg --format json
    finds '*' cause=growing-solve
}

test_a_calibration_heeds_the_shape_of_its_runs() {
    expect 2 perfmodel predict fft --set dims=2 -d h100 --calibrate "$faults/fft_pow2_faster.csv" -n 4096
    has err "one class of sizes is much slower"
    table 'n < 2 ^ 18 ? 1e-6 + 3e-10 * n : 2e-5 + 2e-11 * n' $(doublings 14 26) >t.csv
    predict dot -d a100 --calibrate t.csv -n 100M --format json
    finds irregular-runs shape=drop
}

test_a_what_if_that_does_nothing_says_why() {
    expect 2 perfmodel predict axpy -d h100 -n 10M --what-if reduction=0.5x
    has err "no step of axpy depends on reduction"
    predict dot -d h100 -n 1G --what-if reduction=0.5x --format json
    finds helps-elsewhere
    predict axpy -d h100 -n 10M --what-if units=2x --format json
    finds units-only-spread
}

test_the_gate_reads_noise_from_the_scatter_between_sizes() {
    local noise='exp(0.1 * (sin(SEED * n) + sin(3.7 * SEED * n)))' seed status alarms=0
    for seed in $(seq 20); do
        table "1e-6 * n * ${noise//SEED/$seed.31}" $(seq 100 100 1200) >a.csv
        table "1e-6 * n * ${noise//SEED/$((seed + 40)).77}" $(seq 100 100 1200) >b.csv
        perfmodel compare a.csv b.csv --fail-above 10% >out 2>err && status=0 || status=$?
        alarms=$((alarms + (status != 0)))
    done
    [ $alarms -le 2 ] || fail "$alarms of 20 clean pairs fail"
    table '1e-6 * n' $(seq 100 100 1200) >a.csv
    table '1e-6 * n * (n % 200 ? 2 : 1)' $(seq 100 100 1200) >b.csv
    expect 4 perfmodel compare a.csv b.csv --fail-above 10%
}

test_the_gate_fails_a_file_of_errors_alone() {
    printf '%s\n' 'Benchmark     Time      CPU   Iterations' | tee a.txt >b.txt
    printf 'BM_a/%s    51.3 ns    51.1 ns    54934\n' 1024 4096 >>a.txt
    printf "BM_a/%s    ERROR OCCURRED: 'no device'\n" 1024 4096 >>b.txt
    expect 4 perfmodel compare a.txt b.txt --fail-above 10% --format json
    finds differs failed=2 compared=2
    printf '%s\n' name,time_ms foo,1.2 bar,3.1 >a.csv
    printf '%s\n' name,time_ms foo,failed bar,failed >b.csv
    expect 4 perfmodel compare a.csv b.csv --fail-above 10%
}

run_tests
