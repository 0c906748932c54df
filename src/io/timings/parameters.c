#include "io/timings/parameters.h"

#include "base/embedded.h"
#include "io/model_reader.h"
#include "io/timings/rank_columns.h"

#include <math.h>
#include <string.h>

static const struct {
    const char *name, *keys;
} synonyms[] = {{"precision", "sizeof dtype datatype data_type type t t_ct"},
                {"batch", "batch_size batchsize batches"},
                {"nnz", "nonzeros non_zeros nonzeroes"},
                {"dims", "dim"}};

static const struct {
    const char *name, *words;
    double value;
} spelled[] = {{"wait_every", "sync", 1},
               {"wait_every", "queued", 0},
               {"complex", "real r2c c2r d2z z2d", 0},
               {"complex", "complex c2c z2z", 1}};

static double spelled_value(const char *name, const char *text) {
    for (size_t i = 0; i < PRECISION_COUNT && strcmp(name, "precision") == 0; i++)
        if (word_in(text, precision_info[i].spellings))
            return precision_info[i].code;
    for (size_t i = 0; i < COUNT_OF(spelled); i++)
        if (strcmp(name, spelled[i].name) == 0 && word_in(text, spelled[i].words))
            return spelled[i].value;
    return NAN;
}

Status parameter_read(const Parameter *parameter, const char *text, double *value, Error *error) {
    Cell cell;
    bool is_precision = strcmp(parameter->name, "precision") == 0;
    *value = is_precision || parameter->column->survey.texts > 0
                 ? spelled_value(parameter->name, text)
                 : NAN;
    if (!isnan(*value) || is_precision)
        return STATUS_OK;
    TRY(column_read(parameter->column, text, &cell, error));
    *value = cell.value * cell.scale;
    return STATUS_OK;
}

static size_t count_spelled(const char *name, const Column *column) {
    size_t count = 0;
    for (size_t code = 0; code < column->survey.values.count; code++)
        if (!isnan(spelled_value(name, dictionary_string(&column->survey.values, code))))
            count++;
    return count;
}

/* Whatever its heading. "single" and "half" alone could mean other things, and "f32" cannot. */
static bool names_types(const Column *column) {
    const Dictionary *values = &column->survey.values;
    bool certain = false;
    for (size_t code = 0; code < values->count; code++)
        certain |= strpbrk(dictionary_string(values, code), "0123456789") != NULL;
    return certain && column->survey.numbers == 0 &&
           count_spelled("precision", column) == values->count;
}

static const char *setting_for(const Model *model, const Column *column) {
    const char *name = column->meaning.key;
    if (string_starts_with(name, "parameter_"))
        name += strlen("parameter_");
    if (model_parameter(model, "complex") &&
        count_spelled("complex", column) == column->survey.values.count)
        return "complex";
    if (model_parameter(model, column->name))
        return column_is_numeric(column) ? column->name : NULL;
    if (count_spelled("wait_every", column) == column->survey.values.count)
        return "wait_every";
    if (names_types(column))
        return "precision";
    for (size_t i = 0; i < COUNT_OF(synonyms) && !settings_knows(model, name); i++)
        if (word_in(name, synonyms[i].keys))
            name = synonyms[i].name;
    if (strcmp(name, "precision") == 0) {
        bool sized = words_any(column->meaning.key, "precision sizeof");
        return count_spelled(name, column) > 0 && (sized || column->survey.numbers == 0) ? name
                                                                                         : NULL;
    }
    /* Any other `graph` names a data set. */
    if (strcmp(name, "graph") == 0 && (column->survey.least < 0 || column->survey.most > 1))
        return NULL;
    /* A `repeat` that counts up from 0 or 1 numbers the repeats, and `library` is any one's. */
    bool counts_up =
        column->survey.least < 1 || (column->survey.least == 1 && column_varies(column));
    if ((strcmp(name, "repeat") == 0 && counts_up) ||
        (strcmp(name, "library") == 0 && !model_parameter(model, name)))
        return NULL;
    return settings_knows(model, name) && column_is_numeric(column) ? name : NULL;
}

const Parameter *parameters_find(const Parameters *parameters, const Column *column) {
    for (size_t i = 0; i < parameters->count; i++)
        if (parameters->items[i].column == column)
            return &parameters->items[i];
    return NULL;
}

bool parameters_is_taken(const Parameters *parameters, const char *const *set, const char *name) {
    for (size_t i = 0; i < parameters->count; i++)
        if (strcmp(parameters->items[i].name, name) == 0)
            return true;
    for (size_t i = 0; i < TIMINGS_MAX_CONDITIONS && set[i]; i++)
        if (string_starts_with(set[i], name) && set[i][strlen(name)] == '=')
            return true;
    return false;
}

static void take_parameters(const Table *table, const Columns *columns, const char *const *set,
                            const Model *model, Parameters *parameters, Text *notes) {
    for (Column *column = table->columns; column < table->columns + table->count; column++) {
        const char *name = column->hidden ? NULL : setting_for(model, column);
        if (!name || columns->used[column->place] || parameters_find(parameters, column) ||
            parameters_is_taken(parameters, set, name) ||
            parameters->count == SERIES_MAX_PARAMETERS)
            continue;
        Parameter *parameter = &parameters->items[parameters->count++];
        string_copy(parameter->name, sizeof parameter->name, name);
        parameter->column = column;
        if (strcmp(name, "precision") == 0 &&
            count_spelled(name, column) < column->survey.values.count)
            text_add_line(notes,
                          "rows whose '%s' is no known type of number keep the model's precision",
                          column->name);
    }
}

bool parameters_may_have_ranks(const Table *table) {
    for (const Column *column = table->columns; column < table->columns + table->count; column++)
        if (column_surely_counts_ranks(column))
            return true;
    return false;
}

static void take_ranks(const Source *source, const Columns *columns, Parameters *parameters) {
    if (!columns->ranks || parameters_find(parameters, columns->ranks) ||
        parameters->count + 2 > SERIES_MAX_PARAMETERS)
        return;
    parameters->ranks = columns->ranks;
    parameters->items[parameters->count++] = (Parameter){
        .name = SERIES_RANKS, .column = columns->ranks, .factor = source->ranks_per_node};
    if (source->nodes && !columns->used[source->nodes->place])
        parameters->items[parameters->count++] =
            (Parameter){.name = SERIES_NODES, .column = source->nodes};
}

static void note_unused(const Table *table, const Columns *columns, const TimingsOptions *options,
                        const Parameters *parameters, Text *notes) {
    for (Column *column = table->columns; column < table->columns + table->count; column++) {
        const char *key = column->meaning.key;
        if (column->hidden || columns->used[column->place] || parameters_find(parameters, column))
            continue;
        bool is_type =
            word_in(key, "precision dtype datatype data_type t t_ct") && column->survey.texts > 0;
        is_type &= count_spelled("complex", column) == 0;
        if (is_type && !parameters_is_taken(parameters, options->set, "precision"))
            text_add_line(notes, "'%s' names no known type, so the model keeps its precision",
                          column->name);
        else if (options->model && word_in(key, "m k complex") &&
                 !settings_knows(options->model, key))
            text_add_line(notes, "'%s' is not used: the model has no such parameter", column->name);
    }
}

Status parameters_choose(const Source *source, const Columns *columns,
                         const TimingsOptions *options, Parameters *parameters, Text *notes,
                         Error *error) {
    const Table *table = &source->table;
    if (options->model)
        take_parameters(table, columns, options->set, options->model, parameters, notes);
    for (const Embedded *shipped = embedded_models; shipped->name && !options->model; shipped++) {
        Model *model = NULL;
        TRY(model_load(shipped->name, &model, error));
        /* The preconditioners have parameters with everyday names, and no tables of timings. */
        if (!model->traits.preconditioner)
            take_parameters(table, columns, options->set, model, parameters, notes);
        model_free(model);
    }
    take_ranks(source, columns, parameters);
    if (!options->to_compare)
        note_unused(table, columns, options, parameters, notes);
    return STATUS_OK;
}
