#include "workload/expected.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

enum { MOST_WINDOWS = 32, WINDOW_WIDTH = 1024 };

static size_t window_start(const Expected *expected, size_t window) {
    size_t last = expected->length - expected->width;
    if (window + 1 == expected->windows)
        return last;
    return expected->windows < MOST_WINDOWS ? window * expected->width
                                            : last / (MOST_WINDOWS - 1) * window;
}

Status expected_create(Expected *expected, size_t length, ExpectedValue value, const void *context,
                       Error *error) {
    size_t windows = (length + WINDOW_WIDTH - 1) / WINDOW_WIDTH;
    *expected = (Expected){.length = length,
                           .windows = windows < MOST_WINDOWS ? windows : MOST_WINDOWS,
                           .width = length < WINDOW_WIDTH ? length : WINDOW_WIDTH};
    size_t count = expected->windows * expected->width;
    expected->values = calloc(count + 1, sizeof(double));
    if (!expected->values)
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < count; i++)
        expected->values[i] =
            value(context, window_start(expected, i / expected->width) + i % expected->width);
    return STATUS_OK;
}

double expected_from_array(const void *context, size_t index) {
    return ((const double *)context)[index];
}

Status expect_number(double actual, double expected, double allowed, size_t index, Error *error) {
    if (fabs(actual - expected) <= allowed)
        return STATUS_OK;
    return FAIL(
        error, STATUS_FAILED,
        "wrong result, so its time is not reported: element %zu is %.9g where the host gets %.9g",
        index, actual, expected);
}

Status expected_check(const Expected *expected, const Buffer *buffer, size_t real, size_t first,
                      double tolerance, Error *error) {
    double largest = 0, actual[WINDOW_WIDTH] = {0};
    for (size_t i = 0; i < expected->windows * expected->width; i++)
        largest = fmax(largest, fabs(expected->values[i]));
    for (size_t window = 0; window < expected->windows; window++) {
        size_t start = window_start(expected, window);
        TRY(buffer_read_reals(buffer, real, first + start, expected->width, actual, error));
        for (size_t i = 0; i < expected->width; i++)
            TRY(expect_number(actual[i], expected->values[window * expected->width + i],
                              tolerance * largest, start + i, error));
    }
    return STATUS_OK;
}

void expected_free(Expected *expected) {
    free(expected->values);
    *expected = (Expected){0};
}

Status expect_values(const Buffer *buffer, size_t real, size_t length, ExpectedValue value,
                     const void *context, double tolerance, Error *error) {
    Expected expected;
    Status status = expected_create(&expected, length, value, context, error);
    if (status == STATUS_OK)
        status = expected_check(&expected, buffer, real, 0, tolerance, error);
    expected_free(&expected);
    return status;
}

double real_epsilon(size_t real) {
    return real == sizeof(float) ? FLT_EPSILON : DBL_EPSILON;
}
