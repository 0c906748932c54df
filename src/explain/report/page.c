#include "explain/report/page.h"

#include "explain/report/brief.h"
#include "explain/report/plot.h"
#include "explain/report/tables.h"
#include "model/typical.h"

#include <stdlib.h>
#include <string.h>

/* With more series than this, each gets only its chart of time. */
enum { MOST_IN_FULL = 4, MOST_TABLE_ROWS = PAGE_MAX_ROWS / 2 - 1 };

static size_t shown_count(const Study *study) {
    return study->count < STUDY_MOST_SHOWN ? study->count : STUDY_MOST_SHOWN;
}

static void add_finding(const Study *study, const Finding *finding, bool named, Page *page) {
    Tone tone = finding->rank == FINDING_FAULT    ? TONE_FAULT
                : finding->rank == FINDING_ADVICE ? TONE_ADVICE
                                                  : TONE_PLAIN;
    page_finding(page, tone, named ? study->subjects[finding->section].name : NULL, "%s",
                 findings_sentence(&study->findings, (size_t)(finding - study->findings.items)));
}

/* A lone series has all its findings at the top. Several have their comparisons, warnings and
 * faults there, and many only the first of each kind; the rest waits for its section. */
static bool is_leading(const Study *study, const Finding *finding) {
    if (study->count == 1 || finding->rank == FINDING_COMPARISON)
        return true;
    if (finding->rank != FINDING_WARNING && finding->rank != FINDING_FAULT)
        return false;
    const Finding *first = study->findings.items;
    while (first->rank != finding->rank || strcmp(first->id, finding->id) != 0)
        first++;
    return first == finding || study->count <= MOST_IN_FULL;
}

/* Returns the finding that says which is fastest, or why none is. */
static const Finding *add_ranking(const Study *study, Page *page) {
    const Finding *lead = NULL;
    for (size_t i = 0; i < study->findings.count && !lead; i++)
        if (study->findings.items[i].rank == FINDING_COMPARISON)
            lead = &study->findings.items[i];
    if (lead)
        add_finding(study, lead, false, page);
    Results table;
    study_list_series(study, &table);
    page_table(page, &table);
    results_free(&table);
    return lead;
}

static void add_findings(const Study *study, Page *page) {
    page_heading(page, 1, "Findings");
    const Finding *lead = study->count > 1 ? add_ranking(study, page) : NULL;
    for (size_t i = 0; i < study->findings.count; i++) {
        const Finding *finding = &study->findings.items[i];
        bool compares = finding->rank == FINDING_COMPARISON;
        if (finding != lead && is_leading(study, finding))
            add_finding(study, finding, !compares && (study->count > 1 || i == 0), page);
    }
    if (study->count > STUDY_MOST_SHOWN)
        page_paragraph(page, "The first %d of %zu series follow; --where chooses others.",
                       STUDY_MOST_SHOWN, study->count);
}

static void add_chart(Page *page, const char *name, const char *kind, Chart *chart) {
    char file[SERIES_NAME_SIZE];
    string_format(file, sizeof file, "%.48s %s", name, kind);
    page_chart(page, file, chart);
    chart_free(chart);
    *chart = (Chart){0};
}

static bool is_first_of_its_kind(const Study *study, size_t index, SubjectChoice alike) {
    for (size_t i = 0; i < index; i++)
        if (alike(&study->subjects[i], &study->subjects[index]))
            return false;
    return true;
}

static Status add_overview(const Study *study, size_t first, Page *page, Error *error) {
    StudyPlot *plot = study_plot(study, first, subject_same_model);
    if (!plot)
        return FAIL_MEMORY(error);
    const Experiment *experiment = &study->subjects[first].experiment;
    const char *name = experiment->counted ? experiment->model->name : "all";
    Chart chart = {0};
    if (plot->plot.count > 1) {
        study_figure_time(study, plot, &chart);
        add_chart(page, name, "together time", &chart);
        figure_rate(&plot->plot, &chart);
        add_chart(page, name, "together rate", &chart);
    }
    free(plot);
    return STATUS_OK;
}

static void add_facts(const Subject *subject, Page *page) {
    static const char *const keys[] = {"driver", "host", "date", "matrix"};
    const Profile *profile = subject_profile(subject);
    page_fact(page, "file", "%s", path_name(subject->source));
    if (subject->experiment.counted)
        page_fact(page, "model", "%s, with %s", subject->experiment.model->name,
                  subject_settings(subject).text);
    else
        page_fact(page, "model", "none: the work is taken as proportional to n");
    page_fact(page, "device", "%s",
              profile ? profile_name(profile) : "not named, so the curve is a fit to the runs");
    for (size_t i = 0; subject->origin && i < COUNT_OF(keys); i++)
        page_fact(page, keys[i], "%s", header_get(subject->origin, keys[i]));
}

static void add_table(const Subject *subject, Page *page) {
    Results table;
    size_t left_out = subject_table(subject, MOST_TABLE_ROWS, &table);
    page_table(page, &table);
    if (left_out > 0)
        page_paragraph(page, "%s sizes are not shown; --format csv gives them all.",
                       count_format((double)left_out).text);
    results_free(&table);
}

static Status add_series(const Study *study, size_t index, Page *page, Error *error) {
    const Subject *subject = &study->subjects[index];
    StudyPlot *plot = study_plot(study, index, NULL);
    if (!plot)
        return FAIL_MEMORY(error);
    page_heading(page, 1, "%s", subject->name);
    for (size_t i = 0; i < study->findings.count; i++)
        if (study->findings.items[i].section == index &&
            !is_leading(study, &study->findings.items[i]))
            add_finding(study, &study->findings.items[i], false, page);
    Chart chart = {0};
    study_figure_time(study, plot, &chart);
    add_chart(page, subject->name, "time", &chart);
    if (study->count <= MOST_IN_FULL) {
        figure_rate(&plot->plot, &chart);
        add_chart(page, subject->name, "rate", &chart);
        figure_shares(&plot->plot, 0, &chart);
        add_chart(page, subject->name, "shares", &chart);
    }
    free(plot);
    page_details_begin(page, "Each size");
    add_facts(subject, page);
    add_table(subject, page);
    page_details_end(page);
    return STATUS_OK;
}

static bool is_same_device(const Subject *a, const Subject *b) {
    return a->roofs && a->roofs == b->roofs;
}

static void add_device(const Study *study, size_t first, Page *page) {
    static const Metric headlines[] = {
        METRIC_BANDWIDTH,   METRIC_FLOPS_F32,   METRIC_FLOPS_F64,  METRIC_MATRIX_F64,
        METRIC_MATRIX_TF32, METRIC_MATRIX_BF16, METRIC_LAUNCH,     METRIC_LAUNCH_QUEUED,
        METRIC_READBACK,    METRIC_LATENCY,     METRIC_CACHE_SIZE, METRIC_CACHE_BANDWIDTH,
        METRIC_UPLOAD,      METRIC_DOWNLOAD,    METRIC_MEMORY};
    Profile stated = *study->subjects[first].roofs;
    typical_remove(&stated);
    const Profile *profile = &stated;
    page_heading(page, 1, "Device: %s", profile_name(profile));
    for (size_t i = 0; i < COUNT_OF(headlines); i++) {
        const MetricInfo *info = &metric_info[headlines[i]];
        if (profile->figures[headlines[i]].known)
            page_fact(page, info->name, "%s (%s)",
                      quantity_format(profile_value(profile, headlines[i]), info->unit).text,
                      info->meaning);
    }
    for (const char *const *key = (const char *const[]){"source", "host", "driver", NULL}; *key;
         key++)
        page_fact(page, *key, "%s", header_get(&profile->header, *key));
    Chart chart = {0};
    study_figure_roofline(study, first, is_same_device, &chart);
    add_chart(page, "device", "roofline", &chart);
    figure_bandwidth(profile, &chart);
    add_chart(page, "device", "bandwidth", &chart);
}

Status study_page(const Study *study, const char *folder, Page *page, Error *error) {
    const Subject *first = study->subjects;
    char title[2 * SERIES_NAME_SIZE];
    bool one_device = true;
    for (size_t i = 0; i < study->count; i++)
        one_device &= is_same_device(first, &study->subjects[i]);
    if (study->count == 1)
        string_format(title, sizeof title, "Where the time goes: %s", first->name);
    else
        string_format(title, sizeof title, "Where the time goes: %zu series", study->count);
    TRY(page_start(page, folder, title, one_device ? profile_name(subject_profile(first)) : NULL,
                   error));
    add_findings(study, page);
    for (size_t i = 0; i < shown_count(study); i++)
        if (is_first_of_its_kind(study, i, subject_same_model))
            TRY(add_overview(study, i, page, error));
    for (size_t i = 0; i < shown_count(study); i++)
        TRY(add_series(study, i, page, error));
    for (size_t i = 0; i < shown_count(study); i++)
        if (subject_profile(&study->subjects[i]) && is_first_of_its_kind(study, i, is_same_device))
            add_device(study, i, page);
    return page_finish(page, error);
}
