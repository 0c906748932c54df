#!/usr/bin/env bash
# Drivers with other limits and faults than the one at hand.
. "$(dirname "$0")/harness.bash"

# fake_gpu [SETTING=VALUE]...: from here on, device 0 is as tests/programs/fake_gpu.c describes.
fake_gpu() {
    need_opencl
    [ -f "$build_dir/tests/programs/fake_gpu.so" ] || skip "the fake GPU is not built"
    settings=("$@")
    perfmodel() { env LD_PRELOAD="$build_dir/tests/programs/fake_gpu.so" "${settings[@]}" perfmodel "$@"; }
    expect 0 perfmodel devices --format csv
    [ "$(field memory index=0)" = $((64 << 20)) ] || skip "the OpenCL loader does not pass through a preload"
}

need_vkfft() { grep -q 'define HAVE_VKFFT_H' "$build_dir/config.h" || skip "built without VkFFT"; }

# The figure in the profile that a file holds.
figure() { sed -n "s/^\(# profile: \)\?$2,\([^,]*\),.*/\2/p" "$1"; }

saved() { echo "$XDG_DATA_HOME"/perfmodel/*.profile; }

test_the_probe_narrows_for_one_kernel_and_names_what_else_fails() {
    fake_gpu DEVICE_WG=128 KERNEL_WG=100 KERNEL_NAME=chase_link NO_FP64=1 VENDOR=0x8086 BROKEN=gather_near NEAR=stale
    expect 1 perfmodel probe -d 0 -o narrow.profile
    equal "$(figure narrow.profile reduce_group_size),$(figure narrow.profile group_size)" 64,64
    equal "$(figure narrow.profile reduce_groups)" 2
    has narrow.profile '# vendor: intel'
    lacks narrow.profile near_results
    equal "$(grep -c '^# failed: near gather: the kernel gather_near gave' narrow.profile)" 1
    equal "$(grep '^# failed:' narrow.profile | grep -cE 'kernel|OpenCL error')" 1
    expect 0 perfmodel predict add -d narrow.profile --set precision=f32 -n 1M
}

test_a_solver_reports_through_the_hosts_memory_where_the_probe_saw_that_work() {
    fake_gpu DEVICE_WG=64 VENDOR=0x8086 NEAR=shared
    expect 0 perfmodel probe -d 0
    has "$(saved)" '# near_results: yes'
    expect 0 perfmodel run bicgstab-fused -d 0 -n 700 --set precision=f32
}

test_a_result_in_the_hosts_memory_costs_a_wait_and_no_read_back() {
    printf 'kernel k\nresult solver_report(4)\n' >k.model
    printf '%s\n' '# format: perfmodel-profile 1' '# device: far' metric,value,unit launch,10e-6,s \
        launch_readback,25e-6,s readback,9e-6,s '# end' >far.profile
    sed '2a # near_results: yes' far.profile >near.profile
    expect 0 perfmodel predict k.model -d far.profile -n 1 --format csv
    near "$(field seconds n=1)" 25e-6 1e-3
    expect 0 perfmodel predict k.model -d near.profile -n 1 --format csv
    near "$(field seconds n=1)" 10e-6 1e-3
}

test_workloads_narrow_and_record_their_shapes() {
    fake_gpu KERNEL_WG=64 LOCAL=32768
    pretend_probed 0
    for model in dot gemv spmv bicgstab cg-fused; do
        expect 0 perfmodel run $model -d 0 -n 700 -o runs.csv
        equal "$(figure runs.csv reduce_group_size)" 64
    done
}

test_vkfft_narrows() {
    need_vkfft
    fake_gpu KERNEL_WG=48 KERNEL_NAME=VkFFT
    pretend_probed 0
    expect 2 perfmodel run fft -d 0 -n 512 --set complex=0
    has err "predicted but not run"
    expect 0 perfmodel run fft -d 0 -n 512 -o runs.csv
    equal "$(figure runs.csv reduce_group_size)" 32
}

test_a_limit_that_is_only_stated_costs_nothing() {
    fake_gpu STATED_WG=256
    pretend_probed 0
    echo 'reduce_group_size,1024,,,,' >>"$(saved)"
    expect 0 perfmodel run dot -d 0 -n 700 -o runs.csv
    equal "$(figure runs.csv reduce_group_size)" 1024
}

test_llvmpipe_gets_the_kernels_of_a_gpu_and_answers_to_cpu() {
    fake_gpu CPU=1 NAME='llvmpipe (LLVM 19)' DEVICE_WG=64
    equal "$(field type index=0)" other
    pretend_probed 0
    expect 0 perfmodel run dot -d cpu -n 700 --details
    has err "on llvmpipe"
}

test_a_kernel_that_runs_in_no_shape_is_named() {
    fake_gpu DEVICE_WG=64 KERNEL_WG=2 KERNEL_NAME=vector_dot
    pretend_probed 0
    expect 1 perfmodel run dot -d 0 -n 700
    has err "vector_dot, in groups of 4"
}

test_a_profile_without_bandwidth_is_neither_used_nor_saved() {
    fake_gpu DEVICE_WG=64 NO_FP64=1 VENDOR=0x8086 BROKEN=stream_copy
    pretend_probed 0
    sed -i '/^bandwidth,/d; s/^# source:.*/# source: probe\n# failed: bandwidth: too slow/' "$(saved)"
    cp "$(saved)" before.profile
    expect 2 perfmodel predict add -d before.profile
    has err "no bandwidth, so it cannot predict: too slow"
    expect 2 perfmodel predict add -d example
    expect 1 perfmodel predict add -d 0
    has err "is probed again"
    has err "cannot predict: the kernel stream_copy gave"
    cmp "$(saved)" before.profile
}

test_an_amd_card_answers_to_its_product_and_its_instruction_set() {
    fake_gpu VENDOR=0x1002 NAME=gfx942:xnack-
    pretend_probed 0
    sed -i 's/^# device:.*/# device: gfx942:xnack-/' "$(saved)"
    expect 0 perfmodel predict add -d mi300x -n 1M --format json
    finds typical-figures
    fake_gpu VENDOR=0x1002 NAME=gfx942:xnack- BOARD='AMD Instinct MI300X'
    equal "$(field device index=0)" "AMD Instinct MI300X (gfx942:xnack-)"
    equal "$(field profile index=0).profile" "$(basename "$(saved)")"
    expect 0 perfmodel predict add -d mi300x -n 1M --format json
    finds_no typical-figures
    lacks err "probed first"
    expect 0 perfmodel run copy -d gfx942 -n 100
    pretend_probed 0
    sed -i 's/^# device:.*/# device: AMD Instinct MI300X (gfx942:xnack-)/' "$XDG_DATA_HOME"/perfmodel/*mi300x*
    expect 0 perfmodel predict add -d gfx942 -n 1M
}

test_a_trace_finds_an_amd_card_by_its_plain_name() {
    need_opencl
    expect 0 perfmodel devices --format csv
    fake_gpu VENDOR=0x1002 NAME="$(field device index=0)" BOARD='AMD Instinct MI300X'
    pretend_probed 0
    expect 0 perfmodel trace -o t.trace -- "$build_dir/tests/programs/traced" clean 2
    lacks err "no profile"
}

test_a_profile_from_another_vkfft_follows_this_build() {
    need_vkfft
    fake_gpu
    pretend_probed 0
    expect 0 perfmodel run fft -d 0 -n 64 -o runs.csv
    version=$(sed -n 's/^# profile: # vkfft: //p' runs.csv)
    [[ $version == 1.2.* ]] && other=1.3.4 || other=1.2.26
    sed -i "/^# vkfft/d; s/^# type:.*/&\n# vkfft: $other/" "$(saved)"
    expect 0 perfmodel run fft -d 0 -n 64 -o runs.csv
    has err "from another VkFFT"
    has runs.csv "# vkfft: $version"
}

run_tests
