/* One table of results, for three renderers: text, CSV and JSON. */
#ifndef PERFMODEL_RENDER_RESULTS_H
#define PERFMODEL_RENDER_RESULTS_H

#include "render/findings.h"
#include "render/screen.h"

typedef enum { FORMAT_TEXT, FORMAT_CSV, FORMAT_JSON } Format;

/* How people see a number. CSV and JSON always give it plain, in base units. */
typedef enum {
    SHOW_TEXT,
    SHOW_COUNT,   /* 2,400,000 */
    SHOW_SECONDS, /* 9.31 µs */
    SHOW_BYTES,
    SHOW_BANDWIDTH,
    SHOW_FLOP_RATE,
    SHOW_MONEY,   /* 0.00417 */
    SHOW_FACTOR,  /* 2.33× */
    SHOW_PERCENT, /* 0.4 is 40% */
    SHOW_CHANGE   /* 0.4 is +40.0% */
} Show;

typedef struct {
    const char *field;   /* its name in CSV and JSON; NULL leaves it out of them */
    const char *heading; /* its name for people; NULL leaves it out of the text */
    Show show;
} ResultColumn;

typedef struct {
    double number; /* NaN is an empty cell: "-", nothing in CSV, null in JSON */
    size_t text;   /* 1 + its place in `strings`, or 0 for a number */
} ResultCell;

enum { RESULTS_MAX_COLUMNS = 64 };

/* Failed allocations are remembered, and reported by results_write. */
typedef struct Results {
    ResultColumn columns[RESULTS_MAX_COLUMNS];
    size_t column_count;
    ResultCell *cells; /* row by row */
    size_t cell_count, capacity;
    Text strings;
    Findings findings; /* above the text table */
    const char *name;  /* of its list in JSON: "rows" unless changed; NULL leaves it out */
    bool shown;        /* false leaves the table out of the text; true unless changed */
    bool whole;        /* true unless changed; false lets a `brief` lose rows and columns */
    /* Of the first table: that of the short answer (answer.h), with the rows and columns that
     * matter most first. It may have none. A list has no such table, and is always written whole.
     */
    const struct Results *brief;
    struct Results *next; /* a further table, for text and JSON; CSV has only the first */
    /* For a table too long to hold: CSV and JSON then have `made_rows` rows in place of the stored
     * ones, each added to an empty table by make_row when its turn comes. */
    void (*make_row)(struct Results *results, const void *maker, size_t row);
    const void *maker;
    size_t made_rows;
} Results;

/* Copies the columns, but borrows their strings. */
void results_init(Results *results, const ResultColumn *columns, size_t count);
/* The same for a `brief`, which is not `whole`. */
void results_init_brief(Results *results, const ResultColumn *columns, size_t count);
/* Add the next cell; a row is full when each column has one. */
void results_number(Results *results, double number);
void results_text(Results *results, const char *text);
/* Frees this table, but not `next`. */
void results_free(Results *results);

size_t results_row_count(const Results *results);
/* NULL if the cell holds a number. */
const char *results_string(const Results *results, size_t row, size_t column);
/* Appends a cell as people see it, made printable. */
void results_show_cell(const Results *results, size_t row, size_t column, Text *text);
/* JSON is one object: "summary", a list of sentences; "findings", the same as objects; and a list
 * of row objects for each table. */
Status results_write(const Results *results, Format format, const Screen *screen, Error *error);

#endif
