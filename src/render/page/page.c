#include "render/page/page.h"

#include "render/gnuplot/gnuplot.h"
#include "render/page/markup.h"

#include <ctype.h>
#include <string.h>

enum { LIST_NONE, LIST_FINDINGS, LIST_FACTS };
enum { LINE_SIZE = 8192, STEM_SIZE = 64, LONGEST_STEM = 48 };

static void add_markup(Page *page, const char *html, const char *markdown) {
    text_add(&page->html, html);
    text_add(&page->markdown, markdown);
}

static void add_words(Page *page, const char *words) {
    html_add(&page->html, words);
    markdown_add(&page->markdown, words);
}

static void enter_list(Page *page, int list) {
    static const char *const opening[] = {"", "<ul>\n", "<dl>\n"};
    static const char *const closing[] = {"", "</ul>\n", "</dl>\n"};
    if (page->open_list == list)
        return;
    add_markup(page, closing[page->open_list], page->open_list == LIST_NONE ? "" : "\n");
    text_add(&page->html, opening[list]);
    page->open_list = list;
}

static void add_block(Page *page, const char *tag, const char *attributes, const char *lead,
                      const char *words) {
    enter_list(page, LIST_NONE);
    text_printf(&page->html, "<%s%s>", tag, attributes);
    text_add(&page->markdown, lead);
    add_words(page, words);
    text_printf(&page->html, "</%s>\n", tag);
    text_add(&page->markdown, "\n\n");
}

PRINTF_LIKE(2, 3) static void add_note(Page *page, const char *format, ...) {
    char line[LINE_SIZE];
    FORMAT_LINE(line, format);
    add_block(page, "p", " class=\"note\"", "", line);
}

Status page_start(Page *page, const char *folder, const char *title, const char *subtitle,
                  Error *error) {
    *page = (Page){0};
    if (strlen(folder) + 2 * STEM_SIZE > sizeof page->folder)
        return FAIL(error, STATUS_BAD_INPUT, "'%.60s' is too long for a folder's name", folder);
    string_copy(page->folder, sizeof page->folder, folder);
    text_add(&page->html, HTML_SIGNATURE);
    html_add(&page->html, title);
    text_printf(&page->html, "</title>\n<style>\n%s</style>\n</head>\n<body>\n<main>\n",
                html_style);
    add_block(page, "h1", "", "# ", title);
    if (subtitle && *subtitle)
        add_block(page, "p", " class=\"subtitle\"", "", subtitle);
    return STATUS_OK;
}

void page_heading(Page *page, int level, const char *format, ...) {
    char line[LINE_SIZE];
    FORMAT_LINE(line, format);
    add_block(page, level <= 1 ? "h2" : "h3", "", level <= 1 ? "## " : "### ", line);
}

void page_paragraph(Page *page, const char *format, ...) {
    char line[LINE_SIZE];
    FORMAT_LINE(line, format);
    add_block(page, "p", "", "", line);
}

void page_finding(Page *page, Tone tone, const char *subject, const char *format, ...) {
    static const char *const items[] = {"<li>", "<li class=\"fault\">", "<li class=\"advice\">"};
    char line[LINE_SIZE];
    FORMAT_LINE(line, format);
    enter_list(page, LIST_FINDINGS);
    add_markup(page, items[tone], "- ");
    if (subject && *subject) {
        add_markup(page, "<strong>", "**");
        add_words(page, subject);
        add_markup(page, ":</strong> ", ":** ");
    }
    add_words(page, line);
    add_markup(page, "</li>\n", "\n");
}

void page_findings(Page *page, const Findings *findings, bool listed) {
    page->html.failed |= findings->sentences.failed;
    for (size_t i = 0; i < findings->count; i++)
        if (listed)
            page_finding(page, TONE_PLAIN, NULL, "%s", findings_sentence(findings, i));
        else
            page_paragraph(page, "%s", findings_sentence(findings, i));
}

void page_fact(Page *page, const char *key, const char *format, ...) {
    char line[LINE_SIZE];
    FORMAT_LINE(line, format);
    if (!*line)
        return;
    enter_list(page, LIST_FACTS);
    add_markup(page, "<dt>", "- ");
    add_words(page, key);
    add_markup(page, "</dt><dd>", ": ");
    add_words(page, line);
    add_markup(page, "</dd>\n", "\n");
}

void page_table(Page *page, const Results *results) {
    size_t rows = results_row_count(results);
    page->html.failed |= results->strings.failed;
    if (rows == 0)
        return;
    enter_list(page, LIST_NONE);
    if (rows > PAGE_MAX_ROWS)
        add_note(page, "%d of %s rows are shown, evenly spaced; --format csv gives them all.",
                 PAGE_MAX_ROWS, count_format((double)rows).text);
    markup_table(&page->html, &page->markdown, results,
                 rows < PAGE_MAX_ROWS ? rows : PAGE_MAX_ROWS);
}

static const char *path_of(const Page *page, const char *stem, const char *extension,
                           char path[PATH_SIZE]) {
    string_format(path, PATH_SIZE, "%s/%s.%s", page->folder, stem, extension);
    return path;
}

static void add_file(Page *page, const char *stem, const char *extension, const Text *contents) {
    char path[PATH_SIZE];
    if (page->status == STATUS_OK)
        page->status = text_status(contents, &page->error);
    if (page->status == STATUS_OK)
        page->status = header_add(&page->files, path_of(page, stem, extension, path),
                                  text_string(contents), &page->error);
}

/* Small letters, digits and hyphens are safe in a path, a link and a shell alike. */
static void choose_stem(const Page *page, const char *name, char stem[STEM_SIZE]) {
    char plain[LONGEST_STEM + 2] = "", path[PATH_SIZE];
    size_t length = 0;
    for (const char *at = name; *at && length < LONGEST_STEM; at++) {
        if (!isalnum((unsigned char)*at))
            continue;
        if (length > 0 && !isalnum((unsigned char)at[-1]))
            plain[length++] = '-';
        plain[length++] = (char)tolower((unsigned char)*at);
    }
    const char *base = length > 0 ? plain : "chart";
    string_copy(stem, STEM_SIZE, base);
    for (size_t number = 2; *header_get(&page->files, path_of(page, stem, "gp", path)); number++)
        string_format(stem, STEM_SIZE, "%s-%zu", base, number);
}

/* Returns false if it could not be drawn. The wide layout's script is kept in any case. */
static bool draw_chart(Page *page, const Chart *chart, const char *stem, bool narrow, Text *svg) {
    char name[STEM_SIZE + sizeof ".svg"];
    string_format(name, sizeof name, "%s.svg", stem);
    Text script = {0};
    page->status =
        gnuplot_script(chart, (Picture){PICTURE_SVG, narrow, name}, &script, &page->error);
    if (!narrow)
        add_file(page, stem, "gp", &script);
    bool drawn = page->status == STATUS_OK &&
                 gnuplot_run(&script, PICTURE_SVG, svg, &page->gnuplot_error) == STATUS_OK;
    text_free(&script);
    return drawn;
}

static void excuse_chart(Page *page, const Chart *chart, const char *stem) {
    if (!page->gnuplot_failed)
        add_note(page, "Charts are missing: %s.", page->gnuplot_error.message);
    page->gnuplot_failed = true;
    add_note(page, "Not drawn: %s. Its script is %s.gp.", chart->title, stem);
}

/* The page holds two layouts, and its style shows the one that suits the screen. */
void page_chart(Page *page, const char *name, const Chart *chart) {
    if (page->status != STATUS_OK || chart_is_empty(chart))
        return;
    char stem[STEM_SIZE];
    Text wide = {0}, narrow = {0};
    enter_list(page, LIST_NONE);
    choose_stem(page, name, stem);
    page->chart_count++;
    if (draw_chart(page, chart, stem, false, &wide) &&
        draw_chart(page, chart, stem, true, &narrow)) {
        add_file(page, stem, "svg", &wide);
        add_markup(page, "<figure role=\"img\" aria-label=\"", "![");
        add_words(page, chart->title);
        add_markup(page, "\">\n", "](");
        html_add_svg(&page->html, text_string(&wide), "wide", 2 * page->chart_count);
        html_add_svg(&page->html, text_string(&narrow), "narrow", 2 * page->chart_count + 1);
        text_add(&page->html, "</figure>\n");
        text_printf(&page->markdown, "%s.svg)\n\n", stem);
    } else {
        excuse_chart(page, chart, stem);
    }
    text_free(&wide);
    text_free(&narrow);
}

void page_details_begin(Page *page, const char *summary) {
    enter_list(page, LIST_NONE);
    add_markup(page, "<details>\n<summary>", "**");
    add_words(page, summary);
    add_markup(page, "</summary>\n", "**\n\n");
}

void page_details_end(Page *page) {
    enter_list(page, LIST_NONE);
    text_add(&page->html, "</details>\n");
}

Status page_finish(Page *page, Error *error) {
    enter_list(page, LIST_NONE);
    add_markup(page, "</main>\n</body>\n</html>\n", MARKDOWN_SIGNATURE);
    add_file(page, "index", "md", &page->markdown);
    add_file(page, "index", "html", &page->html);
    return page->status == STATUS_OK ? STATUS_OK
                                     : FAIL(error, page->status, "%s", page->error.message);
}

void page_free(Page *page) {
    text_free(&page->html);
    text_free(&page->markdown);
    header_free(&page->files);
}
