#include "explain/figures/figures.h"
#include "explain/trace/summary.h"

#include <string.h>

enum { MOST_BARS = 15, NAME_WIDTH = 48 };

_Static_assert((int)MOST_BARS <= (int)FIGURE_MOST_NAMES, "each bar has a name");

_Static_assert((int)CAUSE_HOST == (int)INK_DARK, "each Cause is an Ink of its own");

static void add_chart(Page *page, const char *name, Chart *chart) {
    chart->x = chart_axis("time", UNIT_SECONDS);
    chart->x.linear = true;
    page_chart(page, name, chart);
    chart_free(chart);
}

static void draw_parts(Page *page, const char *name, const Trace *trace, const char *whole,
                       StepSplit split) {
    static const Ink inks[PART_COUNT] = {INK_MUTED, CAUSE_COMPUTE, CAUSE_OVERHEAD, CAUSE_TRANSFER,
                                         CAUSE_HOST};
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
    StepSplit run = {.seconds = analysis->seconds, .largest = analysis->largest};
    memcpy(run.parts, analysis->parts, sizeof run.parts);
    if (analysis->step.seconds > 0) {
        Chart timeline = {0};
        summary_draw_timeline(&timeline, trace);
        page_chart(page, "trace-timeline", &timeline);
        chart_free(&timeline);
        draw_parts(page, "trace-turn", trace, "a step's ", analysis->step);
    }
    if (!trace->unseen[UNSEEN_CALLS])
        draw_parts(page, "trace-time", trace, "the run's ", run);
}

static void draw_patterns(Page *page, const Analysis *analysis) {
    if (analysis->advice.count == 0)
        return;
    Chart chart = {0};
    chart_title(&chart, "The costliest pattern is %s",
                advice_info[analysis->advice.items[0].kind].title);
    chart_subtitle(&chart, "Predicted saving from fixing each");
    for (size_t i = 0; i < analysis->advice.count; i++) {
        const Advice *advice = &analysis->advice.items[i];
        char name[CHART_NAME_SIZE];
        string_format(name, sizeof name, "%s%s", advice_info[advice->kind].title,
                      advice->kind == ADVICE_HOST ? " (at most)" : "");
        if (advice->saving > 0)
            chart_bar(&chart, name, advice->saving, CAUSE_OVERHEAD, NULL);
    }
    if (chart.bar_count > 1)
        chart_bar(&chart, "all together", analysis->advice.combined_saving, INK_DARK, NULL);
    add_chart(page, "trace-habits", &chart);
}

static void draw_kernels(Page *page, const Trace *trace) {
    static const Ink inks[LIMITER_COUNT] = {INK_MUTED,     CAUSE_OVERHEAD, CAUSE_LATENCY,
                                            CAUSE_LATENCY, CAUSE_TRANSFER, CAUSE_CACHE,
                                            CAUSE_MEMORY,  CAUSE_COMPUTE,  CAUSE_COMPUTE};
    Chart chart = {0};
    const char *names[MOST_BARS];
    size_t count = 0;
    for (; count < trace->kernel_count && count < MOST_BARS; count++)
        names[count] = trace->kernels[count].name;
    chart_title(&chart, "%s takes the most device time",
                figure_kernel_name(names, count, 0, NAME_WIDTH).text);
    for (size_t i = 0; i < count; i++) {
        const TraceKernel *kernel = &trace->kernels[i];
        KernelVerdict verdict = kernel_verdict(trace, kernel);
        if (kernel->values[FIELD_DEVICE_TIME] > 0)
            chart_bar(&chart, figure_kernel_name(names, count, i, NAME_WIDTH).text,
                      kernel->values[FIELD_DEVICE_TIME], inks[verdict.limiter],
                      verdict.limiter ? verdict_limiter(verdict) : NULL);
    }
    add_chart(page, "trace-kernels", &chart);
}

/* A long one is folded away, so that what follows it is still found. */
static void add_table(Page *page, const Results *table, const char *summary) {
    bool folded = results_row_count(table) > MOST_BARS;
    if (folded)
        page_details_begin(page, summary);
    page_table(page, table);
    if (folded)
        page_details_end(page);
}

static void add_roofline(Page *page, const Trace *trace, const Results *table) {
    Chart chart = {0};
    summary_draw_roofline(&chart, trace);
    page_findings(page, &table->findings, false);
    page_chart(page, "trace-roofline", &chart);
    chart_free(&chart);
    add_table(page, table, "Each counted kernel");
}

static Status start_page(const Trace *trace, const Analysis *analysis, const char *folder,
                         Page *page, Error *error) {
    const StepSplit *step = &analysis->step;
    char title[CHART_TITLE_SIZE] = "Trace of a program";
    if (step->seconds > 0)
        string_format(title, sizeof title, "%s a step, with the device busy for %.0f%% of it",
                      say_seconds(step->seconds).text, 100 * step->busy / step->seconds);
    else if (analysis->device_busy > 0)
        string_format(title, sizeof title, "%s in kernels",
                      say_seconds(analysis->device_busy).text);
    return page_start(page, folder, title, header_get(&trace->header, "command"), error);
}

static void add_ranked(Page *page, const Findings *findings, FindingRank rank, Tone tone) {
    for (size_t i = 0; i < findings->count; i++)
        if (findings->items[i].rank == rank)
            page_finding(page, tone, NULL, "%s", findings_sentence(findings, i));
}

/* The headlines, what makes them doubtful, and the advice that is worth most. */
static void add_answer(Page *page, const Findings *findings) {
    add_ranked(page, findings, FINDING_HEADLINE, TONE_PLAIN);
    add_ranked(page, findings, FINDING_WARNING, TONE_FAULT);
    add_ranked(page, findings, FINDING_ADVICE, TONE_ADVICE);
    for (size_t i = 0; i < findings->count; i++)
        if (findings->items[i].rank > FINDING_ADVICE)
            page_paragraph(page, "%s", findings_sentence(findings, i));
}

Status trace_page(const Trace *trace, const Analysis *analysis, const char *folder, Page *page,
                  Error *error) {
    TRY(start_page(trace, analysis, folder, page, error));
    TraceSummary summary;
    summary_build(&summary, trace, analysis, FORMAT_TEXT, PAGE_MAX_ROWS);
    add_answer(page, &summary.time.findings);
    page_findings(page, &summary.gpus.findings, false);
    if (summary.gpus.shown)
        page_table(page, &summary.gpus);
    if (trace_has_work(trace) && summary.time.shown) {
        page_heading(page, 1, "Where the time went");
        draw_time(page, trace, analysis);
        page_table(page, &summary.time);
        if (trace->loop.length > 0)
            add_table(page, &summary.loop, "Each call of a step");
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
        add_table(page, &summary.kernels, "Each kernel");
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
