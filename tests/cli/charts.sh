#!/usr/bin/env bash
# The pictures, through the real gnuplot.
. "$(dirname "$0")/harness.bash"

gpu=$fixtures/example-gpu.profile

test_each_format_is_drawn_and_its_script_redraws_it() {
    need gnuplot
    for format in svg png pdf; do
        expect 0 perfmodel predict axpy -d "$gpu" --plot "chart.$format"
        head -c 5 "chart.$format" >first
        rm "chart.$format"
        expect 0 gnuplot chart.gp
        [ ! -s err ] || fail "gnuplot complains"
        head -c 5 "chart.$format" | cmp - first
    done
    has chart.svg '</svg>'
    has chart.svg overhead
    equal "$(head -c 4 chart.png | tail -c 3)" PNG
    equal "$(head -c 4 chart.pdf)" %PDF
}

test_the_terminal_chart_needs_no_gnuplot_and_fits_the_width() {
    expect 0 env PATH="$build_dir" COLUMNS=60 perfmodel predict axpy -d "$gpu" --plot -
    has out '─overhead─'
    lacks out $'\033'
    # Dropping continuation bytes leaves one byte for each character.
    equal "$(grep -F '└' out | LC_ALL=C tr -d '\200-\277\n' | wc -c)" 59
}

test_one_size_and_a_partial_profile_draw() {
    need gnuplot
    expect 0 perfmodel predict add -d bandwidth=100GB/s -n 1000 --plot one.svg
    has one.svg '</svg>'
}

test_names_stay_text() {
    need gnuplot
    # shellcheck disable=SC2016
    local name='`touch a`";system "touch b" <i>&#x0;]]>%s\n' file='|touch c;`touch d`.svg'
    { echo '# format: perfmodel-profile 1' && echo "# device: $name" && tail -n +3 "$gpu"; } >odd.profile
    expect 0 perfmodel predict axpy -d ./odd.profile --plot "$file"
    rm "./$file"
    expect 0 gnuplot "./${file%.svg}.gp"
    for made in a b c d; do [ ! -e $made ] || fail "a name ran as a command"; done
    # shellcheck disable=SC2016
    has "./$file" '`touch a`'
    has "./$file" '&lt;i>&#x26;#x0;]]&#x3e;%s\n'
    need xmllint
    xmllint --noout - <"./$file"
}

test_every_svg_is_xml_and_keeps_its_units() {
    need gnuplot
    need xmllint
    expect 0 perfmodel predict axpy -d "$gpu" --plot predict.svg
    expect 0 perfmodel compare "$fixtures/runs-1.csv" "$fixtures/runs-1.csv" --all --plot compare.svg
    expect 0 perfmodel report "$fixtures/runs-1.csv" -o runs --plot report.svg
    expect 0 perfmodel report "$fixtures/trace-1.csv" -o trace
    for picture in ./*.svg runs/*.svg trace/*.svg; do
        expect 0 xmllint --nonet --xpath 'string(/)' "$picture"
        cat out >>words
    done
    has words "0 µs"
    has predict.svg "0 µs"
    has runs/index.html "0 µs</"
}

test_any_profile_gives_a_roofline_with_no_measuring() {
    need gnuplot
    expect 0 perfmodel probe -d a100 --plot sheet.svg
    for figure in '2.04 TB/s' '9.7 TFLOP/s' '156 TFLOP/s' '312 TFLOP/s' 'data sheet'; do
        has sheet.svg "$figure"
    done
    expect 0 perfmodel probe -d h100-cuda --plot shipped.svg
    has shipped.svg '8.22 TB/s'
    lacks shipped.svg 'data sheet'
    expect 0 perfmodel probe -d "$gpu" -d a100 --plot two.pdf
    equal "$(head -c 4 two.pdf)" %PDF
    expect 0 env COLUMNS=80 perfmodel probe -d bandwidth=1TB/s,flops_f32=20TFLOP/s --plot -
    has out 'f32, 20 TFLOP/s'
    expect 2 perfmodel probe -d launch=10us --plot none.svg
    expect 2 perfmodel probe -d a100 -d host --plot none.svg
    expect 2 perfmodel probe -d a100 -o copy.profile --plot none.svg
    expect 3 perfmodel probe -d no-such-card --plot none.svg
    [ ! -e none.gp ] || fail "a refused chart was written"
}

test_any_trace_gives_a_roofline() {
    need gnuplot
    expect 0 perfmodel report "$fixtures/profilers/ncu_raw.csv" -o page --plot counted.svg
    equal "$(grep -c 'with points pt 7' counted.gp)" 3
    expect 0 perfmodel report "$fixtures/trace-1.csv" -d a100 -o page --plot roofs.svg
    has roofs.svg '2.04 TB/s'
    lacks roofs.gp 'with points'
    expect 2 perfmodel report "$fixtures/profilers/nsys_stats.csv" -o page --plot none.svg
    has err -d
}

test_a_kernel_has_one_share_of_the_memory_roof() {
    expect 0 perfmodel report "$fixtures/profilers/ncu_raw.csv" -d bandwidth=4TB/s -o page
    has page/index.md '| 2.94 TB/s | 536 GFLOP/s | 73% |'
}

test_one_device_has_one_set_of_roofs() {
    cp "$fixtures/runs-1.csv" fast.csv
    sed 's/^# profile: bandwidth,[^,]*/# profile: bandwidth,2.5e12/' fast.csv >slow.csv
    expect 0 perfmodel report slow.csv fast.csv -o page
    equal "$(grep -c '^## Device' page/index.md)" 1
    equal "$(grep -oh '"memory[a-z ]*, [0-9.]* TB/s' page/*.gp | sed 's/.*, //' | sort -u)" '3.1 TB/s'
    sed -i 's/# host: vm/# host: other/' slow.csv
    expect 0 perfmodel report slow.csv fast.csv -o page
    equal "$(grep -c '^## Device' page/index.md)" 2
}

test_a_chart_counts_the_series_that_it_leaves_out() {
    echo variant,n,seconds >many.csv
    for i in {1..30}; do printf 'v%d,%d,%de-3\n' "$i" 1000 "$i" "$i" 2000 $((2 * i)); done >>many.csv
    expect 0 perfmodel report many.csv -o page --plot -
    has out '12 of 30'
}

test_a_rooflines_title_has_the_share_in_the_table() {
    local bytes roof share
    for case in '1e7 cache 25' '1e8 memory 100'; do
        read -r bytes roof share <<<"$case"
        printf '%s\n' "# format: perfmodel-trace 1" "# device: card" "# wall_seconds: 1" "# peak_bytes: $bytes" \
            kernel,launches,device_seconds,device,counted_by,counts \
            "k,100,$(calculate "100 * $bytes / 1e12"),card,code,memory_bytes=$bytes flops_f64=1e6" "# end" >run.csv
        set -- run.csv -d name=card,bandwidth=1TB/s,cache_bandwidth=4TB/s,cache_size=40MB,flops_f64=10TFLOP/s
        expect 0 perfmodel report "$@" --format csv
        near "$(field roof_share)" "${share}e-2" 1e-6
        expect 0 perfmodel report "$@" --plot -
        has out "$share% of the $roof roof"
    done
}

run_tests
