/* Profilers' CSV: tables of any length and width among other output, each known by its columns. */
#ifndef PERFMODEL_IO_IMPORT_PROFILER_RECORDS_H
#define PERFMODEL_IO_IMPORT_PROFILER_RECORDS_H

#include "io/import/profiler/import.h"

enum { RECORDS_MOST_COLUMNS = 192 };

/* A row. The arrays follow the layout's columns; a cell is "" if the table lacks its column. */
typedef struct {
    const char *cells[RECORDS_MOST_COLUMNS];
    char titles[RECORDS_MOST_COLUMNS][112]; /* as the file has them: "Duration (ns)" */
    size_t column_count;                    /* the layout's, and then its extra ones */
    void *state;                            /* the layout's own, zero at first */
    const char *path;
    Import *import;
} CsvRecord;

typedef struct {
    const char *profiler;
    /* Each column's names, with '|' between. Case, spaces, '_' and a unit in brackets are ignored.
     * The first `required` tell the layout from any other. */
    const char *const *columns;
    size_t column_count, required;
    size_t name;    /* the column that a row may not leave empty */
    bool has_units; /* unless there is a row of units */
    bool ragged;    /* a row may end after the last required column */
    size_t state_size;
    /* Whether a column that is not listed is wanted too. May be NULL. */
    bool (*is_extra)(const char *title);
    /* Whether a line, which is `whole` or has too few cells, is other output. May be NULL. */
    bool (*is_aside)(const CsvRecord *record, bool whole);
    /* The file and line are put before a failure's message. */
    Status (*take)(CsvRecord *record, Error *error);
    Status (*finish)(CsvRecord *record, Error *error); /* may be NULL */
} RecordLayout;

extern const RecordLayout nsys_trace_layout, nsys_kernels_layout, nsys_calls_layout,
    ncu_details_layout, ncu_raw_layout, rocprof_trace_layout, rocprof_stats_layout;

/* Whether `title` is one of a column's names. */
bool record_title_is(const char *title, const char *names);
/* Whether the cell holds anything but a sign that it is empty, such as "None". */
bool record_has(const CsvRecord *record, size_t column);
/* Reads a number from 0 to TRACE_MAX_VALUE, in any locale. A figure that is `whole`, such as one in
 * nanoseconds, never has three decimals, so "1.234" is then in thousands. */
Status record_parse(const char *what, const char *text, bool whole, double *value, Error *error);
Status record_count(const CsvRecord *record, size_t column, double *count, Error *error);
/* In base units, by the unit in the column's title, or else by `usual`. */
Status record_quantity(const CsvRecord *record, size_t column, Unit unit, const char *usual,
                       double *value, Error *error);
/* The product of those of three columns in a row that have a number; 0 if none has. */
Status record_volume(const CsvRecord *record, size_t first, double *volume, Error *error);

#endif
