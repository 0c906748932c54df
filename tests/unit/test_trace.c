#include "unit.h"

#include "analysis/trace/analysis.h"
#include "analysis/trace/event_cost.h"
#include "base/file.h"
#include "capture/opencl/slot.h"
#include "capture/stream.h"
#include "io/trace/trace_file.h"

#include <stdlib.h>

/* 10,000 turns: 1 us to create and release the kernel, 10.2 us to launch and wait, of which 2 us
 * is the kernel and 0.2 us is tracing. A queued launch costs 3.7 us. */
static Trace trace;
static double *const totals = trace.totals;

static double *load_loop(void) {
    ASSERT_OK(
        trace_read(source_path("tests/fixtures/trace-1.csv"), (TraceChoice){0}, &trace, &error));
    return trace.kernels[0].values;
}

static double saving(AdviceKind kind) {
    Analysis analysis = trace_analyse(&trace);
    for (size_t i = 0; i < analysis.advice.count; i++)
        if (analysis.advice.items[i].kind == kind)
            return analysis.advice.items[i].saving;
    return -1;
}

TEST(the_split_leaves_out_the_slowdown) {
    load_loop();
    Analysis analysis = trace_analyse(&trace);
    const double parts[PART_COUNT] = {0.41, 0.02, 0.08, 0, 0.104};
    ASSERT_NEAR(analysis.slowdown, 0.006, 1e-9);
    ASSERT_NEAR(analysis.seconds, 0.614, 1e-9);
    for (Part part = 0; part < PART_COUNT; part++)
        ASSERT_NEAR(analysis.parts[part], parts[part], 1e-9);
}

TEST(set_up_before_the_threads_start_is_not_shared_among_them) {
    trace_add_kernel(&trace, &(TraceKernel){.values = {[FIELD_LAUNCHES] = 1}}, &error);
    totals[TOTAL_WALL_TIME] = totals[TOTAL_COVERED_TIME] = 3;
    totals[TOTAL_BUILD_TIME] = totals[TOTAL_SETUP_COVERED_TIME] = 1;
    totals[TOTAL_WAIT_TIME] = 64 * 2;
    totals[TOTAL_FIRST_LAUNCH_TIME] = 0.5;
    Analysis analysis = trace_analyse(&trace);
    ASSERT_NEAR(analysis.parts[PART_SETUP], 1.5, 1e-9);
    ASSERT_NEAR(analysis.parts[PART_OVERHEAD], 1.5, 1e-9);
}

TEST(a_pause_on_a_crowded_processor_is_no_work) {
    static SampleSlot slots[2];
    for (int crowded = 0; crowded < 2; crowded++)
        for (int i = 0; i < 100; i++)
            slot_add_sample(&slots[crowded], i == 50 ? 4001000 : 1000, crowded);
    ck_assert_uint_eq(slots[false].time / slots[false].samples, 41000);
    ck_assert_uint_eq(slots[true].time / slots[true].samples, 1000);
}

/* Each turn launches a kernel of 2 us, fills 1 MB, and waits for 1 ms. */
TEST(a_wait_for_a_large_fill_is_transfer_time_whatever_the_bandwidth) {
    const LoopStep steps[] = {
        {ACTION_KERNEL, "k", {[MEAN_TIMES] = 1, [MEAN_DEVICE] = 2e-6}},
        {ACTION_COPY, "", {[MEAN_TIMES] = 1, [MEAN_BYTES] = 1e6}},
        {ACTION_WAIT, "", {[MEAN_TIMES] = 1, [MEAN_CALL] = 1e-3, [MEAN_BLOCKING] = 1}}};
    Loop *loop = &trace.loop;
    for (loop->turns = 1; loop->length < COUNT_OF(steps); loop->length++)
        ck_assert(ARRAY_ADD(loop->steps, loop->step_count, loop->capacity, steps[loop->length]));
    totals[TOTAL_WALL_TIME] = totals[TOTAL_COVERED_TIME] = 1e-3;
    totals[TOTAL_WAIT_TIME] = totals[TOTAL_MIXED_TIME] = 1e-3;
    totals[TOTAL_MIXED_COPY_BYTES] = 1e6;
    totals[TOTAL_LAUNCHES] = 1;
    profile_set(&trace.profile, METRIC_LAUNCH, 10e-6, 0, "");
    for (int fast = 0; fast < 2; fast++) {
        profile_set(&trace.profile, METRIC_BANDWIDTH, fast ? 20e9 : 1e9, 0, "");
        Analysis analysis = trace_analyse(&trace);
        ASSERT_NEAR(analysis.parts[PART_TRANSFER], 1e-3, 0.02);
        ASSERT_NEAR(analysis.step.parts[PART_TRANSFER], 1e-3, 0.02);
        ASSERT_NEAR(analysis.step.seconds, 1e-3, 1e-9);
    }
}

TEST(patterns_that_do_not_overlap_add_up) {
    load_loop();
    ASSERT_NEAR(saving(ADVICE_WAIT), 1e4 * (10e-6 - 3.7e-6), 0.03);
    ASSERT_NEAR(saving(ADVICE_KERNEL), 0.01, 1e-9);
    ASSERT_NEAR(trace_analyse(&trace).advice.combined_saving, 1e4 * (11e-6 - 3.7e-6), 0.03);
    ck_assert_int_eq(trace_analyse(&trace).advice.items[0].kind, ADVICE_WAIT);
}

TEST(creation_that_a_kernel_would_hide_is_not_saved_twice) {
    load_loop()[FIELD_DEVICE_TIME] = 1e4 * 6e-6;
    ASSERT_NEAR(saving(ADVICE_WAIT), 1e4 * (11e-6 - 6e-6), 0.03);
    ASSERT_NEAR(saving(ADVICE_KERNEL), 0.01, 1e-9);
    ASSERT_NEAR(trace_analyse(&trace).advice.combined_saving, 1e4 * (11e-6 - 6e-6), 0.03);
}

TEST(readbacks_are_priced_by_the_profile_and_bounded_by_the_run) {
    load_loop();
    totals[TOTAL_READBACKS] = 1000;
    ASSERT_NEAR(saving(ADVICE_READBACK), 1000 * (12e-6 - 3.7e-6), 0.1);
    totals[TOTAL_READBACKS] = 1e4;
    ck_assert(saving(ADVICE_READBACK) > 0 && saving(ADVICE_READBACK) <= 0.08);
    totals[TOTAL_READBACKS] = 0;
    profile_free(&trace.profile);
    trace.has_profile = false;
    ASSERT_NEAR(saving(ADVICE_WAIT), 1e4 * (10e-6 - 4e-6), 0.03);
}

TEST(a_pattern_that_took_no_time_is_not_called_hidden) {
    load_loop()[FIELD_WAITED] = 0;
    ck_assert(trace_analyse(&trace).advice.hidden);
    totals[TOTAL_KERNEL_RECREATE_TIME] = totals[TOTAL_KERNEL_RELEASE_TIME] = 0;
    ASSERT_NEAR(saving(ADVICE_KERNEL), 0, 0);
    ck_assert(!trace_analyse(&trace).advice.hidden);
}

TEST(only_short_kernels_are_worth_fusing) {
    double *values = load_loop();
    values[FIELD_FUSABLE] = 100;
    /* More than a queued launch, and less than one that is waited for. */
    ck_assert(saving(ADVICE_FUSE) > 100 * 3.7e-6 && saving(ADVICE_FUSE) < 100 * 10e-6);
    values[FIELD_DEVICE_TIME] = 1;
    ck_assert(saving(ADVICE_FUSE) == -1);
}

TEST(a_transfer_behind_a_kernel_is_priced_by_its_bytes) {
    load_loop();
    totals[TOTAL_MIXED_TIME] = 0.05;
    totals[TOTAL_MIXED_READ_BYTES] = 1e8;
    ASSERT_NEAR(trace_analyse(&trace).parts[PART_TRANSFER], 0.01, 1e-9);
    ASSERT_NEAR(trace_analyse(&trace).parts[PART_OVERHEAD], 0.07, 1e-9);
}

TEST(event_costs_price_events_and_deflate_short_kernels) {
    load_loop()[FIELD_DEVICE_TIME] = 1e4 * 5e-6;
    EventCosts costs = {{4e-6, 4e-6, 5e-6, 8e-6, 9e-6, 9.1e-6, 10e-6, 18.1e-6}, 4.8e-6};
    event_costs_apply(&costs, &trace);
    ASSERT_NEAR(kernel_mean_time(trace.kernels), 2e-6, 1e-9);
    ASSERT_NEAR(totals[TOTAL_PROFILING_TIME], 1e4 * 0.1e-6 + 200 * 9e-6, 1e-9);
}

static void tell(Record *record, RecordEvent event) {
    uint64_t ticket = record->tickets++;
    record->ring[ticket].event = event;
    record->ring[ticket].filled = ticket + 1;
}

/* One launch in 500 of the small ones is timed, and the one large launch. */
TEST(ranges_of_work_size_merge_and_a_spoilt_record_is_safe) {
    Record *record = calloc(1, sizeof *record);
    ck_assert_ptr_nonnull(record);
    Stream stream;
    ASSERT_OK(stream_open(&stream, record, (TraceChoice){0}, &error));
    record->strings[0] = 'k';
    for (uint64_t id = 1; id <= 1001; id++) {
        RecordEvent event = {.kind = EVENT_LAUNCH,
                             .id = id,
                             .queue = 1,
                             .name = offsetof(Record, strings),
                             .items = id > 1000 ? 1 << 20 : 64};
        event.start = event.end = stream.origin + 2000 * id;
        tell(record, event);
        event.kind = EVENT_KERNEL;
        event.weight = id > 1000 ? 1 : 500;
        event.end += id > 1000 ? 5000000 : 1000;
        if (id % 500 == 0 || id > 1000)
            tell(record, event);
    }
    RecordEvent spoilt;
    memset(&spoilt, 0xff, sizeof spoilt);
    tell(record, spoilt);
    memset(record->census, 0xff, sizeof record->census);
    ASSERT_OK(stream_finish(&stream, &trace, &error));
    stream_close(&stream);
    free(record);
    ck_assert_uint_eq(trace.kernel_count, 1);
    ASSERT_NEAR(trace.kernels->values[FIELD_LAUNCHES], 1001, 0);
    ASSERT_NEAR(trace.kernels->values[FIELD_DEVICE_TIME], 6e-3, 1e-6);
}

TEST(version_1_is_read_whole_from_either_layout) {
    Text expected = {0}, actual = {0};
    load_loop();
    trace_format(&trace, false, &expected);
    trace_free(&trace);
    ASSERT_OK(
        trace_read(source_path("tests/fixtures/trace-1.json"), (TraceChoice){0}, &trace, &error));
    for (int json = 1; json >= 0; json--) {
        actual.length = 0;
        trace_format(&trace, json, &actual);
        trace_free(&trace);
        ck_assert(trace_text_is(actual.data));
        ASSERT_OK(trace_parse("again", actual.data, &trace, &error));
    }
    ck_assert(strcmp(actual.data, expected.data) == 0);
    ck_assert_str_eq(header_get(&trace.header, "source"), "round figures typed for the tests");
    text_free(&expected);
    text_free(&actual);
}

#define CSV_START "# format: perfmodel-trace 1\nkernel,launches,device_seconds\n"
#define JSON_START "{\"format\": \"perfmodel-trace\", \"version\": "

TEST(bad_traces_are_refused) {
    static const char *const cases[][2] = {
        {"# format: perfmodel-trace 2\n# end\n", "newer"},
        {CSV_START "k,1,1\n", "cut short"},
        {CSV_START "k,x,1\n# end\n", "bad:3: launches is 'x'"},
        {CSV_START "k,1,-1\n# end\n", "device_seconds must be"},
        {CSV_START "k,0,1\n# end\n", "at least one launch"},
        {CSV_START "# waits: many\n# end\n", "waits is 'many'"},
        {CSV_START "# end\n", "wall_seconds is missing"},
        {JSON_START "2}", "newer"},
        {JSON_START "1,\n", "bad:2"},
        {JSON_START "1}", "no list of kernels"},
        {JSON_START "1, \"kernels\": [{\"launches\": \"3\"}]}", "kernel 1: launches must be"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ASSERT_REFUSED(trace_parse("bad", cases[i][0], &trace, &error), cases[i][1]);
        trace_free(&trace);
    }
}
