/* There is no reference to hold a user's results against. So each kernel is first launched alone,
 * to see that it does to its arrays what the model says. */
#include "workload/user.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* An array that is halved or doubled so often still holds normal floats. */
enum { STEPS_BETWEEN_FILLS = 100 };
/* In a smaller array, a stencil's untouched border may be the greater part. */
enum { LEAST_WRITTEN_WHOLE = 4096 };

#define FOR_EACH_ARRAY(index, set)                                                                 \
    for (size_t index = 0; (index) < MODEL_MAX_ARRAYS; (index)++)                                  \
        if ((set)&ARRAY_BIT(index))

static Status judge(const Workload *workload, const StepCounts *step, size_t index,
                    const ArrayState *before, Error *error) {
    const UserArray *array = &((const UserState *)workload->state)->arrays[index];
    const char *name = workload->task.model->arrays[index].name;
    bool reads = step->reads & ARRAY_BIT(index), writes = step->writes & ARRAY_BIT(index);
    ArrayState after;
    TRY(user_array_inspect(array, &after, error));
    size_t changed = 0;
    for (size_t i = 0; i < ARRAY_PARTS; i++)
        changed += before->hashes[i] != after.hashes[i];
    if (after.overrun)
        return FAIL(error, STATUS_BAD_INPUT,
                    "it writes past the end of '%s', which line %zu gives %zu bytes at n = %zu; "
                    "enlarge that, or keep the kernel's items within it",
                    name, workload->task.model->arrays[index].line, array->bytes, workload->task.n);
    if (!writes && changed > 0)
        return FAIL(error, STATUS_BAD_INPUT, "it changes '%s'; put that after writes", name);
    if (after.first_not_finite != SIZE_MAX)
        return FAIL(
            error, STATUS_FAILED,
            "%s[%zu] is not finite at n = %zu: it reads past the end of an array, or cannot "
            "take random values ('range' bounds them)",
            name, after.first_not_finite / array->type.lanes, workload->task.n);
    /* A few small integers may well be written as they were. */
    bool tells = array->type.kind == NUMBER_REAL || array->bytes / array->type.bytes >= 64;
    if (writes && changed == 0 && tells)
        return FAIL(error, STATUS_FAILED, "it leaves '%s' as it was at n = %zu", name,
                    workload->task.n);
    if (writes && !reads && 2 * changed <= ARRAY_PARTS &&
        array->bytes / array->type.bytes >= LEAST_WRITTEN_WHOLE)
        return FAIL(error, STATUS_FAILED,
                    "it writes about %.0f%% of '%s' at n = %zu, and the model counts all; make the "
                    "array smaller, or give the kernel more items, as in 'items n by n'",
                    ceil(100.0 * (double)changed / ARRAY_PARTS), name, workload->task.n);
    return STATUS_OK;
}

/* What it only writes gets new values first, or writing the same again would not show. */
static Status try_kernel(Workload *workload, size_t index, ArrayState *before, Error *error) {
    UserState *state = workload->state;
    const StepCounts *step = &state->counts.steps[index];
    FOR_EACH_ARRAY(i, step->writes & ~step->reads) {
        TRY(user_array_fill(&state->arrays[i], MODEL_MAX_ARRAYS * (index + 1) + i, error));
    }
    FOR_EACH_ARRAY(i, step->reads | step->writes) {
        TRY(user_array_inspect(&state->arrays[i], &before[i], error));
    }
    TRY(user_kernel_launch(&state->kernels[index], error));
    TRY(device_wait(workload->device, error));
    FOR_EACH_ARRAY(i, step->reads | step->writes) {
        TRY(judge(workload, step, i, &before[i], error));
    }
    return STATUS_OK;
}

static Status try_kernels(Workload *workload, Error *error) {
    const Model *model = workload->task.model;
    UserState *state = workload->state;
    ArrayState *before = calloc(MODEL_MAX_ARRAYS, sizeof *before);
    Status status = before ? STATUS_OK : FAIL_MEMORY(error);
    ArraySet read_first = 0, written = 0;
    for (size_t i = 0; status == STATUS_OK && i < model->step_count; i++) {
        if (!state->kernels[i].kernel)
            continue;
        status = user_blame(model, i, try_kernel(workload, i, before, error), error);
        read_first |= state->counts.steps[i].reads & ~written;
        written |= state->counts.steps[i].writes;
    }
    state->worn = read_first & written;
    free(before);
    return status;
}

/* The host's copy of an array is the device's, so that uploading it spoils no index. */
static Status prepare_steps(Workload *workload, Error *error) {
    const Model *model = workload->task.model;
    UserState *state = workload->state;
    double result = state->counts.result_bytes;
    ArraySet moved = 0;
    for (size_t i = 0; i < model->step_count; i++) {
        const StepCounts *step = &state->counts.steps[i];
        if (model->steps[i].kind == STEP_READBACK)
            result = fmax(result, step->clauses[CLAUSE_BYTES]);
        else if (model->steps[i].kind != STEP_KERNEL)
            moved |= step->reads | step->writes;
    }
    FOR_EACH_ARRAY(i, moved) {
        if (!(state->copies[i] = malloc(state->arrays[i].bytes)))
            return FAIL_MEMORY(error);
        TRY(buffer_read(&state->arrays[i].buffer, 0, state->arrays[i].bytes, state->copies[i],
                        error));
    }
    TRY(buffer_create(&workload->scope, (size_t)fmin(result + 1, 0x1p53), &state->result, error));
    if (!(workload->host_memory = calloc(state->result.bytes, 1)))
        return FAIL_MEMORY(error);
    return buffer_write(&state->result, 0, state->result.bytes, workload->host_memory, error);
}

static Status prepare(Workload *workload, Error *error) {
    const Model *model = workload->task.model;
    UserState *state = workload->state;
    state->counts = *workload->task.counts;
    TRY(user_bind(workload, error));
    TRY(try_kernels(workload, error));
    if (state->worn)
        workload->span = STEPS_BETWEEN_FILLS;
    FOR_EACH_ARRAY(i, model->inputs) {
        if (state->arrays[i].bytes > 0)
            workload_add_input(workload, &state->arrays[i].buffer, 0, state->arrays[i].bytes);
    }
    FOR_EACH_ARRAY(i, model->outputs) {
        workload->output = (Region){state->arrays[i].buffer, 0, state->arrays[i].bytes};
    }
    return prepare_steps(workload, error);
}

static Status read_back(Workload *workload, double bytes, Error *error) {
    const UserState *state = workload->state;
    return bytes > 0
               ? buffer_read(&state->result, 0, (size_t)ceil(bytes), workload->host_memory, error)
               : device_wait(workload->device, error);
}

static Status take_step(Workload *workload, size_t index, Error *error) {
    const UserState *state = workload->state;
    const StepCounts *counts = &state->counts.steps[index];
    switch (workload->task.model->steps[index].kind) {
    case STEP_KERNEL:
        return user_kernel_launch(&state->kernels[index], error);
    case STEP_WAIT:
        return device_wait(workload->device, error);
    case STEP_READBACK:
        return read_back(workload, counts->clauses[CLAUSE_BYTES], error);
    case STEP_UPLOAD:
    case STEP_DOWNLOAD:
        if (counts->clauses[CLAUSE_BYTES] > 0)
            return FAIL(error, STATUS_BAD_INPUT, "a transfer must name its arrays to be run");
        FOR_EACH_ARRAY(i, counts->reads | counts->writes) {
            const UserArray *array = &state->arrays[i];
            TRY(counts->writes
                    ? buffer_write(&array->buffer, 0, array->bytes, state->copies[i], error)
                    : buffer_read(&array->buffer, 0, array->bytes, state->copies[i], error));
        }
        return STATUS_OK;
    default:
        return FAIL(error, STATUS_BAD_INPUT, "this can be predicted but not run");
    }
}

/* A step with `times 0.25` happens in every fourth operation. */
static Status take_pass(Workload *workload, size_t first, size_t end, Error *error) {
    const Model *model = workload->task.model;
    UserState *state = workload->state;
    for (size_t i = first; i < end; i++) {
        state->owed[i] += state->counts.steps[i].clauses[CLAUSE_TIMES];
        while (state->owed[i] >= 1) {
            state->owed[i]--;
            TRY(user_blame(model, i, take_step(workload, i, error), error));
        }
    }
    return STATUS_OK;
}

static Status operate(Workload *workload, Error *error) {
    const Model *model = workload->task.model;
    UserState *state = workload->state;
    for (size_t i = 0, end = 0; i < model->step_count; i = end) {
        end = model->steps[i].loop ? model->steps[i].loop->end : i + 1;
        state->owed_passes[i] += state->counts.steps[i].passes;
        while (state->owed_passes[i] >= 1) {
            state->owed_passes[i]--;
            TRY(take_pass(workload, i, end, error));
        }
    }
    return STATUS_OK;
}

static Status wait_for_result(Workload *workload, Error *error) {
    return read_back(workload, ((const UserState *)workload->state)->counts.result_bytes, error);
}

static Status refill(Workload *workload, Error *error) {
    const UserState *state = workload->state;
    FOR_EACH_ARRAY(i, state->worn) {
        TRY(user_array_fill(&state->arrays[i], i, error));
    }
    return STATUS_OK;
}

static Status check(Workload *workload, Error *error) {
    TRY(refill(workload, error));
    return try_kernels(workload, error);
}

static void release(Workload *workload) {
    UserState *state = workload->state;
    for (size_t i = 0; i < MODEL_MAX_STEPS; i++)
        user_kernel_release(&state->kernels[i]);
    for (size_t i = 0; i < MODEL_MAX_ARRAYS; i++)
        free(state->copies[i]);
}

#define USER_WORKLOAD                                                                              \
    .name = "the model", .state_size = sizeof(UserState), .prepare = prepare, .step = operate,     \
    .check = check, .reset = refill, .wait = wait_for_result, .release = release

const WorkloadType workload_user = {USER_WORKLOAD},
                   workload_user_waiting = {USER_WORKLOAD, .steps_wait = true};
