#!/usr/bin/env bash
# Models that run a user's own OpenCL kernels.
. "$(dirname "$0")/harness.bash"

# One source for all tests, so that it is compiled once.
set_up() {
    need_opencl
    pretend_probed 0
    [ "$(field type index=0)" = cpu ] || skip "a wild kernel is tried only on a processor"
    cat >k.cl <<'END'
typedef float number;
typedef uint index_t;
typedef struct { float a, b; } pair;
#define I get_global_id(0)
__kernel void twice(__global const float *x, __global float *y) { y[I] = 2 * x[I]; }
__kernel void gather(__global const number *x, __global const index_t *at, __global number *y, index_t n) {
    y[I] = at[I] < n ? x[at[I]] : NAN;
}
__kernel void cube(__global float4 *y, long n, float a, __local float *room) {
    size_t at = (get_global_id(2) * n + get_global_id(1)) * n + I;
    y[at] = a == 1.5f && get_local_size(2) == 2 ? y[at] * 0.5f : NAN;
}
__kernel void idle(__global float *y) {}
__kernel void pairs(__global pair *y) {}
__kernel void late(__global const float *x, __global float *y, int n) { y[I + (n > 1000 ? 1UL << 44 : 0)] = x[I]; }
__kernel void wild(__global float *y) { y[I + (1UL << 44)] = 1; }
END
}

model() { printf '%s\n' "source k.cl" "precision f32" "$@" >m.model; }

# refused STATUS MESSAGE LINE...
refused() {
    model "${@:3}"
    expect "$1" perfmodel run m.model -d 0 -n 8192
    has err "$2"
}

test_the_example_runs_and_its_runs_find_the_model_again() {
    set_up
    expect 0 perfmodel run "$source_dir/examples/heat.model" -d 0 -n 50 -o runs.csv --format json
    finds values-unchecked
    finds_no checked-times
    expect 0 perfmodel report runs.csv --format json
    has out '"model": "heat"'
    finds values-unchecked
    expect 0 perfmodel report "$source_dir/examples/heat.model" -d 0 -n 50 --format csv
    equal "$(field n)" 50
}

test_typedefs_indices_three_dimensions_and_every_step() {
    set_up
    model "array x y at = 4 * n" "range at = n" "input x at" "output y" "upload at times 0.5" \
        "kernel gather reads x at writes y" "download y" "readback 4"
    expect 0 perfmodel run m.model -d 0 -n 1000 --set transfers=1 --format csv
    equal "$(field n)" 1000
    model "param a = 1" "let room = 64" "array y = 16 * n^3" "kernel cube reads y writes y items n by n by n in 2 by 2 by 2"
    expect 0 perfmodel run m.model -d 0 -n 8 --set a=1.5
    expect 1 perfmodel run m.model -d 0 -n 8
    has err "m.model:6: cube: y[0] is not finite"
}

test_mistakes_in_the_arguments_are_named() {
    set_up
    refused 2 "m.model:4: thrice: k.cl has no kernel 'thrice'; it has" "array y = n" "kernel thrice writes y"
    refused 2 "m.model:4: twice: arguments go by name, and the model has no array 'x'" "array y = 4 * n" "kernel twice writes y"
    refused 2 "it takes the array 'x'; put that after" "array x y = 4 * n" "kernel twice writes y"
    refused 2 "it has no argument 'z'" "array x y z = 4 * n" "kernel twice reads x z writes y"
    refused 2 "say 'precision f32'" "precision f64" "array x y = real * n" "kernel twice reads x writes y"
    refused 2 "'range at = n'" "array x y at = 4 * n" "kernel gather reads x at writes y"
    refused 2 "has no value 'a'" "array y = 16 * n" "kernel cube writes y"
    refused 2 "is of the type pair" "array y = 8 * n" "kernel pairs writes y"
    refused 2 "work-group is too large" "array y = 4 * n" "kernel idle writes y items n in 1M"
}

test_what_a_kernel_does_is_held_to_the_model() {
    set_up
    refused 2 "writes past the end of 'y', which line 4 gives 8192 bytes" "array x = 4 * n" "array y = n" "kernel twice reads x writes y"
    refused 1 "y[2048] is not finite" "array x = n" "array y = 4 * n" "kernel twice reads x writes y"
    refused 1 "writes about 25% of 'y'" "array x y = 4 * n" "kernel twice reads x writes y items n / 4"
    refused 2 "it changes 'y'" "array x y = 4 * n" "kernel twice reads x y"
    refused 1 "leaves 'y' as it was" "array y = 4 * n" "kernel idle writes y"
    refused 1 "a kernel crashed" "array y = 4 * n" "kernel wild writes y"
}

test_a_crash_keeps_the_sizes_before_it() {
    set_up
    model "array x y = 4 * n" "kernel late reads x writes y"
    for _ in 1 2; do expect 1 perfmodel run m.model -d 0 -n 64,128,2048,4096 -o runs.csv --format csv; done
    equal "$(field n | xargs) $(echo runs*)" "64 128 runs.csv"
    cp runs.csv out
    equal "$(field n | xargs), $(awk '/^# failed:/ { print $3 }' out | xargs)" "64 128, 2048 4096"
    expect 0 perfmodel run m.model -d 0 -n 64,128,256 -o runs.csv --format csv
    equal "$(field n | xargs)" "64 128 256"
    cp runs.csv complete
    expect 1 perfmodel run m.model -d 0 -n 64,2048 -o runs.csv
    cmp runs.csv complete
    cp runs.partial.csv out
    equal "$(field n)" 64
    expect 1 perfmodel report m.model -d 0 -n 64,2048 --format csv
    equal "$(field n)" 64
}

test_a_size_that_overruns_its_array_keeps_those_before_it() {
    set_up
    model "array x = 4 * n" "array y = min(4 * n, 512)" "kernel twice reads x writes y"
    expect 2 perfmodel run m.model -d 0 -n 64,128,256 -o runs.csv --format csv
    equal "$(field n | xargs)" "64 128"
    has runs.csv "# failed: 256 "
}

test_a_rate_above_the_roof_is_laid_to_the_model() {
    set_up
    model "array x y = 4 * n" "kernel twice reads x writes y bytes 1e12 * n"
    for command in "run m.model -d 0 -n 64,128 -o runs.csv" "report runs.csv"; do
        # shellcheck disable=SC2086
        expect 0 perfmodel $command --format json
        finds too-fast
        finds too-fast cause=miscount
        finds_no too-fast cause=no-wait
    done
    expect 0 perfmodel run m.model -d 0 -n 64 --format csv
    has err too-fast
    model "array x y = 4 * n" "kernel twice reads x writes y"
    expect 0 perfmodel run m.model -d 0 -n 64,128 --format json
    finds_no too-fast
}

test_a_source_that_cannot_be_built() {
    set_up
    model "array y = 4 * n" "kernel idle writes y"
    expect 2 perfmodel run m.model -d host -n 8
    has err "m.model:1: its kernels are OpenCL's"
    expect 2 perfmodel run m.model -d 0 -n 8 -o k.cl
    has k.cl __kernel
    expect 2 perfmodel run m.model -d 0 -n 8 --set graph=1
    has err "a model's source only on OpenCL"
    printf '\n__kernel void idle(__global float *y) { y[0] = first;\n y[1] = second; }\n' >k.cl
    expect 2 perfmodel run m.model -d 0 -n 8
    has err "k.cl:2:"
    has err "second"
    rm k.cl
    expect 2 perfmodel run m.model -d 0 -n 8
    has err "m.model:1: "
    expect 0 perfmodel predict m.model -d h100 -n 8
}

test_the_new_words_stay_free_as_names() {
    printf '%s\n' "param by = 2" "let in = 3" "array source range = n" "input source" \
        "kernel source reads source writes range items by by in in by by by flops in" >m.model
    expect 0 perfmodel predict m.model -d h100 -n 8 --format csv
    equal "$(field bytes) $(field flops)" "16 3"
}

run_tests
