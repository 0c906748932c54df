#!/usr/bin/env bash
# devices, probe and run on real devices. Nothing here depends on how fast they are.
. "$(dirname "$0")/harness.bash"

no_drivers() {
    mkdir vendors
    : >vendors/libcuda.so.1
    export OCL_ICD_VENDORS=$PWD/vendors LD_LIBRARY_PATH=$PWD/vendors${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
}

expect_contract_metrics() {
    for metric in bandwidth flops_f32 flops_f64 launch launch_queued readback latency memory "$@"; do
        awk -v value="$(field value metric="$metric")" 'BEGIN { exit !(value + 0 > 0) }' ||
            fail "no value for $metric"
    done
}

test_devices_without_a_driver() {
    no_drivers
    expect 0 perfmodel devices --format csv
    equal "$(field device type=host | xargs)" "host host-mt"
    equal "$(wc -l <err)" 1
    expect 3 perfmodel predict add -d gpu
    expect 3 perfmodel run add -d 17
    expect 3 perfmodel predict add -d no-such-thing
}

test_probe_host_saves_a_profile_that_predict_finds() {
    expect 0 perfmodel probe -d host --format csv
    expect_contract_metrics bandwidth_read bandwidth_write gather flops_scalar_f32
    equal "$(field note metric=upload)" unsupported
    [ "$(field at metric=curve_triad | wc -l)" -ge 10 ]
    expect 0 perfmodel predict bicgstab -d host -n 1k
    lacks err probed
    expect 0 perfmodel devices --format csv
    has out "$(basename "$XDG_DATA_HOME"/perfmodel/*.profile .profile)"
}

test_probe_opencl() {
    need_opencl
    need gnuplot
    expect 0 perfmodel probe -d 0 -o mine.profile --plot roofs.svg --format csv
    expect_contract_metrics upload download upload_pinned flops_local_f32 kernel_floor
    has roofs.svg '</svg>'
    has mine.profile '# format: perfmodel-profile 1'
    [ ! -e "$XDG_DATA_HOME" ]
}

test_run_every_workload_on_the_host() {
    pretend_probed host-mt
    for model in copy scale add axpy triad dot nrm2 increment gemv spmv cg cg-fused bicgstab \
        bicgstab-fused gmres; do
        expect 0 perfmodel run $model -d host-mt -n 1,2,333 --format csv
        equal "$(field n model=$model | xargs)" "1 2 333"
    done
    expect 0 perfmodel run stencil -d host-mt -n 1,2,33 --format csv
    equal "$(field n | xargs)" "1 2 33"
    expect 0 perfmodel run gmres -d host-mt -n 333 --set restart=4 --set repeat=6 --set precision=f32
}

test_each_instruction_set_is_right() {
    for vectors in portable avx2; do
        export PERFMODEL_HOST_VECTORS=$vectors
        pretend_probed host
        expect 0 perfmodel run bicgstab-fused -d host -n 777 --set precision=f32 --set jacobi=1
        expect 0 perfmodel run dot -d host -n 777
    done
}

test_a_job_with_transfers_is_saved_and_reported() {
    need_opencl
    pretend_probed 0
    expect 0 perfmodel run cg-fused -d 0 -n 500 --set repeat=300 --set wait_every=10 \
        --set transfers=1 -o job.csv --format csv
    awk -v one="$(field seconds)" -v all="$(field total_seconds)" 'BEGIN { exit !(all > one && one > 0) }'
    has job.csv 'repeat=300 wait_every=10 transfers=1'
    rm -r "$XDG_DATA_HOME"
    expect 0 perfmodel report job.csv --format csv
    equal "$(field n)" 500
}

test_what_cannot_be_run_is_refused_by_name() {
    pretend_probed host
    printf 'kernel only  bytes 8 * n\n' >counted.model
    expect 2 perfmodel run counted.model -d host
    has err "can be predicted but not run"
    expect 2 perfmodel run fft -d host
    has err "only on an OpenCL device"
    expect 2 perfmodel run add -d bandwidth=1GB/s
    printf '%%%%MatrixMarket matrix coordinate real general\n2 3 2\n1 1 1\n2 3 1\n' >wide.mtx
    expect 2 perfmodel predict bicgstab -d host --matrix wide.mtx
    has err "wide.mtx is 2 by 3"
    expect 0 perfmodel run spmv -d host --matrix wide.mtx
    printf '%%%%MatrixMarket matrix coordinate complex general\n1 1 1\n1 1 1 1\n' >complex.mtx
    expect 0 perfmodel predict spmv -d host --matrix complex.mtx --format csv
    equal "$(field bytes),$(field flops),$(field nnz)" "$((20 + 8 + 16 + 16)),8,1"
    expect 2 perfmodel run spmv -d host --matrix complex.mtx
    printf '%%%%MatrixMarket matrix coordinate real general\n2 2 1\n1 1 0\n' >zero.mtx
    expect 1 perfmodel run bicgstab-fused -d host --matrix zero.mtx
    has err "breaks down"
}

# A tuned product would take a second at 1024, and ten milliseconds from 171.
test_the_default_sizes_of_a_plain_kernel_end_early() {
    pretend_probed host
    sed -i 's/^flops_f64,33,T/flops_f64,1,G/' "$XDG_DATA_HOME"/perfmodel/*
    expect 0 perfmodel run gemm -d host --format csv
    equal "$(field n | tail -n 1)" 256
}

test_the_whole_job_needs_no_driver() {
    no_drivers
    pretend_probed host
    expect 0 perfmodel report -n 1k:20k
    has perfmodel-report/index.html bicgstab
    has err "leaving out fft"
}

test_the_whole_job_on_opencl() {
    need_opencl
    need gnuplot
    pretend_probed 0
    expect 0 perfmodel report -d 0 -n 256,1024 --format csv
    equal "$(field n | wc -l)" 6
    has perfmodel-report/index.html '<svg'
}

test_a_run_says_when_the_device_is_not_as_probed() {
    pretend_probed host
    saved=$(echo "$XDG_DATA_HOME"/perfmodel/*.profile)
    grep -v '^bandwidth_\|^cache_\|^curve_\|^# type\|^# end' "$fixtures/profile-1.profile" >"$saved"
    printf '%s\n' curve_triad,9e14,B/s,1e6,0.01, curve_triad,9e14,B/s,1e9,0.01, '# end' >>"$saved"
    sed -i 's/^bandwidth,[^,]*,/bandwidth,9e14,/' "$saved"
    cp "$saved" before
    expect 0 perfmodel run axpy -d host -n 1k,10k,100k -o a.runs
    has err "has changed speed since it was probed"
    has a.runs "# drift: "
    cmp before "$saved"
    awk -F, '/^# profile: bandwidth,/ { found = $2 < 9e12 } END { exit !found }' a.runs ||
        fail "the runs carry the old bandwidth"
    expect 0 env PATH="$build_dir" perfmodel report a.runs --details
    has out "from 900 TB/s to"
}

run_tests
