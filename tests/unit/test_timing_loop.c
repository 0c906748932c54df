/* How many samples and passes a trial takes, on made-up times. */
#include "unit.h"

#include "device/timing.h"

/* Each call is slower than the one before by the share `drift`. */
typedef struct {
    double seconds, drift;
    size_t passes;
} MadeBody;

static Status made_body(void *context, size_t count, double *seconds, Error *cause) {
    MadeBody *made = context;
    (void)cause;
    made->passes += count;
    made->seconds *= 1 + made->drift;
    *seconds = made->seconds * (double)count;
    return STATUS_OK;
}

static void run_rounds(Trial *trial, size_t rounds) {
    Schedule schedule = {.rounds = rounds, .batch_seconds = 1e-3, .trial_seconds = 1};
    ASSERT_OK(timing_run(&(Device){0}, trial, 1, schedule, &error));
}

TEST(only_a_brief_trial_whose_samples_agree_ends_early) {
    const struct {
        bool brief;
        double drift;
        size_t taken;
    } cases[] = {{true, 0.001, 3}, {true, 0.01, 7}, {false, 0, 7}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        MadeBody made = {.seconds = 1e-5, .drift = cases[i].drift};
        Trial trial = {.body = made_body, .context = &made, .brief = cases[i].brief};
        run_rounds(&trial, 7);
        ck_assert_uint_eq(trial.taken, cases[i].taken);
        ASSERT_NEAR(trial_summary(&trial).median, made.seconds, 0.1);
    }
}

TEST(a_brief_trial_that_is_visited_again_is_sampled_again) {
    MadeBody made = {.seconds = 1e-5};
    Trial trial = {.body = made_body, .context = &made, .brief = true};
    for (int visit = 0; visit < 4; visit++)
        run_rounds(&trial, 2);
    ck_assert_uint_eq(trial.taken, 8);
}

TEST(each_sample_of_a_long_pass_follows_one_untimed_pass_if_brief_and_four_if_not) {
    for (int brief = 0; brief < 2; brief++) {
        MadeBody made = {.seconds = 1.5e-3};
        Trial trial = {.body = made_body, .context = &made, .brief = brief};
        run_rounds(&trial, 3);
        ck_assert_uint_eq(trial.taken, 3);
        ck_assert_uint_eq(made.passes, brief ? 3 * 2 : 2 + 3 * 5);
    }
}
