/* Several queues and engines, with values worked out by hand. Times are in microseconds. */
#include "unit.h"

#include "base/stats.h"
#include "io/model_reader.h"
#include "model/predict.h"
#include "model/timeline.h"

/* A launch costs the host 2, and a wait 8 more. A kernel moves 1 MB in 1. An array takes 100 to
 * copy from pinned memory and 200 from pageable, after a latency of 10. */
static Prediction predicted(const char *steps, const char *settings_text) {
    Model *model = NULL;
    Profile profile = {0};
    Machine machine;
    Prediction prediction;
    Text text = {0};
    text_printf(&text, "queue a b c\narray x y = 1e6\n%s", steps);
    ASSERT_OK(model_parse("test", text.data, &model, &error));
    ASSERT_OK(profile_parse_inline("bandwidth=1TB/s,launch=10us,launch_queued=2us,upload=5GB/s,"
                                   "download=5GB/s,upload_pinned=10GB/s,download_pinned=10GB/s,"
                                   "upload_latency=10us,download_latency=10us",
                                   &profile, &error));
    machine_prepare(&machine, &profile);
    Settings settings = settings_default(model);
    for (char item[NAME_SIZE]; string_next_item(&settings_text, " ", item, sizeof item);)
        ASSERT_OK(settings_parse(&settings, model, item, &error));
    ASSERT_OK(predict(&(Scenario){model, &settings, &machine}, 1, &prediction, &error));
    text_free(&text);
    profile_free(&profile);
    model_free(model);
    return prediction;
}

#define ASSERT_MICROS(seconds, micros) ASSERT_NEAR(1e6 * (seconds), micros, 1e-9)
#define ASSERT_TAKES(steps, settings, micros)                                                      \
    ASSERT_MICROS(predicted(steps, settings).seconds, micros)

#define LONG "kernel long bytes 1000e6\n"
#define SHORT "kernel short bytes 400e6"

TEST(kernels_share_the_device_unless_they_are_concurrent) {
    ASSERT_TAKES(LONG SHORT " on a", "", 1410);
    ASSERT_TAKES(LONG SHORT " on a concurrent", "", 1010);
    ASSERT_TAKES(LONG SHORT " concurrent", "", 1410);
    ASSERT_TAKES(LONG SHORT " on a concurrent times 3", "", 4 + 1200 + 8);
    ASSERT_TAKES(LONG SHORT " on a concurrent", "wait_every=0", 1000);
}

TEST(a_wait_holds_up_the_host_or_one_queue) {
    ASSERT_TAKES(LONG "wait for main on a\n" SHORT " on a concurrent", "", 1410);
    ASSERT_TAKES(LONG "wait for main on a\n" SHORT " on a concurrent", "wait_every=0", 1000);
    ASSERT_TAKES(LONG SHORT " on a concurrent\nwait for a\nhost_compute 500e-6", "", 1010);
    ASSERT_TAKES(LONG SHORT " on a concurrent\nwait\nhost_compute 500e-6", "", 1510);
}

TEST(an_operation_gets_a_last_wait_only_if_work_is_left) {
    ASSERT_NEAR(predicted(LONG SHORT " on a\nwait for a", "").syncs, 2, 0);
    ASSERT_NEAR(predicted(LONG SHORT " on a\nwait for a main", "").syncs, 1, 0);
    ASSERT_NEAR(predicted(LONG "wait for main on a\nwait for a on b\nreadback 8 on b", "").syncs, 1,
                0);
    ASSERT_NEAR(predicted(LONG "wait for main on a\n" LONG "wait for a", "").syncs, 2, 0);
}

TEST(only_pinned_copies_overlap) {
    ASSERT_TAKES("upload x", "", 210);
    ASSERT_TAKES("upload x pinned", "", 110);
    ASSERT_TAKES("upload x pinned async", "", 110);
    ASSERT_TAKES(LONG "upload x on a pinned async", "", 1010);
    ASSERT_TAKES(LONG "upload x pinned async", "", 1110);
    ASSERT_TAKES(LONG "upload x on a async", "", 1002 + 210 + 8);
    ASSERT_TAKES(LONG "upload x on a concurrent", "", 1010);
}

TEST(each_direction_has_one_engine) {
    ASSERT_TAKES("upload x on a pinned async\nupload y on b pinned async", "", 210);
    ASSERT_TAKES("upload x on a pinned async\ndownload y on b pinned async", "", 112);
}

#define STAGES                                                                                     \
    "upload x on a pinned async\nwait for a on main\nkernel k bytes 150e6\nwait for main on "      \
    "b\ndownload y on b pinned async\n"

TEST(a_pipeline_fills_once_and_then_goes_at_its_slowest_stage) {
    Prediction steady = predicted(STAGES, "wait_every=0 repeat=1e9");
    ASSERT_MICROS(steady.split.seconds[CAUSE_MEMORY], 150);
    ASSERT_MICROS(steady.seconds, 150);
    ASSERT_NEAR(steady.total_seconds, 150e3 + 210e-6, 1e-12);
    Prediction looped = predicted("loop 10\n" STAGES "end", "");
    ASSERT_MICROS(looped.seconds, 1710);
    ASSERT_MICROS(looped.split.seconds[CAUSE_TRANSFER], 200);
    ASSERT_TAKES("turns 10\n" STAGES, "", 1710);
    ASSERT_TAKES(STAGES, "wait_every=10", 171);
}

/* Queue c only marks a place. The upload waits for the kernel of two operations ago, through it. */
TEST(a_critical_cycle_may_span_two_operations) {
    Prediction steady =
        predicted("wait for c on a\nwait for main on c\nupload x on a pinned async\n"
                  "wait for a on b\nkernel first bytes 90e6 on b concurrent\nwait for b on "
                  "main\nkernel second bytes 80e6\n",
                  "wait_every=0");
    ASSERT_MICROS(steady.seconds, (100 + 90 + 80) / 2.0);
    ASSERT_MICROS(steady.split.seconds[CAUSE_TRANSFER], 50);
    ASSERT_MICROS(steady.split.seconds[CAUSE_MEMORY], 85);
}

TEST(a_graph_keeps_computation_and_drops_dispatch) {
    ASSERT_TAKES("host 30e-6\nhost_compute 500e-6\n" SHORT, "", 940);
    ASSERT_TAKES("host 30e-6\nhost_compute 500e-6\n" SHORT, "graph=1", 910);
    ASSERT_TAKES("host_compute 500e-6\n" SHORT, "graph=1 wait_every=0", 502);
    ASSERT_TAKES(SHORT "\nhost_compute 500e-6", "graph=1 wait_every=0", 502);
    ASSERT_TAKES("host_compute 300e-6\n" SHORT, "graph=1 wait_every=0", 400);
    ASSERT_TAKES("kernel k bytes 1e6\nkernel k bytes 1e6 on a concurrent", "graph=1 wait_every=100",
                 1.1);
}

static void add_random_steps(Timeline *timeline, uint64_t *seed) {
    for (int i = 0; i < 12; i++) {
        ClockSet one = CLOCK_BIT(1 + (int)(4 * random_uniform(seed))),
                 other = CLOCK_BIT(1 + (int)(4 * random_uniform(seed)));
        Split work = {.seconds[CAUSE_MEMORY] = random_uniform(seed)};
        double choice = random_uniform(seed);
        if (choice < 0.45)
            timeline_launch(timeline, one, 0.05, &work, 1);
        else if (choice < 0.95)
            timeline_order(timeline, other, one);
        else
            timeline_join(timeline, one, &work);
    }
}

TEST(powers_and_the_cycle_agree_with_the_steps_written_out) {
    enum { CLOCKS = 5, OPERATIONS = 37 };
    for (uint64_t start = 1; start <= 300; start++) {
        Timeline once, flat;
        timeline_start(&once, CLOCKS);
        timeline_start(&flat, CLOCKS);
        add_random_steps(&once, &(uint64_t){start});
        for (int i = 0; i < OPERATIONS; i++)
            add_random_steps(&flat, &(uint64_t){start});
        Split ours = timeline_run(&once, OPERATIONS), theirs = timeline_run(&flat, 1),
              cycle = timeline_cycle(&once), many = timeline_run(&once, 1e9);
        ASSERT_NEAR(split_total(&ours), split_total(&theirs), 1e-9);
        ASSERT_NEAR(split_total(&cycle), split_total(&many) / 1e9, 1e-6);
    }
}

TEST(the_words_of_queues_stay_free_as_names) {
    ASSERT_TAKES("param on = 2\nlet queue = 5\nlet host_compute = 1\nlet for = 1\nlet main = 1\n"
                 "array async pinned concurrent = 0\nupload x async pinned\n"
                 "kernel on reads concurrent bytes on * queue * for * main * host_compute * 10e6",
                 "", 320);
}

TEST(misplaced_words_of_queues_are_refused) {
    static const char *const cases[][2] = {{"queue copy\nkernel k on cpy", "test:2:13:"},
                                           {"queue a a", "test:1:9:"},
                                           {"queue main", "test:1:7:"},
                                           {"queue times", "test:1:7:"},
                                           {"queue a b c d e f g h i j k l m n o p", "test:1:37:"},
                                           {"queue a\nwait on a", "test:2:"},
                                           {"wait for", "test:1:9:"},
                                           {"queue a\nkernel k on a\n on main", "test:3:"},
                                           {"kernel k pinned", "test:1:10:"},
                                           {"readback 8 concurrent", "test:1:12:"},
                                           {"host_compute 1 on main", "test:1:16:"},
                                           {"param on = 1\nkernel k reads on", "test:2:"},
                                           {"loop 2\nhalo 8\nkernel k\nend", "test:2:"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Model *model = NULL;
        ASSERT_REFUSED(model_parse("test", cases[i][0], &model, &error), cases[i][1]);
    }
}
