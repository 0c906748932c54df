/* TEST(name) { ... } defines and registers a Check test, in a case named after its file.
 * `CK_RUN_CASE=test_predict tests/unit/run` runs one file's. */
#ifndef PERFMODEL_TESTS_UNIT_H
#define PERFMODEL_TESTS_UNIT_H

#include "base/error.h"

#include <check.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

void unit_register(const char *file, const TTest *test);

#define TEST(name)                                                                                 \
    static void name##_body(void);                                                                 \
    START_TEST(name) {                                                                             \
        name##_body();                                                                             \
    }                                                                                              \
    END_TEST                                                                                       \
    __attribute__((constructor)) static void name##_register(void) {                               \
        unit_register(__FILE__, name);                                                             \
    }                                                                                              \
    static void name##_body(void)

/* Ends a test that cannot run here. It is reported as skipped, with the reason. */
#define SKIP_MARK "# SKIP "
#define SKIP(...) ck_abort_msg(SKIP_MARK __VA_ARGS__)

/* For the calls under test. Each test runs in a process of its own. */
extern Error error;

#define ASSERT_OK(call) ck_assert_msg((call) == STATUS_OK, "%s failed: %s", #call, error.message)

/* The call is refused as bad input, and its message holds `part`. */
#define ASSERT_REFUSED(call, part)                                                                 \
    do {                                                                                           \
        ck_assert_int_eq((call), STATUS_BAD_INPUT);                                                \
        ck_assert_msg(strstr(error.message, part), "'%s' lacks '%s'", error.message, part);        \
    } while (0)

/* Within a fraction of the expected value. */
#define ASSERT_NEAR(actual, expected, fraction)                                                    \
    do {                                                                                           \
        double got_ = (actual), wanted_ = (expected);                                              \
        ck_assert_msg(fabs(got_ - wanted_) <= (fraction)*fabs(wanted_), "%s is %.9g, not %.9g",    \
                      #actual, got_, wanted_);                                                     \
    } while (0)

/* A draw of deviation 1, from the stream of random_uniform. */
double random_normal(uint64_t *seed);

/* The path of a file in the source tree, valid until the next call. */
const char *source_path(const char *relative);

#endif
