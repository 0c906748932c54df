#include "render/gnuplot/gnuplot.h"

#include <string.h>
#include <strings.h>

static Status find_kind(const char *path, PictureKind *kind, Error *error) {
    static const char *const extensions[PICTURE_COUNT] = {".svg", ".png", ".pdf"};
    const char *extension = strrchr(path_name(path), '.');
    for (*kind = 0; extension && *kind < PICTURE_COUNT; ++*kind)
        if (strcasecmp(extension, extensions[*kind]) == 0)
            return STATUS_OK;
    return FAIL(error, STATUS_BAD_INPUT,
                "%s: a chart's name must end in .svg, .png or .pdf, or be - for the terminal",
                path);
}

Status chart_check_name(const char *path, Error *error) {
    PictureKind kind = PICTURE_SVG;
    return strcmp(path, "-") == 0 ? STATUS_OK : find_kind(path, &kind, error);
}

bool chart_script_path(const char *picture, char path[PATH_SIZE]) {
    const char *extension = strrchr(path_name(picture), '.');
    if (extension)
        string_format(path, PATH_SIZE, "%.*s.gp", (int)(extension - picture), picture);
    return extension != NULL;
}

bool chart_is_script(const char *path) {
    FileStart start = file_start(path);
    /* A user's copy of a script still names the picture that it came from. The name is compared up
     * to its extension, or its first escape. */
    const char *lead = "set output \"./", *picture = strstr(start.text, lead);
    if (!picture || !string_starts_with(start.text, GNUPLOT_SIGNATURE))
        return false;
    picture += strlen(lead);
    size_t stem = strlen(path_name(path)) - strlen("gp"), plain = strcspn(picture, "\\");
    return strncmp(picture, path_name(path), plain < stem ? plain : stem) == 0;
}

Status chart_draw(const Chart *chart, const char *path, Text *script, Text *picture, Error *error) {
    Picture wanted = {.file_name = path_name(path)};
    TRY(find_kind(path, &wanted.kind, error));
    TRY(gnuplot_script(chart, wanted, script, error));
    return gnuplot_run(script, wanted.kind, picture, error);
}
