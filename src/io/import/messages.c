/* The OSU micro-benchmarks and nccl-tests: the time of a message against its bytes. */
#include "io/import/format.h"

static void describe_size(Table *table, Recipe *recipe) {
    Column *size = table_find(table, "size");
    recipe->size = size ? size : table_find(table, "bytes");
    recipe->size->meaning.bytes = true;
    recipe->model = "";
    if (recipe->size->survey.values.count < table->row_count)
        recipe->advice =
            "the file holds several runs, and those of one series are taken as "
            "repeats; if their ranks or operations differ, give each a file of its own";
}

static void prepare_osu(Table *table, Recipe *recipe) {
    describe_size(table, recipe);
    format_hide(table, "iterations");
    /* A non-blocking collective also times the work that it overlaps. */
    if (!recipe->time)
        recipe->time = table_find(table, "pure_comm");
}

/* Early versions, which call the size "bytes", print milliseconds and do not say so. */
static void prepare_nccl(Table *table, Recipe *recipe) {
    static const char *const places[] = {"out-of-place", "in-place"};
    size_t times = 0;
    describe_size(table, recipe);
    for (Column *column = table->columns; column < table->columns + table->width; column++) {
        bool is_time =
            column != recipe->size && column->meaning.role == ROLE_TIME && times < COUNT_OF(places);
        column->hidden = !is_time && !word_in(column->meaning.key, "type redop op root");
        if (!is_time)
            continue;
        string_copy(column->name, sizeof column->name, places[times++]);
        if (column->meaning.seconds == 0)
            column->meaning.seconds = table_find(table, "size") ? 1e-6 : 1e-3;
    }
}

const TableFormat format_osu = {
    .name = "OSU", .columns = "size", .mark = "# OSU ", .prepare = prepare_osu};
const TableFormat format_nccl = {
    .name = "nccl-tests", .columns = "size count algbw busbw", .prepare = prepare_nccl};
const TableFormat format_nccl_early = {
    .name = "nccl-tests", .columns = "bytes n algbw busbw", .prepare = prepare_nccl};
