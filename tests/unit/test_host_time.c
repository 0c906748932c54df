/* The statements that shape the timeline: host, turns, loop, setup, default, either and distance.
 */
#include "unit.h"

#include "io/model_reader.h"
#include "model/predict.h"

/* A launch costs the host 2 us, and a wait 8 us more. A byte takes 1 ps, or half that in cache. */
static Prediction predicted(const char *text, const char *setting) {
    Model *model = NULL;
    Profile profile = {0};
    Machine machine;
    Prediction prediction;
    ASSERT_OK(model_parse("test", text, &model, &error));
    ASSERT_OK(profile_parse_inline("bandwidth=1TB/s,cache_size=10MB,cache_bandwidth=2TB/s,"
                                   "launch=10us,launch_queued=2us",
                                   &profile, &error));
    machine_prepare(&machine, &profile);
    Settings settings = settings_default(model);
    if (setting)
        ASSERT_OK(settings_parse(&settings, model, setting, &error));
    ASSERT_OK(predict(&(Scenario){model, &settings, &machine}, 1, &prediction, &error));
    profile_free(&profile);
    model_free(model);
    return prediction;
}

#define KERNEL "kernel k bytes 100e6"

TEST(host_time_hides_behind_a_queue_and_adds_to_a_wait) {
    ASSERT_NEAR(predicted("host 50e-6\n" KERNEL, NULL).seconds, 160e-6, 1e-9);
    ASSERT_NEAR(predicted("host 50e-6\n" KERNEL, "wait_every=0").seconds, 100e-6, 1e-9);
    ASSERT_NEAR(predicted("host 500e-6\n" KERNEL, "wait_every=0").seconds, 502e-6, 1e-9);
    ASSERT_NEAR(predicted(KERNEL "\nhost 50e-6\nwait", NULL).seconds, 110e-6, 1e-9);
    ASSERT_NEAR(predicted(KERNEL "\nwait\nhost 50e-6", NULL).seconds, 160e-6, 1e-9);
}

TEST(host_time_is_a_cause_of_its_own_where_it_is_not_hidden) {
    Prediction prediction = predicted("host 500e-6\n" KERNEL, NULL);
    ASSERT_NEAR(prediction.split.seconds[CAUSE_HOST], 500e-6, 1e-9);
    ASSERT_NEAR(prediction.split.seconds[CAUSE_OVERHEAD], 10e-6, 1e-9);
    ck_assert_int_eq(prediction.limiter, CAUSE_HOST);
    prediction = predicted("host 50e-6\n" KERNEL, "wait_every=0");
    ck_assert_double_eq(prediction.split.seconds[CAUSE_HOST], 0);
}

TEST(host_time_is_spread_over_a_kernel_that_repeats_and_gone_in_a_graph) {
    const char *text = "host 500e-6\n" KERNEL " times 10";
    ASSERT_NEAR(predicted(text, NULL).seconds, 1060e-6, 1e-9);
    ASSERT_NEAR(predicted(text, "graph=1").seconds, 1010e-6, 1e-9);
}

TEST(the_new_words_stay_free_as_names) {
    const char *text = "param host = 2\nlet turns = 5\narray setup default either distance = 0\n"
                       "kernel host reads distance bytes host * turns * 10e6";
    ASSERT_NEAR(predicted(text, NULL).seconds, 110e-6, 1e-9);
}

TEST(turns_repeat_the_steps_and_setup_comes_once) {
    Prediction prediction = predicted("turns 3\nsetup 1\n" KERNEL "\nwait", "repeat=10");
    ASSERT_NEAR(prediction.seconds, 330e-6, 1e-9);
    ASSERT_NEAR(prediction.launches, 3, 0);
    ASSERT_NEAR(prediction.total_seconds, 1.0033, 1e-9);
}

TEST(a_default_can_be_set_again) {
    const char *text = "default wait_every = 0\n" KERNEL;
    ASSERT_NEAR(predicted(text, NULL).seconds, 100e-6, 1e-9);
    ASSERT_NEAR(predicted(text, "wait_every=1").seconds, 110e-6, 1e-9);
}

TEST(distance_puts_bytes_in_cache) {
    ASSERT_NEAR(predicted(KERNEL " distance 1e6", NULL).seconds, 60e-6, 1e-9);
}

TEST(an_alternative_widens_the_interval_until_it_is_set) {
    const char *text = "param more = 1\neither more = 5\n" KERNEL " * more";
    ASSERT_NEAR(predicted(text, NULL).seconds, 110e-6, 1e-9);
    ASSERT_NEAR(predicted(text, NULL).high, predicted(text, "more=5").high, 1e-9);
    ck_assert(predicted(text, "more=1").high < 200e-6);
}

TEST(bad_assignments_are_refused) {
    static const char *const cases[][2] = {
        {"default wait_evry = 0", "did you mean 'wait_every'"},
        {"param a = 1\ndefault a = 2", "on its own line"},
        {"either repeat =", "expected a value"},
        {"host 1\nhost 2", "stated twice"},
        {KERNEL "\nhost 1\nlibrary vendor", "before its first step"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Model *model = NULL;
        ASSERT_REFUSED(model_parse("test", cases[i][0], &model, &error), cases[i][1]);
    }
}

TEST(a_loop_takes_as_long_as_its_steps_written_out) {
    const char *const bodies[] = {
        "kernel a bytes 1e3\nkernel b bytes 1e3\n",
        "kernel a bytes 1e3\nhost 3e-6\nkernel b bytes 50e6 distance 1e9\n",
        "kernel a bytes 9e6 distance 1e9\nreadback 8\nkernel b bytes 1e3 times 3\n",
        "wait\nkernel a bytes 5e6 distance 1e9\n"};
    const char *const settings[] = {"repeat=1", "wait_every=0", "graph=1"};
    const char *head = "array x = 1e9\nkernel head bytes 20e6\n", *tail = "kernel tail bytes 1e3\n";
    for (size_t i = 0; i < COUNT_OF(bodies) * COUNT_OF(settings); i++)
        for (int passes = 0; passes <= 13; passes += 1 + passes) {
            const char *body = bodies[i / COUNT_OF(settings)],
                       *setting = settings[i % COUNT_OF(settings)];
            Text looped = {0}, flat = {0};
            text_printf(&looped, "%sloop %d\n%send\n%s", head, passes, body, tail);
            text_add(&flat, head);
            for (int pass = 0; pass < passes; pass++)
                text_add(&flat, body);
            text_add(&flat, tail);
            Prediction ours = predicted(looped.data, setting),
                       theirs = predicted(flat.data, setting);
            ASSERT_NEAR(ours.seconds, theirs.seconds, 1e-9);
            ASSERT_NEAR(ours.total_seconds, theirs.total_seconds, 1e-9);
            ASSERT_NEAR(ours.launches + ours.syncs, theirs.launches + theirs.syncs, 1e-9);
            text_free(&looped);
            text_free(&flat);
        }
}

TEST(a_loop_may_be_vast_or_a_fraction_and_its_words_stay_names) {
    ASSERT_NEAR(predicted("loop 1e12\n" KERNEL "\nwait\nend", NULL).seconds, 110e6, 1e-9);
    ASSERT_NEAR(
        predicted("param loop = 2\nlet end = 0.5\nloop loop + end\n" KERNEL "\nwait\nend", NULL)
            .seconds,
        275e-6, 1e-9);
    ASSERT_NEAR(predicted("loop 0.25\n" KERNEL "\nwait\nend", NULL).seconds, 27.5e-6, 1e-9);
}

TEST(a_loop_keeps_its_own_arrays_in_cache_and_drives_out_the_others) {
    const char *inside = "array a b = 1e6\narray big = 1e9\nkernel k reads big\n"
                         "loop 1000\nkernel k reads a\nwait\nkernel k reads b\nwait\nend";
    ASSERT_NEAR(predicted(inside, NULL).split.seconds[CAUSE_MEMORY] / 1e-3, 1, 0.01);
    const char *outside = "param m = 1\narray a = 1e6\narray big = 1e9\nkernel k reads a\nwait\n"
                          "loop m\nkernel k bytes 1e6 distance 1\nend";
    ck_assert_double_eq(predicted(outside, "m=2").split.seconds[CAUSE_MEMORY], 0);
    ASSERT_NEAR(predicted(outside, "m=1000").split.seconds[CAUSE_MEMORY], 1e-6, 0.01);
}
