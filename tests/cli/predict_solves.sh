#!/usr/bin/env bash
# predict --tolerance: the arithmetic of its answer. The iterations themselves are tested in C.
. "$(dirname "$0")/harness.bash"

gpu=$fixtures/example-gpu.profile

solve() { expect 0 perfmodel predict "$@" --tolerance 1e-8; }

test_the_total_is_the_set_up_and_the_solves() {
    grid 40 >a.mtx
    solve cg --matrix a.mtx -d "$gpu" --precond none,jacobi,ilu0 --solves 7 --format csv
    equal "$(field precond | xargs)" "none jacobi ilu0"
    equal "$(field converged | xargs)" "1 1 1"
    equal "$(field iterations precond=jacobi)" "$(field iterations precond=none)"
    [ "$(field iterations precond=ilu0)" -lt $(($(field iterations precond=none) / 2)) ]
    for row in precond=none precond=ilu0; do
        near "$(field total_seconds $row)" "$(calculate \
            "$(field setup_seconds $row) + 7 * $(field iterations $row) * $(field seconds $row)")" 1e-4
    done
    iteration=$(field seconds precond=none)
    expect 0 perfmodel predict cg --matrix a.mtx -d "$gpu" --format csv
    near "$iteration" "$(field seconds)" 1e-6
}

test_a_solve_that_fails_gets_no_time() {
    grid 12 4 -0.5 >unsymmetric.mtx
    solve cg,bicgstab --matrix unsymmetric.mtx -d "$gpu" --precond none,ilu0 --format csv
    equal "$(field converged | xargs)" "0 0 1 1"
    equal "$(field total_seconds model=cg | xargs)$(field seconds model=cg | xargs)" ""
    solve cg --matrix unsymmetric.mtx -d "$gpu" --precond none,ilu0 --format json
    finds no-solve
    equal "$(finding unsuited-matrix)" unsuited-matrix
    printf '%s\n' '%%MatrixMarket matrix coordinate real general' '2 2 3' '1 2 1' '2 1 2' '2 2 1' >pivot.mtx
    solve gmres --matrix pivot.mtx -d "$gpu" --precond none,ilu0 --format json
    finds zero-pivot precond=ilu0
    finds prediction precond=none
    printf '%s\n' '%%MatrixMarket matrix coordinate pattern symmetric' '2 2 3' '1 1' '2 1' '2 2' >pattern.mtx
    solve cg --matrix pattern.mtx -d "$gpu" --precond none --format json
    finds unsuited-matrix
    solve cg --set precision=f32 -n 1M -d "$gpu" --precond none --format json
    finds stagnation
}

# total N DEVICE
total() {
    solve cg -n "$1" -d "$2" --precond none --format csv
    field total_seconds
}

test_the_winner_changes_where_the_totals_cross() {
    small=$gpu,name=small,bandwidth=0.02x,cache_bandwidth=0.02x,launch=0.1x,launch_queued=0.1x,readback=0.1x,launch_readback=0.1x
    solve cg -n 4M -d "$gpu,name=large" -d "$small" --precond none --format json
    equal "$(finding wins-below subject)" "plain cg on small"
    finds fastest device=large
    n=$(finding wins-below n)
    near "$(total "$n" "$gpu")" "$(total "$n" "$small")" 0.02
}

test_a_set_up_pays_from_the_number_that_is_named() {
    grid 60 >a.mtx
    # With slow launches, ILU's fewer iterations count; a slow link makes its set-up dear.
    device=$gpu,launch=1ms,launch_queued=1ms,readback=1ms,launch_readback=2ms,upload=100kB/s
    solve cg --matrix a.mtx -d "$device" --precond none,ilu0 --format json
    equal "$(finding setup-pays subject)" ilu0
    solves=$(finding setup-pays solves)
    solve cg --matrix a.mtx -d "$device" --precond none,ilu0 --solves "$solves" --format csv
    [ "$(calculate "($(field total_seconds precond=ilu0) < $(field total_seconds precond=none))")" = 1 ]
    solve cg --matrix a.mtx -d "$device" --precond none,ilu0 --solves $((solves - 1)) --format csv
    [ "$(calculate "($(field total_seconds precond=ilu0) > $(field total_seconds precond=none))")" = 1 ]
}

test_a_deadline_a_price_and_ranks() {
    solve cg -d "$gpu" --precond none --deadline 2s --format csv
    near "$(field total_seconds)" 2 0.01
    grid 40 >a.mtx
    solve cg --matrix a.mtx -d "$gpu,price=3600/h" --precond none,ilu0 --ranks 1,8 \
        --network latency=2us,bandwidth=25GB/s --format csv
    near "$(field cost ranks=8 precond=none)" "$(calculate "8 * $(field total_seconds ranks=8 precond=none)")" 1e-4
    equal "$(field iterations ranks=8 precond=none)" "$(field iterations ranks=1 precond=none)"
    [ "$(field iterations ranks=8 precond=ilu0)" -gt "$(field iterations ranks=1 precond=ilu0)" ]
}

test_the_answer_fits_a_screen_and_has_a_chart() {
    need gnuplot
    grid 40 >a.mtx
    grid 60 >b.mtx
    fits_screen 0 perfmodel predict cg --tolerance 1e-8 --matrix a.mtx --matrix b.mtx -n 1M -d h100 \
        -d epyc-9654 -o page
    has page/answer.svg "</svg>"
    solve cg --matrix b.mtx --matrix a.mtx -d "$gpu" --precond none --format csv
    equal "$(field n | xargs)" "1600 3600"
}

test_cusparse_follows_the_levels_more_slowly() {
    grid 60 >a.mtx
    solve cg --matrix a.mtx -d h100-cuda --precond ilu0 --format csv
    ours=$(field precond_seconds)
    solve cg --matrix a.mtx -d h100-cuda --precond ilu0 --set library=vendor --format csv
    # 238 levels, each of twelve loads from the cache against four and a quarter of an exchange
    near "$(calculate "$(field precond_seconds) / $ours")" 2.8 0.1
    solve cg --matrix a.mtx -d h100 --precond jacobi,ilu0 --set library=vendor --format json
    finds_no cycle-not-vendor
}

# Each row of a tridiagonal matrix is a level, where a grid of as many rows has 119.
test_ilu_alone_has_the_levels_of_its_matrix() {
    {
        echo '%%MatrixMarket matrix coordinate pattern symmetric'
        echo 3600 3600 3599
        paste -d ' ' <(seq 2 3600) <(seq 3599)
    } >a.mtx
    expect 0 perfmodel predict ilu0 -n 3600 --set nnz_per_row=3 -d h100-cuda --format csv
    band=$(field latency_seconds)
    expect 0 perfmodel predict ilu0 --matrix a.mtx -d h100-cuda --format csv
    near "$(field latency_seconds)" "$band" 0.02
    expect 0 perfmodel predict ilu0 --matrix a.mtx -d h100-cuda --ranks 4 --network nvlink3 --format csv
    near "$(field latency_seconds | tail -n 1)" "$(calculate "$band / 4")" 0.02
}

# kept NAME: that figure of the trial of 3600 rows.
kept() { grep -l '3600 rows' "$XDG_CACHE_HOME"/perfmodel/solves/*.csv | xargs sed -n "s/^# $1: //p"; }

test_only_a_gpus_set_up_puts_the_factors_in_order() {
    grid 60 >a.mtx
    solve cg --matrix a.mtx -d epyc-9654 --precond ilu0 --format csv
    near "$(field setup_seconds)" "$(kept setup_seconds)" 0.001
    solve cg --matrix a.mtx -d bandwidth=1TB/s,upload=1e9TB/s,upload_latency=0,launch=0 --precond ilu0 --format csv
    near "$(calculate "$(field setup_seconds) - $(kept setup_seconds)")" "$(kept layout_seconds)" 0.001
}

# iterations ARGUMENT...
iterations() {
    solve cg "$@" -d "$gpu" --format csv
    field iterations
}

test_iterations_level_off_with_a_dominant_diagonal() {
    for side in 16 32 64 200; do grid $side 4.1 >$side.mtx; done
    for precond in none ilu0; do
        near "$(iterations --matrix={16,32,64}.mtx -n 40000 --precond $precond)" \
            "$(iterations --matrix 200.mtx --precond $precond)" 0.25
    done
}

test_an_exact_preconditioner_stays_exact() {
    equal "$(iterations -n 100M --set nnz_per_row=3 --precond ilu0)" 1
}

test_unrelated_matrices_are_not_extended() {
    grid 32 40 >easy.mtx
    grid 33 >hard.mtx
    solve cg --matrix easy.mtx --matrix hard.mtx -n 1M -d "$gpu" --precond none --format json
    finds solve-unfinished
}

test_a_deadline_extends_one_matrix() {
    grid 32 >a.mtx
    solve cg --matrix a.mtx -d "$gpu" --precond none --deadline 1s --format csv
    near "$(field total_seconds)" 1 0.01
    expect 2 perfmodel predict cg --tolerance 1e-8 --matrix a.mtx -n 1M -d "$gpu" --ranks 8 --network ib-ndr
}

test_refusals() {
    grid 4 >a.mtx
    for words in "cg --precond ilu0" "cg --solves 2" "cg --matrix a.mtx --matrix a.mtx" "add --tolerance 1e-8" \
        "cg --tolerance 2" "cg --tolerance 1e-8 --precond ilu" "cg --tolerance 1e-8 --solves 0.5" \
        "cg --tolerance 1e-8 --set repeat=5" "cg --tolerance 1e-8 --set nnz=50" \
        "cg --tolerance 1e-8 --what-if all" "cg --tolerance 1e-8 --matrix absent.mtx"; do
        # shellcheck disable=SC2086
        expect 2 perfmodel predict $words -d "$gpu"
    done
}

run_tests
