#include "io/import/clpeak.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

/* The best of a section's lines that start with `label` is the metric. */
static const struct {
    const char *section, *label;
    Metric metric;
} sources[] = {
    {"Global memory bandwidth", "float", METRIC_BANDWIDTH},
    {"Single-precision compute", "float", METRIC_FLOPS_F32},
    {"Double-precision compute", "double", METRIC_FLOPS_F64},
    {"Half-precision compute", "half", METRIC_FLOPS_F16},
    {"Transfer bandwidth", "enqueueWriteBuffer", METRIC_UPLOAD},
    {"Transfer bandwidth", "enqueueReadBuffer", METRIC_DOWNLOAD},
};

typedef struct {
    Profile *profile;
    const char *section;
    size_t devices;
} ClpeakReader;

bool clpeak_is(const char *text) {
    if (!strstr(text, "Device") || (!strstr(text, "Platform") && !strcasestr(text, "Backend")))
        return false;
    for (size_t i = 0; i < COUNT_OF(sources); i++)
        if (strstr(text, sources[i].section))
            return true;
    return false;
}

static Status read_rate(ClpeakReader *reader, Metric metric, const char *label, const char *value,
                        Error *error) {
    double rate = 0;
    if (!number_parse(value, &rate)) {
        /* Mapped or skipped tests print "inf" or words; a decimal comma must not pass as one. */
        if (number_scan(value, &rate) == 0)
            return STATUS_OK;
        return FAIL(error, STATUS_BAD_INPUT, "'%.40s' is not a number with a decimal point", value);
    }
    rate *= strstr(reader->section, "(TFLOPS)") ? 1e12 : 1e9;
    if (rate <= profile_value(reader->profile, metric))
        return STATUS_OK;
    TRY(metric_check(metric, rate, error));
    char note[FIGURE_NOTE_SIZE];
    string_format(note, sizeof note, "clpeak %s%s", label,
                  metric == METRIC_BANDWIDTH ? ", reads only" : "");
    profile_set(reader->profile, metric, rate, 0, note);
    return STATUS_OK;
}

/* The log does not give the device's type, so its name must. */
static Status name_device(Profile *profile, const char *name, Error *error) {
    static const char *const processors[] = {"cpu",  "pthread", "processor", "core(tm)",
                                             "xeon", "epyc",    "ryzen",     "opteron"};
    for (size_t i = 0; i < COUNT_OF(processors); i++)
        if (string_contains(name, processors[i]))
            TRY(header_set(&profile->header, "type", "cpu", error));
    return header_set(&profile->header, "device", name, error);
}

/* clpeak 1 writes "Device", and clpeak 2 "Device 0" or "Vulkan Device". */
static bool is_heading(const char *label, const char *word) {
    const char *at = strstr(label, word);
    return at && !at[strlen(word) + strspn(at + strlen(word), " 0123456789")];
}

static Status read_line(ClpeakReader *reader, char *line, Error *error) {
    Profile *profile = reader->profile;
    char *value = strchr(line, ':');
    if (value)
        *value++ = '\0';
    const char *label = string_trim(line);
    if (value && is_heading(label, "Device") && ++reader->devices == 1)
        return name_device(profile, string_trim(value), error);
    if (value && is_heading(label, "Platform") && reader->devices == 0)
        return header_set(&profile->header, "platform", string_trim(value), error);
    if (reader->devices > 1)
        return header_set(&profile->header, "note",
                          "the log holds several devices; this is the first", error);
    if (string_starts_with(label, "No double precision"))
        string_copy(profile->figures[METRIC_FLOPS_F64].note, FIGURE_NOTE_SIZE, FIGURE_UNSUPPORTED);
    if (!value) {
        if (*label)
            reader->section = label;
        return STATUS_OK;
    }
    value = string_trim(value);
    double units = 0;
    if (strcmp(label, "Driver version") == 0)
        return header_set(&profile->header, "driver", value, error);
    if (strcmp(label, "Compute units") == 0 && number_parse(value, &units) && units >= 1 &&
        units < 1e9)
        profile_set(profile, METRIC_UNITS, units, 0, "");
    for (size_t i = 0; i < COUNT_OF(sources); i++)
        if (string_starts_with(reader->section, sources[i].section) &&
            string_starts_with(label, sources[i].label))
            return read_rate(reader, sources[i].metric, label, value, error);
    return STATUS_OK;
}

Status clpeak_parse(const char *source, const char *text, Profile *profile, Error *error) {
    TRY(header_set(&profile->header, "source", PROFILE_CLPEAK, error));
    char *copy = strdup(text), *cursor = copy;
    if (!copy)
        return FAIL_MEMORY(error);
    ClpeakReader reader = {.profile = profile, .section = ""};
    Status status = STATUS_OK;
    size_t number = 0;
    for (char *line; status == STATUS_OK && (line = string_next_line(&cursor)); number++)
        status = read_line(&reader, line, error);
    free(copy);
    return BLAME(status, error, "%s:%zu", source, number);
}
