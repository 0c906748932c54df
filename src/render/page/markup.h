/* Turning plain text, tables and gnuplot's SVG into HTML and Markdown. */
#ifndef PERFMODEL_RENDER_PAGE_MARKUP_H
#define PERFMODEL_RENDER_PAGE_MARKUP_H

#include "render/results.h"

/* These two add a stranger's string so that it reads as it is, and does nothing. */
void html_add(Text *html, const char *string);
void markdown_add(Text *markdown, const char *string);

/* Adds an SVG document as an element of class `layout`. Its ids get `prefix`, so that the pictures
 * of one page do not share any. */
void html_add_svg(Text *html, const char *svg, const char *layout, size_t prefix);

/* Adds to both `shown` rows of a table, evenly spaced. */
void markup_table(Text *html, Text *markdown, const Results *results, size_t shown);

/* How index.html begins and index.md ends. */
#define HTML_SIGNATURE                                                                             \
    "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"                      \
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"                   \
    "<meta http-equiv=\"Content-Security-Policy\" "                                                \
    "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n<title>"
#define MARKDOWN_SIGNATURE "<!-- Written by perfmodel, which replaces it unless edited. -->\n"

extern const char html_style[];

#endif
