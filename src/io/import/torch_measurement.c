/* Printed Measurements of torch.utils.benchmark: after each one's address come the lines that name
 * it, any set-up, and then its time, which is the median if there were several. */
#include "io/import/format.h"

#include "io/table/log_spelling.h"
#include "io/table/names.h"
#include "io/table/splitter.h"

#include <string.h>

#define HEADING "Measurement object at 0x"

enum { NAME, TIME, CELL_COUNT };

static Status fill(const char *text, Table *table, Error *error) {
    table_add_column(table, "name");
    table_add_column(table, "time");
    table_end_columns(table);
    enum { OUTSIDE, IN_NAME, IN_SETUP } place = OUTSIDE;
    Text clean = {0}, name = {0};
    Status status = STATUS_OK;
    for (Line line = {.next = text}; status == STATUS_OK && line_advance(&line);) {
        log_clean_line(line.start, line.length, &clean);
        const char *words = text_string(&clean);
        const char *time = words + (string_starts_with(words, "Median: ") ? strlen("Median: ") : 0);
        Cell cell;
        if (strstr(words, HEADING)) {
            place = IN_NAME;
            name.length = 0;
            text_add(&name, "");
        } else if (place != OUTSIDE && cell_parse(time, MARK_POINT, &cell) &&
                   cell.suffix == SUFFIX_TIME) {
            const char *cells[CELL_COUNT] = {[NAME] = text_string(&name), [TIME] = time};
            status = table_add_row(table, cells, CELL_COUNT, "", line.number, error);
            place = OUTSIDE;
        } else if (place == IN_NAME && string_starts_with(words, "setup:")) {
            place = IN_SETUP;
        } else if (place == IN_NAME) {
            names_add_words(&name, words, clean.length);
        }
    }
    table->columns->cells.failed |= clean.failed || name.failed;
    text_free(&name);
    text_free(&clean);
    return status;
}

static void prepare(Table *table, Recipe *recipe) {
    if (!recipe->time)
        recipe->time = &table->columns[TIME];
    recipe->sizeless_advice = "give each Timer a sub_label such as 'n=1024'";
    names_split(table, &table->columns[NAME]);
}

const TableFormat format_torch_measurement = {
    .name = "torch.utils.benchmark", .mark = HEADING, .fill = fill, .prepare = prepare};
