#!/usr/bin/env bash
. "$(dirname "$0")/harness.bash"

gpu=$fixtures/example-gpu.profile
job=$source_dir/examples/poisson.model

test_the_page_has_every_part_and_needs_no_other_file() {
    need gnuplot
    expect 0 perfmodel predict "$job" -n 256 -d "$gpu,name=Quick,price=9/h" -d "$gpu,name=Small,memory=1GB" \
        -d "$gpu,name=<Slow>,bandwidth=0.25x,price=1/h" -o plan --format csv
    has plan/index.html "Choose Quick for speed, or &lt;Slow&gt; for cost."
    has plan/index.md "| Small | does not fit |"
    for part in Recommendation Options "What fits" "By stage" "By cause" "At other sizes" "What would help" \
        Assumptions; do
        has plan/index.html "<h2>$part</h2>"
    done
    equal "$(grep -c '<figure' plan/index.html)" 5
    # Three strokes for each of the two error bars.
    for chart in time cost; do equal "$(grep -c "front lw 1.5" plan/$chart.gp)" 6; done
    equal "$(grep -cE '<(script|link|img|Slow)|src=' plan/index.html || true)" 0
    has plan/index.md "bandwidth=2x helps most"
    # The page's cost is the table's, and its largest size is the deadline's.
    row=$(grep -m 1 '^| Quick' plan/index.md)
    lot=$(sed -nE 's/.*cost of ([0-9,]+) runs.*/\1/p' plan/index.md | tr -d ,)
    near "$(cut -d '|' -f 4 <<<"$row" | xargs)" "$(field cost device=Quick | awk -v lot="${lot:-1}" '{ print $1 * lot }')" 0.01
    expect 0 perfmodel predict "$job" -d "$gpu,memory=1GB" --deadline 1000s --format csv
    has plan/index.md "| 1 GB | no | $(field n) |"
}

test_overlapping_intervals_name_the_likely_winner() {
    expect 0 perfmodel predict add -n 100M -d "$gpu,name=A,price=1/h" -d "$gpu,name=B,bandwidth=1.08x,price=1/h" -o plan --format json
    near "$(finding fastest speedup)" 1.08 0.005
    finds fastest subject=B overlap=1
    finds cost-too-close subject=B overlap=1
    has plan/index.md "B is likely fastest"
    has plan/index.md "B is likely cheapest"
    for claim in "is fastest" "is cheapest"; do lacks plan/index.md "$claim"; done
}

test_the_page_and_the_terminal_rank_alike() {
    need jq
    expect 0 perfmodel predict add -n 100M -d "$gpu,name=A" -d "$gpu,name=B,bandwidth=1.01x" -o plan --format json
    finds tie
    has plan/index.md "Choose B or A"
    expect 0 perfmodel predict add -n 100M -d "$gpu,name=A" -d "$gpu,name=B,bandwidth=1.08x" -o plan
    has plan/index.md "| likely B |"
    # The third has the widest interval.
    expect 0 perfmodel predict add -n 100M -d h100,name=A -d h100,name=B,bandwidth=0.88x \
        -d a100,name=C,bandwidth=1.42x -o plan --format json
    finds fastest subject=A other=B overlap=1
    has plan/index.md "A is likely fastest"
    expect 0 perfmodel predict add -n 100M -d "$gpu,name=A" -d bandwidth=1GB/s,name=B --format json
    finds fastest subject=A
    equal "$(jq '.findings[] | select(.id == "fastest") | .figures.speedup' out)" null
}

test_a_bound_never_wins_and_an_estimate_says_so() {
    expect 0 perfmodel predict add -n 100M -d a100 -d bandwidth=90TB/s,name=B -o plan
    has plan/index.md "none can be ranked on time, since the lowest, that of B, is only a bound"
    has plan/index.md "Missing from the profile of B"
    has plan/index.md "not probed on NVIDIA A100"
    expect 0 perfmodel predict add -n 100M -d a100 -o plan
    has plan/index.md "takes an estimated"
}

test_crossovers_and_the_sizes_between() {
    expect 0 perfmodel predict add -d "$gpu,name=GPU" -d "$gpu,name=CPU,bandwidth=0.01x,cache_bandwidth=0.01x,launch=0.01x" -o plan
    has plan/index.md "| GPU | CPU | probed |"
    equal "$(sed -n '/^| from n/,/^$/p' plan/index.md | cut -d '|' -f 4 | grep -o '[CG]PU' | uniq | xargs)" "CPU GPU"
    has plan/index.md "a default range"
}

test_a_page_claims_the_coverage_of_its_own_kind() {
    expect 0 perfmodel predict add -n 100M -d a100 -o plan
    has plan/index.md "87% and 95%"
    lacks plan/index.md "90%"
    expect 0 perfmodel predict cg -n 100k -d h100 --what-if graph=1 -o plan --format json
    finds typical-figures
    lacks plan/index.md "87% and 95%"
    expect 0 perfmodel predict cg -n 10M -d "$gpu" --ranks 1:64:x4 --network latency=2us,bandwidth=25GB/s -o plan
    has plan/index.md "69% to 100%"
    has plan/index.md "latency=2us,bandwidth=25GB/s"
    lacks plan/index.md "90%:"
}

test_the_deadline_chart_marks_the_size_in_its_title() {
    need gnuplot
    expect 0 perfmodel predict cg -d h100 -d a100 -d mi300x --deadline 5ms -o plan --format csv
    equal "$(grep -oE "label[^'\"]*['\"][0-9,]{9,}['\"]" plan/answer.gp | grep -oE '[0-9,]{9,}' | tr -d , | sort -u)" \
        "$(field n | sort -n | tail -n 1)"
}

test_a_job_that_fits_nowhere() {
    expect 0 perfmodel predict "$job" -n 4096 -d "$gpu" -d a100 -o plan
    has plan/index.md "none has the memory"
    has plan/index.md "the stage solve needs the most memory"
}

test_other_questions_get_their_own_page() {
    for question in "--deadline 1s" "-n 64 --what-if all"; do
        # shellcheck disable=SC2086
        expect 0 perfmodel predict "$job" -d "$gpu" $question -o plan
        has plan/index.html "$(head -n 1 out)"
    done
    expect 0 perfmodel predict cg -n 10M -d "$gpu" --ranks 1:64:x4 --network latency=2us,bandwidth=25GB/s -o plan
    has plan/index.html "$(head -n 1 out)"
    expect 0 perfmodel predict bicgstab -d h100 --calibrate "$fixtures/samples/h100/viennacl_bicgstab.csv" -n 16M -o plan
    has plan/index.md "This is a fit to"
    [ ! -e plan/answer.gp ]
}

test_the_page_replaces_only_its_own_files() {
    mkdir plan
    echo mine >plan/index.html
    expect 2 perfmodel predict add -n 1M -d "$gpu" -o plan
    equal "$(cat plan/index.html out)" mine
    mv plan/index.html plan/causes.gp
    expect 2 perfmodel predict add -n 1M -d "$gpu" -o plan
    equal "$(cat plan/causes.gp out)" mine
    expect 2 perfmodel predict add -n 1M -d "$gpu" -o -
    has err "cannot go to standard output"
}

run_tests
