#!/usr/bin/env bash
. "$(dirname "$0")/harness.bash"

h100=$fixtures/samples/h100
card=$fixtures/simulated-h100.profile # the GPU of the simulated traces
faults=$fixtures/samples/faults
programs=$build_dir/tests/programs

# learn PROGRAM OPTION...: from its saved traces, into my.model.
learn() {
    expect 0 perfmodel learn -n 512,1024 -d "$h100/cuda.profile" -o my.model --format json "${@:2}" \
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
    finds data-growth 'growth=n^2'
    finds host-time
    finds not-counted uncounted=1
    predicts 558e-6 0.1
    near "$(field footprint n=4096)" 402.6e6 0.01
}

test_a_library_that_changes_its_kernels() {
    learn power_method
    finds kernels-change
    finds sizes-too-small size_to_add=2048
    [[ $(finding work-unknown kernels) == sm80_xmma_gemm* ]]
    predicts 2.766e-3 0.25
}

test_steps_make_the_operation() {
    learn stencil --steps 6
    finds operation operations=6 passes=100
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
    set -- -n 512,1024 -d "$h100/cuda.profile" -o my.model --format json "$h100/stencil-512.trace.csv" large.csv
    expect 0 perfmodel learn "$@"
    finds step-count-changes small_steps=600 steps=1200
    expect 0 perfmodel learn --steps 1 "$@"
    finds steps-grow growth=n size_to_add=2048
    predicts 2.678 0.1 # 4,800 steps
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
    expect 2 perfmodel learn -n 20,2000 -d "$h100/cuda.profile" -o my.model -- "$programs/traced" readback '{n}'
    has err "n = 20 to 2000"
    [ ! -e my.model ]
}

test_bad_usage_is_refused() {
    cp "$h100/stencil-512.trace.csv" a.csv
    cp "$h100/stencil-1024.trace.csv" b.csv
    refuses() { expect 2 perfmodel learn "${@:2}" && has err "$1"; }
    refuses "from 2 to 16 sizes" -o my.model a.csv b.csv
    refuses "from 2 to 16 sizes" -n 1,2 -o my.model a.csv b.csv
    refuses "needs one size" -o my.model -- ./program "{n}"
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

# edited SED-SCRIPT [STATUS]: learns from the stencil's traces, after that has changed the larger.
edited() {
    sed -E "$1" "$h100/stencil-1024.trace.csv" >large.csv
    rm -f my.model
    expect "${2:-0}" perfmodel learn -n 512,1024 -d "$h100/cuda.profile" -o my.model --format json \
        "$h100/stencil-512.trace.csv" large.csv
}

test_what_the_model_leaves_out_is_said() {
    edited ''
    for id in host-grows kernels-outside typical-figures other-profile one-gpu; do finds_no $id; done
    has err "predict my.model -n 4096 -d '$h100/cuda.profile'"
    edited 's/ gap_seconds=[^ ]+/ gap_seconds=1e-3/' 1 # the run is too short for such gaps
    finds host-grows
    finds misses-trace n=1024
    has my.model "param host_grows = 1"
    edited 's/^cupy_random_x_mod_1,1,[^,]+/factorise,1,0.0193/'
    near "$(finding kernels-outside share subject=factorise)" 0.5 0.02
}

# loop N MICROSECONDS EVERY: a Chrome trace of 100 steps of a kernel and a wait, where the host then
# works for so long in one step of EVERY.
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

test_a_regular_pause_is_a_part_of_the_step() {
    for every in 10 50; do
        for n in 512 1024; do loop $n 2000 $every; done
        expect 0 perfmodel learn -n 512,1024 -d "$h100/cuda.profile" -o $every.model 512.json 1024.json
    done
    expect 0 perfmodel predict 10.model -d "$h100/cuda.profile" -n 1024 --format csv
    near "$(field seconds)" 204e-6 0.05 # nine pauses in 99 steps of 22 us
    expect 0 perfmodel predict 50.model -d "$h100/cuda.profile" -n 1024 --format csv
    near "$(field seconds)" 22e-6 0.15
}

test_a_profile_that_is_not_the_devices_own_is_named() {
    set -- -n 512,1024 -o my.model --format json "$h100"/stencil-{512,1024}.trace.csv
    expect 0 perfmodel learn -d a100 "$@"
    finds typical-figures
    expect 0 perfmodel learn -d "$h100/cuda.profile,name=Other" "$@"
    finds other-profile
}

test_inferred_counts_are_not_given_as_facts() {
    learn stencil
    expect 0 perfmodel predict my.model -d h100 -n 4096 --format json
    finds counts-inferred
    finds_no counts
    expect 0 perfmodel predict my.model -d h100 -n 4096 --what-if all
    lacks out precision
    expect 2 perfmodel predict my.model -d h100 -n 4096 --what-if precision=f32
    has err "learn the program again"
    learn power_method
    expect 2 perfmodel predict my.model -d h100 -n 4096 --set precision=f16
    expect 0 perfmodel predict my.model -d h100 -n 4096 --set precision=f32
}

# sample NAME SMALL LARGE OPTION...: learns from two of the faults' traces, with sizes in Mi.
sample() {
    expect 0 perfmodel learn -n "$2Mi,$3Mi" -o my.model --format json "${@:4}" \
        "$faults/$1_$2M.json.gz" "$faults/$1_$3M.json.gz"
    finds_no misses-trace
}

# takes N SECONDS TOLERANCE [OPTION]...
takes() {
    expect 0 perfmodel predict my.model -d "$card" -n "$1" --format csv "${@:4}"
    near "$(field seconds)" "$2" "$3"
}

# simulated STEP OPTION...: learns from that step at 1 Mi and 2 Mi, and gives both traced times.
simulated() {
    for n in 1 2; do
        python3 "$source_dir/tests/programs/simulate_trace.py" $((n << 20)) "m = n / 2**20; $1" >$n.json
    done
    expect 0 perfmodel learn -n 1Mi,2Mi -d "$card" -o my.model --format json "${@:2}" 1.json 2.json
    finds_no misses-trace
}

test_a_kernel_beside_another_stays_hidden() {
    sample two_streams 1 2
    takes 16Mi 8e-3 0.02
    takes 256Ki 415e-6 0.03 # now the constant one is the longer
}

# Each layer's product is a twentieth of the step, and together they are nearly all of it.
test_a_kernel_that_each_layer_launches_is_not_minor() {
    simulated '[(kernel("product", 100 * m**3), kernel("scale", 5 * m)) for _ in range(20)]; kernel("loss", 5); wait()'
    takes 8Mi 1.025 0.1
}

test_more_streams_than_a_model_has_queues() {
    simulated '[kernel("k", 1000 * m, s, True) for s in range(10, 42)]; wait()'
    takes 16Mi 16.2e-3 0.03
}

test_a_model_is_of_one_gpu() {
    expect 2 perfmodel learn -n 1Mi,2Mi -o my.model "$faults"/four_gpus_{1,2}M.json.gz
    expect 2 perfmodel learn -n 1Mi,2Mi -o my.model --gpu 4 "$faults"/four_gpus_{1,2}M.json.gz
    sample four_gpus 1 2 --gpu 2
    finds one-gpu gpu=2
    [[ $(head -n 1 my.model) == *"GPU 2"* ]]
    takes 16Mi 6.4e-3 0.02
}

test_a_pinned_copy_keeps_its_bytes_and_stays_hidden() {
    simulated 'copy("HtoD", 20 * n, 40, 8); kernel("k", 600 * m); wait()'
    takes 16Mi 9.6e-3 0.02
    equal "$(field transfer_seconds) $(field footprint)" "0 "
    expect 0 perfmodel predict my.model -d "$card,upload_pinned=10GB/s" -n 16Mi --format csv
    equal "$(field limiter)" transfer
}

test_a_pageable_copy_has_the_pageable_rate() {
    simulated 'copy("HtoD", 8 * n, 10, 7, "Pageable"); kernel("k", 100 * m); copy("DtoH", 4 * n, 8, 7, "Pageable")'
    takes 16Mi 23.4e-3 0.06
    lacks my.model pinned
    has my.model "upload bytes 1.6777e+07 * x"
    simulated 'kernel("k", 250 * m); copy("HtoD", n, 10, 7, "Pageable"); wait()' # its call waits too
    takes 16Mi 5.7e-3 0.06
}

test_a_queue_waits_for_another() {
    simulated 'copy("HtoD", 20 * n, 40, 8); kernel("a", 100 * m); follow(7, 8); kernel("b", 300 * m); wait()'
    takes 16Mi 13.2e-3 0.03
}

test_the_host_waits_for_one_queue() {
    simulated 'kernel("a", 200 * m, 8, True); kernel("b", 1000 * m, 7, True); wait(8); host(500 * m); wait()'
    takes 16Mi 16e-3 0.03
}

test_a_pipeline_over_streams_in_rotation() {
    simulated 's = 10 + i % 4; copy("HtoD", 16 * n, 40, s); kernel("k", 500 * m, s); copy("DtoH", 16 * n, 40, s); wait(10 + (i + 1) % 4)'
    takes 16Mi 8e-3 0.03
}

test_a_marked_step_is_the_operation() {
    layers='[(kernel("a", 20 * m), kernel("b", 30 * m)) for _ in range(80)]; wait()'
    simulated "$layers; mark(f'ProfilerStep#{i}')"
    finds operation operations=24 mark=ProfilerStep
    takes 16Mi 64e-3 0.06
    simulated "$layers; mark('train')" --step train
    finds operation operations=24 mark=train
}

test_host_computation_grows_along_its_line() {
    sample host_grows 1 2
    near "$(finding host-grows factor)" 1.67 0.02
    takes 32Mi 66.6e-3 0.02
    simulated 'host(1000 * m * m); kernel("k", 50 * m); wait()'
    takes 16Mi 257e-3 0.02
    simulated 'host(40 * m); kernel("k", 10); wait()' # too short to count as computation
    takes 16Mi 665e-6 0.05
}

test_a_slight_rise_in_host_time_is_inside_the_interval() {
    simulated 'host(10000 + 1000 * m); kernel("k", 50 * m); wait()'
    takes 32Mi 12.6e-3 0.02
    awk "BEGIN { exit !($(field high) > 43.6e-3) }"
}

test_a_graph_keeps_the_hosts_computation() {
    sample host_solve 1 2
    takes 2Mi 2.5e-3 0.02 --set graph=1
    equal "$(field limiter)" host
    near "$(field host_seconds)" 2.4e-3 0.01
}

test_a_cache_edge_is_no_growth() {
    sample cache_edge 1 4
    takes 256Mi 2.2e-3 0.06
    awk "BEGIN { exit !($(field high) > 17e-3) }" # a trace cannot rule n^1.5 out
}

test_a_model_that_misses_its_traces_is_not_good() {
    for n in 1 2 4; do
        python3 "$source_dir/tests/programs/simulate_trace.py" $((n << 20)) \
            'kernel("k", 100 if n == 2**20 else n / 2000); wait()' >$n.json
    done
    expect 1 perfmodel learn -n 1Mi,2Mi,4Mi -o my.model --format json {1,2,4}.json
    near "$(finding misses-trace factor n=1048576)" 4.7 0.05
    expect 0 perfmodel predict my.model -d "$card" -n 1Mi --format csv
    awk "BEGIN { exit !($(field low) < 114e-6) }"
    equal "$(field basis)" estimated
    expect 0 perfmodel predict my.model -d "$card" -n 1Mi --format json
    finds model-misfit
}

test_a_model_is_a_guess_on_the_other_kind_of_device() {
    learn stencil
    expect 0 perfmodel predict my.model -d epyc-9654 -n 4096 --format json
    finds other-kind
    printf 'kind learned\nkind counted\nkernel k bytes 16 * n\n' >any.model
    sed '1a kind processor' any.model >cpu.model
    expect 0 perfmodel predict any.model,cpu.model -d h100 -n 100M --format csv
    equal "$(field basis | xargs)" "probed estimated"
    near "$(field high model=cpu)" "$(calculate "4 * $(field high model=any)")" 1e-6
    near "$(field low model=cpu)" "$(field low model=any)" 0.1 # at the roof already
}

test_more_misses_are_no_faster_growth() {
    set -- "$fixtures"/profilers/mix{1024,2048}.{trace,ncu}.csv
    expect 0 perfmodel learn -n 1024,2048 -o my.model "$@"
    equal "$(sed -n 's/^# scale: .* grows as //p' my.model | xargs)" "n^2 n^2"
    expect 0 perfmodel predict "${@:3}" -d h100 --format csv
    equal "$(field limiter)" cache
}

test_a_footprint_that_is_not_declared_is_unknown() {
    echo 'kernel k bytes 8 * n' >bare.model
    printf 'stage a bare.model\nstage b axpy\n' >job.model
    sample cache_edge 1 4
    for model in my bare job; do
        expect 0 perfmodel predict $model.model -d h100 -n 1G --format csv
        equal "$(field footprint),$(field fits)" ,
        expect 0 perfmodel predict $model.model -d h100 -n 1G --format json
        equal "$(finding footprint footprint)" null
        expect 0 perfmodel predict $model.model -d h100 -n 1G,2G
        lacks out " 0 B"
    done
    expect 0 perfmodel predict job.model -d h100 -n 1000G --format csv
    equal "$(field fits)" 0
}

test_a_transfer_of_plain_bytes() {
    echo 'upload bytes n speed 0.5' >my.model
    expect 0 perfmodel predict my.model -d upload=10GB/s -n 1G --format csv
    near "$(field transfer_seconds)" 0.2 0.001
    for line in 'upload bytes n speed 0' 'wait speed 2' 'upload bytes'; do
        echo "$line" >my.model
        expect 2 perfmodel predict my.model -d h100 -n 1G
        has err my.model:1
    done
}

test_a_kernel_states_its_own_rates() {
    set -- -d bandwidth=1TB/s,cache_bandwidth=4TB/s,flops_f32=10TFLOP/s,flops_f64=1TFLOP/s,launch=0 -n 1G --format csv
    for case in '1e-3 flops n' '1e-4 flops n in f32' '2e-3 flops n busy 2 * n' '1e-3 flops n busy n / 2' \
        '2e-3 bytes n speed 0.5' '2e-3 bytes n cached 8 * n' '1e-3 bytes n cached n'; do
        echo "kernel k groups 1000 ${case#* }" >my.model
        expect 0 perfmodel predict my.model "$@"
        near "$(field seconds)" "${case%% *}" 0.05
    done
    printf 'let busy = 2\nlet cached = 2\nkernel k flops busy * cached * n\n' >my.model
    expect 0 perfmodel predict my.model "$@"
    equal "$(field flops)" 4000000000
}

# counted SOURCE SIZES STEP [STATUS]: learns from made-up traces of that step.
counted() {
    local n traces=()
    step=$3
    for n in ${2//,/ }; do
        python3 "$source_dir/tests/programs/simulate_counts.py" "$n" "$1" "$3" >"$n.csv" 2>truth
        traces+=("$n.csv")
    done
    rm -f my.model
    expect "${4:-0}" perfmodel learn -n "$2" -d "$card" -o my.model --format json "${traces[@]}"
}

# spans N: that step's true time is inside the model's interval.
spans() {
    python3 "$source_dir/tests/programs/simulate_counts.py" "$1" none "$step" >/dev/null 2>truth
    expect 0 perfmodel predict my.model -d "$card" -n "$1" --format csv
    awk "BEGIN { exit !($(field low) < $(cat truth) && $(cat truth) < $(field high)) }"
}

# holds N TOLERANCE: the model also gives that time.
holds() {
    spans "$1"
    near "$(field seconds)" "$(cat truth)" "$2"
}

test_repeated_loads_are_no_traffic() {
    for source in counters code; do
        counted $source 256,512,1024 'm = (n - 2)**2; kernel("stencil", 8 * n * n, 8 * m, 5 * m, "flops_f64", loads=40 * m)'
        finds operation counted_share=1
        finds_no not-counted
        holds 4096 0.05
        near "$(field bytes)" 268.4e6 0.02
        near "$(field flops)" 83.8e6 0.005
        equal "$(field limiter)" memory
    done
    lacks my.model "either traffic"
    expect 0 perfmodel predict my.model -d "$card" -n 4096 --format json
    finds_no counts-inferred
}

test_a_pool_is_not_a_kernels_data() {
    counted counters 65536,262144,1048576 'pool = 6e10; kernel("axpy", 8 * n, 4 * n, 2 * n)'
    holds 16777216 0.05
}

test_each_kernel_has_its_own_precision() {
    counted counters 512,1024,2048 'kernel("gemm", 4 * n * n, 2 * n * n, 2 * n**3, "tensor_bf16", loads=n**3 / 16)
kernel("iterate", 8, 4 * n * n, 400 * n * n, "flops_f64")'
    holds 8192 0.05
    equal "$(field limiter)" compute
    takes 8192 2.735e-3 0.05
    expect 0 perfmodel predict my.model -d "$card,flops_f64=3.3TFLOP/s" -n 8192 --format csv
    near "$(field seconds)" 11.9e-3 0.06
}

test_laws_of_counts() {
    for case in 'n log n:5e3 * n * math.log2(n)' 'n^1.5:1e3 * n**1.5' 'n^2 + n:4e5 * n + 50 * n * n' 'n^3:n**3'; do
        counted code 1024,2048,4096 "import math; kernel('k', 1024 * n, 1024 * n, ${case#*:})"
        finds data-growth "kernel_growth=${case%%:*}"
        holds 65536 0.05
    done
}

test_two_sizes_leave_a_sum_inside_the_interval() {
    counted code 2048,4096 'kernel("k", 1024 * n, 1024 * n, 4e5 * n + 50 * n * n)'
    holds 65536 0.05
}

test_a_renamed_kernel_is_matched_by_its_place() {
    counted counters 1024,2048,4096 'kernel(f"gemm{n}", 4096 * n, 2048 * n, 1e7 * n, "tensor_bf16"); kernel("act", 2048 * n, 2048 * n)
kernel(f"attention{n}", 4096 * n, 2048 * n, 2000 * n * n, "tensor_bf16", 0.5); kernel("norm", 2048 * n, 2048 * n)'
    finds_no kernels-change
    holds 65536 0.05
}

test_kernels_that_are_fused_at_the_largest_size() {
    for source in counters none; do
        counted $source 1024,2048,4096 'b = 4 * n * n
[kernel(f"slice{i}", b, b) for i in range(4)] if n < 4096 else kernel("fused", b, b, loads=4 * b)
kernel("update", (4 if n < 4096 else 1) * b, b)'
        finds kernels-change
        finds_no misses-trace
        holds 2048 0.02
        holds 16384 0.05
    done
}

test_dependent_levels_grow_more_slowly_than_the_data() {
    for source in counters code none; do
        counted $source 16384,65536,262144 'kernel("solve", 40 * n, 4 * n, 6 * n, chain=3 * n**0.5, items=33792)'
        holds 4194304 0.05
        [ $source = none ] || equal "$(field limiter)" latency
    done
    counted counters 16384,65536,262144 'kernel("k", 40 * n, 4 * n, 2e4 * n, chain=100)'
    holds 4194304 0.05
}

test_a_table_in_the_cache_is_no_traffic() {
    for source in counters code; do
        counted $source 1048576,2097152,4194304 'kernel("lookup", 2e7, 4096, 10 * n, loads=40 * n, items=n)'
        holds 67108864 0.1
        equal "$(field limiter)" cache
    done
}

# Counters may run out of time before they have the flops, and still have the cores' busy time.
test_tensor_cores_whose_flops_are_missing() {
    counted counters 1024,2048,4096 'kernel("attention", 4096 * n, 2048 * n, 2000 * n * n, "tensor_bf16", 0.5)'
    sed -i -E 's/ tensor_bf16=[^ ]+//; s/compute_seconds/tensor_seconds/' {1024,4096}.csv
    expect 0 perfmodel learn -n 1024,2048,4096 -d "$card" -o my.model {1024,2048,4096}.csv
    holds 65536 0.05
}

test_a_third_size_shows_a_steeper_term_in_times() {
    counted none 512,1024,2048 'kernel("attention", 1024 * n, 1024 * n, 1000 * n * n, "tensor_bf16", 0.5, chain=3, items=50000)'
    holds 32768 0.1
}

test_work_that_grows_on_the_same_grid() {
    for source in counters none; do
        counted $source 65536,262144,1048576 'kernel("paths", 1024, 4096, 4000 * n, items=270336)'
        holds 16777216 0.05
    done
}

# Each of n threads visits all n bodies, so the time grows as n until the device is full.
test_a_kernel_that_has_yet_to_fill_the_device() {
    counted counters 4096,8192,16384 'kernel("force", 16 * n, 16 * n, 20 * n * n, share=min(0.75, n / 80e3), items=n)'
    finds_no misses-trace
    finds sizes-too-small
    holds 262144 0.1
}

test_an_inner_loop_whose_passes_grow() {
    counted counters 256,512,1024 'b = 8 * n * n; kernel("start", b, b)
for _ in range(n // 64): kernel("a", 2 * b, b); kernel("b", b, b)'
    finds_no misses-trace
    holds 4096 0.05
}

test_a_third_size_settles_the_hosts_growth() {
    counted counters 1048576,2097152,4194304 'host(3000 + 200 * (n / 2**20)**2); kernel("k", 4 * n, 4 * n)'
    finds host-grows growth=n^2
    lacks my.model "either host_grows"
    holds 67108864 0.05
}

test_an_absurd_law_is_refused() {
    counted counters 20,22,24 'kernel("k", 4 * 2**n, 4 * 2**n)' 2
    [ ! -e my.model ]
    counted counters 20,22,24 'kernel("k", 4096 * n, 4096 * n, 100 * 2**n)' 2
}

test_inferred_counts_give_no_limiter_and_no_roof() {
    learn stencil
    takes 4096 558e-6 0.1
    equal "$(field limiter)" ""
    expect 0 perfmodel predict my.model -d "$card" -n 64 --format csv
    equal "$(field limiter)" host
    echo 'stage a my.model' >job.model
    printf 'n,seconds\n2048,1.6e-4\n4096,5.6e-4\n8192,2.2e-3\n16384,1e-4\n' >runs.csv
    for question in 'predict my.model -n 4096' 'predict job.model -n 4096' 'report runs.csv -m my.model' \
        'predict my.model -n 4096 --what-if bandwidth=2x' 'predict my.model --deadline 1s'; do
        # shellcheck disable=SC2086
        expect 0 perfmodel $question -d "$card" --format json
        equal "$(grep -cE '"limiter": "(memory|cache|compute|latency)"|roof_share": [0-9]|too-fast' out || true)" 0
    done
}

test_a_constant_kernel_without_counts_is_not_outgrown() {
    counted counters 512,1024 'kernel("k", 4 * n * n, 4 * n * n, 4 * n**3); kernel("u", 8, 8, chain=80, items=1)'
    sed -i -E '/name=u$/s/counted_by.* times=/times=/' 512.csv 1024.csv
    expect 0 perfmodel learn -n 512,1024 -d "$card" -o my.model --format json 512.csv 1024.csv
    near "$(finding operation counted_share)" 0.5 0.05
}

test_one_size_holds_for_that_size_alone() {
    for source in counters code none; do
        counted $source 3000 'kernel("axpy", 64 * n * n, 32 * n * n, 16 * n * n, items=n * n); kernel("scan", 8, 8, chain=50, items=128)'
        finds no-growth n=3000
        finds_no data-growth
        lacks my.model "let x"
        holds 3000 0.03
        for n in 2999 6000 3000,6000; do expect 2 perfmodel predict my.model -d "$card" -n $n; done
        expect 0 perfmodel predict my.model -d a100 -d h100 --deadline 1s --format csv
        equal "$(cut -d, -f3 out | sort -u | xargs)" "3000 n"
        # Only the first kernel gains from faster memory.
        expect 0 perfmodel predict my.model -d "$card" --what-if bandwidth=1.25x --format csv
        near "$(tail -n 1 out | cut -d, -f4)" 280e-6 0.04
    done
    expect 0 perfmodel predict my.model -d "$card" -d a100 -o page --format json
    finds_no never-overtakes
}

test_a_lone_trace_needs_no_size() {
    expect 0 perfmodel learn -d "$h100/cuda.profile" -o my.model "$h100/stencil-1024.trace.csv"
    printf 'stage a my.model n=1\n' >job.model
    expect 0 perfmodel predict job.model -d "$card" -n 7
    expect 0 perfmodel predict my.model -d "$card" --format csv
    equal "$(field n)" 1
    counted counters 65536 'pool = 6e10; kernel("axpy", 8 * n, 4 * n, 2 * n)'
    finds footprint-unknown
    for line in 'size 0' 'size 2.5' 'size n' 'size'; do
        printf '%s\nkernel k bytes n\n' "$line" >bad.model
        expect 2 perfmodel predict bad.model -d h100
        has err bad.model:1
    done
}

# Memory sets its time at every size, so those times say nothing of the chip.
test_a_kernel_that_streams_gains_from_faster_memory() {
    counted counters 16777216,33554432,67108864 'kernel("axpy", 8 * n, 4 * n, 2 * n, items=n // 4)'
    expect 0 perfmodel predict my.model -d "$card" -n 64Mi --what-if bandwidth=1.4x --format csv
    near "$(tail -n 1 out | cut -d, -f4)" 190e-6 0.04
    # The device starts a group in 0.6 ns, so a thread for each element gains nothing.
    counted counters 16777216,33554432,67108864 'kernel("axpy", 8 * n, 4 * n, 2 * n)'
    expect 0 perfmodel predict my.model -d "$card" -n 64Mi --what-if bandwidth=1.4x --format csv
    near "$(tail -n 1 out | cut -d, -f4)" 265e-6 0.04
}

test_one_group_is_no_slower_on_a_smaller_device() {
    counted counters 512,1024 'kernel("a", 4 * n * n, 4 * n * n); kernel("scan", 8, 8, 1e3, chain=500, items=128)'
    holds 1024 0.03
    expect 0 perfmodel predict my.model -d "$card,flops_f32=8TFLOP/s,cache_bandwidth=4TB/s" -n 1024 --format csv
    near "$(field seconds)" "$(cat truth)" 0.05
}

test_two_slices_of_one_array_are_read_once() {
    counted counters 4096 'kernel("add", 8 * n * n, 8 * n * n, n * n, loads=16 * n * n)'
    sed -i -E 's/ bytes=[0-9]+/ bytes=402653184/; s/(peak_bytes:).*/\1 5e8/; s/cache_bytes=[^ ]+/cache_bytes=5.7e8/' 4096.csv
    expect 0 perfmodel learn -n 4096 -d "$card" -o my.model 4096.csv
    holds 4096 0.03
    near "$(field bytes)" 268.4e6 0.01
}

# Eight rows times a matrix, which the cache holds at the sizes traced.
test_a_skinny_product() {
    product='kernel("gemv", 2 * n * n, 16 * n, 16 * n * n, "tensor_bf16", items=300000)'
    counted counters 1024,2048 "$product"
    holds 8192 0.05
    counted counters 1024,2048 "pool = 4 * n * n; $product"
    spans 8192
}

test_kernels_may_come_back_at_the_next_size() {
    counted none 2048,4096 'b = 4 * n * n
[kernel(f"slice{i}", b, b) for i in range(4)] if n != 4096 else kernel("fused", b, b, loads=4 * b)
kernel("update", (4 if n != 4096 else 1) * b, b)'
    spans 5000
    spans 16384
}

test_a_wait_that_makes_no_call() {
    counted counters 33554432,67108864 'host(12 * n / 3.06e6); kernel("axpy", 8 * n, 4 * n, 2 * n, items=n // 4)'
    finds unseen-wait
    holds 268435456 0.05
    set -- -d "$card" -n 64Mi --what-if bandwidth=1.4x --format csv
    expect 0 perfmodel predict my.model "$@"
    near "$(tail -n 1 out | cut -d, -f4)" 200e-6 0.06
    expect 0 perfmodel predict my.model "$@" --set waits=0
    near "$(tail -n 1 out | cut -d, -f4)" 270e-6 0.06
    counted counters 33554432,67108864 'host(260); kernel("axpy", 8 * n, 4 * n, 2 * n)'
    finds_no unseen-wait
}

test_the_host_between_graphs_is_kept() {
    counted none 512,1024 '[(host(60), kernel(f"k{i}", 4 * n * n, 4 * n * n)) for i in range(8)]'
    sed -i -E 's/^# step: kernel (times=1 gap_seconds=[^ ]+ call_seconds=[^ ]+)/# step: graph \1\n# step: kernel times=1 replayed=1/
        s/(loop_length:).*/\1 16/' 512.csv 1024.csv
    expect 0 perfmodel learn -n 512,1024 -d "$card" -o my.model 512.csv 1024.csv
    has my.model "default graph = 1"
    holds 1024 0.1
}

test_a_failure_can_be_accepted() {
    need_cupti
    set -- -n 2048,4096 -o my.model -d bandwidth=1TB/s,flops_f32=10TFLOP/s,launch=5us,kernel_floor=2us --count none
    # shellcheck disable=SC2016
    local run=(-- sh -c '"$0" graph {n} 100; exit 3' "$programs/cuda_program")
    LD_LIBRARY_PATH=$programs expect 1 perfmodel learn "$@" "${run[@]}"
    has err --ignore-failure
    LD_LIBRARY_PATH=$programs expect 0 perfmodel learn "$@" --ignore-failure "${run[@]}"
    LD_LIBRARY_PATH=$programs fits_screen 0 perfmodel learn "$@" -i "${run[@]}"
    expect 1 perfmodel learn "$@" -i -- sh -c 'exit 3' '{n}'
}

# again SIZES [STATUS]: learns from those traces once more, after an edit.
again() {
    local n traces=()
    for n in ${1//,/ }; do traces+=("$n.csv"); done
    rm -f my.model
    expect "${2:-0}" perfmodel learn -n "$1" -d "$card" -o my.model --format json "${traces[@]}"
}

test_options_may_follow_traces() {
    expect 0 perfmodel learn -n 512,1024 "$h100"/stencil-{512,1024}.trace.csv -d "$h100/cuda.profile" -o my.model
    predicts 558e-6 0.1
    expect 2 perfmodel learn -n 512,1024 absent.csv other.csv -o new.model
    has err absent.csv
    # A command's options are its own.
    expect 2 perfmodel learn -n 2,3 true '{n}' -o new.model
    has err "a file to write"
}

test_a_run_with_no_loop_is_one_step() {
    counted counters 1048576,2097152,4194304 'kernel("lookup", 8 * n, 8 * n, 4000 * n); kernel("sum", 8 * n, 8, items=n)'
    for n in 1048576 2097152 4194304; do
        awk -F, '/^# step/ { sub(/.*device_seconds=/, ""); split($0, word, /[ =]/); row[$0] = word[1] "," word[5]; next }
            /^kernel,/ { print $0 ",work_items"; for (line in row) { name = line; sub(/.*name=/, "", name); print name ",1," row[line] } }
            /^#/ && !/^# loop/' $n.csv >once.csv
        mv once.csv $n.csv
        [ $n = 4194304 ] || again 1048576,2097152,4194304 2
    done
    again 1048576,2097152,4194304
    finds no-loop
    finds operation operations=1
    holds 67108864 0.05
}

test_memory_traffic_at_a_caches_edge_is_no_law() {
    counted counters 8,16,32 'kernel("attention", 8e5 * n, 2e5 * n, 1e8 * n, "tensor_bf16", 0.1, loads=2e7 * n, items=9000 * n)'
    sed -i -E 's/ (requested|stored|sector)_bytes=[^ ]+//g' {8,16,32}.csv
    sed -i -E 's/ memory_bytes=[^ ]+/ memory_bytes=2e6/' 8.csv
    sed -i -E 's/ memory_bytes=[^ ]+/ memory_bytes=8e6/' 16.csv
    again 8,16,32
    holds 512 0.05
}

# So little of a short kernel is on tensor cores that only its plain flops are counted.
test_a_product_with_only_its_plain_flops() {
    counted counters 1024,2048,4096 'kernel("attention", 4096 * n, 2048 * n, 2000 * n * n, "tensor_bf16", 0.5)'
    sed -i -E 's/compute_seconds/tensor_seconds/' {1024,2048,4096}.csv
    sed -i -E 's/ tensor_bf16=[^ ]+/ tensor_bf16=0 flops_f32=3e6/' 1024.csv 2048.csv
    again 1024,2048,4096
    holds 65536 0.05
}

test_one_count_that_is_too_high_is_no_steeper_term() {
    counted counters 1024,2048,4096 'kernel("norm", 1024 * n, 1024 * n, 4e5 * n)'
    sed -i -E 's/ flops_f32=[^ ]+/ flops_f32=2.03e9/' 4096.csv
    again 1024,2048,4096
    holds 65536 0.05
}

test_a_size_at_which_the_units_were_not_counted() {
    counted counters 2048,4096 'kernel("k", 1024 * n, 1024 * n, 1e6 * n)'
    sed -i -E 's/ flops_f32=[^ ]+/ flops_f32=4.096e8/' 4096.csv
    sed -i -E 's/ flops_f32=[^ ]+/ flops_f32=2.048e8/; s/ (cache|compute)_seconds=[^ ]+//g' 2048.csv
    again 2048,4096
    holds 65536 0.05
}

test_a_steeper_term_that_barely_shows() {
    counted code 1024,2048,4096 'kernel("k", 1024 * n, 1024 * n, 4e5 * n + 2 * n * n)'
    holds 65536 0.05
    counted code 2048,4096 'kernel("k", 1024 * n, 1024 * n, 4e5 * n + 2.5 * n * n)'
    spans 65536
}

test_a_wide_interval_names_a_size_or_is_refused() {
    counted counters 1024,2048,4096 'kernel("k", 1024 * n, 1024 * n, {1024: 1e9, 2048: 1e9, 4096: 3e10}[n])' 1
    finds growth-uncertain n=65536 size_to_add=16384
    counted none 1024,2048,4096 'kernel("k", 1024 * n, 1024 * n, {1024: 1e12, 2048: 1e8, 4096: 4e8}[n])' 2
    [ ! -e my.model ]
}

test_a_name_that_a_library_gives_to_other_products() {
    counted counters 2,4,8 'names = {2: "aab", 4: "bcc"}.get(n, "ddb")
for name, size in zip(names, (1, 2, 3)): kernel(name, 1e5 * n, 1e5 * n, 4e9 * size * n, "tensor_bf16", items=50000)
n == 4 and kernel("reduce", 8, 8, items=1)
kernel("norm", 1e7 * n, 1e7 * n)'
    holds 128 0.05
}

test_a_kernel_that_is_bound_by_starting_its_groups() {
    counted counters 65536,131072,262144 'kernel("k", 8 * n, 8 * n, loads=80 * n, chain=6e-4 * n / 4, items=32 * n)'
    takes 4194304 632e-6 0.05
    equal "$(field limiter)" overhead
}

test_memory_and_instructions_do_not_overlap_wholly() {
    counted counters 262144,524288,1048576 'kernel("k", 8 * n, 8 * n, 220 * n, share=0.9, items=n // 4)'
    takes 16777216 111e-6 0.05 # 87 us of traffic and 56 of arithmetic
}

# The cache is left at a smaller footprint than the profile's curve has it.
test_a_leap_at_the_caches_edge_is_no_fixed_time() {
    counted counters 512,724,1024 'kernel("k", 15 * n * n, 15 * n * n, items=n * n // 4)'
    finds_no misses-trace
    holds 4096 0.05
}

test_host_time_that_rises_once_is_noise() {
    counted counters 4,8,16 '[(host({4: 30, 8: 10, 16: 30}[n] if i else 200 - 3 * n), kernel(f"k{i}", 4e6 * n, 4e6 * n)) for i in range(3)]'
    lacks my.model "param host_grows = 1"
    takes 256 2.01e-3 0.05
}

test_passes_over_a_side_are_rounded() {
    counted counters 65536,131072,262144 'import math; kernel("start", 8, 8, chain=20, items=1)
for _ in range(math.ceil(n**(1 / 3) / 4 - 1e-9)): kernel("a", 8, 8, chain=20, items=1); kernel("b", 4 * n, 4 * n, chain=20)'
    spans 4194304
    near "$(field launches)" 83 0.03
}

test_the_answer_fits_a_screen() {
    for program in stencil power_method; do
        fits_screen 0 perfmodel learn -n 512,1024 -d a100 -o my.model "$h100/$program"-{512,1024}.trace.csv
    done
    counted none 128,256,384,512,768,1024,2048,4096 'pool = 6e10; kernel("k" if n < 4096 else "other", 4 * n * n, 4 * n * n, n**3)'
    fits_screen 0 perfmodel learn -n 128,256,384,512,768,1024,2048,4096 -d a100 -o my.model {128,256,384,512,768,1024,2048,4096}.csv
    has out 4,096
}

# on_cores SIZES SECONDS COUNTS: learns a kernel of 24 bytes an element from made-up traces of a
# processor. SECONDS and COUNTS are Python, in n.
on_cores() {
    local n traces=()
    printf '%s\n' "# format: perfmodel-profile 1" "# device: cores" "# type: cpu" metric,value,unit,note \
        bandwidth,100,GB/s, cache_bandwidth,400,GB/s, cache_size,32,MB, flops_f64,500,GFLOP/s, units,16,, \
        flops_f32,1,TFLOP/s, launch,5,us, sync,5,us, kernel_floor,2,us, "# end" >cores
    for n in ${1//,/ }; do
        python3 - >"$n.csv" <<END
n = $n
t, counts = $2, f"memory_bytes={24 * n} $3"
print(f"""# format: perfmodel-trace 1
# device: cores
# runtime: OpenCL
# wall_seconds: {101 * t}
# calls: 100
# launches: 100
# peak_bytes: {24 * n}
# loop_turns: 100
# loop_length: 1
# loop_seconds: {t}
# step: kernel counted_by=code {counts} times=1 device_seconds={t} work_items={n} queue=1 name=k
kernel,launches,device_seconds,work_items,device,counted_by,counts
k,100,{100 * t},{n},cores,code,{counts}""")
END
        { sed 's/^/# profile: /' cores && echo "# end"; } >>"$n.csv"
        traces+=("$n.csv")
    done
    rm -f my.model
    expect 0 perfmodel learn -n "$1" -o my.model --format csv "${traces[@]}"
}

test_a_processors_model_names_the_limiter_of_its_trace() {
    local sizes=4000000,8000000,16000000
    # Each is the trace's limiter, the model's, the seconds for an element, and the counts.
    for case in 'memory memory 5e-10 flops_f64={2*n}' 'memory memory 3e-10 flops_f64={2*n}' \
        'memory memory 5e-10 flops_f64=0' 'compute compute 1e-9 flops_f64={400*n}' \
        'scattered memory 4e-9 flops_f64={2*n} requested_bytes={24*n} sector_bytes={192*n}'; do
        read -r traced modelled each counts <<<"$case"
        on_cores $sizes "$each * n" "$counts"
        equal "$(field limiter)" "$traced"
        for n in 16000000 256000000; do
            expect 0 perfmodel predict my.model -d ./cores -n $n --format csv
            equal "$(field limiter)" "$modelled"
            near "$(field seconds)" "$(calculate "$each * $n")" 0.03
        done
    done
    on_cores $sizes "2e-9 * n" 'flops_f64={2*n}'
    equal "$(field limiter)" ""
    expect 0 perfmodel predict my.model -d ./cores -n 256000000 --format csv
    equal "$(field limiter),$(field bytes)" ,6144000000
    expect 0 perfmodel predict my.model -d ./cores -n 256000000 --format json
    finds limiter-unknown model=my
    on_cores $sizes "5e-10 * n" 'flops_f64={2*n}'
    expect 0 perfmodel predict my.model -d ./cores,bandwidth=2x -n 256000000 --format csv
    near "$(field seconds)" 0.064 0.03
}

run_tests
