/* Uses the installed library as a demanding program would: in its own locale, from several threads,
 * and with bad input. It is also valid C++. It prints only the checks that fail. */
#include <perfmodel.h>

#include <locale.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { THREADS = 8, SIZES = 2000 };

static perfmodel_profile *card;
static perfmodel_model *solver;
static double expected[SIZES];

static void check(int holds, int line) {
    if (!holds) {
        printf("the check on line %d fails\n", line);
        exit(1);
    }
}
#define CHECK(condition) check(condition, __LINE__)
#define OK(call) CHECK((call) == PERFMODEL_OK)
#define REFUSED(call, part) CHECK((call) == PERFMODEL_BAD_INPUT && strstr(error.message, part))

static void *predict_all(void *unused) {
    perfmodel_model *own = NULL;
    perfmodel_profile *same = NULL;
    OK(perfmodel_model_load("bicgstab", &own, NULL));
    OK(perfmodel_profile_load("h100", &same, NULL));
    for (int i = 0; i < SIZES; i++) {
        perfmodel_prediction made;
        OK(perfmodel_predict(i % 2 ? own : solver, i % 3 ? same : card, 1000.0 * (i + 1), &made,
                             NULL));
        CHECK(made.seconds == expected[i]);
    }
    perfmodel_profile_free(same);
    perfmodel_model_free(own);
    return unused;
}

static void check_threads(void) {
    pthread_t threads[THREADS];
    OK(perfmodel_profile_load("h100", &card, NULL));
    OK(perfmodel_model_load("bicgstab", &solver, NULL));
    for (int i = 0; i < SIZES; i++) {
        perfmodel_prediction made;
        OK(perfmodel_predict(solver, card, 1000.0 * (i + 1), &made, NULL));
        expected[i] = made.seconds;
    }
    for (int i = 0; i < THREADS; i++)
        CHECK(pthread_create(&threads[i], NULL, predict_all, NULL) == 0);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    perfmodel_model_free(solver);
    perfmodel_profile_free(card);
}

static void check_answers(void) {
    perfmodel_profile *slow = NULL, *fast = NULL, *none = NULL;
    perfmodel_model *add = NULL, *broken = NULL;
    perfmodel_prediction made;
    perfmodel_error error;
    double n = 0;
    OK(perfmodel_profile_load("bandwidth=12.5GB/s,launch=0", &slow, &error));
    OK(perfmodel_profile_load("bandwidth=0.1TB/s,launch=100.1us,memory=1GB", &fast, &error));
    OK(perfmodel_model_parse("mine", "array x = 1.5 * 2 * n * real\nkernel k reads x", &add,
                             &error));
    OK(perfmodel_predict(add, fast, 1e5, &made, &error));
    CHECK(fabs(made.seconds - 124.1e-6) < 1e-12 && made.bytes == 24e5 && made.fits);
    CHECK(strcmp(made.limiter, "overhead") == 0);
    OK(perfmodel_predict(add, fast, 1e8, &made, &error));
    CHECK(!made.fits);
    OK(perfmodel_deadline(add, fast, 5e-3, &n, &error));
    CHECK(n == 20416250 || n == 20416249);
    OK(perfmodel_crossover(add, slow, add, fast, 1, &n, &error));
    CHECK(n == 59584);
    OK(perfmodel_crossover(add, slow, add, fast, 1e6, &n, &error));
    CHECK(n == 1e6);
    OK(perfmodel_crossover(add, slow, add, fast, 1e9, &n, &error));
    CHECK(n == 0);
    OK(perfmodel_crossover(add, fast, add, slow, 1e6, &n, &error));
    CHECK(n == 0);
    OK(perfmodel_model_assign(add, "precision=f32", &error));
    OK(perfmodel_model_set(add, "repeat", 10, &error));
    OK(perfmodel_predict(add, fast, 1e5, &made, &error));
    CHECK(fabs(made.total_seconds - 1121e-6) < 1e-12);

    REFUSED(perfmodel_predict(add, fast, 0.5, &made, &error), "size 0.5 ");
    REFUSED(perfmodel_predict(add, NULL, 1, &made, &error), "NULL");
    REFUSED(perfmodel_deadline(add, fast, NAN, &n, &error), "above zero");
    REFUSED(perfmodel_model_set(add, "repaet", 1, &error), "'repeat'");
    REFUSED(perfmodel_model_parse("mine", "\nkernel k reads y", &broken, &error), "mine:2:");
    CHECK(perfmodel_profile_load("gpu", &none, &error) == PERFMODEL_NO_DEVICE);
    CHECK(!broken && !none && strstr(error.message, "perfmodel probe"));
    perfmodel_model_free(add);
    perfmodel_profile_free(fast);
    perfmodel_profile_free(slow);
}

static void check_null(void) {
    perfmodel_profile *gpu = NULL, *none = NULL;
    perfmodel_model *add = NULL, *empty = NULL;
    perfmodel_prediction made;
    perfmodel_error error;
    double n = 0;
    OK(perfmodel_profile_load("h100", &gpu, NULL));
    OK(perfmodel_model_load("add", &add, NULL));
    CHECK(strcmp(perfmodel_profile_name(NULL), "") == 0);
    perfmodel_profile_free(NULL);
    perfmodel_model_free(NULL);
    /* Each pointer in turn, with and without a place for the message. */
    for (int i = 0; i < 10; i++) {
        perfmodel_error *place = i % 2 ? &error : NULL;
#define ARGUMENT(number, pointer) (i / 2 == (number) ? NULL : (pointer))
#define OF(count, call) CHECK(i / 2 >= (count) || (call) == PERFMODEL_BAD_INPUT)
        OF(2, perfmodel_profile_load(ARGUMENT(0, "h100"), ARGUMENT(1, &none), place));
        OF(2, perfmodel_model_load(ARGUMENT(0, "add"), ARGUMENT(1, &empty), place));
        OF(3, perfmodel_model_parse(ARGUMENT(0, "add"), ARGUMENT(1, "kernel k flops n"),
                                    ARGUMENT(2, &empty), place));
        OF(2, perfmodel_model_set(ARGUMENT(0, add), ARGUMENT(1, "repeat"), 2, place));
        OF(2, perfmodel_model_assign(ARGUMENT(0, add), ARGUMENT(1, "repeat=2"), place));
        OF(3, perfmodel_predict(ARGUMENT(0, add), ARGUMENT(1, gpu), 1, ARGUMENT(2, &made), place));
        OF(3, perfmodel_deadline(ARGUMENT(0, add), ARGUMENT(1, gpu), 1, ARGUMENT(2, &n), place));
        OF(5, perfmodel_crossover(ARGUMENT(0, add), ARGUMENT(1, gpu), ARGUMENT(2, add),
                                  ARGUMENT(3, gpu), 1, ARGUMENT(4, &n), place));
    }
    CHECK(!none && !empty);
    perfmodel_model_free(add);
    perfmodel_profile_free(gpu);
}

int main(void) {
    CHECK(setlocale(LC_ALL, "") != NULL);
    char point = *localeconv()->decimal_point;
    check_answers();
    check_null();
    check_threads();
    CHECK(*localeconv()->decimal_point == point);
    return 0;
}
