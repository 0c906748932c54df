#include "unit.h"

#include "io/model_reader.h"
#include "io/timings/timings.h"

static Timings timings;
static TimingsOptions options;

static Status parse(const char *text) {
    timings_free(&timings);
    return timings_parse("table.csv", text, &options, &timings, &error);
}

static SeriesPoint point(size_t series, size_t index) {
    ck_assert_uint_lt(series, timings.series_count);
    ck_assert_uint_lt(index, timings.series[series].count);
    return series_point(&timings.series[series], index);
}

static void expect(size_t series, size_t index, double n, double seconds, size_t samples) {
    ck_assert_double_eq(point(series, index).n, n);
    ASSERT_NEAR(point(series, index).samples[0], seconds, 1e-6);
    ck_assert_uint_eq(point(series, index).sample_count, samples);
}

/* The series' names, each followed by '|'. */
static void expect_series(const char *wanted) {
    Text names = {0};
    for (size_t i = 0; i < timings.series_count; i++)
        text_printf(&names, "%s|", timings.series[i].name);
    ck_assert_str_eq(text_string(&names), wanted);
    text_free(&names);
}

static void expect_note(const char *part) {
    ck_assert_msg(strstr(text_string(&timings.notes), part) ||
                      strstr(text_string(&timings.remarks), part),
                  "no note holds '%s'", part);
}

static void expect_settings(const char *name, size_t series, size_t index, const char *part) {
    Model *model = NULL;
    Text text = {0};
    ASSERT_OK(model_load(name, &model, &error));
    Settings settings = settings_default(model);
    ASSERT_OK(series_apply(&timings.series[series], index, model, &settings, &error));
    settings_describe(&settings, model, &text);
    ck_assert_msg(strstr(text_string(&text), part), "'%s' lacks '%s'", text.data, part);
    text_free(&text);
    model_free(model);
}

static Status read_sample(const char *name) {
    char path[256];
    string_format(path, sizeof path, "tests/fixtures/samples/%s", name);
    timings_free(&timings);
    return timings_read(source_path(path), &options, &timings, &error);
}

TEST(every_layout_gives_the_same_timings) {
    static const char *const tables[] = {
        "n,time_ms\n1024,1.5\n2048000,2500.25\n",
        "SIZE;TIME (MS)\r\n1.024;1,5\r\n;\r\n2.048.000;2.500,25\r\n",
        "My runs\nDate,2024\n\nn,\"Time, ms\"\n\"1,024\",1.5\n\"2,048,000\",\"2,500.25\"",
        "n\tseconds\r2048000\t2.50025\r1024\t1.5e-3\r",
        "```\n|N|Time|\n|--:|:--|\n| 2^10 | **1500 \xc2\xb5s** |\n|2 048 000|2.50025 s|\n```",
        "# a title\n# N  Time (ms)\n1024 1.5\n# N  Time (ms)\n2048000 2500.25\n",
        "Size Time\n1Ki 1.5 ms\n2048k 2.50025 s\n",
        "n,time\n,ms\n1024,1.5\n2048000,2500.25\n",
        "n,value,unit\n1024,1500,us\n1024,12.5,GB/s\n2048000,2.50025,s\n",
        "name,time_ms\nadd_1024,1.5\nadd_2048000,2500.25\n",
        "n,min_ms,median_ms,mean_ms\n1024,1,1.5,2\n2048000,2000,2500.25,2600\n",
        "{\"n\": 1024, \"ms\": 1.5}\n{\"n\": 2048000, \"ms\": 2500.25}\n"};
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        ck_assert_msg(parse(tables[i]) == STATUS_OK, "table %zu: %s", i, error.message);
        expect_series("table|");
        ck_assert_uint_eq(timings.series[0].count, 2);
        expect(0, 0, 1024, 1.5e-3, 1);
        expect(0, 1, 2048000, 2.50025, 1);
    }
}

TEST(a_doubt_names_the_flag_that_settles_it) {
    ASSERT_REFUSED(parse("n,time\n10,1\n"), "--unit");
    ASSERT_REFUSED(parse("rows,length,ms\n1,2,3\n4,5,6\n"), "--size");
    ASSERT_REFUSED(parse("n,GB/s\n1,2\n"), "name a model with -m");
    ASSERT_REFUSED(parse("n\tms\n10\t1,234\n"), "table.csv:2: '1,234'");
    options.decimal = "comma";
    ASSERT_OK(parse("n\tms\n10\t1,234\n"));
    expect(0, 0, 10, 1.234e-3, 1);
    options.decimal = "point";
    ASSERT_OK(parse("n\tms\n10\t1,234\n"));
    expect(0, 0, 10, 1.234, 1);
}

TEST(a_row_of_data_is_no_header) {
    ASSERT_OK(parse("| Case | Old | Gain |\n|-|-|-|\n| f(size=10) | 2.5 ms | 6.4x |\n"
                    "| f(size=20) | 4.5 ms | 7.3x |\n"));
    expect_series("table|");
    expect(0, 0, 10, 2.5e-3, 1);
    options.unit = "ms";
    ASSERT_OK(parse("Case,Old,New\nf(size=10),2,3\nf(size=20),4,5\n"));
    expect(1, 0, 10, 3e-3, 1);
    ASSERT_OK(parse("n,0.1,0.5\n8,1.5,2.5\n"));
    expect_series("0.1|0.5|");
}

TEST(a_refusal_names_its_cause) {
    ASSERT_REFUSED(parse("n,ms\n64x32,1\n128x32,2\n"),
                   "'n' is named like a size, but holds '64x32'");
    ASSERT_REFUSED(parse("length,ms\n2.5 us,1\n5 us,2\n"), "holds '2.5 us'");
    ASSERT_REFUSED(parse("n ms\n1 2 3 4\n2 3 4 5\n"), "table.csv:2: neither this line");
    ASSERT_REFUSED(parse("name,ms\nf<4>,1\nf<8>,2\n"), "'template1'");
    options.size = "template1";
    ASSERT_OK(parse("name,ms\nf<4>,1\nf<8>,2\n"));
    expect(0, 1, 8, 2e-3, 1);
}

TEST(the_hint_for_a_size_in_bytes_gives_elements) {
    ASSERT_OK(parse("size (KiB),ms\n4,1\n"));
    expect_note("--size '{size (KiB)} * 128'");
    options.size = "{size (KiB)} * 128";
    ASSERT_OK(parse("size (KiB),ms\n4,1\n"));
    expect(0, 0, 512, 1e-3, 1);
}

TEST(units_belong_to_the_names_above_them) {
    ASSERT_OK(parse(
        "#    M  op    first  second\n#              (us)    (ms)\n     8 add      1.5     2.5\n"));
    expect(0, 0, 8, 1.5e-6, 1);
    expect(1, 0, 8, 2.5e-3, 1);
    options = (TimingsOptions){.size = "1", .time = "2,3", .unit = "s"};
    ASSERT_OK(parse("64 2e-4 6e-5\n128 3e-4 7e-5\n"));
    expect(1, 1, 128, 7e-5, 1);
}

TEST(letter_case_counts_where_rows_of_one_size_differ_in_it) {
    ASSERT_OK(parse("op,n,ms\nNt,1,1\nNt,2,2\nNT,1,10\nNT,2,20\n"));
    expect_series("Nt|NT|");
    ASSERT_OK(parse("op,n,ms\nAdd,1,1\nadd,2,2\ndot,1,10\nDOT,2,20\n"));
    expect_series("Add|dot|");
}

TEST(too_many_series_are_refused) {
    static const char *const prefixes[] = {"", "k"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        Text table = {0};
        text_add(&table, "variant,n,ms\n");
        for (int row = 0; row < 2400; row++)
            text_printf(&table, "%s%d,%d,1\n", prefixes[i], row / 2, 1 + row % 2);
        ASSERT_REFUSED(parse(text_string(&table)), "more than 1000 series");
        text_free(&table);
    }
}

TEST(damage_is_refused_by_line) {
    ASSERT_REFUSED(parse(""), "empty");
    ASSERT_REFUSED(parse("n,ms\n1,2\n2,about 3\n"), "table.csv:3: 'about 3'");
    ASSERT_REFUSED(parse("n,ms\n1,2\n2,3\n3,4,5\n"), "table.csv:4: 3 cells");
    ASSERT_REFUSED(parse("n,ms\n1,2\n2,\"3\n"), "never closed");
    ASSERT_REFUSED(parse("n,ms\n1,2\n2.5,3\n"), "not a whole number");
    ASSERT_REFUSED(parse("{\"results\": [\n{\"n\": }"), "table.csv:2: not valid JSON");
}

TEST(a_bandwidth_column_settles_the_unit) {
    ASSERT_OK(parse("N Time GB/s\n1000 0.004 2\n10000 0.02 4\n100000 0.16 5\n"));
    expect(0, 2, 100000, 0.16e-3, 1);
    ASSERT_REFUSED(parse("N Time GB/s\n1 0.5 2\n2 0.5 4\n4 0.8 5\n"), "--unit");
}

TEST(a_range_keeps_its_own_unit_when_a_bandwidth_settles_the_time) {
    ASSERT_OK(parse("N,Time,min,max,GB/s\n1000,0.004,3 us,0.005,2\n10000,0.02,19 us,0.03,4\n"
                    "100000,0.16,150 us,0.17,5\n"));
    ASSERT_NEAR(point(0, 2).low, 150e-6, 1e-9);
    ASSERT_NEAR(point(0, 2).high, 170e-6, 1e-9);
    ASSERT_REFUSED(parse("N,Time,min,GB/s\n10000,0.02,19 us,4\n100000,0.16,0.15,5\n"),
                   "table.csv:3: '0.15' in the column 'min' does not state its unit");
}

TEST(repeats_keep_their_order_and_bad_rows_stay_out) {
    ASSERT_OK(parse("n,run,ms\n8,warmup,90\n8,1,3\n4,1,1\n8,2,2\n8,3,NaN\n8,4,0\n8,mean,2.5\n"));
    expect(0, 1, 8, 3e-3, 2);
    ASSERT_NEAR(point(0, 1).samples[1], 2e-3, 1e-9);
    ck_assert_uint_eq(point(0, 1).line, 3);
    expect_note("1 row marked as warm-up (line 2)");
    expect_note("1 row with no time (line 6)");
    ASSERT_OK(parse("op,n,ms\na,8,1\na,16,2\nTotal,24,3\n"));
    ck_assert_uint_eq(timings.series[0].count, 2);
    expect_note("1 row of aggregates");
}

TEST(rows_that_differ_are_never_merged_silently) {
    ASSERT_OK(parse("n,threads,ms\n8,1,4\n8,2,2\n16,1,8\n16,2,4\n"));
    expect_series("threads=1|threads=2|");
    ASSERT_OK(parse("n,batch,ms\n8,1,4\n8,2,5\n"));
    expect_series("batch=1|batch=2|");
    ASSERT_OK(parse("# old\nn,ms\n8,4\n\n# new\nn,ms\n8,2\n"));
    expect_series("old|new|");
    ASSERT_OK(parse("n,x,ms\n8,.1,4\n8,.2,2\n16,.3,8\n16,.4,4\n"));
    expect_note("differ in 'x'");
}

TEST(wide_tables_give_a_series_for_each_column_or_row) {
    ASSERT_OK(parse("n,cpu_ms,GPU time (us)\n8,1,20\n16,2,\n"));
    expect_series("cpu|GPU|");
    expect(1, 0, 8, 20e-6, 1);
    options.unit = "ms";
    ASSERT_OK(parse("n,run1,run2\n8,1.5,2.5\n"));
    expect(0, 0, 8, 1.5e-3, 2);
    ASSERT_OK(parse("library,64,128,256\nours,1.5,2.5,3.5\ntheirs,4.5,5.5,6.5\n"));
    expect_series("ours|theirs|");
    expect(1, 2, 256, 6.5e-3, 1);
}

TEST(options_choose_columns_and_rows) {
    options = (TimingsOptions){
        .size = "2^p", .time = "{Total (ms)} / calls", .where = {"op = ADD", "n>=1k"}};
    ASSERT_OK(parse("op,p,calls,Total (ms)\nadd,9,10,1\nadd,10,10,5\ncopy,10,10,7\n"));
    ck_assert_uint_eq(timings.series[0].count, 1);
    expect(0, 0, 1024, 0.5e-3, 1);
}

TEST(columns_set_parameters_and_suggest_models) {
    ASSERT_OK(timings_read(source_path("tests/fixtures/samples/h100/cufft.csv"), &options, &timings,
                           &error));
    ck_assert_uint_eq(timings.series_count, 8);
    ck_assert_str_eq(timings.series[7].name, "odd queued");
    ck_assert_str_eq(timings.series[7].model, "fft");
    expect_settings("fft", 7, 0, "wait_every=0 transfers=0 batch=2000");
}

TEST(google_benchmark_leaves_out_aggregates_and_errors) {
    ASSERT_OK(parse("Running ./b\nname,iterations,real_time,cpu_time,time_unit,error_occurred\n"
                    "BM_a/8k,9,2,1,us,\nBM_a/8k,9,3,1,us,\nBM_a/8k_mean,2,2.5,1,us,\n"
                    "BM_a/64,9,7,1,ns,\nBM_a/128,,,,,true\nBM_b/64,9,8,1,ns,\n"));
    expect_series("BM_a|BM_b|");
    expect(0, 1, 8192, 2e-6, 2);
    expect_note("marked as failed");
    ASSERT_OK(
        parse("{\"benchmarks\": [{\"name\": \"c/8_mean\", \"iterations\": 3, \"real_time\": 5,"
              "\"cpu_time\": NaN, \"time_unit\": \"ms\", \"bytes\": 256}]}"));
    expect(0, 0, 256, 5e-3, 1);
    ASSERT_OK(parse("Benchmark     Time       CPU   Iterations\n-----\n"
                    "BM_a/8     10.5 ns   10.4 ns   1000\nBM_a/64    20.5 ns   20.4 ns   500\n"));
    expect(0, 1, 64, 20.5e-9, 1);
}

TEST(google_benchmark_takes_labels_and_types_with_spaces) {
    ASSERT_OK(read_sample("faults/gbench_label.txt"));
    expect_series("gbench_label|");
    expect(0, 0, 1024, 51.3e-9, 1);
    ASSERT_OK(parse("Benchmark         Time       CPU   Iterations\n"
                    "BM<int, 4>/8   10.5 ns   10.4 ns         1000 4 lanes\n"
                    "BM<int, 4>/64  20.5 ns   20.4 ns          500 4 lanes\n"
                    "BM<int, 8>/64  11.5 ns   11.4 ns          500\n"));
    expect_series("BM<int, 4>|BM<int, 8>|");
    expect(0, 1, 64, 20.5e-9, 1);
}

TEST(nvbench_holds_benchmarks_of_any_axes) {
    ASSERT_OK(read_sample("faults/nvbench_two_benchmarks.csv"));
    ck_assert_uint_eq(timings.series_count, 3);
    ck_assert_str_eq(timings.series[2].name, "copy_tuned BlockSize=256");
    expect(1, 0, 65536, 5.3981e-6, 1);
    ASSERT_OK(read_sample("faults/nvbench_comma_type.csv"));
    expect_series("F32|cuda::std::pair<int, float>|");
    ASSERT_OK(read_sample("faults/nvbench_cpu_only.csv"));
    expect(0, 0, 65536, 1.74763e-05, 1);
    ASSERT_OK(parse("Benchmark,Device,Device Name,Elements,Skipped,GPU Time (sec),Rows\n"
                    "a,0,G,8,No,1e-6,\na,0,G,16,No,1e-6,\nb,0,G,,No,2e-6,16\n"));
    expect(1, 0, 16, 2e-6, 1);
}

TEST(babelstream_times_all_runs_of_triad_alone) {
    ASSERT_OK(read_sample("faults/babelstream_triad_only.csv"));
    ck_assert_uint_eq(timings.series_count, 1);
    expect(0, 0, 65536, 0.00530134 / 100, 1);
    ck_assert_str_eq(timings.series[0].model, "triad");
}

TEST(pytest_benchmark_gives_its_medians) {
    static const char *const files[] = {"h100/pytest_benchmark.txt", "h100/pytest_benchmark.json"};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        ASSERT_OK(read_sample(files[i]));
        expect_series("pytest_benchmark|");
        expect(0, 0, 1000, 18.253e-6, 1);
        ASSERT_NEAR(point(0, 0).low, 16.558e-6, 1e-6);
        ck_assert_double_eq(point(0, 0).runs, 20);
    }
    ASSERT_OK(parse("Name (time in ns)    Mean    Rounds\n---\n"
                    "test_2d[f32-8] (NOW)  1,234.5 (1.0)  5\ntest_2d[f32-8] (0001_a)  900.0 "
                    "(>1000.0)  5\n---\n\n"
                    "-- benchmark 'big': 1 tests --\nName (time in ms)    Mean    Rounds\n---\n"
                    "test_2d[f32-64] (NOW)  2.5  5\n---\nLegend:\n"));
    expect_series("NOW|0001_a|");
    expect(0, 0, 8, 1234.5e-9, 1);
    expect(0, 1, 64, 2.5e-3, 1);
}

TEST(torch_has_its_sizes_in_the_rows_or_the_columns) {
    ASSERT_OK(read_sample("h100/torch_compare.txt"));
    expect_series("add|dot|");
    expect(1, 9, 268435456, 683.1e-6, 1);
    ASSERT_OK(
        parse("[--- mm ---]\n    | (16, 16) | (64, 64)\n1 threads: ---\n"
              "  eager | \x1b[92m 1.5\x1b[0m | 3.0 (! 12%)\n4 threads: ---\n  eager | | 2.0\n\n"
              "Times are in milliseconds (ms).\n\n[--- add ---]\n    | (64, 64)\n"
              "1 threads: ---\n  eager | 7\n\nTimes are in microseconds (us).\n"));
    expect_series("mm 1 threads|mm 4 threads|add 1 threads|");
    expect(0, 1, 64, 3e-3, 1);
    expect(2, 0, 64, 7e-6, 1);
    ASSERT_OK(parse("[--- mm ---]\n | 8x8 | 16x16\n1 threads: ---\n fp16 | 1 | 2\n mul/fp32 | 3 | "
                    "4\n\nTimes are in microseconds (us).\n"));
    expect(1, 1, 16, 4e-6, 1);
}

TEST(cupy_gives_the_time_on_the_device) {
    ASSERT_OK(read_sample("h100/cupy_benchmark.txt"));
    expect(0, 0, 256, 25.156e-6, 1);
    ck_assert_str_eq(timings.series[0].model, "fft");
    options.time = "CPU";
    ASSERT_OK(parse("a_very_long_name_64x64:    CPU:16353.855 us     GPU-0:18412.544 us\n"));
    expect(0, 0, 64, 16353.855e-6, 1);
    options.time = NULL;
    const char *log = "size 8\nf :    CPU: 1.5 us     GPU-0:  2.5 us\n";
    ASSERT_REFUSED(parse(log), "'size {n}\\nGPU-0: {us} us'");
    options.match = "size {n}\\nGPU-0: {us} us";
    ASSERT_OK(parse(log));
    expect(0, 0, 8, 2.5e-6, 1);
}

TEST(pandas_prints_no_name_above_its_index) {
    options.unit = "ms";
    ASSERT_OK(read_sample("faults/pandas_index.txt"));
    expect_series("libA|libB|");
    expect(1, 3, 1024, 0.08704e-3, 1);
    options.unit = NULL;
    ASSERT_OK(parse("      our time (ms)\nsize\n8               1.5\n16              2.5\n"));
    expect(0, 1, 16, 2.5e-3, 1);
    ASSERT_OK(parse("lib  a_ms  b_ms\nn\n128   1.5   2.5\n256   3.5   4.5\n"));
    expect(1, 1, 256, 4.5e-3, 1);
}

TEST(osu_and_nccl_tests_count_bytes) {
    ASSERT_OK(read_sample("faults/two_line_header.txt"));
    expect_series("out-of-place|in-place|");
    expect(1, 0, 1024, 5.35e-6, 1);
    ck_assert(timings.size_in_bytes);
    ASSERT_OK(parse("# OSU MPI Allreduce Latency Test v7.4\n# Datatype: MPI_INT.\n"
                    "# Size       Avg Latency(us)   Min Latency(us)  Iterations\n"
                    "4                       3.35              3.01        1000\n"
                    "8                       3.45              3.15         100\n"));
    expect(0, 1, 8, 3.45e-6, 1);
    ck_assert(timings.size_in_bytes);
}

TEST(nvbench_reads_the_same_from_json_and_markdown) {
    static const char *const files[] = {"tests/fuzz/seeds/table/nvbench_json",
                                        "tests/fuzz/seeds/table/nvbench_markdown"};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        timings_free(&timings);
        ASSERT_OK(timings_read(source_path(files[i]), &options, &timings, &error));
        expect_series("copy|fill|");
        expect(0, 1, 4096, 5e-6, 1);
        expect(1, 0, 1024, 3e-6, 1);
        ASSERT_NEAR(point(0, 0).spread, 0.1645, 1e-6);
        ck_assert_double_eq(point(0, 0).runs, 50);
    }
}

TEST(a_difference_is_no_series_and_phases_add_up) {
    ASSERT_OK(read_sample("faults/diff_column.md"));
    expect_series("Ref|Cmp|");
    ck_assert_uint_eq(timings.series[0].count, 5);
    ASSERT_OK(parse("n,time_diff_ms\n8,2\n"));
    expect(0, 0, 8, 2e-3, 1);
    ASSERT_OK(read_sample("faults/phases.csv"));
    expect_series("host|device|");
    expect(1, 0, 60579, 0.087, 1);
    ASSERT_OK(parse("n,H2D (us),kernel (ms),total (ms)\n8,100,1,1.5\n"));
    expect(0, 0, 8, 1.5e-3, 1);
    expect_note("--time 'kernel (ms)'");
    ASSERT_OK(parse("n,upload_ms,download_ms\n8,1,2\n"));
    expect_series("upload|download|");
}

TEST(a_total_is_divided_by_its_iterations) {
    ASSERT_OK(read_sample("faults/total_time.csv"));
    expect(0, 3, 1e8, 0.79e-3, 1);
    options.to_compare = true;
    ASSERT_OK(read_sample("faults/total_time.csv"));
    expect(0, 3, 1e8, 0.79e-3, 1);
}

TEST(a_parameter_that_moves_with_the_size_splits_no_series) {
    ASSERT_OK(read_sample("faults/nnz_splits.csv"));
    expect_series("cpu|gpu|");
    expect(0, 1, 10000, 8.468e-3, 1);
    expect_note("left out 6 timings whose size came before with another 'nnz'");
    ASSERT_OK(read_sample("faults/square_fft.csv"));
    expect_series("square_fft|");
    expect(0, 2, 256, 0.0806e-3, 1);
    options.series = "nnz";
    ASSERT_OK(read_sample("faults/nnz_splits.csv"));
    ck_assert_uint_eq(timings.series_count, 12);
}

TEST(an_everyday_word_in_the_files_name_is_no_model) {
    ASSERT_OK(timings_parse("results - Copy.csv", "n,ms\n8,1\n", &options, &timings, &error));
    ck_assert_ptr_null(timings.series[0].model);
}

TEST(the_rates_of_a_later_table_are_not_taken_for_times) {
    ASSERT_OK(
        parse("# Size    Latency (us)\n1   2.5\n2   3.5\n# Size    Bandwidth (MB/s)\n1   90.5\n"));
    expect(0, 0, 1, 2.5e-6, 1);
    expect_series("table|");
    expect_note("1 row of another table");
}

TEST(a_table_with_other_column_names_is_left_out) {
    static const char *const tables[] = {
        "|N|a|b|\n|-|-|-|\n|8|1 ms|2 ms|\n\n|N|b|c|\n|-|-|-|\n|8|3 ms|4 ms|\n",
        "N,a,b\n8,1 ms,2 ms\n\nthreads,speedup\n8,1.9\n",
        "|N|a|b|\n|-|-|-|\n|8|1 ms|2 ms|\n\n|threads|gain|\n|-|-|\n|8|1.9|\n",
        "     N     a     b\n0  8.0  1 ms  2 ms\nnext:\n     N     b     c\n0  8.0  3 ms  4 ms\n"};
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        ASSERT_OK(parse(tables[i]));
        expect(0, 0, 8, 1e-3, 1);
        expect(1, 0, 8, 2e-3, 1);
        expect_note("of another table");
    }
    ASSERT_OK(parse("upload\npinned\nn,ms\n8,1\n\ndownload\npinned\nn,ms\n8,2\n"));
    expect_note("the table at line 9 has the title of the one before");
}

TEST(what_is_there_for_the_eye_changes_nothing) {
    static const char *const tables[] = {
        "┃ N    ┃ ms  ┃\n┡━━━━━━╇━━━━━┩\n│ 1024 │ 1.5 │\n",
        "│ n ┆ ms │\n│ --- ┆ --- │\n│ i64 ┆ f64 │\n│ 1024 ┆ 1.5 │\n",
        "\033[1mn  ms\033[0m\n\033[32m1024  \033[m1.5\n",
        "n\u00a0\u00a0ms\n1\u00a0024\u00a0\u00a01.5\n",
        "```json\n[{\"n\": 1024,\n\"ms\": 1.5}]\n```\n",
        "|n|new|\n|1024|**1.5 ms** (2.0x)|\n",
        "|n|new|\n|1024|**1.5** ms|\n",
        "|n|new|gain|\n|1024|~1.5 ms|1.8× faster|\n",
        "|shape|ms|\n|(1024, 1024)|1.5 (-3%)|\n",
        "N       new\n        (ms)\n1024    1.5\n"};
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        ck_assert_msg(parse(tables[i]) == STATUS_OK, "table %zu: %s", i, error.message);
        ck_assert_uint_eq(timings.series_count, 1);
        expect(0, 0, 1024, 1.5e-3, 1);
    }
    ASSERT_REFUSED(parse("n,ms\n8,1\n8 (2 threads),2\n"), "is not a number");
    ASSERT_REFUSED(parse("|shape|ms|\n|(8, 8)|1|\n|(8, 80)|2|\n"), "holds '(8, 80)'");
}

TEST(a_column_of_times_is_read_or_named) {
    ASSERT_OK(parse("n,old,new\n1,1 ms,2 ms\n2,OOM,3 ms\n4,OOM,5 ms\n"));
    expect_series("old|new|");
    ASSERT_OK(parse("n,old,new\n1,1 ms,2 ms so so\n"));
    expect_note("'new' is not taken for a time");
    options.unit = "ms";
    ASSERT_OK(parse("n,old,new\n1,1.5,1\n2,2.5,2\n"));
    expect_note("'new' holds whole numbers");
}

TEST(what_compares_two_times_is_no_series) {
    ASSERT_OK(parse("n,a (ms),b (ms),a - b (ms),time (%),winner\n"
                    "1,3,2,1,60,b\n2,5,4,1,55,b\n4,6,7,-1,45,a\n8,7,9,-2,44,a\n"));
    expect_series("a|b|");
    options.unit = "ms";
    ASSERT_OK(parse("n,a,b,Speed-up,vs a,Δ\n1,3.5,2.5,1.4,0.7,1.1\n"));
    expect_series("a|b|");
    ASSERT_OK(parse("||256|512|1024|\n|a|1.5|2.5|3.5|\n|b|2.5|3.5|4.5|\n|speedup|0.6|0.7|0.8|\n"
                    "|GB/s|10.5|11.5|12.5|\n"));
    expect_series("a|b|");
    expect(1, 2, 1024, 4.5e-3, 1);
}

TEST(column_names_may_label_their_sizes) {
    options.unit = "us";
    ASSERT_OK(parse("kernel,N,M=1,M=32\na,64,6.5,8.5\nb,64,5.5,7.5\n"));
    expect_series("a|b|");
    expect(1, 1, 32, 7.5e-6, 1);
    ASSERT_OK(parse("op,n,threads=1,threads=2\na,64,6.5,8.5\n"));
    expect_series("threads=1|threads=2|");
}

TEST(a_count_of_iterations_is_no_time) {
    ASSERT_OK(parse("bytes,iterations,MB/s\n1000,50,500\n"));
    expect(0, 0, 1000, 2e-6, 1);
}

TEST(a_layout_that_cannot_be_read_is_named) {
    ASSERT_REFUSED(parse("            ms\nimpl n        \na    16    0.5\n     32    0.7\n"),
                   "reset_index()");
    ASSERT_REFUSED(parse("# n ms\n# 8 1.5\n"), "every line is a comment");
    ASSERT_REFUSED(parse("8 1.5 2.5\n16 2.5 1.5\n"), "--size and --time");
    ASSERT_REFUSED(parse("n,time (min)\n8,1.5\n"), "or min");
}

TEST(torch_prints_measurements_one_by_one) {
    ASSERT_OK(parse(
        "<torch.utils.benchmark.utils.common.Measurement object at 0x7f10>\n"
        "add: n=64\nsetup:\n  x = f(7)\n\n  Median: 9.50 us\n  IQR:    0.20 us (9.40 to 9.60)\n"
        "  50 measurements, 100 runs per measurement, 1 thread\n"
        "<torch.utils.benchmark.utils.common.Measurement object at 0x7f20>\n"
        "add: n=4096\n  1.50 ms\n  1 measurement, 100 runs , 1 thread\n"));
    expect(0, 0, 64, 9.5e-6, 1);
    expect(0, 1, 4096, 1.5e-3, 1);
    ASSERT_REFUSED(parse("<Measurement object at 0x7f20>\nf(x)\n  1.50 ms\n"), "sub_label");
}

TEST(a_fraction_in_a_name_is_no_size) {
    ASSERT_OK(
        parse("[--- mm ---]\n   |  M=16  |  M=32\n1 threads: ---\n  p 0.5 | 1.0 | 2.0\n"
              "  p 0.8 | 3.0 | 4.0\n  p 0.9 | 5.0 | 6.0\n\nTimes are in microseconds (us).\n"));
    expect(2, 1, 32, 6e-6, 1);
}

TEST(older_and_sparser_exports_are_read) {
    ASSERT_OK(
        parse("# bytes  N  type  op  time  algbw  busbw  res  time  algbw  busbw  res\n"
              "4000000  1000000  float  sum  0.5  8.0  8.0  0e+00  0.4  10.0  10.0  0e+00\n"));
    expect(1, 0, 4e6, 0.4e-3, 1);
    ASSERT_OK(parse("Benchmark   Time     CPU   Iterations   cells   cells/s\n"
                    "BM_a/16   2.0 ms  1.9 ms          300   8k/s\n"));
    expect(0, 0, 16, 2e-3, 1);
}

TEST(hyperfine_has_a_series_for_each_command) {
    ASSERT_OK(
        parse("command,mean,stddev,median,user,system,min,max,parameter_n\n"
              "a -j 4 4,2,.1,1,0,0,.5,3,4\na -j 4 8,4,.1,3,0,0,2,5,8\nb 4,6,.1,5,0,0,4,7,4\n"));
    expect_series("a -j 4 {n}|b {n}|");
    expect(0, 1, 8, 3, 1);
    ck_assert_double_eq(point(0, 0).low, 0.5);
    ASSERT_OK(
        parse("{\"results\": [{\"command\": \"a 5\", \"mean\": 1, \"stddev\": 0, \"median\": 1,"
              "\"user\": 0, \"system\": 0, \"times\": [9, 2, 3], \"exit_codes\": [1, 0, 0],"
              "\"parameters\": {\"n\": \"5\"}}]}"));
    expect(0, 0, 5, 2, 2);
}

TEST(nvbench_gearshifft_and_babelstream_need_no_flags) {
    ASSERT_OK(
        parse("Benchmark,Device,Device Name,Side,Skipped,Elements,Samples,CPU Time (sec),Noise,"
              "GPU Time (sec),Noise\nk,0,G,2,No,4,50,7e-6,.5,3e-6,.1\nk,0,G,4,Yes,,,,,,\n"));
    expect(0, 0, 4, 3e-6, 1);
    ASSERT_NEAR(point(0, 0).spread, 0.1645, 1e-6);
    ASSERT_OK(parse("; \"card\", 1\nlibrary,precision,dim,nx,ny,nz,run,success,Time_FFT [ms]\n"
                    "L,double,1,64,0,0,0,Warmup,9\nL,double,1,64,0,0,1,Success,2\n"
                    "L,double,1,128,0,0,0,No memory,5\n"));
    ck_assert_uint_eq(timings.series[0].count, 1);
    expect(0, 0, 64, 2e-3, 1);
    expect_settings("fft", 0, 0, "precision=f64");
    ASSERT_OK(parse("function,num_times,n_elements,sizeof,max_mbytes_per_sec,min_runtime\n"
                    "Mul,100,1000000,4,80000.000,0.000\nAdd,100,1000000,4,60000.000,0.000\n"));
    expect(0, 0, 1e6, 1e-4, 1);
    expect(1, 0, 1e6, 2e-4, 1);
    ck_assert_str_eq(timings.series[0].model, "scale");
}

TEST(a_runs_file_keeps_its_header_and_totals) {
    ASSERT_OK(parse("# format: perfmodel-runs 1\n# model: add\n"
                    "n,seconds,low,high,samples,total_seconds,plan_seconds\n"
                    "1000,2e-05,1e-05,3e-05,40,0.005,\n# profile: metric,value\n"
                    "# profile: bandwidth,1e11\n# end\n"));
    ck_assert(timings.is_runs && timings.runs.has_profile);
    ck_assert_str_eq(header_get(&timings.runs.header, "model"), "add");
    expect(0, 0, 1000, 2e-5, 1);
    ck_assert_double_eq(point(0, 0).runs, 40);
    ck_assert_double_eq(point(0, 0).total_seconds, 0.005);
    ASSERT_REFUSED(parse("# format: perfmodel-runs 1\nsep=;\nn;seconds\n1.000;2\n# end\n"),
                   "table.csv:4: n is '1.000'");
}

TEST(limits_are_stated_when_passed) {
    Text text = {0};
    text_add(&text, "n,batch,ms\n");
    for (int i = 1; i <= TIMINGS_MAX_SERIES + 1; i++)
        text_printf(&text, "8,%d,1\n", i);
    ASSERT_REFUSED(parse(text.data), "more than 1000 series");
    text_printf(&text, "8,1,%070000d\n", 1);
    ASSERT_REFUSED(parse(text.data), "at most 65536 bytes");
    text_free(&text);
}

TEST(json_strings_are_taken_as_they_are) {
    ASSERT_OK(parse(
        "[{\"op\": \"-O2\", \"n\": 8, \"ms\": 1}, {\"op\": \"%fast\", \"n\": 8, \"ms\": 2}]"));
    expect_series("-O2|%fast|");
    expect(1, 0, 8, 2e-3, 1);
}

TEST(long_commands_that_differ_at_the_end_are_two_series) {
    Text text = {0};
    text_add(&text, "command,mean,stddev,median,user,system,parameter_n\n");
    for (int i = 0; i < 2; i++)
        text_printf(&text, "a %0500d 4 %c,1,0,1,0,0,4\n", 0, 'x' + i);
    ASSERT_OK(parse(text.data));
    ck_assert_uint_eq(timings.series_count, 2);
    text_free(&text);
}

TEST(a_runs_file_takes_options_and_added_columns) {
    options.where[0] = "n>1";
    ASSERT_OK(parse("# format: perfmodel-runs 1\nn,seconds,low,high,samples,batch\n"
                    "1,1,,,,1\n8,2,,,,1\n8,3,,,,2\n# end\n"));
    expect_series("batch=1|batch=2|");
    ck_assert_uint_eq(point(1, 0).line, 5);
}
