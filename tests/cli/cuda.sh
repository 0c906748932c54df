#!/usr/bin/env bash
# CUDA devices, on the stand-in driver of tests/programs/fake_cuda.c.
. "$(dirname "$0")/harness.bash"

# The folder `libraries` goes before the system's, so these tests never reach a real driver.
own_libraries() {
    grep -q 'define HAVE_CUDA' "$build_dir/config.h" || skip "built without CUDA"
    mkdir -p libraries
    export LD_LIBRARY_PATH=$PWD/libraries${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
}

# unloadable FILE...
unloadable() { for file; do : >"libraries/$file"; done; }

no_opencl() { unloadable libOpenCL.so.1; }

# NVRTC is to be where the dynamic loader finds it, since tests hide the other places.
stand_in() {
    own_libraries
    no_cuda_folders
    ln -sf "$build_dir/tests/programs/libcuda.so.1" libraries/
    expect 0 perfmodel devices --format csv
    ! grep -q libnvrtc err || skip "NVRTC is not on the library path"
}

# Without OpenCL, the stand-in is device 2.
probed_stand_in() {
    stand_in
    no_opencl
    pretend_probed 2
    sed -i 's/^# type:.*/&\n# runtime: cuda/' "$XDG_DATA_HOME"/perfmodel/*
}

test_without_a_driver_the_rest_works_and_the_cause_is_named() {
    if grep -q 'define HAVE_CUDA' "$build_dir/config.h"; then
        own_libraries
        unloadable libcuda.so.1
        cause="CUDA needs NVIDIA's driver"
    else
        cause="built without CUDA"
    fi
    expect 0 perfmodel devices
    tr '\n' ' ' <out >joined
    has joined "$cause"
    for name in cuda cuda:1; do
        expect 3 perfmodel run add -d $name
        has err "$cause"
    done
}

test_the_program_starts_without_the_opencl_loader() {
    need_opencl
    mkdir libraries
    no_opencl
    LD_LIBRARY_PATH=$PWD/libraries expect 0 perfmodel devices --format csv
    equal "$(field device index=0)" host
    has err "OpenCL needs its loader"
}

test_a_driver_that_is_old_or_has_no_card_is_named() {
    stand_in
    VERSION=11080 expect 3 perfmodel probe -d cuda
    has err "runs CUDA 11.8, and 12 or later is needed"
    DEVICES=0 expect 0 perfmodel devices
    has err "no CUDA-capable device is detected"
}

test_a_missing_library_is_named() {
    probed_stand_in
    unloadable libcufft.so.{11..19}
    expect 0 perfmodel devices
    has err "FFTs cannot be run on CUDA"
    expect 2 perfmodel run fft -d cuda -n 64
    has err libcufft.so
    unloadable libnvrtc.so.{12..19}
    expect 3 perfmodel run add -d cuda
    has err libnvrtc.so
    expect 0 perfmodel devices --format csv
    equal "$(field device type=gpu)" ""
    has err libnvrtc.so
}

# Only stand-ins for the toolkit's libraries can be found, under a driver for CUDA 13.
bare_machine() {
    export VERSION=${1:-13000}
    own_libraries
    no_cuda_folders
    ln -sf "$build_dir/tests/programs/libcuda.so.1" libraries/
    no_opencl
    unloadable lib{nvrtc,cublas,cusparse,cufft}.so.{11..13}
    place fake_libraries.so probed/lib/libnvrtc.so.12
    CUDA_HOME=$PWD/probed pretend_probed 2
    sed -i 's/^# type:.*/&\n# runtime: cuda/; s/^# end/library_launch,1e-5,s,,,\n&/' "$XDG_DATA_HOME"/perfmodel/*
}

# compiles_with FILE: the stand-in for NVRTC fails with its path.
compiles_with() {
    expect 1 perfmodel run add -d cuda -n 10
    has err "$1"
}

test_the_libraries_of_pip_and_conda_are_found() {
    bare_machine
    expect 3 perfmodel run add -d cuda
    has err "pip install nvidia-cuda-nvrtc'"
    wheels=lib/python3.12/site-packages/nvidia
    place fake_libraries.so "v [1]/$wheels/cu13/lib/libnvrtc.so.13"
    VIRTUAL_ENV="$PWD/v [1]" compiles_with "v [1]/$wheels/cu13/lib"
    place fake_libraries.so env/$wheels/cuda_nvrtc/lib/libnvrtc.so.12
    CONDA_PREFIX=$PWD/env compiles_with env/$wheels
    PATH=$PATH:$PWD/env/bin compiles_with env/$wheels
    PYTHONPATH=/nowhere:$PWD/env/${wheels%/*} compiles_with env/$wheels
    PATH=$PATH:env/bin expect 3 perfmodel run add -d cuda
    place fake_libraries.so conda/targets/x86_64-linux/lib/libnvrtc.so.12
    CONDA_PREFIX=$PWD/conda compiles_with conda/targets
    place fake_libraries.so "$HOME/.local/$wheels/cuda_nvrtc/lib/libnvrtc.so.12"
    compiles_with .local/$wheels
}

two_toolkits() {
    for release in 12 13; do
        place fake_libraries.so toolkits/cuda-$release.0/lib64/libnvrtc.so.$release
    done
    ln -s cuda-13.0 toolkits/cuda
}

test_nvrtc_suits_the_card() {
    bare_machine
    two_toolkits
    CAPABILITY=75 compiles_with libnvrtc.so.13
    for card in 60 70; do CAPABILITY=$card compiles_with libnvrtc.so.12; done
    CAPABILITY=35 expect 3 perfmodel run add -d cuda
    rm -r toolkits/cuda-12.0
    CAPABILITY=70 expect 3 perfmodel run add -d cuda
    has err nvidia-cuda-nvrtc-cu12
}

test_nvrtc_suits_the_driver() {
    bare_machine 12080
    two_toolkits
    compiles_with libnvrtc.so.12
}

# With the libraries, a run gets as far as compiling, and so fails with 1 in place of 2.
test_cublas_and_cusparse_suit_the_card() {
    bare_machine
    two_toolkits
    vendor() { expect "$1" perfmodel run spmv -d cuda -n 10 --set library=vendor; }
    place fake_libraries.so toolkits/cuda-13.0/lib64/libcublas.so.13
    place fake_libraries.so toolkits/cuda-13.0/lib64/libcusparse.so.12
    CAPABILITY=90 vendor 1
    export CAPABILITY=70
    vendor 2
    has err nvidia-cublas-cu12
    place fake_libraries.so toolkits/cuda-12.0/lib64/libcublas.so.12
    vendor 2
    has err nvidia-cusparse-cu12
    place fake_libraries.so toolkits/cuda-12.0/lib64/libcusparse.so.12
    vendor 1
}

test_cuda_devices_come_last_and_move_no_index() {
    stand_in
    DEVICES=0 expect 0 perfmodel devices --format csv
    grep '^[0-9]' out >before
    count=$(wc -l <before)
    DEVICES=2 expect 0 perfmodel devices --format csv
    grep '^[0-9]' out | head -n -2 | diff before -
    equal "$(field device index="$count")" "Stand-in (CUDA)"
    equal "$(field memory index=$((count + 1)))" $((128 << 20))
}

test_every_name_finds_it_where_there_is_no_opencl() {
    probed_stand_in
    export DEVICES=2
    for name in cuda cuda:1 gpu 3 stand-in; do
        expect 0 perfmodel run transfer -d $name -n 10 -o runs.csv
        has runs.csv '# device: Stand-in (CUDA)'
    done
    expect 0 perfmodel predict add -n 1M
    equal "$(cat err)" ""
    expect 0 perfmodel predict add -d cuda:1,launch=2x -n 1M
    expect 3 perfmodel run add -d cuda:2
    expect 1 perfmodel run add -d cuda:1 -n 100M
    has err "keeps to 67.1 MB"
}

test_a_card_under_both_runtimes_keeps_its_name_for_opencl() {
    need_opencl
    stand_in
    NAME=$(field device index=0)
    export NAME
    for index in 0 "$(field index | grep . | tail -n 1)"; do pretend_probed "$index"; done
    saved=("$XDG_DATA_HOME"/perfmodel/*)
    equal ${#saved[@]} 2
    expect 0 perfmodel run copy -d "$NAME" -n 10 -o runs.csv
    lacks runs.csv '(CUDA)'
    rm "${saved[@]}"
    sed 's/^# device:.*/# device: Card 9/' "$fixtures/example-gpu.profile" >"$XDG_DATA_HOME/perfmodel/b.profile"
    sed 's/^# device:.*/# device: Card 9 (CUDA)\n# runtime: cuda/' "$fixtures/example-gpu.profile" \
        >"$XDG_DATA_HOME/perfmodel/a.profile"
    expect 0 perfmodel predict add -d card -n 1M --format csv
    equal "$(field device)" "Card 9"
    expect 0 perfmodel predict add -d '9 (cuda)' -n 1M --format csv
    equal "$(field device)" "Card 9 (CUDA)"
}

test_results_are_checked_and_groups_narrow() {
    probed_stand_in
    KERNEL_WG=100 expect 0 perfmodel run dot -d cuda -n 700 -o runs.csv
    has runs.csv reduce_group_size,64,
    expect 0 perfmodel run axpy -d cuda -n 700 --set precision=f32
    BROKEN=vector_add expect 1 perfmodel run add -d cuda -n 700
    has err "add at n = 700 on Stand-in (CUDA)"
}

test_a_size_without_memory_is_left_out() {
    probed_stand_in
    FREE=100000 expect 1 perfmodel run add -d cuda -n 1k,100k --format csv
    equal "$(field n)" 1000
    has err "cannot allocate a buffer: out of memory (CUDA error 2)"
}

test_a_failed_launch_gives_no_time() {
    probed_stand_in
    REFUSED=vector_add expect 1 perfmodel run add -d cuda -n 700 --format csv
    has err "vector_add, in groups of 256: cannot launch a kernel: the driver refused (CUDA error 701)"
    equal "$(field seconds)" ""
    FAULTY=vector_add expect 1 perfmodel run add -d cuda -n 700 --format csv
    has err "cannot wait for the device: an illegal memory access"
    equal "$(field seconds)" ""
    FREE=0 expect 1 perfmodel probe -d cuda -o new.profile
    has err "out of memory"
    [ ! -e new.profile ]
}

test_an_fft_on_cuda_is_an_estimate_with_a_plan_of_its_own() {
    grep -vE '^(local_memory|register_boost|coalesce),|^# end' "$fixtures/example-gpu.profile" >opencl.profile
    printf '%s\n' local_memory,49152,B,,, register_boost,4,,,, coalesce,32,B,,, '# end' >>opencl.profile
    sed 's/^# type:.*/&\n# runtime: cuda/' opencl.profile >cuda.profile
    expect 0 perfmodel predict fft -d cuda.profile -n 16384,32768,16777216,33554432 --format csv
    equal "$(field launches | xargs)" "1 2 2 3"
    equal "$(field basis | sort -u)" estimated
    expect 0 perfmodel predict fft -d opencl.profile -n 16777216 --format csv
    equal "$(field launches),$(field basis)" 3,probed
    expect 0 perfmodel predict fft -d cuda.profile -n 127,131 --format csv
    near "$(field flops n=127)" 4438 0.001 # 5 n log2 n
    near "$(field flops n=131)" 28888 0.001 # twice that of 343
    # One kernel; 2 x 3 x 5 x 7's four; and Bluestein's three each way, over 2 x 81 x 125 points.
    expect 0 perfmodel predict fft -d cuda.profile -n 5040,50400,10007 --format csv
    equal "$(field launches n=5040) $(field launches n=50400) $(field launches n=10007)" "1 4 6"
    expect 0 perfmodel predict fft -d opencl.profile -n 50400 --set library=vendor --format csv
    equal "$(field launches)" 4
    # Only where cuFFT may lack the one kernel does the interval reach the three passes.
    expect 0 perfmodel predict fft -d cuda.profile -n 15000,18000 --set batch=4096 --format csv
    equal "$(awk "BEGIN { print ($(field high n=15000) < 2 * $(field seconds n=15000)),
        ($(field high n=18000) > 3 * $(field seconds n=18000)) }" | xargs)" "1 1"
    expect 0 perfmodel predict fft -d cuda.profile -n 1024
    has out "cuFFT's plan is not published"
}

test_a_graph_gives_the_same_results() {
    probed_stand_in
    for wait in 1 0 7 200; do
        for model in increment spmv bicgstab-fused; do
            expect 0 perfmodel run $model -d cuda -n 400 --set graph=1 --set wait_every=$wait -o $model$wait.csv
        done
    done
    has increment7.csv graph=1
    NO_REPLAY=1 expect 1 perfmodel run add -d cuda -n 400 --set graph=1
    has err "cannot launch a graph"
    expect 2 perfmodel run cg -d cuda -n 400 --set graph=1
    has err "a graph ends there"
}

# The stand-in's profile has a small cache, so that the libraries are probed at small sizes.
stand_in_libraries() {
    probed_stand_in
    for file in libcublas.so.{12..19} libcusparse.so.{12..19}; do
        ln -sf "$build_dir/tests/programs/fake_libraries.so" "libraries/$file"
    done
    unloadable libcufft.so.{11..19}
    sed -i 's/^cache_size,[^,]*,[^,]*,/cache_size,16000,B,/' "$XDG_DATA_HOME"/perfmodel/*
}

libraries_probed() {
    stand_in_libraries
    sed -i 's/^# end/library_launch,1e-5,s,,,\n&/' "$XDG_DATA_HOME"/perfmodel/*
}

test_the_libraries_are_probed_when_first_needed_and_kept() {
    stand_in_libraries
    # Room for gemv's first size between the least and the large.
    sed -i 's/^cache_size,16000,/cache_size,40000,/' "$XDG_DATA_HOME"/perfmodel/*
    expect 0 perfmodel predict bicgstab -n 1k --set library=vendor --format csv
    has err "each routine at three sizes"
    has err "could not measure the library's fft"
    equal "$(field basis),$(field launches),$(field syncs)" probed,14,5
    saved=("$XDG_DATA_HOME"/perfmodel/*)
    has "${saved[0]}" gemm_bf16_large,
    has "${saved[0]}" flops_gemm_f32,
    has "${saved[0]}" gemv_f64_size01,
    lacks "${saved[0]}" flops_f16,
    has "${saved[0]}" flops_matrix_f16,,FLOP/s,,,unsupported
    expect 0 perfmodel predict fft -n 64 --set library=vendor --format csv
    equal "$(cat err)" ""
    equal "$(field basis)" bound
}

test_the_library_s_triangular_solves_take_the_iterations_of_the_trial() {
    libraries_probed
    expect 0 perfmodel predict cg --precond ilu0 --tolerance 1e-8 -n 100 -d h100 --format csv
    tried=$(field iterations)
    solve=(perfmodel run cg --precond ilu0 --tolerance 1e-8 -n 100 --set library=vendor --format csv)
    expect 0 "${solve[@]}"
    equal "$(field converged),$(field iterations)" "1,$tried"
    REFUSED=spsv expect 1 "${solve[@]}"
    has err cuSPARSE
}

test_every_library_version_gives_the_right_result() {
    libraries_probed
    for model in copy scale add axpy triad dot nrm2 gemv spmv cg bicgstab; do
        expect 0 perfmodel run $model -n 77 --set library=vendor -o runs.csv
        has runs.csv library=vendor
    done
    for model in cg bicgstab; do
        expect 0 perfmodel run $model -n 77 --set library=vendor --set jacobi=1 --set precision=f32
    done
    for precision in f64 tf32 bf16; do
        expect 0 perfmodel run gemm -n 21 --set m=9 --set k=34 --set library=vendor --set precision=$precision
    done
}

test_a_whole_solve_has_its_upload_and_a_broken_kernel_is_not_a_breakdown() {
    libraries_probed
    solve() { expect "$1" perfmodel run cg -d cuda -n 400 --tolerance 1e-8 --format csv "${@:2}"; }
    solve 0 --precond jacobi
    iterations=$(field iterations)
    [ "$(calculate "($(field setup_seconds) > $(field upload_seconds) && $(field upload_seconds) > 0)")" = 1 ]
    solve 0 --precond jacobi --set library=vendor
    equal "$(field iterations)" "$iterations"
    solve 2 --precond amg --set library=vendor
    has err library=vendor
    BROKEN=vector_xpay solve 1
    has err "wrong result"
    equal "$(cat out)" ""
}

test_a_failed_or_wrong_call_gives_no_time() {
    libraries_probed
    REFUSED=spmv expect 1 perfmodel run cg -n 77 --set library=vendor
    has err "cuSPARSE cannot multiply: the stand-in refused"
    REFUSED='dot' expect 1 perfmodel run dot -n 77 --set library=vendor
    has err "cuBLAS cannot run dot in f64: the stand-in refused"
    BROKEN=gemm expect 1 perfmodel run gemm -n 20 --set library=vendor --set precision=bf16
    has err "wrong result"
    BROKEN=scal expect 1 perfmodel run bicgstab -n 77 --set library=vendor
    has err "wrong result"
    expect 2 perfmodel run gemm -n 20 --set library=vendor --set precision=f16
    has err "cuBLAS cannot run gemm in f16"
}

test_without_the_libraries_there_is_a_bound_and_no_run() {
    probed_stand_in
    unloadable libcublas.so.{12..19}
    expect 2 perfmodel run axpy -n 10 --set library=vendor
    has err libcublas.so
    expect 3 perfmodel probe -d cuda --libraries
    has err libcublas.so
    expect 0 perfmodel predict axpy -n 10 --set library=vendor --format csv
    has err libcublas.so
    equal "$(field basis)" bound
}

test_the_libraries_need_a_cuda_device() {
    expect 2 perfmodel run axpy -d host --set library=vendor
    has err "only on a CUDA device"
    expect 2 perfmodel probe -d host --libraries
    has err "needs a CUDA device"
    expect 2 perfmodel run cg-fused -d host --set library=vendor
    has err "no version that calls"
    expect 2 perfmodel run gemm -d host --set precision=f16
    has err "only gemm with library=vendor"
}

run_tests
