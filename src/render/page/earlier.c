/* The files of the page that a folder already holds. */
#include "base/seal.h"
#include "render/page/markup.h"
#include "render/page/page.h"

#include <string.h>

/* Returns whether it is as perfmodel wrote it. */
static bool read_file(const char *folder, const char *name, Text *contents) {
    char path[PATH_SIZE];
    string_format(path, sizeof path, "%s/%s", folder, name);
    return seal_read(path, contents).state == SEAL_INTACT;
}

bool page_is_html(const char *path) {
    return string_starts_with(file_start(path).text, HTML_SIGNATURE);
}

/* The stem of the chart that a line of index.md shows or excuses, cut out in place; else NULL. */
static const char *find_stem(char *line) {
    bool shown = string_starts_with(line, "![") && string_ends_with(line, ".svg)");
    if (!shown && !(string_starts_with(line, "Not drawn: ") && string_ends_with(line, ".gp.")))
        return NULL;
    line[strlen(line) - strlen(shown ? ".svg)" : ".gp.")] = '\0';
    const char *before = strrchr(line, shown ? '(' : ' ');
    return before && !strchr(before, '/') ? before + 1 : NULL;
}

/* The page holds a copy of each picture, so one that differs was drawn by someone else since. */
static Status list_chart(const char *folder, const char *stem, size_t number, const char *html,
                         Header *paths, Error *error) {
    char picture[PATH_SIZE], script[PATH_SIZE];
    string_format(picture, sizeof picture, "%s/%s.svg", folder, stem);
    chart_script_path(picture, script);
    Text svg = {0}, copy = {0}, commands = {0};
    bool sealed = read_file(folder, path_name(picture), &svg);
    html_add_svg(&copy, text_string(&svg), "wide", 2 * number);
    bool unchanged = sealed && !copy.failed && strstr(html, text_string(&copy));
    /* A PNG or a PDF of the same name may have taken the script over. */
    bool with_script = (unchanged || !file_exists(picture)) &&
                       read_file(folder, path_name(script), &commands) &&
                       strstr(text_string(&commands), "set terminal svg");
    text_free(&svg);
    text_free(&copy);
    text_free(&commands);
    if (unchanged)
        TRY(header_add(paths, picture, "", error));
    return with_script ? header_add(paths, script, "", error) : STATUS_OK;
}

Status page_list_charts(const char *folder, Header *paths, Error *error) {
    Text markdown = {0}, html = {0};
    read_file(folder, "index.md", &markdown);
    read_file(folder, "index.html", &html);
    Status status = STATUS_OK;
    size_t number = 0;
    char *cursor = markdown.data;
    for (char *line; cursor && status == STATUS_OK && (line = string_next_line(&cursor));) {
        const char *stem = find_stem(line);
        if (stem)
            status = list_chart(folder, stem, ++number, text_string(&html), paths, error);
    }
    text_free(&markdown);
    text_free(&html);
    return status;
}
