#!/usr/bin/env bash
# Models with several queues, from the command line. tests/unit/test_queues.c has the timeline.
. "$(dirname "$0")/harness.bash"

# A launch costs the host 2 us, and a wait 8 us more. 1 MB takes a kernel 1 us, and a message 100.
card=bandwidth=1TB/s,launch=10us,launch_queued=2us
link=latency=10us,bandwidth=10GB/s

# value FIELD MODEL OPTION...
value() {
    expect 0 perfmodel predict "${@:2}" -d "$card" --format csv
    field "$1"
}

# micros FIELD MODEL OPTION...
micros() { value "$@" | awk '{ printf "%.3f", $1 * 1e6 }' | sed 's/\.000$//'; }

# exchange BYTES [CLAUSES]: on two ranks, the inside takes 500 us and the border 50.
exchange() {
    printf '%s\n' 'queue comm' "halo $1 1 ${2:-}" 'kernel inside bytes n' 'wait for comm on main' \
        'kernel border bytes n / 10' >halo.model
}

on_two() { micros "$1" halo.model -n 1e9 --ranks 2 --network "$link" "${@:2}" ; }

test_a_halo_hides_behind_a_kernel() {
    exchange 1e6
    equal "$(on_two seconds),$(on_two network_seconds)" 670,110
    exchange 1e6 'on comm'
    equal "$(on_two seconds),$(on_two network_seconds)" 560,0
    exchange 2e6 'on comm'
    equal "$(on_two seconds)" 560
}

test_only_what_sticks_out_of_a_halo_counts() {
    exchange 1e7 'on comm'
    equal "$(on_two seconds),$(on_two network_seconds)" 1068,508
    equal "$(on_two total_seconds --set repeat=10)" 10680
    exchange 1e7 'on comm times 2'
    equal "$(on_two seconds)" 2078
    equal "$(micros seconds halo.model -n 5e8)" 560
}

test_pinned_figures_count_only_for_pinned_copies() {
    local model=$source_dir/examples/pipeline.model
    expect 0 perfmodel predict "$model" -d h100 -n 100M --what-if upload_pinned=0.5x
    expect 2 perfmodel predict "$model" -d h100 -n 100M --what-if upload=0.5x
    expect 0 perfmodel predict "$model" -d h100 -n 100M --format csv
    equal "$(field basis),$(field limiter),$(field syncs)" probed,transfer,1
    expect 0 perfmodel predict "$model" -d a100 -n 100M --format csv
    equal "$(field basis),$(field missing)" estimated,
}

test_host_computation_has_a_field_and_stays_in_a_graph() {
    printf '%s\n' 'host 30e-6' 'host_compute 500e-6' 'kernel k bytes 100e6' >host.model
    equal "$(micros host_seconds host.model -n 1),$(micros overhead_seconds host.model -n 1)" 530,540
    equal "$(value limiter host.model -n 1)" host
    equal "$(micros host_seconds host.model -n 1 --set graph=1)" 500
}

test_run_refuses_what_it_would_not_do() {
    local line
    cp "$source_dir/examples/heat.cl" .
    for line in 'on side' 'wait for side on main' 'upload old pinned' 'upload old async' \
        'host_compute 1' 'halo 8 on side'; do
        { echo 'queue side'; cat "$source_dir/examples/heat.model"; echo "$line"; } >heat.model
        expect 2 perfmodel run heat.model -d host -n 64
        grep -q 'heat.model:[78]: .*not run' err || fail "'$line' is not refused by its line"
    done
}

run_tests
