#include "render/text_table.h"

#include <string.h>

/* Names are held against one another to be shortened, so those of a long list stay whole. */
enum { GAP = 2, SHORTEST_NAME = 14, NARROWEST_WORDS = 30, MOST_NAMES = 64 };

typedef struct {
    const Results *table;
    size_t rows, count;
    size_t columns[RESULTS_MAX_COLUMNS], widths[RESULTS_MAX_COLUMNS]; /* of those shown */
    bool wraps;                                                       /* the last of them */
    Text cell;
} TextTable;

static bool holds_words(const TextTable *layout, size_t place) {
    return layout->table->columns[layout->columns[place]].show == SHOW_TEXT;
}

/* Line 0 holds the headings. */
static const char *whole_cell(TextTable *layout, size_t line, size_t place) {
    if (line == 0)
        return layout->table->columns[layout->columns[place]].heading;
    text_cut(&layout->cell, 0);
    results_show_cell(layout->table, line - 1, layout->columns[place], &layout->cell);
    return text_string(&layout->cell);
}

static const char *fitted_cell(TextTable *layout, size_t line, size_t place) {
    const char *cell = whole_cell(layout, line, place), *names[MOST_NAMES + RESULTS_MAX_COLUMNS];
    if (string_width(cell) <= layout->widths[place])
        return cell;
    size_t count = line == 0 ? layout->count : layout->rows;
    for (size_t i = 0; i < count; i++) {
        names[i] = line == 0 ? whole_cell(layout, 0, i)
                             : results_string(layout->table, i, layout->columns[place]);
        names[i] = names[i] ? names[i] : "";
    }
    text_cut(&layout->cell, 0);
    screen_add_name(names, count, line == 0 ? place : line - 1, layout->widths[place],
                    &layout->cell);
    return text_string(&layout->cell);
}

/* Returns the least that the column can be narrowed to: a number is never cut. */
static size_t measure(TextTable *layout, size_t place) {
    size_t least = SHORTEST_NAME, *width = &layout->widths[place];
    *width = 0;
    for (size_t line = 0; line <= layout->rows; line++) {
        size_t own = string_width(whole_cell(layout, line, place));
        bool named = line == 0 || (holds_words(layout, place) && layout->rows <= MOST_NAMES &&
                                   results_string(layout->table, line - 1, layout->columns[place]));
        *width = own > *width ? own : *width;
        least = !named && own > least ? own : least;
    }
    return least < *width ? least : *width;
}

static size_t total_of(const size_t *widths, size_t count) {
    size_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += widths[i] + (i > 0 ? GAP : 0);
    return total;
}

static void fit(TextTable *layout, const Screen *screen) {
    size_t least[RESULTS_MAX_COLUMNS] = {0}, *widths = layout->widths;
    for (size_t place = 0; place < layout->count; place++)
        least[place] = measure(layout, place);
    size_t last = layout->count - 1, before = total_of(widths, layout->count) - widths[last];
    layout->wraps = layout->table->whole && last > 0 && holds_words(layout, last) &&
                    before + NARROWEST_WORDS <= screen->width;
    if (layout->wraps || screen->lines == 0)
        return;
    while (!layout->table->whole && layout->count > 2 &&
           total_of(least, layout->count) > screen->width)
        layout->count--;
    while (total_of(widths, layout->count) > screen->width) {
        size_t widest = layout->count;
        for (size_t place = 0; place < layout->count; place++)
            if (widths[place] > least[place] &&
                (widest == layout->count || widths[place] > widths[widest]))
                widest = place;
        if (widest == layout->count)
            break;
        widths[widest]--;
    }
}

static size_t add_line(TextTable *layout, size_t number, const Screen *screen, Text *line,
                       Text *text) {
    const char *style = number == 0 ? STYLE_BOLD : NULL;
    size_t owed = 0;
    text_cut(line, 0);
    for (size_t place = 0; place < layout->count; place++) {
        const char *cell = fitted_cell(layout, number, place);
        size_t width = string_width(cell), room = layout->widths[place];
        size_t slack = room > width ? room - width : 0;
        bool left = holds_words(layout, place);
        if (!*cell) {
            owed += slack + GAP;
            continue;
        }
        text_printf(line, "%*s", (int)(owed + (left ? 0 : slack)), "");
        if (layout->wraps && place + 1 == layout->count)
            return screen_add_prose(screen, style, text_string(line),
                                    string_width(text_string(line)), cell, text);
        text_add(line, cell);
        owed = left ? slack + GAP : GAP;
    }
    screen_add_line(screen, style, text_string(line), line->length, text);
    return 1;
}

size_t text_table_add(const Results *table, size_t rows, const Screen *screen, Text *text) {
    TextTable layout = {.table = table, .rows = rows};
    for (size_t column = 0; column < table->column_count; column++)
        if (table->columns[column].heading)
            layout.columns[layout.count++] = column;
    if (layout.count == 0)
        return 0;
    fit(&layout, screen);
    Text line = {0};
    size_t lines = 0;
    for (size_t number = 0; number <= rows; number++) {
        lines += add_line(&layout, number, screen, &line, text);
        screen_drain(screen, text);
    }
    text->failed |= line.failed || layout.cell.failed;
    text_free(&line);
    text_free(&layout.cell);
    return lines;
}
