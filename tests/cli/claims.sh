#!/usr/bin/env bash
# What predict may claim: no cost is taken as zero, and nothing is ranked on one that a side lacks.
# shellcheck source=tests/cli/harness.bash
. "$(dirname "$0")/harness.bash"
card=$fixtures/example-gpu.profile
lacking=bandwidth=9TB/s,flops_f64=90TFLOP/s

predict() { expect 0 perfmodel predict "$@"; }

# table EXPR SIZE...: times by an awk expression of n.
table() {
    echo n,seconds
    printf '%s\n' "${@:2}" | awk "{ n = \$1; printf \"%d,%.6g\n\", n, $1 }"
}

test_a_time_that_lacks_a_cost_is_a_bound() {
    predict bicgstab -d $lacking -n 10k
    has out "takes at least"
    predict bicgstab -d $lacking -d "$card" -n 10k --format csv
    equal "$(field basis | xargs)" "bound probed"
}

test_nothing_is_ranked_on_a_cost_that_one_side_lacks() {
    predict axpy -d $lacking,launch=5us -d "$card" -n 10M --set transfers=1 --format json
    finds 'unranked-*'
    finds_no fastest
    finds_no '*overtakes'
}

test_estimates_that_overlap_name_no_winner() {
    predict axpy -d a100 -d h100 -n 10M --set transfers=1 --format json
    finds too-close
    finds_no fastest
    finds_no never-overtakes
    predict axpy -d v100 -d h100 -n 100M --format json
    finds fastest
}

test_a_matrix_known_by_its_counts_may_be_scattered() {
    predict spmv -d h100 -n 50M --set nnz=420M --set scatter=1 --format csv
    scattered=$(field seconds)
    predict spmv -d h100 -n 50M --set nnz=420M --set scatter=0 --format csv
    near_by=$(field seconds)
    predict spmv -d h100 -n 50M --set nnz=420M --format csv
    equal "$(field seconds)" "$near_by"
    near "$(field high)" "$scattered" 0.05
    predict spmv -d h100 -n 50M --set nnz=420M --format json
    finds scatter-unknown
    predict spmv -d h100 -n 1000000 --set nnz=4996000 --format json
    finds_no scatter-unknown
}

test_a_cheaper_iteration_is_no_promise_of_a_quicker_solve() {
    local caveat change
    predict cg,gmres -d h100 -n 1M --format json
    finds convergence-unknown
    for change in restart=10 jacobi=1 precision=f32; do
        predict gmres -d h100 -n 1M --what-if "$change" --format json
        finds convergence-unknown
    done
    caveat=$(finding convergence-unknown text)
    printf 'stage solve cg repeat=100\n' >job.model
    predict job.model -d h100 -n 1M -o plan
    has plan/index.html "$caveat"
    predict cg-fused,cg -d h100 -d a100 -n 1M --set jacobi=1 --format json
    finds_no convergence-unknown
    predict cg -d h100 -n 1M --set jacobi=1 --what-if model=fused --what-if bandwidth=2x --format json
    finds_no convergence-unknown
    predict spmv -d h100 -n 1M --what-if precision=f32 --format json
    finds_no convergence-unknown
}

test_a_setting_with_no_effect_is_refused() {
    expect 2 perfmodel predict --bytes '8 * n' -d "$card" --set transfers=1
    has err "names no input or output arrays"
    printf '%s\n' '%%MatrixMarket matrix coordinate real general' '2 2 2' '1 1 1' '2 2 1' >a.mtx
    expect 2 perfmodel predict spmv -d "$card" --matrix a.mtx --set nnz_per_row=3
    has err "nnz_per_row would have no effect"
    expect 2 perfmodel predict add -d "$card" -n 1M --what-if fill_items=1000
    has err "no prediction depends on"
}

test_no_cache_is_slower() {
    predict add -d "$card" -n 500k --what-if cache_size=0 --format csv
    awk -v gain="$(field speedup what_if=cache_size=0)" 'BEGIN { exit !(gain > 0 && gain < 0.95) }' ||
        fail "it is no slower"
}

test_a_bare_number_asks_for_its_unit() {
    expect 2 perfmodel predict add -d bandwidth=900
    has err "900GB/s"
    expect 2 perfmodel predict add -d "$card" -n 1M --what-if bandwidth=2
    has err "2GB/s, or a factor, as in 2x"
}

test_scattered_loads_cost_by_the_array_that_they_come_from() {
    printf '%s\n' 'param table = 1e5' 'array x = table' 'array y = n' 'array from = 1' \
        'kernel pick reads from writes y scattered n from x' >pick.model
    sed 's/reads from/reads x/; s/ from x$//' pick.model >plain.model
    for model in pick.model plain.model; do
        predict $model -d h100 -n 1e8 --format csv
        small=$(field seconds)
        predict $model -d h100 -n 1e8 --set table=1e8 --format csv
        awk -v small="$small" -v large="$(field seconds)" 'BEGIN { exit !(large > 1.5 * small) }' ||
            fail "$model: $small for the small table"
    done
}

test_a_calibration_is_carried_to_each_device() {
    first=bandwidth=2TB/s,launch=10us,launch_queued=5us,flops_f64=10TFLOP/s,latency=500ns
    second=${first/2TB/1TB}
    table '2e-5 + 3 * 24 * n / 2e12' 1000 10000 100000 1000000 10000000 100000000 >slow.csv
    predict add --calibrate slow.csv -d $first -d "$second" -n 1e8 --format csv
    equal "$(field basis | xargs)" "calibrated calibrated"
    near "$(field seconds | sed -n 1p)" 3.62e-3 0.03
    near "$(field seconds | sed -n 2p)" 7.22e-3 0.03
}

test_a_runs_file_is_fitted_on_the_device_that_ran() {
    printf '%s\n' "# format: perfmodel-runs 1" "# model: add" "# device: Card" \
        "# profile: # format: perfmodel-profile 1" "# profile: # device: Card" \
        "# profile: metric,value,unit" "# profile: bandwidth,100,GB/s" "# profile: launch,10,us" \
        "# profile: # end" n,seconds,low,high,samples,total_seconds >a.runs
    table '1e-5 + 2 * 24 * n / 1e11' 1000 10000 100000 1000000 10000000 |
        awk -F, -v OFS=, 'NR > 1 { print $1, $2, $2, $2, 9, $2 } END { print "# end" }' >>a.runs
    predict add --calibrate a.runs -n 1e7 --format csv
    near "$(field seconds)" 4.81e-3 0.03
    predict add --calibrate a.runs -d bandwidth=400GB/s,launch=10us -n 1e7 --format csv
    near "$(field seconds)" 1.21e-3 0.03
}

test_a_what_if_is_not_ranked_on_a_cost_that_the_baseline_lacks() {
    predict gemm -d bandwidth=2TB/s,launch=5us -n 8192 --what-if flops_f64=30TFLOP/s --format json
    near "$(finding change-unranked seconds basis=bound)" 36.7e-3 0.0014
    finds_no 'change-h*'
    predict cg -d bandwidth=2TB/s -n 10k --what-if launch=2us --format csv
    equal "$(field speedup what_if=launch=2us)" ""
    near "$(field seconds what_if=launch=2us)" 4.88e-6 0.01
}

test_a_baseline_that_lacks_much_has_no_best_change() {
    predict cg -d bandwidth=2TB/s -n 10k --what-if all
    has out "largest known cost"
    predict cg -d bandwidth=2TB/s -n 10k --what-if all --format json
    finds best-change-unknown
    finds_no change-helps
    predict cg -d bandwidth=2TB/s -n 10k --what-if all --format csv
    equal "$(field speedup | xargs)" 1
    predict cg -d bandwidth=2TB/s -n 10k
    has out "limited by memory (of the costs that are known)"
    predict add -d bandwidth=100GB/s,launch=100us -n 100k --what-if all --format json
    finds change-helps change=launch=0.5x
}

test_a_what_if_takes_the_profile_that_the_setting_would() {
    predict bicgstab -d h100 -n 1k --set library=vendor --format csv
    vendor=$(field seconds)
    predict bicgstab -d h100 -n 1k --format csv
    own=$(field seconds)
    predict bicgstab -d h100 -n 1k --what-if library=vendor --what-if launch=2x,library=vendor --format csv
    equal "$(field seconds | head -n 2 | xargs)" "$own $vendor"
    near "$(field speedup what_if=library=vendor)" "$(calculate "$own / $vendor")" 0.001
    near "$(field speedup what_if=library=vendor)" 0.735 0.02
    near "$(field seconds | tail -n 1)" "$(awk "BEGIN { print 2 * $vendor }")" 0.1
}

test_a_bound_yields_no_speed_up() {
    for device in a100 "$card"; do
        predict bicgstab -d "$device" -n 1k --what-if library=vendor --format csv
        equal "$(field basis | tail -n 1) $(field speedup | xargs)" "bound 1"
    done
    predict add -d bandwidth=100GB/s,launch=100us -n 100k --what-if wait_every=0 --format csv
    equal "$(field speedup | xargs)" 1
    predict cg -d bandwidth=2TB/s -n 100M --ranks 1,8 --network latency=2us,bandwidth=25GB/s --format csv
    equal "$(field efficiency | xargs)" 1
    need jq
    predict fft -d bandwidth=2TB/s -n 16087 --format json
    equal "$(jq '.padding[0].speedup' out)" null
}

test_a_bound_is_overtaken_but_never_leads() {
    need jq
    predict axpy -d bandwidth=9TB/s,launch=50us -d h100 -n 1G --format json
    finds_no fastest
    predict axpy -d bandwidth=9TB/s,launch=50us -d h100 --format json
    equal "$(jq -c '[.crossovers, .unranked[0].lacking]' out)" '[[],"bandwidth=9TB/s,launch=50us"]'
    predict axpy -d bandwidth=20GB/s,launch=0 -d h100 --format json
    equal "$(jq -r '.crossovers[].faster' out)" "NVIDIA H100 80GB HBM3"
}

add_runs() { table '3e-5 + 24 * n / 1.5e12' 1000 10000 100000 1000000 10000000 100000000 >mine.csv; }

# runs_of TYPE BANDWIDTH: runs of add at that rate, with the profile of a device of 100 GB/s.
runs_of() {
    printf '%s\n' "# format: perfmodel-runs 1" "# model: add" "# device: Mine"
    table "1e-5 + 24 * n / $2" 1000 10000 100000 1000000 10000000 100000000
    printf '# profile: %s\n' "# device: Mine" "# type: $1" metric,value bandwidth,1e11 launch,1e-5
    echo "# end"
}

test_a_fit_is_not_carried_between_a_processor_and_a_gpu() {
    runs_of cpu 5e10 >cpu.runs
    runs_of gpu 5e10 >gpu.runs
    expect 2 perfmodel predict add -d h100 --calibrate cpu.runs -n 100M
    expect 2 perfmodel predict add -d bandwidth=20GB/s,launch=0 --calibrate gpu.runs -n 100M
    predict add -d h100 -n 100M --format csv
    tuned=$(field seconds)
    table '24 * n / 1e10' 100000 1000000 10000000 100000000 >host.csv
    predict add -d bandwidth=20GB/s,launch=0 -d h100 --calibrate host.csv -n 100M --format csv
    equal "$(field basis | xargs) $(field seconds | tail -n 1)" "calibrated probed $tuned"
}

test_a_carried_fit_is_no_faster_than_the_profile() {
    runs_of gpu 1.5e11 >fast.runs
    predict add --calibrate fast.runs -n 100M --format csv
    near "$(field seconds)" 16e-3 0.01
    has err "faster than the roof"
    predict add -d h100 -n 100M --format csv
    tuned=$(field seconds) low=$(field low)
    predict add -d h100 --calibrate fast.runs -n 100M --format csv
    near "$(field seconds)" "$tuned" 0.01
    near "$(field low)" "$low" 0.01
}

test_very_slow_runs_lead_with_a_doubt_of_their_device() {
    table '24 * n / 3e9' 100000 1000000 10000000 40000000 >slow.csv
    predict add -d bandwidth=10GB/s --calibrate slow.csv -n 100M --format json
    finds_no other-device
    predict add -d h100 --calibrate slow.csv -n 100M --format csv
    has err "very slow for"
    predict add -d h100 --calibrate slow.csv -n 100M --format json
    equal "$(finding '*' | head -n 1)" other-device
}

test_runs_that_cannot_be_from_the_device_are_refused() {
    runs_of gpu 1.5e12 | grep -v '^# profile' >unprofiled.runs
    expect 2 perfmodel predict add -d h100 --calibrate unprofiled.runs -n 100M
    predict add -d h100,name=Mine --calibrate unprofiled.runs -n 100M
    add_runs
    expect 2 perfmodel predict add -d v100 -d h100 --calibrate mine.csv -n 100M
    has err "faster than the roof"
    predict add -d h100 -d v100 --calibrate mine.csv -n 100M --format json
    finds_no 'runs-*'
    finds_no runs-far-slower
}

test_fitted_code_is_told_from_a_tuned_model() {
    add_runs
    predict add,axpy -d h100 --calibrate mine.csv -n 100M --format json
    finds fastest "subject=a tuned axpy" "other=your add"
    predict add -d h100 -d a100 --calibrate mine.csv -n 100M
    lacks out your
}

test_a_fit_that_misses_its_runs_is_refused() {
    table '2e-5 + 1e-12 * n * n' 10000 20000 40000 80000 160000 >square.csv
    expect 2 perfmodel predict add -d h100 --calibrate square.csv -n 10M
    has err "square.csv: no fixed cost and efficiency fit"
    has err "the work of add grows 16-fold"
    has err "perfmodel report"
}

test_runs_of_whole_solves_are_pointed_to_per() {
    table '0.012 + 2e-8 * n' 4096 16384 65536 262144 1048576 4194304 >solve.csv
    predict cg -d h100 --calibrate solve.csv -n 16M --format json
    near "$(finding calibration efficiency)" 0.00284 0.017
    finds runs-far-slower
    predict cg -d h100 --calibrate solve.csv --per 200 -n 16M --format json
    finds_no runs-far-slower
}

test_a_bound_shows_no_upper_end() {
    predict cg -d bandwidth=2TB/s --deadline 1ms
    has out "reaches at most"
    lacks out "90%"
    predict cg -d bandwidth=2TB/s -d h100 --deadline 1ms --details
    has out "90% from"
    lacks out "1.2 ms"
    predict cg -d bandwidth=2TB/s --deadline 1ms --format csv
    near "$(field high)" 1.2e-3 0.01
}

test_a_cache_that_only_one_side_knows_decides_nothing() {
    predict add -d bandwidth=3.05TB/s,launch=10.7us -d h100 -n 1M --format json
    finds unranked-by-cache
    finds missing-figures cause=cache
    finds_no fastest
    finds_no '*overtakes'
    predict add -d bandwidth=300GB/s,launch=10.7us -d h100 -n 1M --format json
    finds fastest
    predict add -d bandwidth=3.05TB/s,launch=10.7us -n 1G --format json
    finds_no missing-figures cause=cache
}

test_doubt_that_both_sides_share_does_not_hide_a_lead() {
    predict cg,cg-fused -d a100 -n 10k --format json
    finds fastest other=cg
    predict add -d a100 -d a100,bandwidth=1.3x -n 100M --format json
    near "$(finding fastest speedup)" 1.3 0.004
    predict add -d a100 -d a100,launch=9us -n 1k --format json
    finds too-close
}

test_rows_that_are_all_too_close_lead_with_that() {
    predict add -d gh200 -d h100 -n 1k,10k --format json
    equal "$(finding '*' | head -n 1)" too-close
    finds_no never-overtakes
}

# idle CHANGE MESSAGE ARGUMENT...
idle() {
    expect 2 perfmodel predict "${@:3}" -d h100 -n 1M --what-if "$1"
    has err "$2"
}

test_a_what_if_that_no_step_reads_is_refused() {
    idle upload=2x "without --set transfers=1" add
    idle upload=2x,download=2x "without --set transfers=1" add
    idle flops_f32=2x "without --set precision=f32" add
    idle readback=2x "no step of add depends on readback" add
    idle wait_every=100 "cg waits within each operation" cg
    idle precision=f32 "'real'" --bytes '24*n'
    predict add -d h100 -n 1M --what-if transfers=1,upload=2x --what-if precision=f32,flops_f32=2x
    predict dot -d h100 -n 1M --what-if readback=2x
    predict --bytes '3*real*n' -d h100 -n 1M --what-if precision=f32
    predict --flops 'n^2' -d h100 -n 1M --what-if precision=f32
    predict increment -d h100 -n 1M --what-if all
    lacks out precision
    lacks out flops
}

test_a_common_setting_with_no_effect_gets_a_note() {
    predict increment -d h100 -n 1M --set precision=f32
    has err "precision changes nothing here"
    predict cg -d h100 --deadline 1ms --set wait_every=100
    has err "wait_every changes nothing here"
    predict add -d h100 -n 1M --set precision=f32 --set wait_every=100
    lacks err "changes nothing"
}

test_what_fits_is_unknown_without_a_memory_figure() {
    local card=bandwidth=1TB/s,launch=5us
    printf 'stage first add\n' >job.model
    for model in add job.model; do
        expect 0 perfmodel predict $model -d $card -d $card,memory=1GB,name=B -d $card,memory=1MB,name=C -n 1M --format csv
        equal "$(field fits | paste -sd,) $(field footprint | uniq)" ",1,0 24000000"
    done
    expect 0 perfmodel predict add -d $card -n 1G --ranks 1,2 --network ib-ndr --format json
    has out '"fewest_that_fit": null'
    equal "$(grep -c '"fits": null' out)" 2
}

test_a_deadline_is_safe_only_where_the_whole_interval_meets_it() {
    predict add -d "$card" --deadline 5ms --format csv
    local n safe
    n=$(field n) safe=$(field safe_n)
    near "$(field total_seconds)" 5e-3 1e-6
    [ "$safe" -lt "$n" ]
    predict add -d "$card" -n "$safe" --format csv
    near "$(field total_high)" 5e-3 1e-6
    predict add -d "$card" -n "1k,$safe,$n" --deadline 5ms --format json
    finds largest-size "n=$n" "safe_n=$safe"
    predict add -d "$card" -d "$card,bandwidth=0.5x,name=B" --deadline 5ms --format json
    finds reaches-furthest "safe_n=$safe"
    predict add -d "$card" -n 1k --deadline 5ms --format csv
    equal "$(field safe_n)" 1000
    predict add -d "$lacking" --deadline 5ms --format csv
    equal "$(field basis),$(field safe_n)" bound,
    predict add -d "$card" -n "$n" --deadline 4.99ms --format json
    finds deadline-missed overlap=1
    predict add -d "$card" -n "$n" --deadline 1ms --format json
    finds deadline-missed overlap=0
}

test_the_ranks_for_a_deadline_allow_for_the_interval() {
    set -- add -n 100M --ranks 1,2,4 --network ib-ndr -d "$card,price=1/h"
    predict "$@" --format csv
    local two four
    two=$(field total_seconds ranks=2) four=$(field total_seconds ranks=4)
    predict "$@" --deadline "$(calculate "1.001 * $two")s" --format json
    finds ranks-needed ranks=2 safe_ranks=4
    has out '"fewest_safely_in_time": 4'
    predict "$@" -d "$card,price=9/h,name=B" --deadline "$(calculate "1.001 * $two")s" --format json
    finds cheapest may_miss=1
    predict "$@" --deadline "$(calculate "0.999 * $four")s" --format json
    finds deadline-missed overlap=1
    predict "$@" -d "$card,name=B" --deadline "$(calculate "0.999 * $four")s" --format json
    finds deadline-missed-by-all overlap=1
}

run_tests
