#!/usr/bin/env bash
# shellcheck disable=SC2016
. "$(dirname "$0")/harness.bash"

# program BODY: ./program, which gets the size as $1.
program() {
    printf '#!/bin/sh\n%s\n' "$1" >program
    chmod +x program
}

column() { field "$1" | paste -sd' '; }

test_sizes_take_turns_and_the_fields_are_those_of_run() {
    program 'echo "$1 $2" >>calls; echo "set-up 9 s"; echo "took $1 us" >&2'
    expect 0 perfmodel sweep -n 1k,2k --rounds 2 -m add --match 'took {us} us' --format csv -o runs.csv \
        -- ./program '{n}' '$a={n}x{n}'
    equal "$(paste -sd' ' calls)" '1000 $a=1000x1000 2000 $a=2000x2000 1000 $a=1000x1000 2000 $a=2000x2000'
    equal "$(head -n 1 out)" model,device,n,seconds,low,high,samples,total_seconds,plan_seconds,bandwidth,flop_rate
    equal "$(column n) $(column samples)" "1000 2000 2 2"
    near "$(field seconds n=2000)" 2e-3 1e-6
    near "$(field bandwidth n=1000)" 24e6 1e-6
    expect 0 perfmodel report runs.csv --format csv
    near "$(field measured n=1000)" 1e-3 1e-6
}

test_it_is_explained_as_report_would() {
    program 'echo "N=$1 time=$((20 + $1 / 1000))"'
    expect 0 perfmodel sweep -n 1k:10M:x10 --rounds 1 -m add -d h100 --match 'N={n} time={us}' -- ./program '{n}'
    mv out swept
    has swept tuned
    test -s perfmodel-report/index.html
    expect 0 perfmodel report perfmodel-report/sweep.runs.csv -d h100
    diff swept out
}

test_wall_time_says_that_start_up_is_in_it() {
    expect 0 perfmodel sweep -n 1,2 --rounds 1 -o runs.csv --format json -- echo 'took {n} ms'
    finds wall-times
    has err "it prints 'took "
    expect 0 perfmodel report runs.csv --format json
    finds includes-start-up
}

test_series_parameters_and_a_slow_first_run() {
    program '[ -e warm ] && t=2 || t=900; touch warm; echo "batch 4, 10 steps: cpu ${t}0 us, gpu 50 us"'
    expect 0 perfmodel sweep -n 64 --rounds 4 -m fft --per steps --format csv -o runs.csv \
        --match 'batch {batch}, {steps} steps: cpu {cpu:us} us, gpu {gpu:us} us' -- ./program '{n}'
    equal "$(column series) $(column samples)" "cpu gpu 3 4"
    near "$(field seconds series=cpu)" 2e-6 1e-6
    expect 0 perfmodel report runs.csv --format csv
    has err "batch from 'batch'"
    near "$(field measured series=gpu)" 5e-6 1e-6
}

test_failed_sizes_are_recorded_and_the_rest_go_on() {
    program 'echo $1 >>calls; case $1 in 2) seq 1000; echo no memory >&2; exit 3;; 3) kill -9 $$;; 4) echo hm;; 5) echo 0 ms;; *) echo 1 ms;; esac'
    expect 1 perfmodel sweep -n 1:6:1 --rounds 2 --match '{ms} ms' --format csv -o runs.csv -- ./program '{n}'
    equal "$(column n)" "1 6"
    equal "$(paste -sd' ' calls)" "1 2 3 4 5 6 1 6"
    has runs.csv "# failed: 2 exit status 3; its output ends: ..."
    has runs.csv "1000 | no memory"
    has runs.csv "# failed: 3 signal 9"
    has runs.csv "# failed: 4 no line matches; its output ends: hm"
    has runs.csv "a time of zero"
    expect 0 perfmodel report runs.csv --format csv
    has err "n = 4 failed: no line matches"
}

test_a_time_limit_ends_the_children_too() {
    program '(trap "" TERM; exec sleep 600) & echo $! >child; wait'
    expect 1 perfmodel sweep -n 1 --timeout 1s -- ./program '{n}'
    has err "timed out after"
    is_gone "$(cat child)"
}

test_an_interrupt_keeps_what_was_done() {
    program '[ $1 != 3 ] || { echo $$ >child; kill -TERM $PPID; exec sleep 600; }; echo $1 ms'
    expect 143 perfmodel sweep -n 1:4:1 --match '{ms} ms' -o runs.csv -- ./program '{n}'
    is_gone "$(cat child)"
    lacks runs.csv "# failed"
    cp runs.csv out
    equal "$(column n)" "1 2"
}

times_in() { cp "$1" out && column seconds; }

test_unfinished_work_replaces_no_finished_work() {
    sweep() { expect "$1" perfmodel sweep -n 1:3:1 --rounds 2 --match '{s} s' --format csv -o runs.csv -- ./program '{n}'; }
    program '[ $1 != 3 ] && echo 5 s'
    for _ in 1 2; do sweep 1; done
    equal "$(echo runs*)" runs.csv
    program 'echo 7 s'
    sweep 0
    program '[ $1 != 2 ] || { kill -TERM $PPID; exec sleep 600; }; echo 8 s'
    sweep 143
    program '[ $1 != 3 ] && echo 9 s'
    sweep 1
    equal "$(times_in runs.csv), $(times_in runs.partial.csv), $(times_in runs.partial-2.csv)" "7 7 7, 8, 9 9"
}

test_a_kill_in_the_first_round_keeps_its_sizes() {
    program '[ $1 != 3 ] || { touch waiting; exec sleep 600; }; echo $1 s'
    perfmodel sweep -n 1:4:1 --match '{s} s' -o runs.csv -- ./program '{n}' >out 2>err &
    wait_until test -e waiting
    kill -KILL $!
    wait $! || true
    equal "$(times_in runs.csv)" "1 2"
}

test_two_at_once_keep_their_own_runs_and_pages() {
    program 'touch started; until [ -e go ]; do sleep 0.1; done; echo 1 s'
    perfmodel sweep -n 1,2 --rounds 1 --match '{s} s' -- ./program '{n}' >first 2>&1 &
    wait_until test -e started
    expect 0 perfmodel sweep -n 1,2 --rounds 1 --match '{s} s' -- sh -c 'echo 900 s # {n}'
    expect 2 perfmodel sweep -n 1 --format csv -o "$PWD/perfmodel-report/sweep.runs.csv" -- true '{n}'
    expect 2 perfmodel predict add -d h100 -o perfmodel-report/
    touch go
    wait $!
    equal "$(times_in perfmodel-report/sweep.runs.csv), $(times_in perfmodel-report/sweep-2.runs.csv)" "1 1, 900 900"
    lacks perfmodel-report/index.md sweep-2
    has perfmodel-report-2/index.md sweep-2
}

test_what_a_command_prints_stays_one_cell_and_is_read_back() {
    printf '%s\n' 'no x, y, "z" in a\x2cb' >message
    expect 1 perfmodel sweep -n 1,2 --rounds 1 --format csv -o runs.csv -- \
        sh -c '[ {n} = 1 ] || ! cat "message" # a, b'
    equal "$(sed -n '/^#.*[,"]/p' runs.csv)" ""
    expect 0 perfmodel report runs.csv --format csv
    has err "$(cat message)"
}

test_bad_usage_is_refused_before_anything_runs() {
    program 'touch ran'
    refused() {
        expect 2 perfmodel sweep "${@:2}"
        has err "$1"
        test ! -e ran
    }
    refused "has no {n}" -n 1 -- ./program
    refused "needs the sizes" -- ./program '{n}'
    refused "it has no time" -n 1 --match '{n}' -- ./program '{n}'
    refused "--timeout" -n 1 --timeout soon -- ./program '{n}'
    refused "--rounds" -n 1 --rounds 0 -- ./program '{n}'
    refused "did you mean" -n 1 -m axpi -- ./program '{n}'
    refused "is an input" -n 1 -o program -- ./program '{n}'
    expect 1 perfmodel sweep -n 1,2 -- ./absent '{n}'
    has err "cannot run './absent'"
}

test_a_mistyped_device_is_found_before_the_runs() {
    refuses() {
        expect "$1" perfmodel sweep -n 1,2 -m add -d "$2" -- touch 'ran{n}'
        has err "$3"
        [ ! -e ran1 ]
    }
    refuses 3 h1000 "no device, profile or file is named 'h1000'"
    refuses 3 h1000,launch=5us "is named 'h1000'"
    refuses 3 cuda:99 "no device 'cuda:99'"
    refuses 2 h100,lanch=5us lanch
}

test_a_live_devices_threads_do_not_take_the_commands_end() {
    need_opencl
    expect 0 timeout -s KILL 120 perfmodel sweep -n 1,2 --rounds 150 -d 0 --format csv -- true '{n}'
    equal "$(column n)" "1 2"
}

test_too_few_sizes_and_no_model_ask_for_both() {
    expect 0 perfmodel sweep -n 1,2 --rounds 1 -d h100 --match '{ms} ms' -- echo '{n} ms'
    mv out swept
    expect 0 perfmodel report perfmodel-report/sweep.runs.csv -d h100 --format json
    finds too-few-sizes needs=model,device
    has swept "$(finding too-few-sizes text)"
}

run_tests
