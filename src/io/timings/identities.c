#include "io/timings/identities.h"

#include "base/units.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* One is enough to fail a gate. */
enum { MOST_FAILURES = 10000 };

static bool is_label(const ReadingPlan *plan, const Column *column) {
    return !column->hidden && !plan->columns.used[column->place];
}

static void add_channel(const ReadingPlan *plan, size_t channel, Identity *identity) {
    bool several = false;
    for (size_t i = 0; i < plan->columns.channel_count; i++)
        several |= plan->columns.channels[i].group > 0;
    char label[COLUMN_NAME_SIZE];
    meaning_label(channel_name(&plan->columns.channels[channel]), label, sizeof label);
    identity_add(identity, "", label, several);
}

Status identities_write(const ReadingPlan *plan, const Samples *samples, const Grouping *grouping,
                        Timings *timings, Error *error) {
    const Table *table = &plan->source.table;
    timings->identities = calloc(timings->series_count + 1, sizeof *timings->identities);
    if (!timings->identities)
        return FAIL_MEMORY(error);
    for (size_t series = 0; series < timings->series_count; series++) {
        Identity *identity = &timings->identities[series];
        const Sample *first = &grouping->firsts[series];
        for (size_t i = 0; i < plan->factors.count; i++) {
            const Factor *factor = &plan->factors.items[i];
            const Dictionary *values = &factor->column->survey.values;
            double code = sample_factor(plan, samples, timings->store, factor, first);
            if (factor->by_value || code < (double)values->count)
                identity_add(identity, factor->column->name,
                             factor->by_value ? number_format(code).text
                                              : dictionary_string(values, (size_t)code),
                             grouping->splits[i]);
        }
        for (const Column *column = table->columns; column < table->columns + table->count;
             column++)
            if (is_label(plan, column) && !column_varies(column))
                identity_add(identity, column->name, dictionary_string(&column->survey.values, 0),
                             false);
        add_channel(plan, first->channel, identity);
        TRY(identity_status(identity, error));
    }
    return STATUS_OK;
}

/* NULL if memory ran out. */
static Failure *add_failure(Timings *timings, double n) {
    Failure failure = {.n = n >= 1 ? n : SERIES_NO_SIZE};
    return ARRAY_ADD(timings->failures, timings->failure_count, timings->failure_capacity, failure)
               ? &timings->failures[timings->failure_count - 1]
               : NULL;
}

static Status add_failed_cell(const ReadingPlan *plan, const Row *row, const Channel *channel,
                              double n, Timings *timings, Error *error) {
    const Table *table = &plan->source.table;
    Failure *failure = add_failure(timings, n);
    if (!failure)
        return FAIL_MEMORY(error);
    for (const Column *column = table->columns; column < table->columns + table->count; column++) {
        const char *text = row_cell(row, column);
        if (!is_label(plan, column))
            continue;
        identity_add(&failure->identity, column->name, text, false);
        if (!*failure->name && !cell_is_number(text) && !filters_word_is_failure(text))
            string_abridge(failure->name, sizeof failure->name, text, strlen(text));
    }
    add_channel(plan, channel->group, &failure->identity);
    return identity_status(&failure->identity, error);
}

static Status collect_row(const ReadingPlan *plan, const Row *row, Timings *timings, Error *error) {
    const Columns *columns = &plan->columns;
    Omission omission = OMIT_NONE;
    TRY(filters_screen(&plan->filters, row, &omission, error));
    if (omission != OMIT_NONE && omission != OMIT_FAILED)
        return STATUS_OK;
    bool whole_row = omission == OMIT_FAILED && filters_row_failed(&plan->filters, row);
    for (size_t i = 0; i < columns->channel_count; i++) {
        const Channel *channel = &columns->channels[i];
        double n = channel->size;
        if (!whole_row && !filters_word_is_failure(row_cell(row, channel->formula.column)))
            continue;
        if (n == 0)
            TRY(samples_row_size(plan, row, &n, error));
        if (filters_keep_size(&plan->filters, n))
            TRY(add_failed_cell(plan, row, channel, n, timings, error));
    }
    return STATUS_OK;
}

Status failures_collect(const ReadingPlan *plan, Timings *timings, Error *error) {
    const Table *table = &plan->source.table;
    const Header *header = &timings->runs.header;
    for (size_t i = 0; i < header->count; i++) {
        double n = runs_failed_size(&header->entries[i]);
        if (!isnan(n) && filters_keep_size(&plan->filters, n) && !add_failure(timings, n))
            return FAIL_MEMORY(error);
    }
    for (Row row = {0};
         timings->failure_count < MOST_FAILURES && table_next(table, table->count, &row);) {
        Status status = collect_row(plan, &row, timings, error);
        if (status != STATUS_OK) {
            table_blame(table, row.line, error);
            return status;
        }
    }
    return STATUS_OK;
}
