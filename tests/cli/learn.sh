#!/usr/bin/env bash
. "$(dirname "$0")/harness.bash"

h100=$fixtures/samples/h100
programs=$build_dir/tests/programs

# learn PROGRAM OPTION...: from its saved traces, into my.model.
learn() {
    expect 0 perfmodel learn -n 512,1024 -d "$h100/cuda.profile" -o my.model "${@:2}" \
        "$h100/$1-512.trace.csv" "$h100/$1-1024.trace.csv"
}

# predicts SECONDS TOLERANCE: my.model gives that at n = 4096, which is inside its interval.
predicts() {
    expect 0 perfmodel predict my.model -d "$h100/cuda.profile" -n 4096 --format csv
    near "$(field seconds n=4096)" "$1" "$2"
    awk "BEGIN { exit !($(field low n=4096) < $1 && $1 < $(field high n=4096)) }"
}

# The times in these two were measured untraced, on the card of the traces.
test_a_stencil_traced_in_cache_is_predicted_in_memory() {
    learn stencil
    has out "The data grows as n^2"
    has my.model "Host time belongs to the machine that ran"
    has my.model "either growth = 1.05"
    predicts 558e-6 0.1
    near "$(field footprint n=4096)" 402.6e6 0.01
}

test_a_library_that_changes_its_kernels() {
    learn power_method
    has out "Other kernels ran at n = 512"
    has out "add the size 2048"
    has my.model "either growth = 1.1"
    has out "cannot tell traffic from arithmetic in sm80_xmma_gemm"
    predicts 2.766e-3 0.25
}

test_steps_make_the_operation() {
    learn stencil --steps 6
    has out "100 turns"
    predicts 55.8e-3 0.1
}

test_a_model_is_replaced_until_it_is_edited() {
    for _ in 1 2; do learn stencil; done
    echo 'param mine = 1' >>my.model
    expect 2 perfmodel learn -n 512,1024 -o my.model "$h100"/stencil-{512,1024}.trace.csv
    equal "$(tail -n 1 my.model) $(echo my*)" "param mine = 1 my.model"
}

test_the_sizes_before_a_failure_make_a_model() {
    need_cupti
    # shellcheck disable=SC2016
    LD_LIBRARY_PATH=$programs expect 1 perfmodel learn -n 2048,4096,8192 -o my.model --format csv \
        -d bandwidth=1TB/s,flops_f32=10TFLOP/s,launch=5us,kernel_floor=2us \
        -- sh -c '[ {n} != 8192 ] && exec "$0" graph {n} 100' "$programs/cuda_program"
    has err 8192
    expect 0 perfmodel predict my.model -d h100 -n 8192
}

test_a_step_count_that_changes_is_named() {
    sed 's/^# loop_turns: 600/# loop_turns: 1200/' "$h100/stencil-1024.trace.csv" >large.csv
    set -- -n 512,1024 -d "$h100/cuda.profile" -o my.model "$h100/stencil-512.trace.csv" large.csv
    expect 0 perfmodel learn "$@"
    has out "The step count changes with n"
    expect 0 perfmodel learn --steps 1 "$@"
    has out "taken to go as n; add the size 2048"
    predicts 2.678 0.1 # 4,800 turns
}

test_a_command_is_traced_at_each_size() {
    need_cupti
    LD_LIBRARY_PATH=$programs expect 0 perfmodel learn -n 2048,4096 -o my.model \
        -d bandwidth=1TB/s,flops_f32=10TFLOP/s,launch=5us,kernel_floor=2us \
        -- "$programs/cuda_program" graph '{n}' 100
    has my.model "default graph = 1"
    expect 0 perfmodel predict my.model -d bandwidth=1TB/s,flops_f32=10TFLOP/s,launch=5us -n 16384 --format csv
    near "$(field seconds n=16384)" 6.446e-3 0.02 # 24 bytes a point, at the stand-in's 1 TB/s
}

test_an_opencl_loop_on_the_same_data_teaches_nothing() {
    grep -q 'define HAVE_INTERPOSER' "$build_dir/config.h" || skip "built without the interposer"
    need_opencl
    expect 2 perfmodel learn -n 20,40 -d "$h100/cuda.profile" -o my.model -- "$programs/traced" readback '{n}'
    has err "no grid, buffer or allocation grew"
    [ ! -e my.model ]
}

test_bad_usage_is_refused() {
    cp "$h100/stencil-512.trace.csv" a.csv
    cp "$h100/stencil-1024.trace.csv" b.csv
    refuses() { expect 2 perfmodel learn "${@:2}" && has err "$1"; }
    refuses "from 2 to 16 sizes" -n 512 -o my.model a.csv
    refuses "a file to write" -n 512,1024 a.csv b.csv
    refuses "a trace for each" -n 512,1024 -o my.model a.csv
    refuses "the smallest first" -n 1024,512 -o my.model b.csv a.csv
    refuses "would replace" -n 512,1024 -o b.csv a.csv b.csv
    refuses "--steps is a count" -n 512,1024 --steps 0 -o my.model a.csv b.csv
    refuses "name it with -d" -n 512,1024 -o my.model a.csv b.csv
    refuses "no main loop" -n 512,1024 -o my.model "$fixtures/trace-1.csv" b.csv
    refuses "larger size has less data" -n 512,1024 -d "$h100/cuda.profile" -o my.model b.csv a.csv
    sed -i '/^# peak_bytes:/d' a.csv b.csv
    refuses "larger size has less data" -n 512,1024 -d "$h100/cuda.profile" -o my.model b.csv a.csv
    refuses "no word has {n}" -n 512,1024 -o my.model ./program 512
}

test_a_command_that_fails() {
    grep -qE 'define HAVE_(INTERPOSER|CUPTI)' "$build_dir/config.h" || skip "built with no tracer"
    expect 1 perfmodel learn -n 2,3 -o my.model -- sh -c 'echo no room for {n}; exit 7'
    has err "n = 2: the command ended with exit status 7, after: no room for 2"
    expect 3 perfmodel learn -n 2,3 -o my.model -d h1000 -- touch 'ran{n}'
    [ ! -e ran2 ]
}

# edited SED-SCRIPT: learns from the stencil's traces, after that has changed the larger.
edited() {
    sed -E "$1" "$h100/stencil-1024.trace.csv" >large.csv
    expect 0 perfmodel learn -n 512,1024 -d "$h100/cuda.profile" -o my.model \
        "$h100/stencil-512.trace.csv" large.csv
}

test_what_the_model_leaves_out_is_said() {
    edited ''
    lacks out "own time grew"
    lacks out "Kernels outside"
    lacks out "Times became counts"
    lacks err "do not trust"
    learn power_method
    lacks err "do not trust"
    has err "predict my.model -n 4096 -d '$h100/cuda.profile'"
    edited 's/ gap_seconds=[^ ]+/ gap_seconds=1e-3/'
    has out "The host's own time grew"
    has my.model "The host's own time grew"
    has my.model "param host_grows = 1"
    edited 's/ call_seconds=[^ ]+/ call_seconds=1e-3/;s/ device_seconds=[^ ]+/ device_seconds=1e-6/'
    has err "what was traced at n = 1,024; unless"
    edited 's/^cupy_random_x_mod_1,1,[^,]+/factorise,1,0.0193/'
    has out "Kernels outside this loop, such as factorise, take 50%"
    expect 0 perfmodel report large.csv --format json
    has out "Kernels outside it, such as factorise, take 50%"
}

# loop N MICROSECONDS EVERY: a Chrome trace of 100 turns of a kernel and a wait, where the host then
# works for so long in one turn of EVERY.
loop() {
    awk -v n="$1" -v work="$2" -v every="$3" '
        function event(kind, name, start, length_, id) {
            printf "%s{\"ph\":\"X\",\"cat\":\"%s\",\"name\":\"%s\",\"tid\":1,\"ts\":%f,\"dur\":%f,", id == 1 && kind != "kernel" ? "[" : ",", kind, name, start, length_
            printf "\"args\":{\"correlation\":%d,\"grid\":[%d],\"block\":[256]}}\n", id, n * n / 256
        }
        BEGIN {
            busy = 2 + 8e-6 * n * n
            for (turn = 1; turn <= 100; turn++) {
                event("cuda_runtime", "cudaLaunchKernel", now += 3, 5, 2 * turn - 1)
                event("kernel", "step", now += 5, busy, 2 * turn - 1)
                event("cuda_runtime", "cudaDeviceSynchronize", now, busy + 4, 2 * turn)
                now += busy + 4 + (turn % every ? 0 : work)
            }
            print "]"
        }' >"$1.json"
}

test_host_work_that_grows_with_the_data() {
    loop 512 250 1
    loop 1024 1000 1
    expect 0 perfmodel learn -n 512,1024 -d "$h100/cuda.profile" -o my.model 512.json 1024.json
    predicts 16.15e-3 0.03 # 16 ms on the host, and 136 us in the kernel
}

test_a_regular_pause_is_a_part_of_the_turn() {
    for every in 10 50; do
        for n in 512 1024; do loop $n 2000 $every; done
        expect 0 perfmodel learn -n 512,1024 -d "$h100/cuda.profile" -o $every.model 512.json 1024.json
    done
    expect 0 perfmodel predict 10.model -d "$h100/cuda.profile" -n 1024 --format csv
    near "$(field seconds)" 204e-6 0.05 # nine pauses in 99 turns of 22 us
    expect 0 perfmodel predict 50.model -d "$h100/cuda.profile" -n 1024 --format csv
    near "$(field seconds)" 22e-6 0.15
}

test_a_profile_that_is_not_the_devices_own_is_named() {
    set -- -n 512,1024 -o my.model "$h100"/stencil-{512,1024}.trace.csv
    expect 0 perfmodel learn -d a100 "$@"
    has out "by the typical figures of NVIDIA A100"
    expect 0 perfmodel learn -d "$h100/cuda.profile,name=Other" "$@"
    has out "by the profile of Other, though it ran on NVIDIA H100"
}

test_inferred_counts_are_not_given_as_facts() {
    learn stencil
    expect 0 perfmodel predict my.model -d h100 -n 4096
    has out "inferred from traced times"
    lacks out "0 flops"
    expect 0 perfmodel predict my.model -d h100 -n 4096 --what-if all
    lacks out precision
    expect 2 perfmodel predict my.model -d h100 -n 4096 --what-if precision=f32
    has err "learn the program again"
    learn power_method
    has out "sm80_xmma_gemm_f32f32_f32f32_f32_nn_n_tilesi..."
    expect 2 perfmodel predict my.model -d h100 -n 4096 --set precision=f16
    expect 0 perfmodel predict my.model -d h100 -n 4096 --set precision=f32
}

run_tests
