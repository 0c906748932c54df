#!/usr/bin/env bash
. "$(dirname "$0")/harness.bash"

plain=bandwidth=100GB/s,launch=100us
gpu=$fixtures/example-gpu.profile
samples=$fixtures/samples/h100

below() { awk -v a="$1" -v b="$2" 'BEGIN { exit !(a != "" && a + 0 < b + 0) }' || fail "$1 is not below $2"; }

test_the_worked_answer_for_add() {
    expect 0 perfmodel predict add -n 100000 -d $plain --format csv
    has out model,device,n,seconds,low,high,total_seconds,limiter,bytes,flops,launches,syncs,footprint
    equal "$(field bytes) $(field flops) $(field limiter)" "2400000 100000 overhead"
    near "$(field memory_seconds)" 24e-6 1e-9
    near "$(field seconds)" 124e-6 1e-9
    equal "$(field missing)" "cache_size cache_bandwidth flops_f64 latency"
    expect 0 perfmodel predict add -n 100000 -d $plain --format json
    equal "$(finding '*' | head -n 1)" prediction
    near "$(finding prediction seconds basis=bound)" 124e-6 1e-6
    near "$(finding prediction overhead_n)" 417e3 0.0012
    [[ $(finding missing-figures metrics) == cache_size* ]]
}

test_the_worked_answer_for_increment() {
    device=bandwidth=3TB/s,launch=9.2us,launch_queued=3.7us
    expect 0 perfmodel predict increment -n 1e5 --set repeat=1e5 -d $device --format csv
    near "$(field total_seconds)" 0.92 0.04
    expect 0 perfmodel predict increment -n 1e5 --set repeat=1e5 --set wait_every=0 -d $device --format csv
    near "$(field total_seconds)" 0.37 0.001
}

test_a_time_without_its_rate_is_only_a_bound() {
    expect 0 perfmodel predict gemm -n 4096 -d $plain --format json
    finds prediction basis=bound
}

test_formulas_stand_in_for_a_model() {
    expect 0 perfmodel predict --bytes '24*n' --flops n -n 100k -d $plain --format csv
    near "$(field seconds)" 124e-6 1e-9
}

test_a_size_that_does_not_fit_is_not_timed() {
    expect 0 perfmodel predict add -n 1M,100M -d $plain,memory=1GB --format csv
    equal "$(field fits n=1000000) $(field fits n=100000000)" "1 0"
    equal "$(field seconds n=100000000)$(field total_seconds n=100000000)" ""
    equal "$(field footprint n=100000000)" 2400000000
    expect 0 perfmodel predict add -n 100M -d $plain,memory=1GB --format json
    near "$(finding does-not-fit footprint)" 2.4e9 1e-6
}

test_kernels_and_causes_add_up() {
    need jq
    expect 0 perfmodel predict bicgstab -n 1M -d "$gpu" --set repeat=300 --set transfers=1 --format json
    near "$(jq '[.kernels[].seconds] | add' out)" "$(jq '.rows[0].seconds' out)" 1e-7
    near "$(jq '[.causes[].total_seconds] | add' out)" "$(jq '.rows[0].total_seconds' out)" 1e-7
    equal "$(jq '.rows[0].nnz' out)" 4996000
}

test_deadline() {
    expect 0 perfmodel predict add -d $plain,memory=1GB --deadline 5ms --format csv
    equal "$(field n) $(field limit)" "20416666 time"
    expect 0 perfmodel predict add -d $plain,memory=1GB --deadline 5s --format csv
    equal "$(field n) $(field limit)" "41666666 memory"
    expect 0 perfmodel predict add -d $plain --deadline 5ms -n 1M,10M,100M --format csv
    equal "$(field n)" 10000000
    expect 0 perfmodel predict add -d $plain --deadline 1us --format json
    near "$(finding deadline-missed deadline model=add)" 1e-6 1e-6
}

test_deadline_keeps_to_a_models_requirement() {
    printf 'require n %% 4096 == 0\narray x = n * real\nkernel k reads x\n' >tiles.model
    expect 0 perfmodel predict tiles.model -d $plain --deadline 5ms --format csv
    equal "$(field n)" $((61250000 / 4096 * 4096))
}

test_crossovers_lie_between_the_listed_sizes() {
    need jq
    host=bandwidth=10GB/s,launch=0
    expect 0 perfmodel predict add -d $host -d $plain -n 1k,1G --format json
    equal "$(jq -r '.crossovers[] | "\(.n) \(.faster)"' out)" "46297 $plain"
    equal "$(jq '.rows | length' out)" 4
    expect 0 perfmodel predict add -d $host -d $plain,upload=5GB/s,download=5GB/s --set transfers=1 --format json
    equal "$(jq -c .crossovers out)" "[]"
    finds never-overtakes
}

test_models_and_equal_names_side_by_side() {
    expect 0 perfmodel predict bicgstab,bicgstab-fused -d "$gpu" -n 1M --format csv
    below "$(field seconds model=bicgstab-fused)" "$(field seconds model=bicgstab)"
    cp "$gpu" a.profile
    cp "$gpu" b.profile
    expect 0 perfmodel predict add -d a.profile -d b.profile --format json
    finds level subject=a.profile other=b.profile
}

test_what_if() {
    expect 0 perfmodel predict add -n 100k -d $plain --what-if bandwidth=2x --what-if launch=2us --format csv
    equal "$(field speedup what_if=baseline)" 1
    near "$(field seconds what_if=bandwidth=2x)" 112e-6 1e-9
    near "$(field speedup what_if=launch=2us)" 4.76923 1e-5
    expect 0 perfmodel predict add -n 100M -d $plain,memory=2GB --what-if all --format json
    finds change-fits change=precision=f32
}

test_what_if_all_is_ranked() {
    expect 0 perfmodel predict bicgstab -n 10k -d "$gpu" --set nnz_per_row=7 --what-if all --format csv
    field speedup | tail -n +2 | sort -grc
    equal "$(field what_if | sed -n 2p)" model=bicgstab-fused
    equal "$(field nnz | sort -u | wc -l)" 1
    expect 0 perfmodel predict bicgstab -n 10k -d "$gpu" --what-if n=1.0x --what-if all
    has out model=bicgstab-fused
}

test_a_prime_length_gets_a_faster_one() {
    need jq
    expect 0 perfmodel predict fft -n 16087 --set batch=1000 -d "$gpu" --format json
    equal "$(jq '.padding[0].length' out)" 16384
    expect 0 perfmodel predict fft -n 16087 --set batch=1000 -d "$gpu" --what-if all --format json
    finds change-helps change=n=16384
}

# extrapolates MODEL DEVICE FILE N MEASURED TOLERANCE OPTION...
extrapolates() {
    expect 0 perfmodel predict "$1" -d "$2" --calibrate "$samples/$3" -n "$4" "${@:7}" --format csv
    near "$(field seconds)" "$5" "$6"
    below "$(field low)" "$5"
    below "$5" "$(field high)"
}

test_calibration_extrapolates_viennacl_sixteen_times() {
    for device in "$gpu" "$samples/clpeak.log" "$source_dir"/data/*h100*.profile; do
        [ -e "$device" ] || continue
        for model in bicgstab bicgstab-fused; do
            extrapolates $model "$device" viennacl_bicgstab.csv 16777216 0.003811 0.1 --where 'n<=1.05M'
        done
    done
}

test_a_fixed_cost_is_not_held_against_a_launch_that_is_unknown() {
    expect 0 perfmodel predict bicgstab -d "$samples/clpeak.log" --calibrate "$samples/viennacl_bicgstab.csv" -n 1k --format json
    near "$(finding calibration fixed)" 45e-6 0.111
    finds calibration extra_fixed=null
}

test_calibration_on_other_samples() {
    for device in "$gpu" "$samples/clpeak.log"; do
        extrapolates add "$device" vector_ops.csv 268435456 0.002105 0.1 \
            --where op=add --where mode=sync --where 'n<17M'
        extrapolates add "$device" vector_ops.csv 268435456 0.002105 0.35 \
            --where op=add --where mode=sync --where 'n<1.1M'
    done
    extrapolates bicgstab bandwidth=10GB/s eigen_bicgstab.csv 1048576 0.03156 0.15 --where 'n<600k'
}

test_a_runs_file_brings_its_settings_and_its_profile() {
    {
        printf '# format: perfmodel-runs 1\n# model: add\n# settings: precision=f32\nn,seconds\n'
        awk 'BEGIN { for (n = 1000; n <= 1e8; n *= 10) print n "," 30e-6 + 12 * n / 50e9 }'
        printf '# profile: %s\n' metric,value bandwidth,100e9 launch,10e-6
        echo '# end'
    } >mine.runs
    expect 0 perfmodel predict add --calibrate mine.runs -n 1G --format csv
    near "$(field seconds)" 0.24 0.01
    expect 0 perfmodel predict add --calibrate mine.runs -n 1G --set precision=f64 --format csv
    near "$(field seconds)" 0.48 0.01
    expect 0 perfmodel predict add --calibrate mine.runs --deadline 24ms --format csv
    near "$(field n)" 1e8 0.01
    expect 0 perfmodel predict add --calibrate mine.runs --format json
    finds calibration sizes=6
    near "$(finding calibration efficiency)" 0.5 0.01
}

test_two_calibrations_cross_where_the_runs_do() {
    need jq
    expect 0 perfmodel predict bicgstab -d bandwidth=10GB/s -d "$samples/clpeak.log" --format json \
        --calibrate "$samples/eigen_bicgstab.csv" --calibrate "$samples/viennacl_bicgstab.csv"
    equal "$(jq '.crossovers | length' out)" 1
    below 2025 "$(jq '.crossovers[0].n' out)"
    below "$(jq '.crossovers[0].n' out)" 4096
}

test_a_matrix_serves_several_models_and_a_calibration() {
    awk 'BEGIN { n = 5000; print "%%MatrixMarket matrix coordinate real general"; print n, n, 2 * n - 1
        for (i = 1; i <= n; i++) { print i, i, 4; if (i > 1) print i, i - 1, -1 } }' >A.mtx
    # Standard input can be read only once.
    expect 0 perfmodel predict spmv,cg,bicgstab -d "$gpu" --matrix - --format csv <A.mtx
    equal "$(field nnz | xargs) $(field n model=cg)" "9999 9999 9999 5000"
    expect 0 perfmodel predict bicgstab -d "$gpu" --matrix A.mtx --calibrate "$samples/viennacl_bicgstab.csv" --format csv
    near "$(field seconds)" 47e-6 0.05
    expect 2 perfmodel predict spmv,add -d "$gpu" --matrix A.mtx
    has err "not a sparse model"
}

test_refusals() {
    expect 2 perfmodel predict add -d $plain --deadline soon
    has err "--deadline takes a time"
    expect 2 perfmodel predict add -d $plain --what-if bandwith=2x
    has err "did you mean 'bandwidth'?"
    expect 2 perfmodel predict add -d $plain -d "$gpu" --what-if all
    expect 2 perfmodel predict add -d $plain --size 1k
    has err "follow -n"
    expect 2 perfmodel predict add -d $plain --calibrate "$samples/vector_ops.csv"
    has err "pick one with --where"
    expect 2 perfmodel predict add -d $plain -d "$gpu" -n 1:600k:1
    has err "take fewer sizes"
    expect 2 perfmodel predict add -d $plain --plot - --format csv
    expect 2 perfmodel predict fft -d "$gpu" --set dims=5 --deadline 1ms
    has err "dims"
}

test_each_question_draws() {
    need gnuplot
    for question in "-n 1M" "" "--deadline 1ms" "-d $plain" "-n 1M --what-if all" "--what-if launch=0.5x"; do
        # shellcheck disable=SC2086
        expect 0 perfmodel predict cg -d "$gpu" $question --plot chart.svg
        has chart.svg "</svg>"
        rm chart.svg
    done
}

test_results_do_not_depend_on_the_locale() {
    need localedef
    mkdir locales
    {
        printf 'LC_NUMERIC\ndecimal_point ","\nthousands_sep "."\ngrouping 3;3\nEND LC_NUMERIC\n'
    } >comma.def
    # It warns of the categories left out, and of a missing character map.
    printf '<code_set_name> ANSI_X3.4-1968\nCHARMAP\n<U002C> \\x2c\n<U002E> \\x2e\nEND CHARMAP\n' >ascii.map
    localedef -c -f ./ascii.map -i ./comma.def locales/comma >/dev/null 2>&1 || true
    comma=(env -u LC_ALL LOCPATH="$PWD/locales" LC_NUMERIC=comma)
    [ "$("${comma[@]}" printf %.1f 1 2>/dev/null)" = 1,0 ] || skip "no locale with a decimal comma"
    for format in text csv json; do
        ask=(perfmodel predict bicgstab -d "$gpu" -n 1.5M --what-if launch=2.5us --format "$format")
        LC_ALL=C "${ask[@]}" >plain
        expect 0 "${comma[@]}" "${ask[@]}"
        cmp plain out
    done
}

run_tests
