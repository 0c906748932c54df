#!/usr/bin/env bash
. "$(dirname "$0")/harness.bash"

test_every_shipped_model_is_listed_and_counts() {
    for file in "$source_dir"/models/*.model; do
        name=$(basename "$file" .model)
        expect 0 perfmodel models --format csv
        equal "$(field model model="$name")" "$name"
        expect 0 perfmodel models "$file" -n 1000 --format csv
        [ "$(field bytes kernel=total)" -gt 0 ]
    done
}

test_formulas() {
    expect 0 perfmodel models bicgstab-fused
    golden models-bicgstab-fused.txt
}

test_numbers() {
    expect 0 perfmodel models bicgstab -n 1M --format csv
    equal "$(field times kernel=total)" 11
    equal "$(field bytes kernel=spmv_p)" $((4996000 * 12 + 1000001 * 4 + 16000000))
    equal "$(field flops kernel=total)" $((4 * 4996000 + 22 * 1000000))
}

test_an_error_gives_line_column_and_nearest_name() {
    printf 'param width = 3\narray x = n * widht\n' >bad.model
    expect 2 perfmodel models bad.model
    has err "bad.model:2:15: unknown name 'widht'; did you mean 'width'?"
    expect 2 perfmodel models bicgstb
    has err "did you mean 'bicgstab'?"
}

run_tests
