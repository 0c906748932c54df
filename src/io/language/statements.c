#include "io/language/statements.h"

#include "base/embedded.h"
#include "base/file.h"
#include "base/sizes.h"
#include "io/language/stages.h"
#include "io/language/steps.h"
#include "io/model_reader.h"
#include "model/settings.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static Status read_text(Model *model, const char *source, const char *text, const Nest *nest,
                        Error *error);

static Status read_variable(Reader *reader, bool settable) {
    Model *model = reader->model;
    TRY(reader_check_room(reader, model->variable_count - VARIABLE_BUILT_IN_COUNT,
                          MODEL_MAX_VARIABLES - VARIABLE_BUILT_IN_COUNT, "variables"));
    Variable variable = {.settable = settable};
    TRY(reader_new_name(reader, variable.name));
    variable.yields = !reader->nest && strcmp(variable.name, MODEL_WARP_PER_ROW) == 0;
    TRY(reader_equals(reader));
    TRY(reader_expression(reader, &variable.value));
    string_copy(variable.help, sizeof variable.help, reader->comment);
    if (ARRAY_ADD(model->variables, model->variable_count, model->variable_capacity, variable))
        return STATUS_OK;
    expr_free(&variable.value);
    return FAIL_MEMORY(reader->error);
}

static Status read_arrays(Reader *reader) {
    Model *model = reader->model;
    size_t first = model->array_count;
    do {
        TRY(READER_ADD(reader, array, MODEL_MAX_ARRAYS, "arrays"));
        Array *array = &model->arrays[model->array_count - 1];
        array->line = reader->line;
        TRY(reader_new_name(reader, array->name));
    } while (reader_peek(reader) && expr_word_length(reader->at) > 0);
    TRY(reader_equals(reader));
    const char *formula = reader->at;
    for (size_t i = first; i < model->array_count; i++) {
        reader->at = formula;
        TRY(reader_expression(reader, &model->arrays[i].bytes));
    }
    return STATUS_OK;
}

static Status read_requirement(Reader *reader) {
    Model *model = reader->model;
    TRY(READER_ADD(reader, requirement, MODEL_MAX_REQUIREMENTS, "requirements"));
    Requirement *requirement = &model->requirements[model->requirement_count - 1];
    string_copy(requirement->help, sizeof requirement->help, reader->comment);
    return reader_expression(reader, &requirement->condition);
}

static Status read_assignment(Reader *reader, Assignments *list) {
    char name[NAME_SIZE], value[NAME_SIZE];
    Settings settings = settings_default(reader->model);
    TRY(reader_check_room(reader, list->count, MODEL_MAX_ASSIGNMENTS, "such lines"));
    TRY(reader_word(reader, "a setting", name));
    if (list == &reader->model->defaults && model_parameter(reader->model, name))
        return REFUSE(reader, "a parameter's default is on its own line");
    TRY(reader_equals(reader));
    reader_peek(reader);
    const char *rest = reader->at;
    if (!string_next_item(&rest, " \t", value, sizeof value))
        return REFUSE(reader, "expected a value");
    ModelAssignment assignment;
    string_format(assignment.text, sizeof assignment.text, "%s=%s", name, value);
    TRY(settings_parse(&settings, reader->model, assignment.text, reader->error));
    if (!ARRAY_ADD(list->items, list->count, list->capacity, assignment))
        return FAIL_MEMORY(reader->error);
    reader->at = rest;
    return STATUS_OK;
}

static Status read_precision(Reader *reader) {
    reader->model->states_precision = true;
    return steps_read_precision(reader, &reader->model->precision);
}

static Status read_kind(Reader *reader) {
    static const char *const kinds[] = {"fft",    "learned",        "counted",   "batchable",
                                        "solver", "preconditioner", "processor", "gpu",
                                        "misfit", "unexplained"};
    Traits *traits = &reader->model->traits;
    bool *const fields[] = {&traits->fft,          &traits->learned, &traits->counted,
                            &traits->batchable,    &traits->solver,  &traits->preconditioner,
                            &traits->of_processor, &traits->of_gpu,  &traits->misfit,
                            &traits->unexplained};
    size_t choice = 0;
    TRY(reader_choice(reader, "kind", kinds, COUNT_OF(kinds), &choice));
    *fields[choice] = true;
    reader->model->pads |= traits->fft;
    return fields[choice] == &traits->solver && reader_peek(reader)
               ? reader_word(reader, "the name of a method", traits->method)
               : STATUS_OK;
}

static Status read_size(Reader *reader) {
    double *size = &reader->model->traits.only_size;
    if (*size > 0)
        return REFUSE(reader, "this is stated twice");
    reader_peek(reader);
    if (quantity_parse(reader->at, UNIT_COUNT, size, reader->error) != STATUS_OK ||
        !(*size >= 1 && *size <= SIZES_MAX_VALUE && *size == floor(*size)))
        return REFUSE(reader, "a size is a whole number from 1 to 2^53");
    reader->at += strlen(reader->at);
    return STATUS_OK;
}

static Status read_numerical(Reader *reader) {
    Model *model = reader->model;
    do {
        char name[NAME_SIZE];
        TRY(reader_peek_word(reader, "a parameter", name));
        const Variable *parameter = model_parameter(model, name);
        if (!parameter)
            return REFUSE(reader, "no parameter named '%s' is defined above", name);
        model->variables[parameter - model->variables].numerical = true;
        reader->at += strlen(name);
    } while (reader_peek(reader));
    return STATUS_OK;
}

static Status read_fused(Reader *reader) {
    Traits *traits = &reader->model->traits;
    if (traits->fused)
        return REFUSE(reader, "this is stated twice");
    TRY(stages_read_model(reader, "a model, as in 'fused cg-fused'", &traits->fused));
    return traits->fused->stage_count > 0 ? REFUSE(reader, "a job of stages is no fused form")
                                          : STATUS_OK;
}

static Status read_range(Reader *reader) {
    ArraySet arrays = 0, array = 0;
    do {
        TRY(steps_read_array(reader, &array));
        arrays |= array;
    } while (reader_peek(reader) && expr_word_length(reader->at) > 0);
    TRY(reader_equals(reader));
    for (const char *formula = reader->at; arrays; arrays &= arrays - 1) {
        reader->at = formula;
        TRY(reader_expression(reader, &reader->model->arrays[__builtin_ctzll(arrays)].range));
    }
    return STATUS_OK;
}

/* The rest of the line is a path from the model's own folder. */
static Status read_source(Reader *reader) {
    Model *model = reader->model;
    char name[PATH_SIZE];
    if (model->kernel_file)
        return REFUSE(reader, "a model has one source, which may #include others");
    if (!reader_peek(reader))
        return REFUSE(reader, "expected a file of OpenCL kernels");
    string_copy(name, sizeof name, reader->at + (*reader->at == '"'));
    if (string_ends_with(string_trim(name), "\""))
        name[strlen(name) - 1] = '\0';
    reader->at += strlen(reader->at);
    Text path = {0};
    reader_add_path(reader, name, &path);
    model->kernel_file = path.data;
    model->kernel_file_line = reader->line;
    return text_status(&path, reader->error);
}

/* Only shipped parts can be included, so there is no cycle to guard against. */
static Status read_include(Reader *reader) {
    const char *names[16];
    size_t count = 0, choice = 0;
    for (; count < COUNT_OF(names) && embedded_parts[count].name; count++)
        names[count] = embedded_parts[count].name;
    TRY(reader_choice(reader, "part", names, count, &choice));
    Model *model = reader->model;
    /* The model's own use of a name that a part yields is hidden while the part is read. */
    char *own = reader->nest ? reader_declared(model, MODEL_WARP_PER_ROW) : NULL;
    if (own)
        string_copy(own, NAME_SIZE, "?");
    TRY(read_text(model, names[choice], embedded_parts[choice].text, NULL, reader->error));
    if (own) {
        reader_free_name(model, MODEL_WARP_PER_ROW);
        string_copy(reader_declared(model, "?"), NAME_SIZE, MODEL_WARP_PER_ROW);
    }
    if (strcmp(names[choice], "csr") == 0)
        model->matrix = ARRAY_BIT(model->array_count - 1);
    return STATUS_OK;
}

static Status read_param(Reader *reader) {
    return read_variable(reader, true);
}

static Status read_let(Reader *reader) {
    return read_variable(reader, false);
}

static Status read_noun(Reader *reader) {
    return reader_word(reader, "a plural noun", reader->model->noun);
}

static Status read_halo(Reader *reader) {
    return steps_read_message(reader, MESSAGE_HALO);
}

static Status read_allreduce(Reader *reader) {
    return steps_read_message(reader, MESSAGE_ALLREDUCE);
}

/* One of the four fields after the word says how the line is read; with none, it is a step. */
typedef struct {
    const char *word;
    Status (*read)(Reader *reader);
    Expr *formula;
    ArraySet *arrays;
    Assignments *assignments;
    StepKind step;
    bool in_job;
} Statement;

static Status read_statement(Reader *reader) {
    Model *model = reader->model;
    const Statement statements[] = {
        {"kernel", .step = STEP_KERNEL},
        {"readback", .step = STEP_READBACK},
        {"wait", .step = STEP_WAIT},
        {"upload", .step = STEP_UPLOAD},
        {"download", .step = STEP_DOWNLOAD},
        {"param", .read = read_param, .in_job = true},
        {"let", .read = read_let, .in_job = true},
        {"array", .read = read_arrays, .in_job = true},
        {"input", .arrays = &model->inputs},
        {"output", .arrays = &model->outputs},
        {"result", .formula = &model->result},
        {"halo", .read = read_halo},
        {"allreduce", .read = read_allreduce},
        {"require", .read = read_requirement, .in_job = true},
        {"precision", .read = read_precision, .in_job = true},
        {"noun", .read = read_noun, .in_job = true},
        {"include", .read = read_include},
        {"host", .formula = &model->host},
        {"turns", .formula = &model->turns},
        {"setup", .formula = &model->setup, .in_job = true},
        {"default", .assignments = &model->defaults, .in_job = true},
        {"either", .assignments = &model->alternatives, .in_job = true},
        {"source", .read = read_source},
        {"range", .read = read_range},
        {"kind", .read = read_kind},
        {"size", .read = read_size},
        {"call", .read = steps_read_call},
        {"library", .read = steps_read_library},
        {"stage", .read = stages_read, .in_job = true},
        {"loop", .read = steps_read_loop},
        {"end", .read = steps_read_end},
        {"queue", .read = steps_read_queues},
        {"host_compute", .read = steps_read_compute},
        {"numerical", .read = read_numerical},
        {"fused", .read = read_fused},
    };
    const char *words[COUNT_OF(statements)];
    for (size_t i = 0; i < COUNT_OF(statements); i++)
        words[i] = statements[i].word;
    size_t choice = 0;
    reader->step = NULL;
    TRY(reader_choice(reader, "statement", words, COUNT_OF(words), &choice));
    const Statement *found = &statements[choice];
    reader->has_work |= !found->in_job;
    if (reader->has_work && (found->read == stages_read || model->stage_count > 0)) {
        reader->at -= strlen(found->word);
        return REFUSE(reader,
                      "beside its stages a job has only param, let, require, array, precision, "
                      "noun, setup, default and either; put the rest in a stage's model");
    }
    return found->read          ? found->read(reader)
           : found->formula     ? reader_expression(reader, found->formula)
           : found->arrays      ? steps_read_arrays(reader, found->arrays, NULL)
           : found->assignments ? read_assignment(reader, found->assignments)
                                : steps_read_step(reader, found->step, found->word);
}

static Status read_line(Reader *reader, char *line) {
    char *comment = strchr(line, '#');
    if (comment)
        *comment++ = '\0';
    reader->comment = comment ? string_trim(comment) : "";
    reader->at = line;
    if (!reader_peek(reader))
        return STATUS_OK;
    if (reader->step && reader_at_clause_or_end(reader))
        return steps_read_clauses(reader);
    TRY(read_statement(reader));
    return reader_peek(reader)
               ? REFUSE(reader, "expected the end of the line, not '%.20s'", reader->at)
               : STATUS_OK;
}

static Status read_text(Model *model, const char *source, const char *text, const Nest *nest,
                        Error *error) {
    char *copy = strdup(text), *cursor = copy;
    if (!copy)
        return FAIL_MEMORY(error);
    Reader reader = {.model = model, .nest = nest, .source = source, .error = error};
    Status status = STATUS_OK;
    for (char *line; status == STATUS_OK && (line = string_next_line(&cursor));) {
        reader.line++;
        status = read_line(&reader, line);
        if (reader.line == 1 && nest)
            string_copy(model->summary, sizeof model->summary, reader.comment);
        if (status != STATUS_OK)
            error_prefix(error, "%s:%zu:%td", source, reader.line, reader.at - line + 1);
    }
    free(copy);
    if (status == STATUS_OK && reader.loop)
        return FAIL(error, STATUS_BAD_INPUT, "%s:%zu:1: this loop has no 'end'", source,
                    reader.loop_line);
    return status;
}

static Status keep_if_ok(Status status, Model **model) {
    if (status != STATUS_OK) {
        model_free(*model);
        *model = NULL;
    }
    return status;
}

Status statements_parse(const Nest *nest, const char *text, Model **model, Error *error) {
    const char *source = nest->source;
    Model *made = *model = model_create();
    if (!made)
        return FAIL_MEMORY(error);
    const char *name = path_name(source);
    string_copy(made->source, sizeof made->source, source);
    string_format(made->name, sizeof made->name, "%.*s", (int)(path_extension(name) - name), name);
    string_copy(made->traits.method, sizeof made->traits.method, source);
    Status status = read_text(made, source, text, nest, error);
    /* These two parameters declare a trait by being there. */
    made->traits.sparse = model_parameter(made, "nnz") != NULL;
    made->traits.batchable |= model_parameter(made, "batch") != NULL;
    if (status == STATUS_OK && made->step_count == made->vendor_from && made->stage_count == 0)
        status =
            FAIL(error, STATUS_BAD_INPUT, "%s: a model needs at least one kernel or transfer%s",
                 source, made->vendor_from > 0 ? " after 'library vendor'" : "");
    return keep_if_ok(status, model);
}

Status statements_load(const Nest *nest, bool shipped, Model **model, Error *error) {
    if (shipped) {
        TRY(statements_parse(nest, embedded_find(embedded_models, nest->source), model, error));
        (*model)->shipped = true;
        return STATUS_OK;
    }
    Text text = {0};
    Status status = file_read_text(nest->source, MODEL_MAX_FILE_BYTES, &text, error);
    if (status == STATUS_OK)
        status = statements_parse(nest, text_string(&text), model, error);
    if (status == STATUS_OK && !((*model)->file = strdup(nest->source)))
        status = FAIL_MEMORY(error);
    text_free(&text);
    return keep_if_ok(status, model);
}
