#include "base/sizes.h"

#include "base/stats.h"
#include "base/text.h"
#include "base/units.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { STEPS_PER_DECADE = 5 };

static Status check_room(const Sizes *sizes, double extra, Error *error) {
    if (!((double)sizes->count + extra <= SIZES_MAX_COUNT))
        return FAIL(error, STATUS_BAD_INPUT, "a sweep holds at most %d sizes; take a larger step",
                    SIZES_MAX_COUNT);
    return STATUS_OK;
}

static Status add_size(Sizes *sizes, double value, Error *error) {
    value = fmin(round(value), SIZES_MAX_VALUE);
    return ARRAY_ADD(sizes->values, sizes->count, sizes->capacity, value) ? STATUS_OK
                                                                          : FAIL_MEMORY(error);
}

static void sort_unique(Sizes *sizes) {
    stats_sort(sizes->values, sizes->count);
    size_t kept = 0;
    for (size_t i = 0; i < sizes->count; i++)
        if (kept == 0 || sizes->values[i] != sizes->values[kept - 1])
            sizes->values[kept++] = sizes->values[i];
    sizes->count = kept;
}

static Status add_geometric(Sizes *sizes, double first, double last, double factor, Error *error) {
    double steps = floor(log(last / first) / log(factor) + 1e-9);
    TRY(check_room(sizes, steps + 1, error));
    for (int i = 0; i <= (int)steps; i++)
        TRY(add_size(sizes, fmin(first * pow(factor, i), last), error));
    return STATUS_OK;
}

Status sizes_geometric(double first, double last, double factor, Sizes *sizes, Error *error) {
    TRY(add_geometric(sizes, first, fmax(first, last), factor, error));
    sort_unique(sizes);
    return STATUS_OK;
}

static Status parse_size(const char *text, double *value, Error *error) {
    TRY(quantity_parse(text, UNIT_COUNT, value, error));
    if (*value < 1 || *value > SIZES_MAX_VALUE || fabs(*value - round(*value)) > 1e-14 * *value)
        return FAIL(error, STATUS_BAD_INPUT, "size '%.60s' is not a whole number from 1 to 2^53",
                    text);
    *value = round(*value);
    return STATUS_OK;
}

static Status add_stepped(Sizes *sizes, double first, double last, const char *step_text,
                          Error *error) {
    double step = 0;
    if (step_text[0] == 'x') {
        if (!number_parse(step_text + 1, &step) || step <= 1)
            return FAIL(error, STATUS_BAD_INPUT, "step '%.60s' is not a factor above 1, such as x2",
                        step_text);
        return add_geometric(sizes, first, last, step, error);
    }
    TRY(parse_size(step_text, &step, error));
    double steps = floor((last - first) / step);
    TRY(check_room(sizes, steps + 1, error));
    for (int i = 0; i <= (int)steps; i++)
        TRY(add_size(sizes, first + step * i, error));
    return STATUS_OK;
}

static Status add_item(Sizes *sizes, char *range, Error *error) {
    double first = 0, last = 0;
    const char *item = strsep(&range, ":"), *last_text = strsep(&range, ":"), *step_text = range;
    if (strlen(item) == 3 && item[0] == '0')
        return FAIL(
            error, STATUS_BAD_INPUT,
            "'%s' looks like part of a number; commas separate sizes, so write 100000 or 100k",
            item);
    TRY(parse_size(item, &first, error));
    if (!last_text) {
        TRY(check_room(sizes, 1, error));
        return add_size(sizes, first, error);
    }
    TRY(parse_size(last_text, &last, error));
    if (last < first)
        return FAIL(error, STATUS_BAD_INPUT, "the range %.60s:%.60s runs backwards", item,
                    last_text);
    if (step_text)
        return add_stepped(sizes, first, last, step_text, error);
    double steps = fmax(round(log10(last / first) * STEPS_PER_DECADE), STEPS_PER_DECADE);
    TRY(check_room(sizes, steps + 1, error));
    for (int i = 0; i < (int)steps; i++)
        TRY(add_size(sizes, first * pow(last / first, i / steps), error));
    return add_size(sizes, last, error);
}

Status sizes_parse(const char *text, Sizes *sizes, Error *error) {
    char *copy = strdup(text);
    if (!copy)
        return FAIL_MEMORY(error);
    Status status = STATUS_OK;
    for (char *rest = copy; rest && status == STATUS_OK;)
        status = add_item(sizes, string_trim(strsep(&rest, ",")), error);
    free(copy);
    if (status == STATUS_OK)
        sort_unique(sizes);
    return status;
}

void sizes_free(Sizes *sizes) {
    free(sizes->values);
    *sizes = (Sizes){0};
}

bool sizes_are_listed(const char *text) {
    return text && !strchr(text, ':');
}
