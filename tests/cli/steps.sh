#!/usr/bin/env bash
# What a step is, and where its time goes, with several queues and GPUs.
. "$(dirname "$0")/harness.bash"

faults=$fixtures/samples/faults

summary() { expect 0 perfmodel report "$faults/$1.json.gz" "${@:2}" --format json; }
# cells TABLE FIELD [KEY=TEXT]: that field of the table's rows.
cells() {
    python3 -c '
import json, sys
key, _, text = (sys.argv[3:] or ["="])[0].partition("=")
print(*(row[sys.argv[2]] for row in json.load(open("out"))[sys.argv[1]] if not key or str(row[key]) == text))' "$@"
}
step_share() { cells time turn_share part="$1"; }

test_a_copy_that_kernels_hide_takes_no_time_and_saves_none() {
    for file in hidden_copy hidden_copy_first; do
        summary $file --what-if serial-copies
        near "$(finding step seconds)" 1.02e-3 0.01
        near "$(step_share device)" 0.98 0.01
        near "$(cells loop device_seconds action=write)" 900e-6 0.01
        near "$(cells what_if speedup)" 1 0.03
        finds no-pattern
    done
}

test_kernels_side_by_side_keep_their_own_times() {
    summary two_streams_2M
    near "$(finding step seconds)" 1.02e-3 0.01
    near "$(cells loop device_seconds kernel=interior)" 1e-3 0.01
    near "$(cells loop device_seconds kernel=boundary)" 400e-6 0.01
    equal "$(cells loop queue action=kernel)" "1 2"
}

test_a_count_of_steps_chooses_among_nested_loops() {
    python3 "$source_dir/tests/programs/simulate_trace.py" 1 \
        'kernel("source", 100); [(kernel("sweep", 200), wait()) for _ in range(10)]' >nested.json
    for steps in 24:2.1e-3 240:2.1e-4 6:8.4e-3; do
        expect 0 perfmodel report nested.json --steps ${steps%:*} --format json
        equal "$(finding loop steps)" ${steps%:*}
        near "$(finding step seconds)" ${steps#*:} 0.07
    done
    expect 2 perfmodel report nested.json --steps 1000
    has err 240
}

test_the_answer_to_any_trace_fits_a_screen() {
    for file in "$faults"/*.json.gz "$faults"/ncu_*.csv "$fixtures"/trace-1.* "$fixtures"/profilers/*.json.gz; do
        perfmodel report "$file" --format csv >/dev/null 2>&1 || continue
        fits_screen 0 perfmodel report "$file"
        fits_screen 0 perfmodel report "$file" -d a100
        echo "$file" >>tried
    done
    [ "$(wc -l <tried)" -ge 15 ]
}

test_several_gpus_are_told_apart() {
    summary four_gpus_2M
    finds several-gpus gpus=4
    equal "$(cells gpus gpu) / $(cells gpus launches)" "0 1 2 3 / 30 30 30 30"
    for seconds in $(cells loop device_seconds action=kernel); do near "$seconds" 800e-6 0.01; done
    summary four_gpus_2M --gpu 2
    finds_no several-gpus
    equal "$(cells kernels gpu) $(cells kernels launches)" "2 30"
    expect 2 perfmodel report "$faults/four_gpus_2M.json.gz" --gpu 4
    has err "0, 1, 2, 3"
}

test_imbalance_and_time_in_nccl() {
    awk 'function kernel(name, gpu, ts, dur) {
            printf "{\"ph\":\"X\",\"cat\":\"kernel\",\"name\":\"%s\",\"ts\":%d,\"dur\":%d,", name, ts, dur
            printf "\"args\":{\"device\":%d,\"stream\":7,\"correlation\":%d}},\n", gpu, ++id
        }
        BEGIN {
            print "["
            for (i = 0; i < 10; i++) {
                kernel("work", 0, 1000 * i, 800); kernel("ncclDevKernel_AllReduce", 0, 1000 * i + 800, 200)
                kernel("work", 1, 1000 * i, 400); kernel("ncclDevKernel_AllReduce", 1, 1000 * i + 400, 600)
            }
            print "{}]"
        }' >ranks.json
    expect 0 perfmodel report ranks.json --format json
    near "$(finding several-gpus imbalance)" 0.25 1e-6
    near "$(finding communication share)" 0.4 1e-6
    near "$(finding step seconds)" 1e-3 0.01
}

test_a_profilers_step_needs_no_option() {
    summary profiler_steps
    finds loop mark=ProfilerStep steps=6
    finds inner-loop passes=24
    near "$(finding step seconds)" 12e-3 0.01
    expect 2 perfmodel report "$faults/profiler_steps.json.gz" --step epoch
    has err "'ProfilerStep'"
}

test_a_step_holds_the_wait_for_its_data() {
    summary profiler_steps_loader
    near "$(finding step seconds)" 50e-3 0.01
    near "$(finding step busy)" 0.18 0.02
    near "$(finding host-work step_seconds)" 41e-3 0.01
}

test_host_time_under_a_kernel_is_hidden() {
    summary busy_yet_host --what-if host-work
    finds run part=device
    near "$(cells what_if turn_seconds)" "$(finding step seconds)" 0.01
}

test_a_graph_keeps_the_hosts_own_work() {
    summary host_solve_2M --what-if graph=1 --what-if host-work
    near "$(cells what_if speedup change=graph=1)" 1 0.01
    near "$(cells what_if turn_seconds change=host-work)" 108e-6 0.05
    equal "$(cells habits habit)" host-work
}

simulate() { python3 "$source_dir/tests/programs/simulate_trace.py" 1000000 "$1" >simulated.json; }

test_a_pipeline_that_waits_first_hides_its_copies() {
    simulate 's = 10 + i % 4; wait(s); copy("HtoD", 16 * n, 40, s); kernel("k", 1000, s); copy("DtoH", 16 * n, 40, s)'
    expect 0 perfmodel report simulated.json --format json
    near "$(finding step seconds)" 1e-3 0.02
    finds step part=device
    finds no-pattern
}

simulated() {
    simulate "$1"
    expect 0 perfmodel report simulated.json "${@:2}" --format json
}

test_steps_with_more_work_are_no_pauses() {
    simulated 'kernel("a", 20000 if i in (5, 6, 17) else 500); kernel("b", 10); wait()'
    near "$(finding step seconds)" 3.06e-3 0.03
    near "$(step_share device)" 1 0.02
}

test_host_work_after_a_rare_wait_is_not_hidden() {
    simulated '[kernel("a", 50) for _ in range(100)]; wait(); host(3000)'
    near "$(step_share host)" 0.37 0.05
}

test_a_graph_does_not_overlap_steps_that_a_wait_parts() {
    simulated '[kernel("a", 900, 10, True), kernel("b", 100, 11, True), wait(), kernel("c", 900, 11, True), wait()]' --what-if graph=1
    near "$(cells what_if speedup)" 1 0.03
}

test_a_long_step_is_counted_whole() {
    simulated '[kernel("a", 5) for _ in range(3000)]; kernel("b", 5); wait()'
    near "$(finding loop kernels)" 3001 0.001
    has out "3,001 kernels"
}

test_no_fix_shortens_a_wait_for_another_gpu() {
    python3 -c '
import gzip, json, sys
trace = json.load(gzip.open(sys.argv[1]))
for event in trace["traceEvents"]:
    if event.get("cat") == "kernel" and event["args"]["device"] == 1:
        event["dur"] /= 5
json.dump(trace, open("uneven.json", "w"))' "$faults/four_gpus_2M.json.gz"
    expect 0 perfmodel report uneven.json --gpu 1 --what-if graph=1 --format json
    finds one-gpu gpu=1
    near "$(cells what_if speedup)" 1 0.05
}

test_copies_in_the_kernels_stream_could_overlap() {
    simulate 'copy("HtoD", 16 * n, 40); kernel("k", 500); copy("DtoH", 12 * n, 40); wait()'
    expect 0 perfmodel report simulated.json --what-if serial-copies --format json
    equal "$(cells habits habit)" serial-copies
    near "$(cells what_if turn_seconds)" 500e-6 0.03
}

test_the_page_has_a_lane_for_the_host_and_each_queue() {
    need gnuplot
    expect 0 perfmodel report "$faults/hidden_copy.json.gz" -o page
    for lane in host "queue 1" "queue 2"; do has page/trace-timeline.svg ">$lane<"; done
}

test_choices_that_do_not_apply_are_refused() {
    local file=$faults/two_streams_2M.json.gz
    expect 2 perfmodel report "$file" --gpu one
    expect 2 perfmodel report "$file" --what-if bandwidth=2x
    expect 2 perfmodel report "$faults/nbody.csv" --step solve
    expect 2 perfmodel report "$fixtures/trace-1-cuda.csv" --step solve
}

run_tests
