#include "explain/trace/summary.h"

#include <string.h>

enum { MOST_BARS = 15 };

_Static_assert((int)CAUSE_HOST == (int)INK_DARK, "each Cause is an Ink of its own");

static void add_chart(Page *page, const char *name, Chart *chart) {
    chart->x = chart_axis("time", UNIT_SECONDS);
    chart->x.linear = true;
    page_chart(page, name, chart);
    chart_free(chart);
}

static void draw_parts(Page *page, const char *name, const Trace *trace, const char *whole,
                       Turn split) {
    static const Ink inks[PART_COUNT] = {INK_DARK, CAUSE_COMPUTE, CAUSE_OVERHEAD, CAUSE_TRANSFER,
                                         INK_MUTED};
    Chart chart = {0};
    for (Part part = 0; part < PART_COUNT; part++)
        if (split.parts[part] > 0 || !trace->unseen[UNSEEN_CALLS])
            chart_bar(&chart, summary_part_title(trace, part), split.parts[part], inks[part], NULL);
    chart_title(&chart, "The largest part of %s%s is %s", whole,
                quantity_format(split.seconds, UNIT_SECONDS).text,
                summary_part_title(trace, split.largest));
    add_chart(page, name, &chart);
}

static void draw_time(Page *page, const Trace *trace, const Analysis *analysis) {
    Turn run = {.seconds = analysis->seconds, .largest = analysis->largest};
    memcpy(run.parts, analysis->parts, sizeof run.parts);
    if (analysis->turn.seconds > 0) {
        Chart timeline = {0};
        draw_parts(page, "trace-turn", trace, "a step's ", analysis->turn);
        summary_draw_timeline(&timeline, trace);
        add_chart(page, "trace-timeline", &timeline);
    }
    if (!trace->unseen[UNSEEN_CALLS])
        draw_parts(page, "trace-time", trace, "", run);
}

static void draw_patterns(Page *page, const Analysis *analysis) {
    if (analysis->advice.count == 0)
        return;
    Chart chart = {0};
    chart_title(&chart, "The costliest pattern is %s",
                advice_info[analysis->advice.items[0].kind].title);
    chart_subtitle(&chart, "Predicted saving from fixing each");
    for (size_t i = 0; i < analysis->advice.count; i++)
        if (analysis->advice.items[i].saving > 0)
            chart_bar(&chart, advice_info[analysis->advice.items[i].kind].title,
                      analysis->advice.items[i].saving, CAUSE_OVERHEAD, NULL);
    if (chart.bar_count > 1)
        chart_bar(&chart, "all together", analysis->advice.combined_saving, INK_DARK, NULL);
    add_chart(page, "trace-habits", &chart);
}

static void draw_kernels(Page *page, const Trace *trace) {
    Chart chart = {0};
    chart_title(&chart, "%s takes the most device time",
                summary_show_name(trace->kernels[0].name).text);
    for (size_t i = 0; i < trace->kernel_count && i < MOST_BARS; i++) {
        const TraceKernel *kernel = &trace->kernels[i];
        KernelVerdict verdict = kernel_verdict(trace, kernel);
        bool known = verdict.limiter < CAUSE_COUNT;
        if (kernel->values[FIELD_DEVICE_TIME] > 0)
            chart_bar(&chart, kernel->name, kernel->values[FIELD_DEVICE_TIME],
                      known ? (Ink)verdict.limiter : INK_MUTED,
                      known ? verdict_limiter(verdict) : NULL);
    }
    add_chart(page, "trace-kernels", &chart);
}

static void add_roofline(Page *page, const Trace *trace, const Results *table) {
    Chart chart = {0};
    summary_draw_roofline(&chart, trace);
    page_findings(page, &table->findings, false);
    if (!chart_is_empty(&chart))
        page_chart(page, "trace-roofline", &chart);
    chart_free(&chart);
    page_table(page, table);
}

Status trace_page(const Trace *trace, const Analysis *analysis, const char *folder, Page *page,
                  Error *error) {
    TRY(page_start(page, folder, "Trace of a program", header_get(&trace->header, "command"),
                   error));
    TraceSummary summary;
    summary_build(&summary, trace, analysis, FORMAT_TEXT, PAGE_MAX_ROWS);
    page_findings(page, &summary.time.findings, false);
    page_findings(page, &summary.gpus.findings, false);
    if (summary.gpus.shown)
        page_table(page, &summary.gpus);
    if (trace_has_work(trace) && summary.time.shown) {
        page_heading(page, 1, "Where the time went");
        draw_time(page, trace, analysis);
        page_table(page, &summary.time);
        if (trace->loop.length > 0)
            page_table(page, &summary.loop);
    }
    if (trace_has_work(trace) && !trace->unseen[UNSEEN_CALLS]) {
        page_heading(page, 1, "Costly patterns");
        page_findings(page, &summary.habits.findings, false);
        draw_patterns(page, analysis);
        if (analysis->advice.count > 0)
            page_table(page, &summary.habits);
    }
    if (trace->kernel_count > 0) {
        page_heading(page, 1, "Kernels");
        page_findings(page, &summary.kernels.findings, false);
        draw_kernels(page, trace);
        page_table(page, &summary.kernels);
        if (results_row_count(&summary.roofline) > 0)
            add_roofline(page, trace, &summary.roofline);
    }
    page_heading(page, 1, "The run");
    if (results_row_count(&summary.calls) > 0)
        page_table(page, &summary.calls);
    page_findings(page, &summary.notes.findings, false);
    for (size_t i = 0; i < trace->header.count; i++)
        page_fact(page, trace->header.entries[i].key, "%s", trace->header.entries[i].value);
    summary_free(&summary);
    return page_finish(page, error);
}
