#include "cli/output_kind.h"

#include "io/trace/trace_file.h"
#include "render/page/page.h"

#include <sys/stat.h>

static bool has_picture_name(const char *path) {
    Error ignored;
    return chart_check_name(path, &ignored) == STATUS_OK;
}

static bool page_path(const char *markdown, char path[PATH_SIZE]) {
    string_format(path, PATH_SIZE, "%.*sindex.html", (int)(path_name(markdown) - markdown),
                  markdown);
    return true;
}

static const struct {
    const char *noun, *start;
    bool (*is)(const char *path); /* if its start does not tell */
    /* If nothing but a seal marks it as ours: the file that is written with it, and its kind. */
    bool (*find_companion)(const char *path, char companion[PATH_SIZE]);
    OutputKind companion;
} kinds[] = {
    [OUTPUT_RUNS] = {"a runs file", "# format: perfmodel-runs "},
    [OUTPUT_PROFILE] = {"a profile", "# format: perfmodel-profile "},
    [OUTPUT_NETWORK] = {"a network file", "# format: perfmodel-network "},
    [OUTPUT_TRACE] = {"a trace", NULL, trace_path_is},
    [OUTPUT_MODEL] = {"a learned model", "# The main loop of "},
    [OUTPUT_PICTURE] = {"a chart", NULL, has_picture_name, chart_script_path, OUTPUT_SCRIPT},
    [OUTPUT_SCRIPT] = {"a chart's script", NULL, chart_is_script},
    [OUTPUT_HTML] = {"a page", NULL, page_is_html},
    [OUTPUT_MARKDOWN] = {"a page", "# ", NULL, page_path, OUTPUT_HTML},
};

const char *output_kind_noun(OutputKind kind) {
    return kinds[kind].noun;
}

static Occupant inspect(const char *path, OutputKind kind, Completeness *completeness) {
    static const Occupant by_seal[] = {[SEAL_ABSENT] = OCCUPANT_UNSEALED,
                                       [SEAL_BROKEN] = OCCUPANT_EDITED,
                                       [SEAL_INTACT] = OCCUPANT_OWN};
    struct stat info;
    if (lstat(path, &info) != 0)
        return OCCUPANT_NONE;
    if (stat(path, &info) != 0 || !S_ISREG(info.st_mode))
        return OCCUPANT_FOREIGN;
    if (info.st_size == 0)
        return OCCUPANT_NONE;
    if (kinds[kind].is ? !kinds[kind].is(path)
                       : !string_starts_with(file_start(path).text, kinds[kind].start))
        return OCCUPANT_FOREIGN;
    Text contents = {0};
    Seal seal = seal_read(path, &contents);
    text_free(&contents);
    *completeness = seal.completeness;
    return by_seal[seal.state];
}

Occupant output_occupant(const char *path, OutputKind kind, Completeness *completeness) {
    char companion[PATH_SIZE];
    Occupant occupant = inspect(path, kind, completeness);
    if (occupant != OCCUPANT_UNSEALED || !kinds[kind].find_companion)
        return occupant;
    return kinds[kind].find_companion(path, companion) &&
                   inspect(companion, kinds[kind].companion, completeness) == OCCUPANT_UNSEALED
               ? OCCUPANT_UNSEALED
               : OCCUPANT_FOREIGN;
}
