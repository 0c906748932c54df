#include "explain/profile_table.h"

#include <math.h>

void profile_table_init(Results *results, bool several) {
    const ResultColumn columns[] = {
        {"device", several ? "device" : NULL, SHOW_TEXT},
        {"metric", "metric", SHOW_TEXT},
        {"value", NULL, SHOW_COUNT},
        {"unit", NULL, SHOW_TEXT},
        {NULL, "value", SHOW_TEXT},
        {"at", NULL, SHOW_COUNT},
        {"spread", "spread", SHOW_PERCENT},
        {NULL, "what it is", SHOW_TEXT},
        {"note", "how", SHOW_TEXT},
    };
    results_init(results, columns, COUNT_OF(columns));
}

static void add_row(Results *results, const Profile *profile, const char *name, Unit unit,
                    CurvePoint point, const char *meaning, const char *note) {
    results_text(results, profile_name(profile));
    results_text(results, name);
    results_number(results, point.value);
    results_text(results, unit_symbol(unit));
    results_text(
        results,
        (unit == UNIT_COUNT ? count_format(point.value) : quantity_format(point.value, unit)).text);
    results_number(results, point.at);
    results_number(results, point.spread > 0 ? point.spread : NAN);
    results_text(results, meaning);
    results_text(results, note);
}

static Label shown(const Profile *profile, Metric metric) {
    const Figure *figure = &profile->figures[metric];
    return figure->known ? quantity_format(figure->value, metric_info[metric].unit)
                         : (Label){"no figure"};
}

void profile_table_add(Results *results, const Profile *profile, bool curves) {
    findings_add(
        &results->findings, FINDING_HEADLINE, "profile",
        "%s{subject} reaches %s from memory, %s in f32 and %s in f64; a launch and wait costs %s.",
        profile_name(profile), shown(profile, METRIC_BANDWIDTH).text,
        shown(profile, METRIC_FLOPS_F32).text, shown(profile, METRIC_FLOPS_F64).text,
        shown(profile, METRIC_LAUNCH).text);
    const Metric named[] = {METRIC_BANDWIDTH, METRIC_FLOPS_F32, METRIC_FLOPS_F64, METRIC_LAUNCH};
    for (size_t i = 0; i < COUNT_OF(named); i++)
        if (profile->figures[named[i]].known)
            findings_figure(&results->findings, metric_info[named[i]].name,
                            profile->figures[named[i]].value);
    if (profile->figures[METRIC_LIBRARY_LAUNCH].known)
        findings_add(&results->findings, FINDING_DETAIL, "libraries-timed",
                     "Each routine of NVIDIA's libraries was timed at three sizes, for its fixed "
                     "cost and its efficiency.");
    for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
        const Figure *figure = &profile->figures[metric];
        if (figure->known || *figure->note)
            add_row(results, profile, metric_info[metric].name, metric_info[metric].unit,
                    (CurvePoint){NAN, figure->known ? figure->value : NAN, figure->spread},
                    metric_info[metric].meaning, figure->note);
    }
    for (CurveKind kind = 0; kind < CURVE_COUNT; kind++)
        for (size_t i = 0; i < profile->curves[kind].count && (curves || kind == CURVE_LEVELS);
             i++) {
            CurvePoint point = profile->curves[kind].points[i];
            char meaning[64];
            string_format(meaning, sizeof meaning, "triad, up to %s",
                          quantity_format(point.at, UNIT_BYTES).text);
            add_row(results, profile, curve_info[kind].name, curve_info[kind].unit, point, meaning,
                    "");
        }
    for (size_t i = 0; i < COST_ROW_COUNT; i++) {
        CostRow row = cost_row(i);
        RoutineCost cost = profile->routines[row.routine][row.precision][row.kind];
        if (cost.value > 0)
            add_row(results, profile, row.name, row.unit,
                    (CurvePoint){cost.work > 0 ? cost.work : NAN, cost.value, cost.spread},
                    row.meaning, "");
    }
}
