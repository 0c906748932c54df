#!/usr/bin/env bash
# The CUDA tracer, on the stand-ins of tests/programs/fake_cupti.c: which CUPTI it takes, and what
# it records under each driver.
. "$(dirname "$0")/harness.bash"

program=$build_dir/tests/programs/cuda_program
wheels=lib/python3.12/site-packages/nvidia

# The program brings no CUPTI, the dynamic loader finds none, and the driver is for CUDA 13.
bare_machine() {
    need_cupti
    no_cuda_folders
    mkdir libraries
    ln -s "$build_dir/tests/programs/libcuda.so.1" libraries/
    ln -s libcuda.so.1 libraries/libnvidia-ml.so.1
    touch libraries/libcupti.so.{12..14}
    export LD_LIBRARY_PATH=$PWD/libraries VERSION=13000 BRINGS=libm.so.6
}

cupti() { place libcupti.so.12 "$1"; }

two_toolkits() {
    bare_machine
    for release in 12 13; do cupti toolkits/cuda-$release.0/extras/CUPTI/lib64/libcupti.so.$release; done
    ln -s cuda-13.0 toolkits/cuda
}

# trace MODE: leaves the saved trace in `out`, and the path of the CUPTI in `used`.
trace() {
    expect 0 perfmodel trace -d "$fixtures/example-gpu.profile" -o trace.csv -- "$program" "$1" 100 50
    mv out used
    mv trace.csv out
}

total() { sed -n "s/^# $1: //p" out; }

# traces_with FILE
traces_with() {
    trace queued
    [ "$(cat used)" -ef "$1" ] || fail "it used '$(cat used)', not $1"
    equal "$(total launches)" 100
}

captures_nothing() {
    expect 0 perfmodel trace -d "$fixtures/example-gpu.profile" -- "$program" queued 100 50
    equal "$(cat out)" ""
}

test_calls_in_quiet_stretches_keep_their_work() {
    bare_machine
    cupti toolkits/cuda/lib64/libcupti.so.12
    for mode in queued readback exchange graphs; do
        expect 0 perfmodel trace -d "$fixtures/example-gpu.profile" -o trace.csv -- "$program" $mode 1000 3000
        mv trace.csv out
        [ "$(total quiet_calls)" -gt 500 ]
        equal "$(total launches) $(total loop_turns)" "6000 3000"
        equal "$(field launches | xargs)" "3000 3000"
        near "$(field device_seconds kernel=sum)" 0.03 1e-6
        [ $mode != readback ] || equal "$(total reads) $(total read_bytes)" "3000 24000"
        [ $mode != exchange ] || equal "$(total reads) $(total writes)" "6000 3000"
    done
}

test_cupti_suits_the_driver() {
    two_toolkits
    traces_with toolkits/cuda-13.0/*/*/*/*
    VERSION=12080 traces_with toolkits/cuda-12.0/*/*/*/*
    cupti toolkits/cuda-14.0/lib64/libcupti.so.14
    VERSION=14000 traces_with toolkits/cuda-14.0/*/*
    rm -r toolkits/cuda-12.0
    VERSION=12080 captures_nothing
    has err nvidia-cuda-cupti-cu12
}

test_cupti_suits_the_card() {
    two_toolkits
    export CAPABILITY=70
    traces_with toolkits/cuda-12.0/*/*/*/*
    DEVICES=2 traces_with toolkits/cuda-12.0/*/*/*/*
    rm -r toolkits/cuda-12.0
    DEVICES=2 traces_with toolkits/cuda-13.0/*/*/*/*
    captures_nothing
    has err nvidia-cuda-cupti-cu12
}

test_cupti_12_sees_the_waits_of_a_static_runtime_13() {
    bare_machine
    cupti toolkits/cuda/lib64/libcupti.so.12
    trace runtime13
    equal "$(total waits)" 1
}

test_cupti_suits_the_programs_runtime() {
    two_toolkits
    cupti env/$wheels/cuda_runtime/lib/libcudart.so.12
    BRINGS=$PWD/env/$wheels/cuda_runtime/lib/libcudart.so.12
    traces_with toolkits/cuda-12.0/*/*/*/*
    rm -r toolkits/cuda-12.0
    traces_with toolkits/cuda-13.0/*/*/*/*
    cupti env/$wheels/cuda_cupti/lib/libcupti.so.12
    traces_with env/$wheels/cuda_cupti/lib/libcupti.so.12
}

test_a_cupti_older_than_the_runtime_is_not_used() {
    bare_machine
    cupti toolkits/cuda/lib64/libcupti.so.12
    cupti own/libcudart.so.13
    BRINGS=$PWD/own/libcudart.so.13 captures_nothing
}

test_the_programs_own_cupti_comes_first() {
    two_toolkits
    cupti own/libcupti.so.12
    BRINGS=$PWD/own/libcupti.so.12 traces_with own/libcupti.so.12
}

test_an_environment_need_not_be_active() {
    bare_machine
    cupti env/$wheels/cu13/lib/libcupti.so.13
    place cuda_program env/bin/python
    program=env/bin/python
    traces_with env/$wheels/cu13/lib/libcupti.so.13
    # perfmodel finds the device, and so its saved profile, only with that environment's NVRTC.
    place fake_libraries.so env/$wheels/cu13/lib/libnvrtc.so.13
    touch libraries/{libOpenCL.so.1,libnvrtc.so.{12,13}}
    VIRTUAL_ENV=$PWD/env pretend_probed 2
    expect 0 perfmodel trace -o trace.csv -- $program queued 100 50
    has trace.csv "# profile: bandwidth,"
}

test_buffers_are_known_under_any_driver() {
    two_toolkits
    for version in 12000 12030 12040 13000; do
        VERSION=$version trace listed
        equal "$(field buffer_bytes kernel=scale) $(field buffer_bytes kernel=sum)" "160000 80000"
        equal "$(total missed)" ""
    done
    VERSION=12030 trace unlisted
    equal "$(total launches) $(field buffer_bytes kernel=sum)" "100 0"
    [ -n "$(total missed)" ]
}

test_copies_between_gpus_are_recorded() {
    two_toolkits
    trace peer
    equal "$(total copies) $(total copy_bytes) $(total loop_length)" "50 4000000 3"
    near "$(total transfer_device_seconds)" 250e-6 0.001
}

test_memory_that_a_loop_never_frees_is_noticed() {
    two_toolkits
    trace leak
    has out "habit: buffer-in-loop count=49 "
    equal "$(total peak_bytes)" $((51 * 80000))
    trace queued
    lacks out buffer-in-loop
}

run_tests
