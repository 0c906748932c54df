/* A reference result to hold a device's against: all of a short one, and of a long one windows
 * spread from its first element to its last. */
#ifndef PERFMODEL_WORKLOAD_EXPECTED_H
#define PERFMODEL_WORKLOAD_EXPECTED_H

#include "device/device.h"

/* Starts as {0}. */
typedef struct {
    size_t length, windows, width;
    double *values;
} Expected;

typedef double (*ExpectedValue)(const void *context, size_t index);

Status expected_create(Expected *expected, size_t length, ExpectedValue value, const void *context,
                       Error *error);
/* An ExpectedValue whose context is an array of doubles. */
double expected_from_array(const void *context, size_t index);
/* Compares the reals from `first` on. `tolerance` is a fraction of the largest expected value. */
Status expected_check(const Expected *expected, const Buffer *buffer, size_t real, size_t first,
                      double tolerance, Error *error);
void expected_free(Expected *expected);

/* For a result that is worked out and compared at once. */
Status expect_values(const Buffer *buffer, size_t real, size_t length, ExpectedValue value,
                     const void *context, double tolerance, Error *error);
Status expect_number(double actual, double expected, double allowed, size_t index, Error *error);
/* The rounding error of one operation on reals of this size. */
double real_epsilon(size_t real);

#endif
