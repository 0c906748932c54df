#include "io/language/steps.h"

#include <string.h>

Status steps_read_array(Reader *reader, ArraySet *array) {
    const char *names[MODEL_MAX_ARRAYS + WORD_COUNT];
    size_t count = reader->model->array_count, index = 0;
    for (size_t i = 0; i < count; i++)
        names[i] = reader->model->arrays[i].name;
    /* A mistyped clause looks like one more array, so it is a candidate for the hint. */
    reader_list_clauses(names + count);
    if (reader_at_clause_or_end(reader))
        return REFUSE(reader, "expected an array");
    TRY(reader_choice(reader, "array", names, count + WORD_COUNT, &index));
    if (index >= count)
        return REFUSE(reader, "'%s' is not an array", names[index]);
    *array = ARRAY_BIT(index % MODEL_MAX_ARRAYS);
    return STATUS_OK;
}

Status steps_read_arrays(Reader *reader, ArraySet *arrays, Step *step) {
    do {
        Fallback choice = {0};
        TRY(steps_read_array(reader, &choice.wanted));
        *arrays |= choice.wanted;
        if (step && reader_peek(reader) == '|') {
            TRY(reader_check_room(reader, step->fallback_count, STEP_MAX_FALLBACKS,
                                  "choices in a kernel"));
            reader->at++;
            TRY(steps_read_array(reader, &choice.instead));
            step->fallbacks[step->fallback_count++] = choice;
        }
    } while (!reader_at_clause_or_end(reader));
    return STATUS_OK;
}

Status steps_read_precision(Reader *reader, Precision *precision) {
    const char *precisions[PRECISION_COUNT];
    for (size_t i = 0; i < PRECISION_COUNT; i++)
        precisions[i] = precision_info[i].name;
    size_t choice = 0;
    TRY(reader_choice(reader, "precision", precisions, COUNT_OF(precisions), &choice));
    *precision = (Precision)choice;
    return STATUS_OK;
}

static Status read_sides(Reader *reader, Expr *sides, size_t *count) {
    *count = 0;
    do {
        TRY(reader_check_room(reader, *count, STEP_MAX_DIMENSIONS, "dimensions"));
        TRY(reader_expression(reader, &sides[(*count)++]));
    } while (reader_take(reader, "by"));
    return STATUS_OK;
}

static Status read_items(Reader *reader, Step *step) {
    TRY(read_sides(reader, step->sides, &step->dimensions));
    size_t count = step->dimensions;
    if (reader_take(reader, "in"))
        TRY(read_sides(reader, step->group, &count));
    if (count != step->dimensions)
        return REFUSE(reader, "the items have %zu dimensions, and their group %zu",
                      step->dimensions, count);
    Text product = {0};
    for (size_t i = 0; i < count; i++)
        text_printf(&product, count > 1 ? "%s(%s)" : "%s%s", i > 0 ? " * " : "",
                    step->sides[i].text);
    Status status = text_status(&product, reader->error);
    if (status == STATUS_OK)
        status = reader_compile(reader->model, product.data, &step->clauses[CLAUSE_ITEMS], NULL,
                                reader->error);
    text_free(&product);
    return status;
}

Status steps_read_queues(Reader *reader) {
    Model *model = reader->model;
    do {
        char name[NAME_SIZE];
        TRY(reader_peek_word(reader, "a queue's name", name));
        bool taken = reader_at_clause_or_end(reader);
        for (size_t i = 0; i < model->queue_count; i++)
            taken |= strcmp(name, model->queues[i].name) == 0;
        if (taken)
            return REFUSE(reader, "the name '%s' is already in use", name);
        TRY(READER_ADD(reader, queue, MODEL_MAX_QUEUES, "queues, with main,"));
        TRY(reader_word(reader, "a queue's name", model->queues[model->queue_count - 1].name));
    } while (reader_peek(reader));
    return STATUS_OK;
}

static Status read_queue(Reader *reader, size_t *queue) {
    const char *names[MODEL_MAX_QUEUES];
    for (size_t i = 0; i < reader->model->queue_count; i++)
        names[i] = reader->model->queues[i].name;
    return reader_choice(reader, "queue", names, reader->model->queue_count, queue);
}

static Status read_awaited(Reader *reader, Step *step) {
    do {
        size_t queue = 0;
        TRY(read_queue(reader, &queue));
        step->awaited |= QUEUE_BIT(queue);
    } while (!reader_at_clause_or_end(reader));
    return STATUS_OK;
}

static Status read_on(Reader *reader, Step *step) {
    if (step->kind == STEP_WAIT && !step->awaited)
        return REFUSE(
            reader,
            "say what is waited for: 'wait for A' by the host, or 'wait for A on B' by queue B");
    if (reader->placed)
        return REFUSE(reader, "this is stated twice");
    reader->placed = true;
    if (step->kind == STEP_WAIT)
        step->kind = STEP_QUEUE_WAIT;
    return read_queue(reader, &step->queue);
}

/* NULL if the step takes the clause, and otherwise what does. */
static const char *other_owner(const Step *step, size_t word) {
    if (word == CLAUSE_TIMES || word == WORD_ON)
        return NULL;
    if (word == WORD_ASYNC || word == WORD_PINNED)
        return step_copies(step) ? NULL : "an upload or a download";
    if (word == WORD_CONCURRENT || word == CLAUSE_SPEED)
        return step->kind == STEP_KERNEL || step_copies(step) ? NULL : "a kernel or a transfer";
    return step->kind == STEP_KERNEL ? NULL : "a kernel";
}

static Status read_clause(Reader *reader, Step *step) {
    static const char *const classes[] = {[CODE_VECTOR] = "vector",
                                          [CODE_SCALAR] = "scalar",
                                          [CODE_LOCAL] = "local",
                                          [CODE_MATRIX] = "matrix"};
    const char *words[WORD_COUNT], *start = reader->at;
    size_t word = 0;
    reader_list_clauses(words);
    TRY(reader_choice(reader, "clause", words, WORD_COUNT, &word));
    const char *owner = other_owner(step, word);
    if (owner) {
        reader->at = start;
        return REFUSE(reader, "only %s takes '%s'", owner, words[word]);
    }
    if (word == WORD_ON)
        return read_on(reader, step);
    if (word > WORD_ON) {
        step->async |= word == WORD_ASYNC;
        step->pinned |= word == WORD_PINNED;
        step->concurrent |= word == WORD_CONCURRENT;
        return STATUS_OK;
    }
    if (word == WORD_READS)
        return steps_read_arrays(reader, &step->reads, step);
    if (word == WORD_WRITES)
        return steps_read_arrays(reader, &step->writes, NULL);
    if (word == WORD_CLASS) {
        TRY(reader_choice(reader, "class", classes, COUNT_OF(classes), &word));
        step->code = (CodeClass)word;
        return STATUS_OK;
    }
    if (word == CLAUSE_ITEMS)
        return read_items(reader, step);
    if (word == CLAUSE_REDUCES && reader_at_clause_or_end(reader) && step->clauses[word].count == 0)
        return reader_compile(reader->model, "1", &step->clauses[word], NULL, reader->error);
    TRY(reader_expression(reader, &step->clauses[word]));
    if (word == CLAUSE_BYTES && reader_take(reader, "distance"))
        return reader_expression(reader, &step->distance);
    if ((word == CLAUSE_FLOPS || word == CLAUSE_BUSY) && reader_take(reader, "in")) {
        step->states_precision = true;
        return steps_read_precision(reader, &step->precision);
    }
    return word == CLAUSE_SCATTERED && reader_take(reader, "from")
               ? steps_read_arrays(reader, &step->gathered, NULL)
               : STATUS_OK;
}

Status steps_read_clauses(Reader *reader) {
    while (reader_peek(reader))
        TRY(read_clause(reader, reader->step));
    return STATUS_OK;
}

static Status start_step(Reader *reader, StepKind kind, const char *name) {
    Model *model = reader->model;
    TRY(READER_ADD(reader, step, MODEL_MAX_STEPS, "steps"));
    reader->step = &model->steps[model->step_count - 1];
    reader->placed = false;
    reader->step->kind = kind;
    reader->step->line = reader->line;
    reader->step->loop = reader->loop;
    if (kind != STEP_COMPUTE) {
        reader->step->host = model->host;
        model->host = (Expr){0};
    }
    string_copy(reader->step->name, sizeof reader->step->name, name);
    return STATUS_OK;
}

Status steps_read_step(Reader *reader, StepKind kind, const char *keyword) {
    TRY(start_step(reader, kind, keyword));
    Step *step = reader->step;
    if (kind == STEP_KERNEL)
        TRY(reader_word(reader, "the kernel's name", step->name));
    else if (kind == STEP_READBACK)
        TRY(reader_expression(reader, &step->clauses[CLAUSE_BYTES]));
    else if (kind != STEP_WAIT && reader_take(reader, "bytes"))
        TRY(reader_expression(reader, &step->clauses[CLAUSE_BYTES]));
    else if (kind != STEP_WAIT)
        TRY(steps_read_arrays(reader, kind == STEP_UPLOAD ? &step->writes : &step->reads, NULL));
    else if (reader_take(reader, "for"))
        TRY(read_awaited(reader, step));
    return steps_read_clauses(reader);
}

Status steps_read_compute(Reader *reader) {
    TRY(start_step(reader, STEP_COMPUTE, "host_compute"));
    Step *step = reader->step;
    reader->step = NULL; /* it takes no clauses */
    return reader_expression(reader, &step->host);
}

Status steps_read_call(Reader *reader) {
    size_t routine = 0;
    TRY(reader_choice(reader, "routine", routine_names, ROUTINE_COUNT, &routine));
    TRY(start_step(reader, STEP_KERNEL, routine_names[routine]));
    reader->step->is_call = true;
    reader->step->routine = (Routine)routine;
    /* The routine's efficiency was probed against this roof. */
    reader->step->code = routine == ROUTINE_GEMM   ? CODE_MATRIX
                         : routine == ROUTINE_SPMV ? CODE_SCALAR
                         : routine == ROUTINE_FFT  ? CODE_LOCAL
                                                   : CODE_VECTOR;
    return steps_read_clauses(reader);
}

Status steps_read_library(Reader *reader) {
    static const char *const libraries[] = {"vendor"};
    Model *model = reader->model;
    size_t choice = 0;
    if (model->step_count == 0 || model->vendor_from > 0 || reader->loop)
        return REFUSE(reader, "this line comes once, after the model's own steps");
    if (model->host.count > 0)
        return REFUSE(reader, "with two versions, put the host's time before its first step");
    model->vendor_from = model->step_count;
    return reader_choice(reader, "library", libraries, COUNT_OF(libraries), &choice);
}

Status steps_read_message(Reader *reader, MessageKind kind) {
    Model *model = reader->model;
    TRY(READER_ADD(reader, message, MODEL_MAX_MESSAGES, "halos and all-reduces"));
    Message *message = &model->messages[model->message_count - 1];
    message->kind = kind;
    if (kind == MESSAGE_HALO && model->matrix &&
        reader_take(reader, model->arrays[__builtin_ctzll(model->matrix)].name))
        message->kind = MESSAGE_MATRIX_HALO;
    else
        TRY(reader_expression(reader, &message->bytes));
    if (message->kind == MESSAGE_HALO && !reader_at_clause_or_end(reader))
        TRY(reader_expression(reader, &message->neighbours));
    if (reader_take(reader, "times"))
        TRY(reader_expression(reader, &message->times));
    if (!reader_take(reader, "on"))
        return reader->loop
                   ? REFUSE(reader, "a message stands outside any loop, unless it is on a queue")
                   : STATUS_OK;
    TRY(start_step(reader, STEP_MESSAGE, kind == MESSAGE_HALO ? "halo" : "allreduce"));
    reader->step->message = model->message_count - 1;
    reader->step->clauses[CLAUSE_TIMES] = message->times;
    message->times = (Expr){0};
    message->queued = true;
    TRY(read_on(reader, reader->step));
    return steps_read_clauses(reader);
}

Status steps_read_loop(Reader *reader) {
    Model *model = reader->model;
    if (reader->loop)
        return REFUSE(reader, "loops do not nest; 'times' repeats a step, and 'turns' all of them");
    if (model->host.count > 0)
        return REFUSE(reader, "the host's time goes before a step, and not before a loop");
    TRY(reader_check_room(reader, model->loop_count, MODEL_MAX_LOOPS, "loops"));
    reader->loop = &model->loops[model->loop_count++];
    reader->loop->first = model->step_count;
    reader->loop_line = reader->line;
    return reader_expression(reader, &reader->loop->passes);
}

Status steps_read_end(Reader *reader) {
    if (!reader->loop || reader->loop->first == reader->model->step_count)
        return REFUSE(reader, "'end' needs a 'loop' and a step before it");
    if (reader->model->host.count > 0)
        return REFUSE(reader, "in a loop, the host's time goes before a step");
    reader->loop->end = reader->model->step_count;
    reader->loop = NULL;
    return STATUS_OK;
}
