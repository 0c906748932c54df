#!/usr/bin/env bash
# Tables whose reading needs a model, and the options that the reader suggests.
. "$(dirname "$0")/harness.bash"

faults=$fixtures/samples/faults

report() { expect 0 perfmodel report "$@" --format csv; }
calculate() { awk "BEGIN { print $1 }"; }

test_rates_become_times_through_the_model() {
    report "$faults/rates_only.csv" -m add --set precision=f32
    near "$(field measured series=mine n=4096)" "$(calculate '12 * 4096 / 6.48e9')" 1e-5
    near "$(field measured series=vendor n=134217728)" "$(calculate '12 * 2^27 / 1677.2e9')" 1e-5
    printf '%s\n' 'matmul:' '        M       N       K  our code (TFLOPS)' '0  1024.0  1024.0   512.0              100.5' >triton.txt
    report triton.txt -m gemm
    near "$(field measured)" "$(calculate '2^30 / 100.5e12')" 1e-5
    printf 'dtype,n,speed\nf16,1000,3 GB/s\nf32,1000,1.2 TB/s\n' >cells.csv
    report cells.csv -m add
    near "$(field measured series=f16)" 2e-6 1e-5
    near "$(field measured series=f32)" 1e-8 1e-5
}

test_a_bandwidth_against_bytes_needs_no_model() {
    printf '# OSU MPI Bandwidth Test\n# Size      Bandwidth (MB/s)\n1000          500.00\n' >bw.txt
    report bw.txt
    near "$(field measured)" 2e-6 1e-5
}

test_rates_with_no_unit_are_asked_about() {
    expect 2 perfmodel report "$faults/rates_unlabelled.csv" -m add
    has err --rate
    report "$faults/rates_unlabelled.csv" -m add --unit ms
    has err "if they are rates"
    report "$faults/rates_unlabelled.csv" -m add --unit GB/s --rate vendor
    near "$(field measured n=4096)" "$(calculate '24 * 4096 / 8e9')" 1e-5
}

test_rates_that_give_no_time_are_refused() {
    local options
    for options in "" "-m add --per 2" "-m add --rate 2 --time 3" "-m add --rate 2 --unit ms" \
        "-m copy --rate 2 --unit GFLOP/s" "-m add --unit G"; do
        # shellcheck disable=SC2086
        expect 2 perfmodel report "$faults/rates_only.csv" $options
    done
}

# disagrees N RATE OPTION VALUE: the note on a time of 1 ms offers the option, which settles it.
disagrees() {
    printf 'n,ms,GB/s\n%s,1,%s\n' "$1" "$2" >both.csv
    report both.csv -m add
    has err "times the rate"
    tr -d "'" <err >plain
    has plain "add $3 $4"
    report both.csv -m add "$3" "$4"
    lacks err "times the rate"
}

test_a_rate_that_disagrees_names_an_option_that_settles_it() {
    disagrees 1000000 12 --set precision=f32
    disagrees 1000000 2400 --per 100
    disagrees 8000000 24 --size '{n} / 8'
}

test_the_row_says_what_its_numbers_are() {
    expect 0 perfmodel report "$faults/type_column.md" -m add --details
    has err "precision from 'T{ct}'"
    lacks err "times the rate"
    report "$faults/real_fft.csv" -d h100
    local real
    real=$(field predicted)
    sed s/Real/Complex/ "$faults/real_fft.csv" >complex.csv
    report complex.csv -d h100 --set complex=0
    equal "$(field predicted)" "$real"
    printf 'dtype,n,k,ms\nint8,1000,4,1\n' >unused.csv
    report unused.csv -m add
    has err "'dtype' names no known type"
    has err "'k' is not used"
}

test_per_takes_a_number_and_a_name_in_its_exact_case() {
    report "$faults/per_column.csv" --size n --per N
    near "$(field measured n=10000000)" 89e-6 1e-6
    report "$faults/per_column.csv" --size n --per 2
    near "$(field measured n=10000000)" 4.45e-3 1e-6
    report "$faults/per_column.csv" --size n --time 'time_ms / N' --where 'N>100'
    equal "$(field n | xargs)" "1000 10000 100000"
    printf 'n,time (cpu),time (gpu)\n8,1,2\n' >two.csv
    expect 2 perfmodel report two.csv --time time --unit ms
    printf 'layout,n,ms\nNt,8,1\nNT,8,2\n' >layouts.csv
    report layouts.csv --where layout=NT
    near "$(field measured)" 2e-3 1e-6
}

# fft_seconds FILE LINE...: the time of 2^20 points at 100 GB/s, which follows the bytes of a point.
fft_seconds() {
    printf '%s\n' "${@:2}" >"$1"
    report "$1" -m fft
    field measured | awk -v base="${complex_f32:-1}" '{ print $1 / base }' | xargs
}

test_an_fft_is_real_or_double_wherever_that_is_said() {
    report "$faults/real_fft_rate.csv" -m fft
    near "$(field measured series=R2C n=16777216)" 200e-6 1e-4
    near "$(field measured series=C2C n=16777216)" 360e-6 1e-4
    local complex_f32
    complex_f32=$(fft_seconds a.csv n,GB/s 1024,100)
    equal "$(fft_seconds a.csv name,GB/s BM_fft_r2c/1024,100 BM_fft_c2c/1024,100)" "0.5 1"
    equal "$(fft_seconds a.csv name,GB/s np.fft.rfft_1024,100)" 0.5
    equal "$(fft_seconds a.csv name,GB/s BM_fft/1024/real_time,100)" 1
    equal "$(fft_seconds a.csv call,n,GB/s cufftExecC2R,1024,100)" 0.5
    equal "$(fft_seconds a.csv 'Real to complex' n,GB/s 1024,100)" 0.5
    equal "$(fft_seconds r2c.csv n,GB/s 1024,100)" 0.5
    equal "$(fft_seconds r2c_vs_c2c.csv n,GB/s 1024,100)" 1
    local twice
    twice=$(fft_seconds a.csv type,n,GB/s f64,1024,100)
    equal "$(fft_seconds a.csv type,n,GB/s Z2Z,1024,100 C2C,1024,100)" "$twice 1"
    equal "$(fft_seconds a.csv 'n,Z2Z GB/s' 1024,100)" "$twice"
    equal "$(fft_seconds a.csv type,n,GB/s D2Z,1024,100)" \
        "$(fft_seconds a.csv type,kind,n,GB/s f64,real,1024,100)"
}

test_a_name_gives_the_precision_unless_the_user_does() {
    printf 'n,fp32 GB/s,add<double> GB/s,double buffer f16 GB/s\n1000,12,12,12\n' >types.csv
    report types.csv -m add
    equal "$(field measured | xargs)" "1e-06 2e-06 5e-07"
    report types.csv -m add --set precision=f32
    equal "$(field measured | xargs)" "1e-06 1e-06 1e-06"
}

test_a_slow_first_length_is_a_jump_and_not_the_level() {
    report "$faults/fft_first_prime.csv" -m fft
    equal "$(field n flags=jump | xargs)" "65521 65523 65524 65525"
    near "$(field predicted n=65521)" 15e-3 0.67
    printf 'n,ms\n1009,9\n1013,8\n2048,1\n4096,1.5\n8192,3\n' >primes.csv
    report primes.csv -m fft
    equal "$(paste <(field n) <(field flags) | awk '/jump/ { print $1 }' | xargs)" "1009 1013"
}

test_iterations_are_offered_before_a_build_is_blamed() {
    expect 0 perfmodel report "$faults/iterations_column.csv" -m cg
    has err "add --per 'iterations'"
    lacks out allocation
    report "$faults/iterations_column.csv" -m cg --per iterations
    near "$(field measured series=cg n=256)" 0.000219094 1e-5
}

test_lone_series_of_two_operations_are_not_compared_silently() {
    printf 'op,n,ms\nadd,8,1\n' >a.csv
    printf 'op,n,ms\ndot,8,1\n' >b.csv
    expect 0 perfmodel compare a.csv b.csv
    has err "b.csv"
    has err "'dot', not 'add'"
}

run_tests
