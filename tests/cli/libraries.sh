#!/usr/bin/env bash
# Predicting NVIDIA's libraries and tensor cores. Running them is in cuda.sh.
. "$(dirname "$0")/harness.bash"
samples=$fixtures/samples
plain=bandwidth=1TB/s,flops_f32=20TFLOP/s,flops_f64=10TFLOP/s,launch=10us,latency=0

predict() { expect 0 perfmodel predict "$@" --format csv; }

# A tuned axpy moves 24 MB in 24 us. The library's has half that speed there, and 80% from 240 us on.
worked_profile() {
    cat >card.profile <<'END'
# format: perfmodel-profile 1
metric,value,unit,at
bandwidth,1,TB/s
flops_f64,1000,TFLOP/s
latency,0,s
launch,10,us
launch_queued,4,us
kernel_floor,2,us
library_launch,10,us
axpy_f64_waited,20,us
axpy_f64_queued,15,us
axpy_f64_floor,6,us
axpy_f64_cached,0.5,,24e-6
axpy_f64_large,0.8,,240e-6
# end
END
}

test_a_call_gives_the_worked_answer() {
    worked_profile
    predict axpy -d card.profile -n 1,1M,5.5M,100M --set library=vendor
    equal "$(field basis | sort -u)" probed
    near "$(field seconds n=1)" 20e-6 0.001
    near "$(field seconds n=1000000)" 68e-6 0.001
    near "$(field seconds n=5500000)" 194e-6 0.001 # halfway from 48 to 300 us
    near "$(field seconds n=100000000)" 3020e-6 0.001
    predict axpy -d card.profile -n 1,1M --set library=vendor --set wait_every=0
    near "$(field seconds n=1)" 15e-6 0.001
    near "$(field seconds n=1000000)" 54e-6 0.001
    predict axpy -d card.profile,launch=2x -n 1 --set library=vendor
    near "$(field seconds)" 40e-6 0.001
    predict axpy -d card.profile -n 1M
    near "$(field seconds)" 34e-6 0.001
}

test_further_sizes_take_the_place_of_the_cached_one() {
    worked_profile
    sed -i 's/^# end/axpy_f64_size01,0.25,,12e-6\naxpy_f64_size02,1,,120e-6\n&/' card.profile
    predict axpy -d card.profile -n 500k,1M,7.5M --set library=vendor
    near "$(field seconds n=500000)" 68e-6 0.001
    near "$(field seconds n=1000000)" 76e-6 0.001  # a ninth of the way from 48 to 120 us
    near "$(field seconds n=7500000)" 230e-6 0.001 # halfway from 120 to 300 us
}

test_a_disturbed_probe_widens_the_interval() {
    worked_profile
    predict axpy -d card.profile -n 1 --set library=vendor
    quiet=$(field high)
    sed -i 's/^metric,.*/&,spread/; s/^axpy_f64_waited.*/&,,1/' card.profile
    predict axpy -d card.profile -n 1 --set library=vendor
    near "$(field seconds)" 20e-6 0.001
    near "$(field high)" "$(calculate "$quiet + 20e-6")" 0.001
}

# The stream takes 24 us in a tuned kernel and 48 in the routine; a million scattered loads take 10.
test_scattered_loads_hide_what_a_routine_loses() {
    worked_profile
    printf '%s\n' 'param far = 0' 'array x y = 8 * n' 'kernel k reads x' 'library vendor' \
        'call axpy reads x y writes y scattered far' >far.model
    for case in 0:68e-6 1M:68e-6 10M:144e-6; do
        predict far.model -d card.profile,gather=400GB/s -n 1M --set library=vendor --set far=${case%:*}
        near "$(field seconds)" "${case#*:}" 0.001
    done
}

test_a_graph_keeps_a_calls_time_on_the_device() {
    worked_profile
    local card=card.profile,launch_graph=1us,replay=7us
    predict axpy -d $card -n 1,1M --set library=vendor --set wait_every=0 --what-if graph=1
    near "$(field seconds n=1 what_if=graph=1)" 5e-6 0.001 # a floor of 6 us, less 2, plus 1
    near "$(field seconds n=1000000 what_if=graph=1)" 53e-6 0.001
    equal "$(field basis n=1 | xargs)" "probed estimated"
    expect 0 perfmodel predict axpy -d $card -n 1 --set library=vendor --set graph=1 --format json
    near "$(finding prediction seconds)" 11e-6 0.001
    finds library-graph-assumed
    echo 'stage a axpy repeat=100 wait_every=0 library=vendor' >job.model
    predict job.model -d $card -n 1 --what-if graph=1
    near "$(field seconds what_if=graph=1)" 506e-6 0.001
}

test_a_routine_that_was_not_probed_gives_a_bound() {
    worked_profile
    predict add -d card.profile -n 1M --set library=vendor
    equal "$(field basis),$(field launches)" bound,2
    expect 0 perfmodel predict cg -d a100 -n 1M --set library=vendor --format json
    finds prediction basis=bound
    finds libraries-not-probed
    sed -i 's/_large,0.8/_large,0/' card.profile
    expect 2 perfmodel predict axpy -d card.profile
    has err "card.profile:14: axpy_f64_large needs"
}

test_the_shipped_card_is_taken_under_cuda_for_the_libraries() {
    predict bicgstab -d h100 -n 1M --set library=vendor
    equal "$(field device),$(field basis),$(field launches)" "NVIDIA H100 80GB HBM3 (CUDA),probed,14"
    predict bicgstab -d h100 -n 1M
    equal "$(field device)" "NVIDIA H100 80GB HBM3"
}

test_another_programs_calls_are_as_fast_as_they_can_be() {
    expect 0 perfmodel report "$samples/h100/nvidia_libraries.csv" --where op=bicgstab -m bicgstab -d h100 \
        --set library=vendor --format json
    finds as-fast-as-library
    finds try-fusing
    awk -F, '$1 == "spmv" { print $2 "," 1.5 * $3 }' "$samples/h100/nvidia_libraries.csv" | sed '1i n,seconds' >slow.csv
    expect 0 perfmodel report slow.csv -m spmv -d h100 --set library=vendor --format json
    # At one size the two probed neighbours disagree, and the interval reaches that far.
    finds slower-than-library slower=12 sizes=13
    finds try-own-kernel
}

test_a_product_runs_under_the_roof_of_its_precision() {
    predict gemm -d "$plain,flops_matrix_bf16=200TFLOP/s" -n 4000 --set m=2000 --set k=5000 --set precision=bf16
    equal "$(field bytes),$(field flops)" 76000000,80000000000
    near "$(field seconds)" 410e-6 0.001
    predict gemm -d "$plain" -n 4000 --set precision=bf16
    equal "$(field basis)" bound
    predict gemm -d "$plain" -n 10000
    equal "$(field basis)" estimated
    near "$(field low)" 0.0833 0.01
    predict gemm -d v100 -n 10000 --set precision=tf32
    near "$(field seconds)" 0.142 0.02
}

test_no_product_is_too_fast_for_a_vector_roof() {
    for device in h100 "$samples/h100/nvidia_libraries.profile"; do
        expect 0 perfmodel report "$samples/h100/torch_mm.csv" -m gemm -d "$device" --format csv
        equal "$(field series | uniq | xargs)" "float64 float32 tf32 float16 bfloat16"
        equal "$(field limiter n=8192 | sort -u)" compute
        lacks out too-fast
        expect 0 perfmodel report "$samples/h100/nvidia_libraries.csv" -d "$device" --format csv
        lacks out too-fast
    done
    sed 's/^bfloat16/f64/; /^float64/d' "$samples/h100/torch_mm.csv" >wrong.csv
    expect 0 perfmodel report wrong.csv -m gemm -d h100 --where dtype=f64 --format csv
    has out too-fast
}

test_a_column_of_types_sets_the_precision() {
    expect 0 perfmodel report "$samples/faults/type_column.md" -m add --format json
    near "$(finding regimes throughput)" 1.57e12 0.004
    sed '1s/dtype/kind/' "$samples/h100/torch_mm.csv" >kinds.csv
    expect 0 perfmodel report kinds.csv -m gemm --format csv
    has err "precision from 'kind'"
}

test_the_new_words_are_still_free_as_names() {
    printf '%s\n' 'param library = 2' 'param m = 1' 'let tf32 = m' 'array matrix call vendor = n * library * tf32' \
        'kernel call reads matrix call vendor' >old.model
    predict old.model -d "$plain" -n 10 --set library=5
    equal "$(field bytes)" 150
}

test_a_models_own_version_for_the_libraries() {
    printf '%s\n' 'array x = n * real' 'kernel twice reads x writes x' 'library vendor' >own.model
    expect 2 perfmodel predict own.model -d "$plain"
    has err "after 'library vendor'"
    echo 'call scal reads x writes x times 2' >>own.model
    predict own.model -d h100 -n 10 --set library=vendor
    equal "$(field launches),$(field basis)" 2,probed
    echo 'call syrk reads x' >>own.model
    expect 2 perfmodel predict own.model -d h100
    has err "own.model:5:6: unknown routine 'syrk'"
}

test_our_plain_product_is_not_held_to_be_the_tuned_one() {
    pretend_probed "$(perfmodel devices --format csv 2>/dev/null | awk -F, '$2 == "host" { print $1 }')"
    expect 0 perfmodel run gemm -d host -n 20,40 -o runs.csv --format json
    finds plain-kernel
    expect 0 perfmodel report runs.csv --format json
    finds against-tuned model=gemm
}

run_tests
