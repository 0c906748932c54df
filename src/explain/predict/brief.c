#include "explain/predict/brief.h"

#include <math.h>
#include <string.h>

static bool changes_at(const Results *table, size_t key, size_t row) {
    const char *before = results_string(table, row - 1, key),
               *here = results_string(table, row, key);
    return strcmp(before ? before : "", here ? here : "") != 0;
}

RowChoice brief_pick(const Results *table, size_t key, bool named, size_t most) {
    size_t rows = results_row_count(table);
    RowChoice picked = row_choice_start(rows, named ? rows : most);
    for (size_t before = 0; before < 2; before++)
        for (size_t row = rows - 1; picked.count < picked.most && row > 0; row--)
            if (changes_at(table, key, row))
                row_choice_offer(&picked, row - before);
    row_choice_fill(&picked);
    return picked;
}

static double number_at(const Results *table, size_t row, size_t column) {
    return table->cells[row * table->column_count + column].number;
}

void brief_copy_cells(Results *brief, const Results *table, size_t row, size_t count) {
    brief->strings.failed |= table->strings.failed;
    for (size_t column = 0; column < count && row < results_row_count(table); column++) {
        const char *text = results_string(table, row, column);
        if (text)
            results_text(brief, text);
        else
            results_number(brief, number_at(table, row, column));
    }
}

Results *brief_copy(Answer *answer, const Results *table, const RowChoice *picked) {
    Results *brief = &answer->brief;
    results_init_brief(brief, table->columns, table->column_count);
    for (size_t place = 0; place < picked->count; place++)
        brief_copy_cells(brief, table, row_choice_at(picked, place), table->column_count);
    return brief;
}

static double column_sum(const Results *table, size_t rows, size_t column) {
    double sum = 0;
    for (size_t row = 0; row < rows; row++)
        sum += number_at(table, row, column);
    return sum;
}

/* The time and share of the rows that were left out. */
static void add_others(const Results *table, Results *brief) {
    size_t all = results_row_count(table), shown = results_row_count(brief), first = 0;
    char name[32];
    string_format(name, sizeof name, "(%zu more)", all - shown);
    while (!table->columns[first].heading)
        first++;
    for (size_t column = 0; column < table->column_count; column++) {
        Show show = table->columns[column].show;
        if (show == SHOW_SECONDS || show == SHOW_PERCENT)
            results_number(brief,
                           column_sum(table, all, column) - column_sum(brief, shown, column));
        else
            results_text(brief, column == first ? name : "");
    }
}

Results *brief_copy_greatest(Answer *answer, const Results *table, size_t key) {
    RowChoice picked = {0};
    for (size_t row = 0; row < results_row_count(table); row++) {
        size_t place = picked.count;
        for (; place > 0 &&
               number_at(table, picked.rows[place - 1], key) < number_at(table, row, key);
             place--)
            if (place < BRIEF_ROWS)
                picked.rows[place] = picked.rows[place - 1];
        if (place < BRIEF_ROWS)
            picked.rows[place] = row;
        picked.count += picked.count < BRIEF_ROWS;
    }
    Results *brief = brief_copy(answer, table, &picked);
    if (results_row_count(table) > picked.count && !brief->strings.failed)
        add_others(table, brief);
    return brief;
}

static void add_hedged(Results *table, Label amount, Basis basis) {
    static const char *const signs[BASIS_COUNT] = {"", "", "~", "≥"};
    char cell[sizeof amount.text + 4];
    string_format(cell, sizeof cell, "%s%s", signs[basis], amount.text);
    results_text(table, cell);
}

void brief_time(Results *table, double seconds, Basis basis) {
    if (isfinite(seconds))
        add_hedged(table, say_seconds(seconds), basis);
    else
        results_text(table, "does not fit");
}

void brief_cost(Results *table, const Price *price, double cost, Basis basis) {
    if (cost > 0 && isfinite(cost))
        add_hedged(table, price_format(price, cost), basis);
    else
        results_number(table, NAN);
}

void brief_interval(Results *table, const Price *price, double low, double high) {
    if (!isfinite(high)) {
        results_number(table, NAN);
        return;
    }
    char cell[2 * sizeof(Label) + 4];
    string_format(cell, sizeof cell, "%s to %s",
                  (price ? price_format(price, low) : say_seconds(low)).text,
                  (price ? price_format(price, high) : say_seconds(high)).text);
    results_text(table, cell);
}

void brief_prediction(Results *table, const Candidate *candidate, const Prediction *prediction) {
    const Duration *time =
        candidate_is_job(candidate) ? &prediction->total : &prediction->operation;
    brief_time(table, candidate_seconds(candidate, prediction), prediction->basis);
    brief_interval(table, NULL, time->low,
                   prediction->fits && prediction->basis != BASIS_BOUND ? time->high : NAN);
}
