#include "render/page/markup.h"

#include <ctype.h>
#include <string.h>

/* A row as a card: its cells flow, each under its column's heading. */
// clang-format off
#define CARDS(tables)                                                                              \
    tables " :is(table,tbody){display:block}" tables " thead{display:none}"                        \
    tables " tr{display:grid;grid-template-columns:repeat(auto-fill,minmax(5.6em,1fr));"           \
           "gap:.15rem .5rem;padding:.5rem 0;border-top:1px solid #d8dde3}"                        \
    tables " td{display:flex;flex-direction:column;justify-content:space-between;padding:0;"       \
           "border:0;min-width:0;text-align:left;white-space:normal}"                              \
    tables " .double{grid-column:span 2}"                                                          \
    tables " td:empty{display:none}"                                                               \
    tables " td::before{content:attr(data-label);display:block;font-size:.8em;font-weight:400;"    \
           "color:#57606a}"                                                                        \
    tables " td:first-child{font-weight:700}"                                                      \
    tables " td:is(.long,.text:first-child){grid-column:1/-1}"

const char html_style[] =
    "html{color-scheme:only light;-webkit-text-size-adjust:100%}\n"
    "body{font:16px/1.5 Arial,'Liberation Sans',Helvetica,sans-serif;color:#1b1f24;"
    "background:#fff;margin:0;overflow-wrap:break-word}\n"
    "main{max-width:860px;margin:0 auto;padding:32px 20px 64px}\n"
    "h1{font-size:1.75rem;line-height:1.2;margin:0 0 .4rem}\n"
    "h2{font-size:1.35rem;line-height:1.25;margin:2.4rem 0 .8rem;padding-top:1rem;"
    "border-top:1px solid #d8dde3}\n"
    "h3{font-size:1.1rem;margin:1.8rem 0 .5rem}\n"
    ".subtitle,.note,dt{color:#57606a}\n"
    ".subtitle{margin:0 0 1.4rem}.note{font-size:.875rem}\n"
    "ul{list-style:none;padding:0;margin:1rem 0}\n"
    "li{margin:.45rem 0;padding:.45rem .8rem;border-left:4px solid #8a929c;background:#f5f7f9}\n"
    "li.fault{border-color:#c8102e;background:#fdf2f3}\n"
    "li.advice{border-color:#0072b2;background:#eef6fb}\n"
    "dl{display:grid;grid-template-columns:fit-content(40%) minmax(0,1fr);gap:.2rem 1.2rem;"
    "font-size:.925rem}dd{margin:0}\n"
    "figure{margin:1.6rem -20px}svg{display:block;width:100%;height:auto}svg.narrow{display:none}\n"
    "svg defs [stroke-width]{stroke-width:.3}\n"
    "svg text{font-family:Arial,'Liberation Sans',Helvetica,sans-serif}\n"
    ".table{overflow-x:auto;margin:1rem 0}\n"
    "table{border-collapse:collapse;font-size:.875rem;font-variant-numeric:tabular-nums}\n"
    "th,td{padding:.25rem .6rem;text-align:right;white-space:nowrap;vertical-align:top}\n"
    "th{border-bottom:1.5px solid #57606a}td{border-bottom:1px solid #e6e9ed}\n"
    "th,.text{white-space:normal}th{vertical-align:bottom}.text{text-align:left}\n"
    ".long{min-width:12em;overflow-wrap:anywhere}\n"
    CARDS(".over-desktop") "\n"
    "@media screen and (max-width:899px){" CARDS(".over-tablet") "}\n"
    "details{margin:1rem 0}summary{cursor:pointer;color:#0072b2;padding:.3rem 0}\n"
    "@media screen and (max-width:600px){main{padding:20px 14px 40px}h1{font-size:1.4rem}"
    "figure{margin:1.6rem -4px}svg.wide{display:none}"
    "svg.narrow{display:block;max-width:460px}th,td{padding:.25rem .4rem}"
    CARDS(".over-phone") "}\n"
    "@media screen and (max-width:359px){table{font-size:.8rem}}\n"
    "@media print{html{font-size:13px}body{font-size:1rem;print-color-adjust:exact;"
    "-webkit-print-color-adjust:exact}main{padding:0;max-width:none}"
    "figure{margin:1rem 0 1rem -14px}svg{max-width:16cm;max-height:23cm}"
    "figure,li,tr,dl{break-inside:avoid}tbody tr:nth-child(-n+6){break-before:avoid}"
    "h2,h3,summary{break-after:avoid}.table{overflow:visible}"
    "th,td{padding:.1rem .4rem}"
    "details::details-content{content-visibility:visible}}\n";
// clang-format on

void html_add(Text *html, const char *string) {
    Text printable = {0};
    text_add_printable(&printable, string);
    for (const char *at = text_string(&printable); *at; at++) {
        const char *entity = *at == '<'   ? "&lt;"
                             : *at == '>' ? "&gt;"
                             : *at == '&' ? "&amp;"
                             : *at == '"' ? "&quot;"
                                          : NULL;
        text_append(html, entity ? entity : at, entity ? strlen(entity) : 1);
    }
    html->failed |= printable.failed;
    text_free(&printable);
}

/* Whether the character at `at` could begin markup. Those that cannot are left, for readers of the
 * raw file: "wait_every", "-4%", "2.5". */
static bool is_markdown(const char *start, const char *at) {
    bool after_word = at > start && isalnum((unsigned char)at[-1]);
    const char *lead = start + strspn(start, " ");
    if (*at == '_')
        return !after_word || !isalnum((unsigned char)at[1]);
    if (*at == '-' || *at == '+' || *at == '=')
        return at == lead && at[1] && !isalnum((unsigned char)at[1]);
    if (*at == '.' || *at == ')')
        return (at > lead && at == lead + strspn(lead, "0123456789") && at[1] == ' ') ||
               (at - start >= 3 && string_starts_with(at - 3, "www."));
    return strchr("\\`*[]|#~$@", *at) || string_starts_with(at, "://");
}

void markdown_add(Text *markdown, const char *string) {
    Text printable = {0};
    text_add_printable(&printable, string);
    const char *start = text_string(&printable);
    for (const char *at = start; *at; at++) {
        if (strchr("<>&", *at)) {
            html_add(markdown, (const char[]){*at, '\0'});
            continue;
        }
        if (is_markdown(start, at))
            text_add(markdown, "\\");
        text_append(markdown, at, 1);
    }
    markdown->failed |= printable.failed;
    text_free(&printable);
}

static void add_tag(Text *html, const char *tag, const char *end, size_t prefix) {
    static const char *const leads[] = {" id='", " id=\"", "href='#", "url(#"};
    for (const char *at = tag; at < end; at++)
        for (size_t i = 0; i < COUNT_OF(leads); i++) {
            if (*at != *leads[i] || !string_starts_with(at, leads[i]))
                continue;
            text_append(html, tag, (size_t)(at - tag));
            text_printf(html, "%sc%zu-", leads[i], prefix);
            tag = at + strlen(leads[i]);
        }
    text_append(html, tag, (size_t)(end - tag));
}

/* gnuplot escapes '<' in text, so each one begins a tag of its own making. */
void html_add_svg(Text *html, const char *svg, const char *layout, size_t prefix) {
    const char *at = strstr(svg, "<svg");
    while (at && *at) {
        const char *end = at + strcspn(at, ">");
        end += *end != '\0';
        const char *next = end + strcspn(end, "<");
        if (string_starts_with(at, "<svg")) {
            text_printf(html, "<svg class=\"%s\"", layout);
            at += strlen("<svg");
        }
        /* Left out: tooltips that name gnuplot's layers, and its many empty groups. */
        bool blank = end + strspn(end, " \t\n") == next;
        if (string_starts_with(at, "<title>") || string_starts_with(at, "<desc>") ||
            (string_starts_with(at, "<g ") && blank && string_starts_with(next, "</g>"))) {
            next = *next ? strchr(next + 1, '<') : NULL;
        } else {
            add_tag(html, at, end, prefix);
            text_append(html, end, blank ? 0 : (size_t)(next - end));
        }
        at = next;
    }
    text_add(html, "\n");
}

/* In characters: a longer word may be broken anywhere, and a longer cell is never narrower. */
enum { LONGEST_UNBROKEN = 24 };

/* How narrow a cell can be made. Text wraps at its spaces, and a number stays with its unit. */
static size_t least_width(const char *string, bool wraps) {
    size_t width = string_width(string), longest = 0;
    if (width > LONGEST_UNBROKEN || !wraps)
        return width > LONGEST_UNBROKEN ? LONGEST_UNBROKEN : width;
    for (const char *at = string; *at; at += strspn(at, " ")) {
        size_t word = strcspn(at, " ");
        longest = word > longest ? word : longest;
        at += word;
    }
    return longest;
}

static size_t shown_row(const Results *results, size_t shown, size_t place) {
    return shown > 1 ? place * (results_row_count(results) - 1) / (shown - 1) : 0;
}

/* The width to which a column can shrink; 0 if it has no heading, or only blanks and dashes. */
static size_t column_width(const Results *results, size_t shown, size_t column) {
    const ResultColumn *about = &results->columns[column];
    size_t widest = 0;
    Text cell = {0};
    for (size_t i = 0; i < shown && about->heading; i++) {
        text_cut(&cell, 0);
        results_show_cell(results, shown_row(results, shown, i), column, &cell);
        size_t width = least_width(text_string(&cell), about->show == SHOW_TEXT);
        if (width > widest && strcmp(text_string(&cell), "-") != 0)
            widest = width;
    }
    text_free(&cell);
    size_t heading = widest > 0 ? least_width(about->heading, true) : 0;
    return heading > widest ? heading : widest;
}

/* The style sets each row out as a card wherever the table has no room: a class names the widest
 * screen on which that is so. Paper has the room of a desktop. */
static const char *table_class(const size_t *widths, size_t count) {
    enum { PADDING = 2, ON_PHONE = 44, ON_TABLET = 70, ON_DESKTOP = 106 };
    size_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += widths[i] > 0 ? widths[i] + PADDING : 0;
    return total > ON_DESKTOP  ? " over-desktop"
           : total > ON_TABLET ? " over-tablet"
           : total > ON_PHONE  ? " over-phone"
                               : "";
}

/* `label` is the heading that a card shows with the cell, or NULL. */
static void add_cell(Text *html, Text *markdown, const char *tag, Show show, const char *label,
                     const char *string) {
    enum { CARD_CELL = 10 };
    size_t width = string_width(string);
    bool doubled = label && width > CARD_CELL;
    const char *look = width > LONGEST_UNBROKEN ? " class=\"text long\""
                       : show == SHOW_TEXT
                           ? (doubled ? " class=\"text double\"" : " class=\"text\"")
                       : doubled ? " class=\"double\""
                                 : "";
    text_printf(html, "<%s%s", tag, look);
    if (label) {
        text_add(html, " data-label=\"");
        html_add(html, label);
        text_add(html, "\"");
    }
    text_add(html, ">");
    html_add(html, string);
    text_printf(html, "</%s>", tag);
    text_add(markdown, " ");
    markdown_add(markdown, string);
    text_add(markdown, " |");
}

static void add_row(Text *html, Text *markdown, const Results *results, const size_t *widths,
                    size_t row, bool labelled) {
    text_add(html, "<tr>");
    text_add(markdown, "|");
    for (size_t column = 0; column < results->column_count; column++) {
        const ResultColumn *about = &results->columns[column];
        if (widths[column] == 0)
            continue;
        Text cell = {0};
        results_show_cell(results, row, column, &cell);
        add_cell(html, markdown, "td", about->show, labelled ? about->heading : NULL,
                 text_string(&cell));
        html->failed |= cell.failed;
        text_free(&cell);
    }
    text_add(html, "</tr>\n");
    text_add(markdown, "\n");
}

void markup_table(Text *html, Text *markdown, const Results *results, size_t shown) {
    const ResultColumn *columns = results->columns;
    size_t widths[RESULTS_MAX_COLUMNS] = {0};
    for (size_t i = 0; i < results->column_count; i++)
        widths[i] = column_width(results, shown, i);
    const char *class = table_class(widths, results->column_count);
    text_printf(html, "<div class=\"table%s\" tabindex=\"0\"><table>\n<thead><tr>", class);
    text_add(markdown, "|");
    for (size_t i = 0; i < results->column_count; i++)
        if (widths[i] > 0)
            add_cell(html, markdown, "th", columns[i].show, NULL, columns[i].heading);
    text_add(html, "</tr></thead>\n<tbody>\n");
    text_add(markdown, "\n|");
    for (size_t i = 0; i < results->column_count; i++)
        if (widths[i] > 0)
            text_add(markdown, columns[i].show == SHOW_TEXT ? "---|" : "--:|");
    text_add(markdown, "\n");
    for (size_t i = 0; i < shown; i++)
        add_row(html, markdown, results, widths, shown_row(results, shown, i), *class);
    text_add(html, "</tbody></table></div>\n");
    text_add(markdown, "\n");
}
