#!/usr/bin/env bash
. "$(dirname "$0")/harness.bash"

gpu=$fixtures/example-gpu.profile

test_the_cost_is_the_price_of_the_whole_job() {
    for price in 7200/h 120/min 2/s 172800/day; do
        expect 0 perfmodel predict cg -n 1M --set repeat=500 -d "$gpu,price=$price" --format csv
        for part in _low _high; do
            near "$(field cost$part)" "$(field total$part | awk '{ print 2 * $1 }')" 1e-5
        done
        near "$(field cost)" "$(field total_seconds | awk '{ print 2 * $1 }')" 1e-5
    done
    name=$(field device)
    expect 0 perfmodel predict cg -n 1M -d "$gpu" --format csv
    equal "$(field device)" "$name"
    equal "$(field cost)" "no column cost"
}

test_every_question_has_the_cost() {
    for question in "--deadline 1s" "-n 1M --what-if bandwidth=2x"; do
        # shellcheck disable=SC2086
        expect 0 perfmodel predict cg -d "$gpu,price=1/s" $question --format csv
        equal "$(field cost)" "$(field total_seconds)"
    done
}

test_every_rank_is_paid_for() {
    expect 0 perfmodel predict cg -n 10M -d "$gpu,price=1/s" --ranks 8 --network latency=2us,bandwidth=25GB/s --format csv
    near "$(field cost)" "$(field total_seconds | awk '{ print 8 * $1 }')" 1e-5
}

test_no_cost_without_a_price_or_without_room() {
    expect 0 perfmodel predict add -n 1M -d "$gpu,name=A,price=1/h" -d "$gpu,name=B" \
        -d "$gpu,name=C,memory=1MB,price=1/h" --format csv
    equal "$(field cost device=B)$(field cost device=C)" ""
    expect 0 perfmodel predict add -n 1M -d "$gpu,name=A,price=1/h" -d "$gpu,name=B" --format json
    finds cost subject=A
    [ "$(finding cost lot)" -gt 1 ]
}

test_the_cheapest_is_named_only_clear_of_the_others() {
    expect 0 perfmodel predict add -n 100M -d "$gpu,name=A,price=9/h" -d "$gpu,name=B,bandwidth=0.5x,price=1/h" --format json
    finds cheapest subject=B
    expect 0 perfmodel predict add -n 100M -d a100,name=A,price=1.1/h -d a100,name=B,price=1/h --format json
    finds cost-too-close subject=B contenders=2 overlap=1
    finds_no cheapest
    expect 0 perfmodel predict add -n 100M -d "$gpu,name=A,price=9/h" -d bandwidth=9TB/s,name=B,price=1/h --format json
    finds cost-unranked subject=B
    expect 0 perfmodel predict add -n 100M -d "$gpu,name=A,price=1/h" -d bandwidth=9GB/s,name=B,price=1/h --format json
    finds cheapest subject=A
}

test_a_price_may_name_its_currency() {
    for pair in '$7200/h USD' '7200USD/h USD' '€2/s EUR' '2€/s EUR' '2eur/s EUR' '£120/min GBP' 'CHF2/s CHF' '2/s '; do
        expect 0 perfmodel predict cg -n 1M -d "$gpu,price=${pair% *}" --format csv
        equal "$(field currency)" "${pair#* }"
        near "$(field cost)" "$(field total_seconds | awk '{ print 2 * $1 }')" 1e-5
    done
}

test_only_costs_in_one_currency_are_ranked() {
    for ranks in "" "--ranks 1,2 --network latency=2us,bandwidth=25GB/s"; do
        for other in 1EUR/h 1/h; do
            # shellcheck disable=SC2086
            expect 0 perfmodel predict cg -n 1M -d "$gpu,name=A,price=\$9/h" -d "$gpu,name=B,price=$other" $ranks --format json
            finds currencies-differ
            finds_no cheapest
            finds_no 'cost*'
        done
    done
    expect 0 perfmodel predict cg -n 1M -d "$gpu,name=A,price=\$9/h" -d "$gpu,name=B,price=1USD/h" --format json
    finds cheapest subject=B currency=USD
}

test_a_profile_keeps_its_price() {
    sed '1a # price: 2EUR/s' "$gpu" >priced.profile
    expect 0 perfmodel predict cg -n 1M -d priced.profile --format csv
    equal "$(field currency)" EUR
    expect 0 perfmodel predict cg -n 1M -d priced.profile,price=1/s --format csv
    equal "$(field currency)$(field cost)" "$(field total_seconds)"
    sed '1a # price: ask the vendor' "$gpu" >remark.profile
    expect 0 perfmodel predict cg -n 1M -d remark.profile --format csv
    equal "$(field cost)" "no column cost"
}

test_a_bad_price_is_refused() {
    for price in 3 0/h -1/h 3/year '$3EUR/h' 3euros/h '$/h' /h nan/h; do
        expect 2 perfmodel predict add -n 1 -d "$gpu,price=$price"
        has err "as in price=2.5/h; not '$price'"
    done
    expect 2 perfmodel predict add -n 1 -d "$gpu,price=1/h,price=2/h"
    has err "price is given twice"
}

run_tests
