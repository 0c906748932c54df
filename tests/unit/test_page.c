/* The files that charts and pages write, with the real gnuplot and with stand-ins. */
#include "unit.h"

#include "render/gnuplot/gnuplot.h"
#include "render/page/page.h"

#include <ftw.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static const char hostile[] = "`touch a`\"; system \"touch b\n!touch c\n<img src=x>&#x0;]]>%s\\n@x "
                              "[l](u)|*b*\033[2J\xff\xef\xbf\xbf";

static char folder[] = "/tmp/perfmodel-test-XXXXXX";
static Chart chart;
static Page page;
static Text file;

static int remove_entry(const char *path, const struct stat *info, int kind, struct FTW *walk) {
    (void)info, (void)kind, (void)walk;
    return remove(path);
}

static void leave(void) {
    chart_free(&chart);
    page_free(&page);
    text_free(&file);
    ck_assert_int_eq(nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS), 0);
}

/* Works in a new folder, on a chart that has `name` wherever a name can be. */
static void enter(const char *name) {
    ck_assert(mkdtemp(folder) && chdir(folder) == 0);
    chart_title(&chart, "%s", name);
    chart.x = chart.y = chart_axis(name, UNIT_SECONDS);
    chart_layer(&chart, LAYER_LINE, INK_SERIES, name);
    chart_point(&chart, 1, 1);
    chart_point(&chart, 100, 50);
    chart_regime(&chart, 0, INFINITY, INK_BLUE, name);
    chart_note(&chart, 1, 1, INK_DARK, "%s", name);
    chart_bar(chart_add_panel(&chart), name, 1, INK_GREEN, name);
}

static const char *contents(const char *path) {
    text_free(&file);
    ASSERT_OK(file_read(path, 1 << 24, &file, &error));
    return text_string(&file);
}

static void put(const char *path, const char *string) {
    text_free(&file);
    text_add(&file, string);
    ASSERT_OK(file_write(path, &file, &error));
}

/* Leaves nothing on PATH but a shell script named gnuplot; nothing at all for NULL. */
static void mock_gnuplot(const char *commands) {
    setenv("PATH", folder, 1);
    if (!commands)
        return;
    char script[512];
    string_format(script, sizeof script, "#!/bin/sh\n%s\n", commands);
    put("gnuplot", script);
    ck_assert_int_eq(chmod("gnuplot", 0700), 0);
}

#define ASSERT_HAS(path, part)                                                                     \
    ck_assert_msg(strstr(contents(path), part), "%s lacks %s", path, part)
#define ASSERT_LACKS(path, part)                                                                   \
    ck_assert_msg(!strstr(contents(path), part), "%s has %s", path, part)

static void assert_gnuplot_fails(const char *commands, const char *reason) {
    mock_gnuplot(commands);
    Text script = {0}, picture = {0};
    ck_assert_int_eq(chart_draw(&chart, "a.svg", &script, &picture, &error), STATUS_FAILED);
    ck_assert_msg(strstr(error.message, reason) && strstr(error.message, "gnuplot-nox") &&
                      !strchr(error.message, '\n'),
                  "%s", error.message);
    ck_assert(strstr(text_string(&script), "set terminal svg"));
    text_free(&script);
    text_free(&picture);
}

TEST(a_broken_gnuplot_is_explained_and_loses_nothing) {
    enter("plain");
    assert_gnuplot_fails(NULL, "not found");
    assert_gnuplot_fails("echo; echo '   line 3: unknown terminal' >&2; exit 1",
                         "(line 3: unknown terminal)");
    assert_gnuplot_fails("exit 0", "no whole picture");
    assert_gnuplot_fails("echo '<?xml version=\"1.0\"?><svg><g> and then the disk was full'",
                         "no whole picture");
    assert_gnuplot_fails("kill -KILL $$", "Killed");
    assert_gnuplot_fails("printf '<?xml version=\"1.0\"?><svg><text>10 \\030s</text></svg>'",
                         "control bytes");
    leave();
}

TEST(a_bad_file_name_is_refused_early) {
    enter("plain");
    ASSERT_REFUSED(chart_check_name("a.jpg", &error), ".svg, .png or .pdf");
    ASSERT_REFUSED(chart_check_name("a.svg/b", &error), ".svg, .png or .pdf");
    ASSERT_OK(chart_check_name("a.PNG", &error));
    ASSERT_OK(chart_check_name("-", &error));
    leave();
}

TEST(names_stay_text_in_scripts_and_on_the_terminal) {
    enter(hostile);
    ASSERT_OK(gnuplot_script(&chart, (Picture){PICTURE_PNG, false, hostile}, &file, &error));
    ck_assert(!strpbrk(file.data, "`@\033") && !strstr(file.data, "system \"") &&
              !strstr(file.data, "\n!"));
    FILE *stream = fopen("terminal", "w");
    ASSERT_OK(chart_print(&chart, stream, &error));
    fclose(stream);
    ASSERT_HAS("terminal", "`touch a`");
    ASSERT_LACKS("terminal", "\033");
    leave();
}

/* gnuplot's versions disagree on a digit after an escape that starts with 0. */
TEST(escapes_have_three_digits_and_no_digit_after_them) {
    enter("10 µs #12 x3");
    ASSERT_OK(gnuplot_script(&chart, (Picture){PICTURE_SVG}, &file, &error));
    ck_assert(strstr(file.data, "\"10 \\302\\265s \\043\\061\\062 x3\""));
    leave();
}

static void write_page(const char *name, size_t rows) {
    Results table;
    results_init(
        &table, (ResultColumn[]){{"name", name, SHOW_TEXT}, {"n", "n", SHOW_COUNT}, {"hidden"}}, 3);
    for (size_t i = 1; i <= rows; i++) {
        results_text(&table, name);
        results_number(&table, (double)i);
        results_text(&table, "unseen");
    }
    ASSERT_OK(page_start(&page, "out", name, name, &error));
    page_finding(&page, TONE_FAULT, name, "%s", name);
    page_finding(&page, TONE_ADVICE, NULL, "set wait_every to 0");
    page_heading(&page, 1, "%s", name);
    page_paragraph(&page, "%s", name);
    page_chart(&page, "../A b", &chart);
    page_chart(&page, "a/b", &chart);
    page_chart(&page, "empty", &(Chart){0});
    page_details_begin(&page, name);
    page_fact(&page, name, "%s", name);
    page_table(&page, &table);
    page_details_end(&page);
    ASSERT_OK(page_finish(&page, &error));
    results_free(&table);
    ASSERT_OK(folder_create("out", &error));
    for (size_t i = 0; i < page.files.count; i++)
        put(page.files.entries[i].key, page.files.entries[i].value);
}

TEST(a_page_without_gnuplot_is_whole_and_its_names_stay_text) {
    enter(hostile);
    mock_gnuplot(NULL);
    write_page(hostile, 2);
    ck_assert(page.gnuplot_failed && strstr(page.gnuplot_error.message, "install"));
    ck_assert(file_exists("out/a-b.gp") && file_exists("out/a-b-2.gp") &&
              !file_exists("out/empty.gp"));
    ASSERT_HAS("out/index.html", "gnuplot-nox");
    ASSERT_HAS("out/index.html", "</html>");
    ASSERT_HAS("out/index.html", "&lt;img src=x&gt;&amp;#x0;");
    ASSERT_LACKS("out/index.html", "<img");
    ASSERT_LACKS("out/index.html", "unseen");
    ASSERT_HAS("out/index.md", "\\[l\\](u)\\|\\*b\\*");
    ASSERT_HAS("out/index.md", "\n- set wait_every to 0\n");
    ASSERT_LACKS("out/index.md", "<img");
    ASSERT_LACKS("out/index.md", ".svg");
    leave();
}

TEST(a_page_embeds_its_pictures_and_caps_its_tables) {
    enter("plain");
    mock_gnuplot("echo '<?xml version=\"1.0\"?><svg ><title>Gnuplot</title><g id=\"k\"><text> "
                 "id=\"t\"</text></g></svg>'");
    write_page("plain", 5000);
    ck_assert(!page.gnuplot_failed);
    ASSERT_HAS("out/index.html",
               "<svg class=\"wide\" ><g id=\"c2-k\"><text> id=\"t\"</text></g></svg>");
    ASSERT_HAS("out/index.html", "<svg class=\"narrow\" ><g id=\"c5-k\">");
    ASSERT_HAS("out/index.md", "![plain](a-b-2.svg)");
    ASSERT_HAS("out/index.md", "200 of 5,000 rows");
    ASSERT_HAS("out/index.md", "|---|--:|\n| plain | 1 |\n");
    ASSERT_HAS("out/index.md", "| plain | 5,000 |\n");
    leave();
}

TEST(a_table_drops_its_empty_columns_and_becomes_cards_where_it_has_no_room) {
    static const char *const classes[] = {"\"table\"", " over-phone", " over-tablet",
                                          " over-desktop"};
    for (size_t i = 0; i < COUNT_OF(classes); i++) {
        ResultColumn columns[13] = {{"none", "unknown", SHOW_SECONDS}};
        size_t count = 4 + 3 * i;
        for (size_t k = 1; k < count; k++)
            columns[k] = (ResultColumn){"n", "a \"size\"", SHOW_COUNT};
        Results table;
        results_init(&table, columns, count);
        for (size_t k = 0; k < count; k++)
            results_number(&table, k > 0 ? 1e6 : NAN);
        ASSERT_OK(page_start(&page, "out", "title", NULL, &error));
        page_table(&page, &table);
        ck_assert(strstr(page.html.data, classes[i]) && !strstr(page.html.data, "unknown"));
        ck_assert_int_eq(strstr(page.html.data, "data-label=\"a &quot;size&quot;\"") != NULL,
                         i > 0);
        page_free(&page);
        results_free(&table);
    }
}
