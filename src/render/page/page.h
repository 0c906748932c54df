/* A report, built once from top to bottom, in memory, as the files of a folder: a self-contained
 * index.html, an index.md, and each chart's .svg and .gp. All text is plain, and may come from a
 * stranger. The first failure is remembered, and reported by page_finish. */
#ifndef PERFMODEL_RENDER_PAGE_PAGE_H
#define PERFMODEL_RENDER_PAGE_PAGE_H

#include "base/file.h"
#include "base/header.h"
#include "render/chart/chart.h"
#include "render/results.h"

/* A longer table is shown as evenly spaced rows, and the page says so. */
enum { PAGE_MAX_ROWS = 200 };

/* How a finding is marked. */
typedef enum { TONE_PLAIN, TONE_FAULT, TONE_ADVICE } Tone;

typedef struct {
    char folder[PATH_SIZE];
    Text html, markdown;
    Header files; /* each path, with its contents */
    size_t chart_count;
    int open_list;
    Status status;
    Error error;
    /* Set if gnuplot is missing or failed. The page is whole without its pictures, and says why;
     * page_finish still succeeds, and the caller should print gnuplot_error as a note. */
    bool gnuplot_failed;
    Error gnuplot_error;
} Page;

/* `subtitle` may be NULL. Call page_free whatever the status. */
Status page_start(Page *page, const char *folder, const char *title, const char *subtitle,
                  Error *error);
/* Level 1 is a section, level 2 a part of one. */
void page_heading(Page *page, int level, const char *format, ...) PRINTF_LIKE(3, 4);
void page_paragraph(Page *page, const char *format, ...) PRINTF_LIKE(2, 3);
/* Findings that follow one another make one list. `subject`, in bold before it, may be NULL. */
void page_finding(Page *page, Tone tone, const char *subject, const char *format, ...)
    PRINTF_LIKE(4, 5);
/* Adds each as a paragraph, or all as such a list. */
void page_findings(Page *page, const Findings *findings, bool listed);
/* Facts also make one list. One with an empty value is left out. */
void page_fact(Page *page, const char *key, const char *format, ...) PRINTF_LIKE(3, 4);
/* The columns that have a heading and a value, without the summary or `next`. */
void page_table(Page *page, const Results *results);
/* Draws it now, so the chart may be freed; an empty one is left out. Its files are named after
 * the letters and digits of `name`, made unique. */
void page_chart(Page *page, const char *name, const Chart *chart);
/* What is added between these two is folded away on a screen, under `summary`. */
void page_details_begin(Page *page, const char *summary);
void page_details_end(Page *page);

/* Completes `files`, which are the caller's to write. */
Status page_finish(Page *page, Error *error);
void page_free(Page *page);

/* Whether the file starts as a page's index.html does. */
bool page_is_html(const char *path);
/* Adds, as keys, the paths of the charts' files that were written with the page now in `folder`,
 * and have not been edited or drawn over since. */
Status page_list_charts(const char *folder, Header *paths, Error *error);

#endif
