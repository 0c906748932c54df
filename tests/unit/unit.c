#include "unit.h"

#include "base/file.h"
#include "base/stats.h"

#include <stdlib.h>

Error error;

enum { TIMEOUT_SECONDS = 600 };

typedef struct {
    char file[64]; /* without its folder and ending */
    const TTest *test;
} Registered;

static Registered *tests;
static size_t test_count, capacity;

double random_normal(uint64_t *seed) {
    double radius = sqrt(-2 * log(1 - random_uniform(seed)));
    return radius * cos(2 * M_PI * random_uniform(seed));
}

void unit_register(const char *file, const TTest *test) {
    Registered added = {.test = test};
    string_format(added.file, sizeof added.file, "%.*s", (int)strcspn(path_name(file), "."),
                  path_name(file));
    if (!ARRAY_ADD(tests, test_count, capacity, added))
        abort();
}

const char *source_path(const char *relative) {
    static char path[PATH_SIZE];
    const char *root = getenv("PERFMODEL_SOURCE");
    string_format(path, sizeof path, "%s/%s", root ? root : ".", relative);
    return path;
}

/* Prints a line of TAP, and returns whether the test did not fail. */
static bool report(int number, const Registered *test, TestResult *result) {
    const char *message = tr_msg(result);
    bool passed = tr_rtype(result) == CK_PASS,
         skipped = !passed && string_starts_with(message, SKIP_MARK);
    printf("%sok %d - %s:%s", passed || skipped ? "" : "not ", number, test->file,
           test->test->name);
    if (skipped)
        printf(" %s", message);
    else if (!passed)
        printf(": %s:%d: %s", tr_lfile(result), tr_lno(result), message);
    putchar('\n');
    fflush(stdout);
    return passed || skipped;
}

/* Check's own TAP has no skips, so each test gets a runner, and its result is printed here. */
int main(void) {
    int run = 0, failed = 0;
    for (const Registered *test = tests; test < tests + test_count; test++) {
        Suite *suite = suite_create("perfmodel");
        TCase *file = tcase_create(test->file);
        tcase_set_timeout(file, TIMEOUT_SECONDS);
        tcase_add_test(file, test->test);
        suite_add_tcase(suite, file);
        SRunner *runner = srunner_create(suite);
        srunner_run_all(runner, CK_SILENT);
        TestResult **results = srunner_results(runner);
        if (srunner_ntests_run(runner) > 0)
            failed += !report(++run, test, results[0]);
        free(results);
        srunner_free(runner);
    }
    printf("1..%d\n", run);
    return run > 0 && failed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
