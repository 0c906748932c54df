#include "analysis/compare/sources.h"

#include "analysis/trace/analysis.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A lone series is named after its file, and must still match the other files'. */
#define LONE_SERIES "seconds"

Status comparison_add_member(Comparison *comparison, const char *file, const Header *header,
                             Error *error) {
    if (comparison->member_count == COMPARISON_MAX_MEMBERS)
        return FAIL(error, STATUS_BAD_INPUT, "at most %d files are compared at once",
                    COMPARISON_MAX_MEMBERS);
    if (!ARRAY_ADD(comparison->members, comparison->member_count, comparison->member_capacity,
                   (Member){0}))
        return FAIL_MEMORY(error);
    Member *member = &comparison->members[comparison->member_count - 1];
    *member = (Member){strdup(file), strdup(header_get(header, "device")),
                       strdup(header_get(header, "host")), NULL};
    return member->file && member->device && member->host ? STATUS_OK : FAIL_MEMORY(error);
}

/* NULL if memory ran out. */
static double *reserve_logs(Comparison *comparison, size_t count) {
    return comparison->members[comparison->member_count - 1].logs =
               calloc(count + 1, sizeof(double));
}

static Status add_entry(Comparison *comparison, Entry entry, Error *error) {
    if (comparison->entry_count == COMPARISON_MAX_READINGS)
        return FAIL(error, STATUS_BAD_INPUT, "at most %d figures are compared at once",
                    COMPARISON_MAX_READINGS);
    entry.member = comparison->member_count - 1;
    return ARRAY_ADD(comparison->entries, comparison->entry_count, comparison->entry_capacity,
                     entry)
               ? STATUS_OK
               : FAIL_MEMORY(error);
}

static Status add_topic(Comparison *comparison, const char *name, Topic topic, Error *error) {
    if (!ARRAY_ADD(comparison->topics, comparison->topic_count, comparison->topic_capacity, topic))
        return FAIL_MEMORY(error);
    Topic *added = &comparison->topics[comparison->topic_count - 1];
    added->name = strdup(name);
    return added->name ? STATUS_OK : FAIL_MEMORY(error);
}

Status comparison_add_figures(Comparison *comparison, const Profile *profile, Error *error) {
    for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
        const MetricInfo *info = &metric_info[metric];
        const Figure *figure = &profile->figures[metric];
        if (comparison->topic_count == metric)
            TRY(add_topic(comparison, info->name,
                          (Topic){.unit = info->unit, .better = info->better}, error));
        if (figure->known)
            TRY(add_entry(
                comparison,
                (Entry){.topic = metric, .n = NAN, .reading = {figure->value, figure->spread}},
                error));
    }
    return STATUS_OK;
}

static const Topic time_topic = {.unit = UNIT_SECONDS, .better = BETTER_LOWER};

static double size_of(double n) {
    return n == SERIES_NO_SIZE ? NAN : n;
}

/* The topic of that name, or else the only one that the identity fits both ways; the count of
 * topics if there is none. No member has a topic twice. */
static size_t find_series(const Comparison *comparison, const char *name,
                          const Identity *identity) {
    for (size_t i = 0; i < comparison->topic_count; i++)
        if (comparison->topics[i].members < comparison->member_count &&
            strcmp(comparison->topics[i].name, name) == 0)
            return i;
    size_t found = 0, fits = 0;
    for (size_t i = 0; i < comparison->topic_count; i++) {
        const Topic *topic = &comparison->topics[i];
        if (topic->members < comparison->member_count &&
            identity_fits(identity, &topic->identity) &&
            identity_fits(&topic->identity, identity)) {
            found = i;
            fits++;
        }
    }
    return fits == 1 ? found : comparison->topic_count;
}

static Status claim_series(Comparison *comparison, const char *name, const Identity *identity,
                           size_t *place, Error *error) {
    *place = find_series(comparison, name, identity);
    if (*place == comparison->topic_count)
        TRY(add_topic(comparison, name, time_topic, error));
    Topic *topic = &comparison->topics[*place];
    topic->members = comparison->member_count;
    /* The file that needs more labels to tell its series apart has the better name for them. */
    if (topic->identity.all.length > 0 &&
        topic->identity.telling.length >= identity->telling.length)
        return STATUS_OK;
    free(topic->name);
    topic->name = strdup(name);
    identity_free(&topic->identity);
    identity_copy(&topic->identity, identity);
    return topic->name ? identity_status(&topic->identity, error) : FAIL_MEMORY(error);
}

Status comparison_add_series(Comparison *comparison, const Series *series,
                             const Identity *identities, size_t count, Error *error) {
    size_t samples = 0;
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < series[i].count; j++)
            samples += series_point(&series[i], j).sample_count;
    double *logs = reserve_logs(comparison, samples);
    if (!logs)
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < count; i++) {
        size_t topic = 0;
        TRY(claim_series(comparison, count > 1 ? series[i].name : LONE_SERIES, &identities[i],
                         &topic, error));
        double roughness = evidence_roughness(&series[i]);
        for (size_t j = 0; j < series[i].count; j++) {
            SeriesPoint point = series_point(&series[i], j);
            Timing timing;
            TRY(series_reduce(&point, &timing, error));
            Evidence evidence = evidence_of(&point, &timing, logs);
            evidence.roughness = roughness;
            logs += evidence.count;
            TRY(add_entry(comparison,
                          (Entry){.topic = topic,
                                  .n = size_of(point.n),
                                  .reading = {timing.seconds, evidence_spread(&evidence)},
                                  .evidence = evidence},
                          error));
        }
    }
    return STATUS_OK;
}

Status comparison_add_failure(Comparison *comparison, const char *name, const Identity *identity,
                              double n, Error *error) {
    const Topic *topics = comparison->topics;
    name = *name ? name : LONE_SERIES;
    size_t count = comparison->topic_count, best = count;
    for (size_t i = 0; i < count; i++) {
        const Identity *known = &topics[i].identity;
        /* A topic that only failed has no labels, and is known by its name. */
        bool fits = known->all.length > 0 ? identity_fits(known, identity)
                                          : strcmp(topics[i].name, name) == 0;
        if (fits && (best == count || known->telling.length > topics[best].identity.telling.length))
            best = i;
    }
    if (best == count)
        TRY(add_topic(comparison, name, time_topic, error));
    return add_entry(comparison,
                     (Entry){.topic = best, .n = size_of(n), .reading = {NAN, 0}, .failed = true},
                     error);
}

/* A trace is one run, and says nothing of how runs vary. The device's times sum many launches, as a
 * summary does; the host's take in whatever else the machine was doing. */
static const Topic device_time = {
    .unit = UNIT_SECONDS, .better = BETTER_LOWER, .drift = MOST_DRIFT};
static const Topic host_time = {
    .unit = UNIT_SECONDS, .better = BETTER_LOWER, .drift = WILD_LEAST_OF_TWO};

/* Each time takes a place in *logs. */
static Status add_traced(Comparison *comparison, const char *name, Topic topic, double value,
                         double **logs, Error *error) {
    Entry entry = {.n = NAN, .reading = {value, 0}};
    if (!topic.exact && !(value > 0))
        return STATUS_OK;
    if (!topic.exact) {
        **logs = log(value);
        entry.evidence =
            (Evidence){.logs = (*logs)++, .count = 1, .deviation = NAN, .drift = topic.drift};
    }
    while (entry.topic < comparison->topic_count &&
           (comparison->topics[entry.topic].kernel != topic.kernel ||
            strcmp(comparison->topics[entry.topic].name, name) != 0))
        entry.topic++;
    if (entry.topic == comparison->topic_count)
        TRY(add_topic(comparison, name, topic, error));
    return add_entry(comparison, entry, error);
}

/* A kernel that ran on several devices has a row for each, which its first row sums. */
static Status add_kernel(Comparison *comparison, const Trace *trace, size_t index, double **logs,
                         Error *error) {
    const char *name = trace->kernels[index].name;
    double seconds = 0, launches = 0;
    for (size_t i = 0; i < trace->kernel_count; i++) {
        if (strcmp(trace->kernels[i].name, name) != 0)
            continue;
        if (i < index)
            return STATUS_OK;
        seconds += fmax(trace->kernels[i].values[FIELD_DEVICE_TIME], 0);
        launches += trace->kernels[i].values[FIELD_LAUNCHES];
    }
    Topic time = device_time;
    time.kernel = true;
    TRY(add_traced(comparison, name, time, seconds, logs, error));
    char counted[TRACE_NAME_SIZE + 16];
    string_format(counted, sizeof counted, "%s launches", name);
    /* Work that moves from one kernel to another is no harm: the total of launches is the gate. */
    return add_traced(comparison, counted, (Topic){.better = BETTER_NEITHER, .exact = true},
                      launches, logs, error);
}

Status comparison_add_trace(Comparison *comparison, const Trace *trace, Error *error) {
    const Topic count = {.better = BETTER_LOWER, .exact = true};
    const Topic bytes = {.unit = UNIT_BYTES, .better = BETTER_LOWER, .exact = true};
    const double *totals = trace->totals;
    Analysis analysis = trace_analyse(trace);
    bool timed = !trace->unseen[UNSEEN_CLOCK], called = !trace->unseen[UNSEEN_CALLS];
    const struct {
        const char *name;
        Topic topic;
        double value;
        bool shown;
    } rows[] = {
        {total_names[TOTAL_WALL_TIME], host_time, analysis.seconds, timed},
        {total_names[TOTAL_ACTIVE_TIME], host_time, analysis.active, called},
        {total_names[TOTAL_COVERED_TIME], host_time, totals[TOTAL_COVERED_TIME], !timed},
        {field_names[FIELD_DEVICE_TIME], device_time, analysis.device_busy, true},
        {total_names[TOTAL_COPY_DEVICE_TIME], device_time, totals[TOTAL_COPY_DEVICE_TIME],
         !timed && totals[TOTAL_COPY_DEVICE_TIME] > 0},
        {total_names[TOTAL_LAUNCHES], count, totals[TOTAL_LAUNCHES], true},
        {total_names[TOTAL_WAITS], count, totals[TOTAL_WAITS], totals[TOTAL_CALLS] > 0 || called},
        {total_names[TOTAL_READBACKS], count, totals[TOTAL_READBACKS], called},
        {total_names[TOTAL_BUILDS], count, totals[TOTAL_BUILDS], called},
        {"transfer_bytes", bytes, totals[TOTAL_READ_BYTES] + totals[TOTAL_WRITE_BYTES],
         !trace->unseen[UNSEEN_TRANSFERS]}};
    double *logs = reserve_logs(comparison, COUNT_OF(rows) + trace->kernel_count);
    if (!logs)
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (rows[i].shown)
            TRY(add_traced(comparison, rows[i].name, rows[i].topic, rows[i].value, &logs, error));
    for (size_t i = 0; i < trace->kernel_count; i++)
        TRY(add_kernel(comparison, trace, i, &logs, error));
    /* A program that crashed early would look faster. The first topic is the wall time. */
    Entry crash = {.n = NAN, .reading = {NAN, 0}, .failed = true};
    return trace_ended_badly(trace) ? add_entry(comparison, crash, error) : STATUS_OK;
}
