#!/usr/bin/env bash
. "$(dirname "$0")/harness.bash"

files=$fixtures/profilers
faults=$fixtures/samples/faults

kernels() { expect 0 perfmodel report "$@" --format csv; }
# row KERNEL: its launches, time, work-items and limiter.
row() {
    for name in launches device_seconds work_items limiter; do field "$name" kernel="$1"; done |
        paste -sd ' '
}
# summary FILE...: leaves the JSON in `out`, with no white space outside its sentences.
summary() {
    expect 0 perfmodel report "$@" --format json
    sed -i 's/": /":/g; s/, "/,"/g' out
}
refused() {
    expect 2 perfmodel report "$1" --format csv
    has err "$2"
}

test_pytorch_on_cuda() {
    summary "$files/torch_item.trace.json.gz"
    finds loop kernels=4 steps=50
    has out '"habit":"readback-per-reduction","description":"a read-back per reduction","count":50'
    finds profiler-included
    kernels "$files/torch_item.trace.json.gz"
    near "$(field device_seconds | awk '{ sum += $1 } END { print sum }')" 773e-6 0.001
    equal "$(field launches | paste -sd ' ')" "50 50 50 50"
}

test_pytorch_on_rocm() {
    kernels "$files/rocm.json"
    equal "$(row add)" "1 6.5e-06 512 latency"
    equal "$(row Cijk_Ailk)" "1 4.025e-05  "
    summary "$files/rocm.json"
    finds device "subject=AMD Instinct MI300X"
    has out '"call":"writes","count":1,"blocking":1,"bytes":2560'
}

# More calls come before the first kernel than the builder's window holds, and the last comes first.
test_events_in_any_order() {
    awk -v turns=140000 'function event(cat, name, ts, id) {
            printf "{\"ph\":\"X\",\"cat\":\"%s\",\"name\":\"%s\",\"ts\":%d,\"dur\":4,", cat, name, ts
            printf "\"args\":{\"correlation\":%d}},\n", id
        }
        BEGIN {
            print "["
            for (i = turns; i > 0; i--) {
                event("Runtime", "cudaDeviceSynchronize", 20 * i + 5, 2 * i + 1)
                event("Runtime", "cudaLaunchKernel", 20 * i, 2 * i)
            }
            for (i = turns; i > 0; i--) event("Kernel", "k", 20 * i + 4, 2 * i)
            print "{}]"
        }' >trace.json
    summary trace.json
    near "$(finding step seconds)" 20e-6 0.001
    has out '"description":"a wait after every launch","count":140000'
}

test_nsys_sqlite() {
    need sqlite3
    sqlite3 run.sqlite <"$files/nsys.sql"
    kernels run.sqlite
    equal "$(row scale)" "2 2e-05 25600 "
    summary run.sqlite
    finds device "profile=NVIDIA Tesla V100 SXM2 16GB"
    finds threads threads=2
    finds several-processes processes=2
    has out '"call":"launches","count":2,"blocking":null,"bytes":null,"seconds":1e-05'
    has out '"call":"reads","count":1,"blocking":1,"bytes":8'
    summary run.sqlite --step solve
    finds loop mark=solve steps=1
    head -c 10000 run.sqlite >cut.sqlite
    refused cut.sqlite "cut.sqlite: it is cut short or damaged"
    sqlite3 other.sqlite 'CREATE TABLE t (x)'
    refused other.sqlite "not readable as Nsight Systems' export: no such table: StringIds"
}

test_nsys_gpu_trace() {
    kernels "$files/nsys_trace.csv"
    equal "$(row scale)" "2 8e-06 25600 "
    summary "$files/nsys_trace.csv"
    finds device "subject=NVIDIA L4"
    has out '"call":"reads","count":1,"blocking":null,"bytes":8,'
    has out '"call":"writes","count":1,"blocking":null,"bytes":8000000,'
    finds no-calls
    finds_no no-pattern
}

test_nsys_summaries() {
    kernels "$files/nsys_stats.csv"
    equal "$(row scale)/$(row sum)" "20 2e-04  /10 5e-05  "
    summary "$files/nsys_stats.csv"
    near "$(finding calls setup_seconds)" 600e-6 1e-6
    near "$(finding calls wait_seconds)" 300e-6 1e-6
    has out '"name":"wall","seconds":null'
    finds_no run
    sed -n 6,9p "$files/nsys_stats.csv" >calls.csv
    summary calls.csv
    finds no-timeline
    finds_no kernels
}

test_rocprof() {
    for version in v1 v3 stats; do
        kernels "$files/rocprof_$version.csv"
        equal "$(field device_seconds kernel=scale) $(field device_seconds kernel=fill)" \
            "3.003e-06 1.001e-06"
        [ $version = stats ] || equal "$(field work_items kernel=scale)" 65536
    done
    # One launch in four is long, and the device idles for 10 us before each.
    awk 'BEGIN {
        print "KernelName,queue-id,grd,BeginNs,EndNs"
        for (i = 0; i <= 40; i++) {
            print "k,0,64," at + 0 "," at + (i % 4 ? 10000 : 410000)
            at += (i % 4 ? 20000 : 420000)
        }
    }' >uneven.csv
    summary uneven.csv
    near "$(finding step seconds)" 120e-6 0.03
    cut -d, -f 1-11 "$files/rocprof_v1.csv" >untimed.csv
    refused untimed.csv "untimed.csv:2: the kernels have no times"
}

# statistics ROW...
statistics() { printf '%s\n' Name,Calls,TotalDurationNs,Percentage "$@"; }

test_only_kernels_in_rocprofs_statistics_are_kernels() {
    statistics Total,400,8e7,100 scale,200,6e7,75 fill,200,2e7,25 >total.csv
    kernels total.csv
    equal "$(field kernel | xargs) $(field launches | xargs)" "scale fill 200 200"
    statistics Total,1,3,75 'hipScale(float*),1,2,20' ncclDevKernel_Generic,1,1,5 >names.csv
    kernels names.csv
    equal "$(field kernel | xargs)" "Total hipScale ncclDevKernel_Generic"
    statistics KERNEL_DISPATCH,9,9,50 HIP_API,9,9,30 MEMORY_COPY,9,9,20 >domains.csv
    statistics ncclAllReduce,9,9,100 >rccl.csv
    statistics solve,9,9,100 >run_marker_api_stats.csv
    for file in domains.csv rccl.csv run_marker_api_stats.csv; do refused $file "holds no kernel"; done
}

test_rocprofs_copies_are_counted_and_compared() {
    statistics CopyHostToDevice,120,54e6,75 CopyDeviceToHost,40,18e6,25 >v1.csv
    statistics MEMORY_COPY_HOST_TO_DEVICE,120,54e6,75 MEMORY_COPY_DEVICE_TO_HOST,40,18e6,25 >v3.csv
    for file in v1.csv v3.csv; do
        kernels $file
        equal "$(field kernel)" ""
        summary $file
        has out '"call":"writes","count":120,"blocking":null,"bytes":null'
        has out '"call":"reads","count":40'
        near "$(finding copies seconds)" 0.072 1e-6
    done
    sed s/54e6/99e6/ v1.csv >slower.csv
    expect 4 perfmodel compare v1.csv slower.csv --fail-above 10%
}

test_ncu_names_the_busiest_part() {
    kernels "$faults/ncu_bank_conflicts.csv"
    equal "$(field limiter)" cache
    grep -v '"Memory Throughput","%"' "$faults/ncu_bank_conflicts.csv" >levels.csv
    sed 's/"21.60"/"94.10"/' "$faults/ncu_bank_conflicts.csv" >loads.csv
    sed 's/"63.40"/"90.00"/' "$faults/ncu_bank_conflicts.csv" >streams.csv
    for case in levels:cache loads:cache streams:memory; do
        kernels "${case%:*}.csv"
        equal "$(field limiter)" "${case#*:}"
    done
}

test_ncu_has_other_counters_on_other_chips() {
    summary "$faults/ncu_blackwell.csv"
    has out '"bytes":1610610000'
    has out '"limiter":"memory"'
    counted=smsp__sass_thread_inst_executed_op
    printf '%s\n' "ID,Process ID,Kernel Name,gpu__time_duration.sum,dram__sectors_op_read.sum,dram__sectors_op_write.sum,${counted}_ffma_pred_on.sum,${counted}_ffma2_pred_on.sum" \
        ,,,us,sector,sector,inst,inst 0,7,packed,10,200,100,1000,500 >packed.csv
    summary packed.csv
    has out '"bytes":9600,"flops":4000'
}

test_ncu_with_all_its_details() {
    kernels "$faults/ncu_details_all.csv"
    equal "$(row triad)" "1 5.25e-04 67108864 memory"
    sed '/"# SMs"/{p;s/"Launch Statistics".*/"PM Sampling","","DRAM Throughput","%","412 (3; 9)"/}' \
        "$faults/ncu_details_all.csv" >sampled.csv
    kernels sampled.csv
    equal "$(row triad)" "1 5.25e-04 67108864 memory"
    sed '/"# SMs"/s/,"Launch Statistics".*//' "$faults/ncu_details_all.csv" >cut.csv
    refused cut.csv "cut.csv:20: the row is cut short"
}

test_ncu_puts_kernels_on_the_roofline() {
    summary "$files/ncu_raw.csv"
    has out '"bytes":183823616,"flops":33554432'
    has out '"flops_per_second":5.17748'
    kernels "$files/ncu_raw.csv"
    equal "$(field limiter | paste -sd /)" "compute//memory/overhead"
    equal "$(field flags | paste -sd /)" "///short small"
    kernels "$files/ncu_details.csv"
    equal "$(field limiter | paste -sd /)" "compute/cache/memory/latency"
    equal "$(field flags | paste -sd /)" "///small"
    need gnuplot
    expect 0 perfmodel report "$files/ncu_raw.csv" -o page
    has page/trace-roofline.svg "78% of the f32 roof"
}

test_ncu_with_scaled_units_in_two_locales() {
    kernels "$files/ncu_scaled.csv" -d bandwidth=1TB/s
    equal "$(row axpy)" "2 2e-03 1048576 memory"
    summary "$files/ncu_scaled.csv"
    has out '"bytes":900000000,"flops":300000000'
}

test_as_windows_and_spreadsheets_save_them() {
    sed 's/$/\r/' "$files/rocprof_v3.csv" | iconv -t UTF-16 >wide.csv
    tr , ';' <"$files/rocprof_v3.csv" | gzip >semicolons.csv.gz
    for file in wide.csv semicolons.csv.gz; do
        kernels $file
        equal "$(row scale)" "1 3.003e-06 65536 "
    done
}

test_files_that_are_cut_short_or_wrong() {
    head -c 9000 "$files/torch_item.trace.json.gz" >cut.json.gz
    refused cut.json.gz "cut.json.gz: the gzip data is cut short"
    head -c 300 "$files/rocm.json" >cut.json
    refused cut.json "cut.json:3: the file is cut short"
    head -n 4 "$files/rocm.json" >cut.json
    refused cut.json "the file is cut short"
    head -c -30 "$files/rocprof_v1.csv" >cut.csv
    refused cut.csv "cut.csv:3: the row is cut short"
    head -n 6 "$files/ncu_details.csv" >cut.csv
    refused cut.csv "launch 0 has no duration"
    sed s/fill.kd// "$files/rocprof_v1.csv" >nameless.csv
    refused nameless.csv "nameless.csv:2: KernelName is empty"
    head -n 2 "$files/ncu_scaled.csv" >none.csv
    refused none.csv "no table of kernels"
    sed s/,3000,/,-3000,/ "$files/nsys_trace.csv" >negative.csv
    refused negative.csv "negative.csv:3: Duration (ns) is '-3000'"
    echo '{"traceEvents": [{"ph": "X", "cat": "cpu_op", "ts": 1, "dur": 1}]}' >host.json
    refused host.json "holds no kernel or copy on a GPU"
    echo n,ms | gzip >table.gz
    refused table.gz "not a file of PyTorch's profiler"
    echo closed >run.nsys-rep
    refused run.nsys-rep "nsys export --type sqlite"
}

test_compare_takes_them_and_only_what_they_show() {
    sed 's/^80.0,200/80.0,900/' "$files/nsys_stats.csv" >later.csv
    expect 4 perfmodel compare "$files/nsys_stats.csv" later.csv --fail-above 10% --all --format csv
    has out scale
    lacks out wall_seconds
    lacks out readbacks
}

test_named_columns_make_it_a_table() {
    expect 0 perfmodel report "$files/nsys_trace.csv" --size CorrId --time "Duration (ns)" --format csv
    equal "$(field measured n=11)" 3e-06
}

test_a_data_sheet_marks_no_short_kernel_until_it_has_a_launch() {
    local trace=$files/torch_item.trace.json.gz
    expect 0 perfmodel report "$trace" -d a100 --format json
    finds no-launch-cost
    lacks out '"limiter": "overhead"'
    expect 0 perfmodel report "$trace" -d 'NVIDIA A100 SXM4 80GB,launch=8us' --format json
    has out '"limiter": "overhead"'
}

run_tests
