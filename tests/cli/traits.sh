#!/usr/bin/env bash
# What kind of thing a model is comes from its declarations, and never from its name.
. "$(dirname "$0")/harness.bash"

predict() { expect 0 perfmodel predict "$@" -d h100 -n 1M --format json; }
report() { expect 0 env PATH="$build_dir" perfmodel report "$@" -d h100 --format json; }

# model FILE [LINE]...: a sparse product, after those lines.
model() {
    printf '%s\n' 'include csr' 'array x y = n * real' "${@:2}" \
        'kernel product reads A x writes y flops 2 * nnz' >"$1"
}

test_a_renamed_solver_and_its_fused_form_are_treated_as_the_shipped() {
    mkdir own
    sed 's/^fused .*/fused "in two.model"/' "$source_dir/models/cg.model" >own/plain.model
    grep -v '^kind' "$source_dir/models/cg-fused.model" >"own/in two.model"
    for each in cg own/plain.model; do
        expect 0 perfmodel predict $each -d h100 -n 1M --set jacobi=1 --what-if model=fused --format csv
        field seconds what_if=model=fused >>fused
        report "$fixtures/samples/h100/cupy_cg.csv" -m $each
        finding try-fusing seconds >>advised
    done
    equal "$(grep -c . fused) $(uniq fused | wc -l)" "2 1"
    equal "$(grep -c . advised) $(uniq advised | wc -l)" "2 1"
    predict own/plain.model --what-if model=fused
    finds_no convergence-unknown
    predict "own/in two.model,own/plain.model"
    finds_no convergence-unknown
    expect 0 perfmodel predict own/plain.model -d h100 -n 1M --what-if all --format csv
    [ -n "$(field seconds what_if=model=fused)" ]
}

test_a_name_gives_no_trait() {
    printf '%s\n' '%%MatrixMarket matrix coordinate real general' '2 3 2' '1 1 1' '2 3 1' >wide.mtx
    model cg.model 'param jacobi = 0'
    model cg-fused.model
    expect 2 perfmodel predict cg.model -d h100 -n 1M --what-if model=fused
    expect 0 perfmodel predict cg.model -d h100 --matrix wide.mtx
    predict cg.model --what-if precision=f32
    finds_no convergence-unknown
    model cg.model 'kind solver'
    expect 2 perfmodel predict cg.model -d h100 --matrix wide.mtx
    has err wide.mtx
    predict cg,cg.model
    finds convergence-unknown
    model fft.model
    expect 2 perfmodel predict fft.model -d h100 -n 1M --what-if n=fastest
}

test_a_method_is_declared() {
    model mine.model 'kind solver cg'
    predict mine.model,cg,cg-fused
    finds_no convergence-unknown
    predict mine.model,bicgstab
    finds convergence-unknown
}

test_numerical_parameters_are_declared_and_passed_on() {
    model mine.model 'kind solver' 'param sweeps = 1' 'param restart = 1' 'numerical sweeps' \
        'kernel smooth reads x writes x times sweeps + restart'
    printf '%s\n' 'param half = 1' 'param other = 1' 'let whole = 2 * half' \
        'stage solve mine.model sweeps=whole restart=other' >job.model
    predict mine.model --what-if sweeps=2
    finds convergence-unknown
    predict mine.model --what-if restart=2
    finds_no convergence-unknown
    predict job.model --what-if half=2
    finds convergence-unknown
    predict job.model --what-if other=2
    finds_no convergence-unknown
}

test_a_batch_is_advised_where_it_is_declared() {
    set -- "$fixtures/samples/h100/vector_ops.csv" --where op=add --where mode=sync -m add.model
    cp "$source_dir/models/add.model" .
    report "$@"
    finds try-batch
    sed -i '/^kind/d' add.model
    report "$@"
    finds_no try-batch
    echo 'param batch = 1' >>add.model
    report "$@"
    finds try-batch
}

test_the_words_stay_free_as_names() {
    printf '%s\n' 'param numerical = 2' 'let solver = 3' 'array fused batchable = n * real' \
        'kernel fused reads fused batchable' '    flops numerical * solver' >old.model
    expect 0 perfmodel models old.model -n 10 --format csv
    equal "$(field bytes kernel=total) $(field flops kernel=total)" "160 6"
}

test_bad_declarations_are_refused_at_their_line() {
    echo 'stage solve cg' >job.model
    for line in 'fused' 'fused gone.model' 'fused cg-fusd' 'fused bad.model' 'fused job.model' \
        'numerical' 'numerical x' 'numerical lanes' 'kind solver 3' 'kind solver a b' 'kind fft cg'; do
        model bad.model "$line"
        expect 2 perfmodel models bad.model
        has err bad.model:3:
    done
    model bad.model 'fused cg' 'fused cg'
    expect 2 perfmodel models bad.model
    has err bad.model:4:
}

run_tests
