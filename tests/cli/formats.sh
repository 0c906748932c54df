#!/usr/bin/env bash
# Files of every released version open whole, and saved profiles give the same answers.
. "$(dirname "$0")/harness.bash"

test_profile_version_1() {
    expect 0 perfmodel predict bicgstab -d "$fixtures/profile-1.profile" -n 1k:10M:x10 --details
    equal "$(cat err)" ""
    golden predict-bicgstab.txt
    expect 0 perfmodel predict fft -d "$fixtures/profile-1.profile" -n 1009,4096,2^22 --format csv
    golden predict-fft.csv
    expect 0 perfmodel predict axpy -d "$fixtures/profile-1.profile" -n 1M --format json
    golden predict-axpy.json
}

test_runs_version_1() {
    expect 0 perfmodel report "$fixtures/runs-1.csv" --format csv
    equal "$(field basis | uniq)" prediction
    equal "$(field n | xargs)" "$(grep '^[0-9]' "$fixtures/runs-1.csv" | cut -d, -f1 | xargs)"
    expect 0 perfmodel report "$fixtures/runs-1.csv"
    golden report-runs.txt
}

test_model_version_1() {
    expect 0 perfmodel models "$fixtures/model-1.model" -n 1000 --set sweeps=3 --format csv
    equal "$(field times kernel=total),$(field flops kernel=total)" "4,$((3 * 2 * 4872 + 2000))"
}

test_clpeak_log_is_a_partial_profile() {
    expect 0 perfmodel predict gemm -d "$fixtures/samples/h100/clpeak.log" -n 8192 --format csv
    near "$(field compute_seconds)" "$(awk 'BEGIN { print 2 * 8192 ^ 3 / 33175.35e9 }')" 1e-5
    expect 0 perfmodel predict add -d "$fixtures/samples/h100/clpeak.log" -n 1G --format csv
    near "$(field memory_seconds)" "$(awk 'BEGIN { print 24 / 3049.88 }')" 1e-5
    equal "$(field basis),$(field missing)" estimated,
}

test_clpeak_2_with_and_without_a_platform() {
    sed '/Platform/d; s/OpenCL/Vulkan/' "$fixtures/samples/faults/clpeak_2.log" >vulkan.log
    for log in "$fixtures/samples/faults/clpeak_2.log" vulkan.log; do
        expect 0 perfmodel predict add -d "$log" -n 100M --format csv
        near "$(field memory_seconds)" "$(awk 'BEGIN { print 2.4 / 418.82 }')" 1e-5
        has out "RTX 5060"
    done
}

test_a_mistyped_figure_or_a_damaged_row_is_named() {
    printf 'metric,value,unit\nbandwidth,100,GB/s\nlanch,5,us\n' >typed.profile
    expect 0 perfmodel predict add -d typed.profile -n 1k
    has err "did you mean 'launch'?"
    sed '0,/^1000,/s//#DIV\/0!,/' "$fixtures/runs-1.csv" >damaged.csv
    expect 2 perfmodel report damaged.csv
    has err "'#DIV/0!'"
}

test_a_size_in_bytes_gives_a_bandwidth() {
    awk 'BEGIN { print "bytes,seconds"; for (n = 1e3; n < 1e10; n *= 4) printf "%.0f,%g\n", n, 16e-6 + n / 70e9 }' >copy.csv
    expect 0 perfmodel report copy.csv --details
    has out "70 GB/s"
    has out "GB/s to "
    lacks out element
}

test_the_worst_miss_is_the_largest_ratio_and_a_read_back_is_no_transfer() {
    expect 0 perfmodel report "$fixtures/samples/h100/eigen_bicgstab.csv" -m bicgstab -d "$fixtures/profile-1.profile" --format json
    near "$(finding against-tuned most_factor most_n=2096704)" 277 0.002
    lacks out transfer
}

test_text_with_a_byte_order_mark_reads_as_without() {
    printf 'n,time (µs)\r\n1000,5\r\n2000,9\r\n4000,17\r\n' >plain.csv
    for encoding in UTF-8 UTF-16LE UTF-16BE; do
        printf '\xef\xbb\xbf' | cat - plain.csv | iconv -f UTF-8 -t $encoding >marked.csv
        expect 0 env PATH="$build_dir" perfmodel report marked.csv --format csv
        near "$(field measured n=4000)" 17e-6 1e-9
    done
    printf x >>marked.csv
    expect 2 perfmodel report marked.csv
    has err marked.csv
}

run_tests
