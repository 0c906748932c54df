#!/usr/bin/env bash
# The changes that `predict --what-if` ranks and `report` advises.
. "$(dirname "$0")/harness.bash"

gpu=bandwidth=1TB/s,flops_f64=10TFLOP/s,latency=0,launch=10us,launch_queued=4us,kernel_floor=2us
gpu+=,launch_graph=1us,replay=7us,upload=10GB/s,download=10GB/s
pinned=$gpu,upload_pinned=40GB/s,download_pinned=50GB/s
network=latency=2us,bandwidth=25GB/s

predict() { expect 0 perfmodel predict "$@" --format csv; }

# At n = 100M: 80 ms each way, or 20 ms up and 16 ms down when pinned, and a kernel of 30 ms.
copies_model() {
    printf '%s\n' 'array x y = 8 * n' 'upload x' 'kernel k reads x writes y flops 3000 * n' wait \
        'download y' >copies.model
}

# agrees "IDS" SIZES MODEL OPTION...: on timings that are the model's own, report gives that advice,
# and each change gains what `--what-if all` says.
agrees() {
    local ids=$1 sizes=$2 column=seconds id change n gain tuned
    shift 2
    [[ $* != *transfers=1* ]] || column=total_seconds
    predict "$@" -n "$sizes"
    { echo n,seconds && paste -d, <(field n) <(field $column); } >times.csv
    expect 0 perfmodel report times.csv -m "$@" --format json
    for id in $ids; do finds "$id"; done
    paste <(finding 'try-*' change) <(finding 'try-*' n) <(finding 'try-*' speedup) \
        <(finding 'try-*' tuned_speedup) | grep -v '^no value' >advice
    while read -r change n gain tuned; do
        predict "$@" -n "$n" --what-if all
        [ "$change" != n=fastest ] || change=$(field what_if | grep '^n=')
        near "$(field speedup what_if="$change")" "$tuned" 1e-5
        near "$gain" "$tuned" 1e-4
    done <advice
}

test_report_and_what_if_agree() {
    copies_model
    printf 'array x = 8 * n\nkernel k reads x times 20\n' >many.model
    agrees try-waiting-less 1k:100M add -d h100
    agrees try-waiting-less 1k:100M add -d h100 --set repeat=4
    agrees try-graph 1k:100M many.model -d $gpu
    agrees try-fusing 1k:10M bicgstab -d h100
    agrees "try-keeping-data try-pinning" 1k:100M add -d h100 --set transfers=1
    agrees "try-pinning try-overlap" 1k:100M copies.model -d $pinned
    agrees "try-own-kernel try-graph" 1k:100M add -d h100 --set library=vendor --set wait_every=0
    agrees try-padding 1009,2003,4001,8009,16087 fft -d h100 --set batch=1000
}

test_slower_code_saves_what_a_tuned_one_would() {
    copies_model
    predict copies.model -d $pinned -n 1M:100M
    { echo n,seconds && paste <(field n) <(field seconds) | awk '{ print $1 "," 1.2 * $2 }'; } >slow.csv
    expect 0 perfmodel report slow.csv -m copies.model -d $pinned --format json
    near "$(finding try-pinning tuned_speedup)" 2.879 0.005 # 190 ms to 66
    near "$(finding try-pinning speedup)" 2.192 0.005       # 228 ms to 104
}

test_a_fit_to_exact_timings_keeps_the_gains() {
    copies_model
    agrees "try-pinning try-overlap" 1k:100M copies.model -d h100
    for change in pageable-copies serial-copies upload=2x flops_f64=2x; do
        predict copies.model -d h100 -n 50M --what-if $change
        local tuned
        tuned=$(field speedup what_if=$change)
        predict copies.model -d h100 -n 50M --what-if $change --calibrate times.csv
        near "$(field speedup what_if=$change)" "$tuned" 0.03
    done
}

test_copies_are_pinned_and_overlapped() {
    copies_model
    predict copies.model -d $pinned -n 100M --what-if all
    near "$(field seconds what_if=baseline)" 190e-3 0.001
    near "$(field seconds what_if=pageable-copies)" 66e-3 0.001
    near "$(field seconds what_if=serial-copies)" 30e-3 0.001
    predict copies.model -d $pinned -n 100M --set repeat=3 --what-if serial-copies
    near "$(field total_seconds what_if=serial-copies)" 126e-3 0.001 # the first upload and last download show
    predict copies.model -d $gpu -n 100M --what-if serial-copies
    near "$(field seconds what_if=serial-copies)" 80e-3 0.001
    equal "$(field basis what_if=serial-copies)" estimated
    expect 2 perfmodel predict copies.model -d $gpu -n 100M --what-if pageable-copies
    predict add -d $pinned -n 100M --set transfers=1 --what-if pageable-copies
    near "$(field total_seconds what_if=pageable-copies)" 58.4e-3 0.001
    echo 'stage a copies.model repeat=3' >job.model
    predict job.model -d $pinned -n 100M --what-if pageable-copies --what-if serial-copies,wait_every=0
    near "$(field seconds what_if=pageable-copies)" 198e-3 0.001
    near "$(field seconds what_if=serial-copies,wait_every=0)" 126e-3 0.001
}

test_an_edited_model_takes_what_the_written_one_does() {
    local pipeline=$source_dir/examples/pipeline.model
    sed -E '/^(queue|wait)/d; s/ +on (up|down).*//' "$pipeline" >serial.model
    predict "$pipeline" -d h100 -n 100M --set repeat=2 --set wait_every=0
    local written
    written=$(field total_seconds)
    predict serial.model -d h100 -n 100M --set repeat=2 --what-if serial-copies
    near "$(field total_seconds what_if=serial-copies)" "$written" 1e-6
    for change in serial-copies pageable-copies host-work; do
        expect 2 perfmodel predict "$pipeline" -d h100 -n 100M --what-if $change
        expect 2 perfmodel predict cg -d h100 -n 1M --what-if $change
    done
}

test_a_copy_that_the_host_computes_with_is_not_overlapped() {
    copies_model
    echo 'host_compute 1e-3' >>copies.model
    expect 2 perfmodel predict copies.model -d $pinned -n 100M --what-if serial-copies
    printf '%s\n' 'array x = 8 * n' 'kernel k writes x' 'download x' 'upload x' 'kernel j reads x' >back.model
    printf '%s\n' 'array x = 8 * n' 'upload x' 'loop 3' 'host_compute 1e-3' 'kernel k writes x' 'download x' end >loop.model
    for model in back loop; do
        predict $model.model -d $pinned -n 1M --what-if all
        equal "$(field what_if | grep -e -copies)" pageable-copies
    done
    { echo 'array x = 8 * n' && yes $'upload x\nkernel k reads x' | head -n 100; } >long.model
    expect 2 perfmodel predict long.model -d $pinned -n 1M --what-if serial-copies
    predict long.model -d $pinned -n 1M --what-if all
}

test_a_graph_leaves_the_hosts_computation() {
    printf 'array x = 8 * n\nkernel k reads x times 4\nwait\nhost_compute 30e-6\n' >computes.model
    printf 'array x = 8 * n\nhost 30e-6\nkernel k reads x times 4\nwait\n' >dispatches.model
    predict dispatches.model -d $gpu -n 1 --what-if graph=1
    near "$(field seconds what_if=graph=1)" 10e-6 0.001
    agrees try-graph 1k:1G dispatches.model -d $gpu
    predict computes.model -d $gpu -n 1 --what-if graph=1 --what-if launch=0.5x --what-if host-work
    equal "$(field host_seconds | xargs)" "3e-05 3e-05 3e-05 0"
    near "$(field seconds what_if=graph=1)" 40e-6 0.001
    agrees try-graph 1k:1G computes.model -d $gpu
    predict computes.model -d $gpu -n 1k --calibrate times.csv --what-if graph=1
    near "$(field speedup what_if=graph=1)" 1.3 0.01
}

# like CHANGE MODEL "SED SCRIPT" OPTION...: the change gives the time of the model so rewritten.
like() {
    sed -E "$3" "$2" >rewritten.model
    predict rewritten.model -d h100 -n 1M "${@:4}"
    local written
    written=$(field seconds)
    predict "$2" -d h100 -n 1M --what-if "$1"
    near "$(field seconds what_if="$1")" "$written" 1e-6
}

test_the_fixes_of_a_trace_apply_to_a_model() {
    copies_model
    printf '%s\n' 'array x = 8 * n' 'kernel k reads x' wait 'kernel j reads x' wait >waits.model
    printf '%s\n' 'array x = 8 * n' 'loop 3' 'kernel k reads x' 'readback 8' end >reads.model
    printf '%s\n' 'array x = 8 * n' 'kernel k reads x' >one.model
    printf '%s\n' 'array x = 8 * n' 'kernel k reads x' 'result 8' >sum.model
    like blocking-copies copies.model 's/load .$/& async pinned/'
    like wait-per-launch waits.model '/^wait/d' --set wait_every=0
    like wait-per-launch one.model '' --set wait_every=0
    like readback-per-reduction reads.model '/^readback/d' --set wait_every=0
    like readback-per-reduction sum.model '' --set wait_every=0
    like readback-per-reduction,wait_every=10 reads.model '/^readback/d' --set wait_every=10
    like launch-per-kernel waits.model '' --set graph=1
    predict cg -d h100 -n 1M --what-if fusable-launches --what-if model=fused
    equal "$(field seconds what_if=fusable-launches)" "$(field seconds what_if=model=fused)"
    sed -i 's/^loop 3/&\nhost_compute 1e-3/' reads.model
    expect 2 perfmodel predict reads.model -d h100 -n 1M --what-if readback-per-reduction
    for change in wait-per-launch blocking-copies kernel-in-loop fusable-launches; do
        expect 2 perfmodel predict sum.model -d h100 -n 1M --what-if $change
    done
}

test_a_wait_that_the_host_computes_after_outlasts_overlapping() {
    printf '%s\n' 'array x = 8 * n' 'kernel k reads x' 'upload x' wait 'host_compute 10e-3' >waits.model
    predict waits.model -d $pinned -n 100M --what-if serial-copies
    near "$(field seconds what_if=serial-copies)" 30e-3 0.002
}

test_no_host_work_is_a_bound_and_has_no_speedup() {
    copies_model
    echo 'host_compute 10e-3' >>copies.model
    predict copies.model -d $gpu -n 100M --what-if host-work
    near "$(field seconds what_if=host-work)" 190e-3 0.001
    equal "$(field basis what_if=host-work),$(field speedup what_if=host-work)" bound,
    expect 0 perfmodel report "$source_dir/tests/fixtures/samples/faults/host_solve_2M.json.gz" \
        --what-if host-work --format json
    near "$(finding change-bound seconds)" 108e-6 0.05
}

test_a_fixed_cost_that_the_model_states_is_no_fault() {
    local step extra
    for step in 'host 1e-3' 'host_compute 1e-3' 'upload table'; do
        printf '%s\n' 'array x = 8 * n' 'array table = 1e7' "$step" 'kernel k reads x' >fixed.model
        predict fixed.model -d $gpu -n 1k:1G
        paste <(field n) <(field seconds) >exact
        for extra in 0 0.05; do
            { echo n,seconds && awk -v extra=$extra '{ print $1 "," $2 + extra }' exact; } >times.csv
            expect 0 perfmodel report times.csv -m fixed.model -d $gpu --format json
            if [ $extra = 0 ]; then lacks out fixed-cost; else finds fixed-cost; fi
        done
    done
}

test_a_change_on_ranks_takes_what_the_setting_does() {
    local weak seconds
    for weak in "" --weak; do
        predict cg -d h100 -n 10M --ranks 1,8,64 --network $network $weak --set precision=f32
        seconds=$(paste <(field seconds) <(field network_seconds) <(field efficiency))
        predict cg -d h100 -n 10M --ranks 1,8,64 --network $network $weak --what-if all
        local row=what_if=precision=f32
        equal "$(paste <(field seconds $row) <(field network_seconds $row) <(field efficiency $row))" "$seconds"
        near "$(field speedup $row ranks=64)" \
            "$(awk "BEGIN { print $(field seconds what_if=baseline ranks=64) / $(field seconds $row ranks=64) }")" 1e-4
    done
    expect 0 perfmodel predict add -d $gpu -n 100 --ranks 1:1024:x2 --network $network --what-if launch=0.5x \
        --format json
    finds change-helps ranks=64
    finds idle-ranks
}

run_tests
