#!/usr/bin/env bash
# perfmodel-mpi, on a few ranks of this machine that talk through shared memory.
. "$(dirname "$0")/harness.bash"

need_mpi() {
    grep -q 'define HAVE_MPI' "$build_dir/config.h" || skip "built without MPI"
    launcher=(timeout 300 mpirun)
    # The ranks may outnumber the cores, so a waiting one must give way.
    if mpirun --version 2>&1 | grep -q 'Open MPI'; then
        launcher+=(--allow-run-as-root --oversubscribe --bind-to none)
        export OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_mpi_yield_when_idle=1
    fi
    # Open MPI does not free what it allocates.
    export ASAN_OPTIONS=${ASAN_OPTIONS:+$ASAN_OPTIONS:}detect_leaks=0 OMP_NUM_THREADS=1
    pretend_probed host
}

# on RANKS ARGUMENT...
on() { "${launcher[@]}" -n "$1" perfmodel-mpi "${@:2}"; }

# each_its_own RANKS ARGUMENT...: rank K solves K.mtx. The mpirun of Open MPI 5.0.7 crashes if it is
# given a command for each.
each_its_own() {
    # shellcheck disable=SC2016
    "${launcher[@]}" -n "$1" sh -c \
        'exec perfmodel-mpi run bicgstab --matrix "${OMPI_COMM_WORLD_RANK:-$PMI_RANK}.mtx" "$@"' sh "${@:2}"
}

# says_once TEXT: that is in our only message, whatever the launcher adds.
says_once() {
    grep -a '^perfmodel-mpi: ' err | grep -vE 'running |more ranks than' >said || true
    equal "$(wc -l <said)" 1
    has said "$1"
}

# scattered SIZE DIAGONAL: rows need columns of all ranks, and not those that need theirs.
scattered() {
    awk -v n="$1" -v last="$2" 'BEGIN {
        print "%%MatrixMarket matrix coordinate real general"; print n, n, 3 * n
        for (i = 1; i <= n; i++) {
            print i, i, i < n ? 4 + i % 3 : last
            print i, (i + 3 * (i % 11)) % n + 1, -1; print i, (i + 50 + 7 * (i % 30)) % n + 1, -1.5
        } }'
}

test_the_main_program_does_not_link_mpi() {
    need_mpi
    ldd "$build_dir/perfmodel-mpi" >out
    has out libmpi
    ldd "$build_dir/perfmodel" >out
    lacks out libmpi
}

test_a_probe_gives_predict_its_network() {
    need_mpi
    expect 0 on 2 probe -o network.csv --format csv
    equal "$(paste -d: <(field operation) <(field ranks) <(field nodes) | xargs)" \
        "message:2:1 halo:2:1 allreduce:2:1 alltoall:2:1 stream:1:1 stream:2:1"
    sum=$(field latency operation=allreduce)
    expect 0 perfmodel predict dot -d host -n 1M --ranks 2 --network network.csv --format csv
    near "$(field network_seconds)" "$sum" 0.001
    equal "$(field basis)" probed
}

test_the_solvers_agree_with_the_serial_ones() {
    need_mpi
    for model in cg bicgstab; do
        expect 0 on 2 run $model -n 2,1001 --format csv
        equal "$(field n | xargs) $(field ranks | xargs)" "2 1001 2 2"
        # At n = 20, a rank has fewer rows than a plane.
        expect 0 on 3 run $model -n 20,1000 --set nnz_per_row=27 --set jacobi=1 --set precision=f32 --format json
        finds checked-times ranks=3 n=1000
    done
}

test_a_matrix_whose_halos_are_scattered() {
    need_mpi
    scattered 400 5 >A.mtx
    expect 0 on 3 run bicgstab --matrix A.mtx --set jacobi=1 --format csv
    equal "$(field n)" 400
    expect 2 on 2 run cg --matrix A.mtx
    says_once "not symmetric"
}

test_a_device_for_each_rank() {
    need_mpi
    need_opencl
    pretend_probed 0
    scattered 400 5 >A.mtx
    expect 0 on 2 run bicgstab -d 0 --matrix A.mtx --format json
    finds checked-times
    expect 0 on 3 run cg -d 0 -n 1000 --format json
    finds checked-times
}

test_report_joins_the_runs() {
    need_mpi
    expect 0 on 1 run cg -n 1000 --set repeat=3 -o 1.csv --format csv
    one=$(field seconds)
    expect 0 on 2 run cg -n 1000 --set repeat=3 -o -
    two=$(field seconds ranks=2)
    mv out 2.csv
    expect 0 perfmodel report 1.csv 2.csv --format csv
    near "$(field efficiency ranks=2)" "$(awk "BEGIN { print $one / $two / 2 }")" 0.001
}

test_sizes_that_cannot_be_run_are_left_out() {
    need_mpi
    expect 1 on 2 run cg -n 1,100,1T -o runs.csv --format csv
    equal "$(field n)" 100
    has err "fewer rows than there are ranks"
    equal "$(grep -c '^# failed' runs.csv) $(grep -c 'left out' err)" "2 2"
}

test_what_all_ranks_refuse_is_said_once() {
    need_mpi
    expect 2 on 2 run cg-fused
    says_once "only cg and bicgstab"
    expect 2 on 2 run cg --set transfers=1
    says_once "transfers=1 can be predicted"
    expect 1 on 2 probe -o absent/network.csv
    says_once "absent"
    lacks said "rank 0"
    expect 2 on 1 probe
    says_once "two ranks or more"
}

test_a_rank_that_fails_ends_the_job() {
    need_mpi
    scattered 400 5 >0.mtx
    expect 2 each_its_own 3
    says_once ".mtx"
    grep -qE 'rank [12] on' said
}

# The last rank alone has another entry than the first, which solves the whole.
test_a_wrong_result_gives_no_time() {
    need_mpi
    scattered 400 5 >0.mtx
    scattered 400 9 >1.mtx
    expect 1 each_its_own 2 -o runs.csv
    says_once "wrong result"
    [ ! -e runs.csv ]
    lacks out bicgstab
}

# A launcher drops what it has not read when the job is aborted. This reader starts late, and a rank
# that waits for it is still there by then.
test_a_message_is_read_before_the_job_is_aborted() {
    need_mpi
    scattered 400 5 >0.mtx
    cat >rank <<'END'
rank=${OMPI_COMM_WORLD_RANK:-$PMI_RANK}
[ "$rank" = 0 ] && exec perfmodel-mpi run bicgstab --matrix 0.mtx
exec perfmodel-mpi run bicgstab --matrix 1.mtx 2> >(
    until read -rt 0; do sleep 0.01; done
    kill -0 $$ && sleep 0.2 && kill -0 $$ && exec cat >said)
END
    expect 2 "${launcher[@]}" -n 2 bash rank
    has said 1.mtx
}

# What another MPI's launcher leaves is its variables, around a process that starts by itself.
test_another_launcher_is_refused() {
    need_mpi
    foreign=OMPI_COMM_WORLD_SIZE
    [[ ${launcher[*]} != *--oversubscribe* ]] || foreign=PMI_SIZE
    for variable in $foreign MV2_COMM_WORLD_SIZE SLURM_STEP_NUM_TASKS; do
        expect 2 env "$variable=4" perfmodel-mpi run cg -n 100 -o runs.csv
        [ ! -e runs.csv ]
    done
    SLURM_STEP_NUM_TASKS=4 expect 0 on 1 run cg -n 100
}

# threads RANKS PROCESSORS: how many host-mt has, when the user asks for more than there are.
threads() {
    OMP_NUM_THREADS=64 expect 0 "${launcher[@]}" -n "$1" taskset -c "$2" \
        perfmodel-mpi run cg -d host-mt -n 100 -o -
    sed -n 's/^# driver: \([0-9]*\) thread.*/\1/p' out
}

test_a_rank_keeps_to_its_share_of_the_processors() {
    need_mpi
    need taskset
    taskset -c 0 true && taskset -c 1 true || skip "processors 0 and 1 are not both ours"
    for count in 1 2; do OMP_NUM_THREADS=$count pretend_probed host-mt; done
    equal "$(threads 1 0,1) $(threads 1 1)" "2 1"
    equal "$(threads 2 0,1)" 1
    lacks out "more ranks than"
    equal "$(threads 2 1)" 1
    has out "more ranks than"
}

test_help_and_manual_list_the_same_options() {
    need_mpi
    expect 0 perfmodel-mpi --help
    has out "Usage: perfmodel-mpi COMMAND"
    for command in probe run; do
        diff <(perfmodel-mpi help $command | grep -oE '^  (-., |    )--[a-z]+' | grep -oE '[a-z]+$' | grep -vE 'help|format|details') \
            <(awk -v command=$command '/^\.S[hs] / { on = $2 == command } on && /^\.It Fl/' \
                "$source_dir/man/perfmodel-mpi.1" | sed -E 's/.*Fl -([a-z]+).*/\1/')
    done
}

run_tests
