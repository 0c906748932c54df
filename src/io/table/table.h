/* A table as named columns, and rows that are cut from the text anew on each pass. */
#ifndef PERFMODEL_IO_TABLE_TABLE_H
#define PERFMODEL_IO_TABLE_TABLE_H

#include "io/table/cell.h"
#include "io/table/dictionary.h"
#include "io/table/layout.h"
#include "io/table/meaning.h"

enum { TABLE_MAX_DERIVED = 16, TABLE_ROOM = TABLE_MAX_COLUMNS + TABLE_MAX_DERIVED };
enum { COLUMN_NAME_SIZE = 96, TITLE_SIZE = 96 };

/* What a pass over all the rows found in a column. */
typedef struct {
    size_t numbers, texts;  /* cells; empty ones are neither */
    unsigned marks, doubts; /* of its cells, gathered */
    unsigned suffixes;      /* bit i for Suffix i */
    bool fractions;
    bool ends_anew; /* the last row's value occurs in no other */
    double least, most, finest_step;
    int most_figures;
    uint64_t signature; /* equal for columns that hold the same */
    Dictionary values;
} Survey;

typedef struct {
    char name[COLUMN_NAME_SIZE];
    Meaning meaning;
    bool hidden;   /* known to say nothing of the size or the series; options may still name it */
    unsigned mark; /* its decimal mark, as far as the file shows */
    Survey survey;
} Column;

typedef struct {
    const char *cells[TABLE_ROOM];
    size_t line;
} Row;

/* Counts what was passed over for one reason. */
typedef struct {
    size_t count, first_line;
} Tally;

typedef struct Table Table;

/* Starts as {0}, and borrows its text. */
struct Table {
    const char *source;
    Layout layout;
    bool from_json; /* rows are numbered as entries, since they have no lines of their own */
    bool ragged;    /* cells beyond the named ones are normal */
    Column *columns;
    size_t width, count; /* columns in the text, and with the derived ones */
    Column *section;     /* derived: the title above the row, where a file holds several tables */
    /* Fills the other derived cells, and may replace any. The table frees `context`. */
    void (*derive)(const Table *table, Row *row);
    void *context;
    size_t row_count;
    Tally strays, foreign; /* lines that are no rows, and rows under other column names */
};

typedef Status (*RowVisitor)(void *context, const Row *row, Error *error);

/* `layout` is found if NULL. */
Status table_open(Table *table, const char *source, const char *text, const Layout *layout,
                  Error *error);
/* Adds a derived column; NULL if there is no room. */
Column *table_add_column(Table *table, const char *name);
/* Puts the file and line before a failure's message. */
Status table_each(Table *table, RowVisitor visit, void *context, Error *error);
/* Fills each column's survey and mark. `mark` is the user's word on it, or MARK_UNKNOWN. */
Status table_survey(Table *table, unsigned mark, Error *error);
void table_free(Table *table);

/* By its name in any case and punctuation, with or without its unit; NULL if there is none. */
Column *table_find(const Table *table, const char *name);
/* The same for a name that the user gave after `option`; a number counts from the left. */
Status table_require(const Table *table, const char *option, const char *name, Column **column,
                     Error *error);
/* Appends "; the columns are 'a', 'b'" to the error. */
void table_hint_columns(const Table *table, Error *error);
/* "" if the column is NULL. */
const char *table_cell(const Table *table, const Row *row, const Column *column);

bool column_is_numeric(const Column *column);
bool column_varies(const Column *column);
bool column_has_suffix(const Column *column, Suffix suffix);
/* Its name up to any bracket. */
void column_stem(const Column *column, char stem[COLUMN_NAME_SIZE]);
/* A blank cell gives a value of NaN. Other text, and a number that can be read in two ways, fail.
 */
Status column_read(const Column *column, const char *text, Cell *cell, Error *error);

void tally_add(Tally *tally, size_t line);

#endif
