#include "unit.h"

#include "analysis/search/limits.h"
#include "io/model_reader.h"
#include "model/predict.h"

static Profile profile;
static Machine machine;
static Model *model;
static Settings settings;
static Scenario scenario;

static void prepare(const char *name, const char *device) {
    ASSERT_OK(model_load(name, &model, &error));
    ASSERT_OK(profile_parse_inline(device, &profile, &error));
    machine_prepare(&machine, &profile);
    settings = settings_default(model);
    scenario = (Scenario){model, &settings, &machine};
}

static Prediction at(double n) {
    Prediction prediction;
    ASSERT_OK(predict(&scenario, n, &prediction, &error));
    return prediction;
}

TEST(add_gives_the_worked_answer) {
    prepare("add", "bandwidth=100GB/s,launch=100us");
    Prediction prediction = at(100000);
    ck_assert_double_eq(prediction.bytes, 2400000);
    ck_assert_double_eq(prediction.flops, 100000);
    ASSERT_NEAR(prediction.split.seconds[CAUSE_MEMORY], 24e-6, 1e-12);
    ASSERT_NEAR(prediction.seconds, 124e-6, 1e-12);
    ck_assert_int_eq(prediction.limiter, CAUSE_OVERHEAD);
    ck_assert(prediction.missing & METRIC_BIT(METRIC_FLOPS_F64));
    ck_assert_double_eq(predict_overhead_limit(&scenario), 416666);
}

TEST(a_wait_adds_to_each_launch_and_a_queue_hides_it) {
    prepare("increment", "bandwidth=3TB/s,launch=9.2us,launch_queued=3.7us");
    settings.repeat = 1e5;
    ASSERT_NEAR(at(1e5).total_seconds, 1e5 * (9.2e-6 + 8e5 / 3e12), 1e-9);
    settings.wait_every = 0;
    ASSERT_NEAR(at(1e5).seconds, 3.7e-6, 1e-9);
    ASSERT_NEAR(at(1e5).total_seconds, 99999 * 3.7e-6 + 9.2e-6 + 8e5 / 3e12, 1e-9);
    ASSERT_NEAR(at(1e9).seconds, 8e9 / 3e12, 1e-9);
}

TEST(a_queue_that_the_device_holds_back_is_not_counted_twice) {
    prepare("increment", "launch=86us,launch_queued=71us,kernel_floor=70us,submit=16us");
    ASSERT_NEAR(at(1000).seconds, 86e-6, 1e-9);
    settings.wait_every = 0;
    ASSERT_NEAR(at(1000).seconds, 70e-6, 1e-9);
}

TEST(virtual_cores_widen_only_the_launchs_interval) {
    prepare("copy", "bandwidth=10GB/s,launch=1us");
    Prediction small = at(1), large = at(1e9);
    ASSERT_OK(header_set(&profile.header, PROFILE_VIRTUAL_CORES, "yes", &error));
    machine_prepare(&machine, &profile);
    ck_assert_double_eq(at(1).seconds, small.seconds);
    ASSERT_NEAR(at(1).high - small.high, 2e-6, 1e-6);
    ASSERT_NEAR(at(1e9).high, large.high, 1e-5);
    profile_set(&profile, METRIC_UNITS, 17, 0, "");
    machine_prepare(&machine, &profile);
    ASSERT_NEAR(at(1).high - small.high, 0.5e-6, 1e-2);
}

/* The matrix and vectors stream for 1 ms, and so spend 0.5 ms in the cache. */
TEST(a_gpus_scattered_loads_from_the_cache_overlap_the_memorys_traffic) {
    prepare("spmv", "bandwidth=1TB/s,cache_bandwidth=4TB/s,cache_size=40MB,gather=40GB/s");
    curve_add(&profile.curves[CURVE_GATHER], (CurvePoint){1e7, 1e11, 0});
    curve_add(&profile.curves[CURVE_GATHER], (CurvePoint){1e9, 1e10, 0});
    machine_prepare(&machine, &profile);
    ASSERT_OK(settings_parse(&settings, model, "nnz=83M", &error));
    const double scatters[] = {0, 0.5, 1}, wanted[] = {1e-3, 1e-3, 0.5e-3 + 0.83e-3};
    for (size_t i = 0; i < COUNT_OF(scatters); i++) {
        ASSERT_OK(settings_set(&settings, model, "scatter", scatters[i], &error));
        ASSERT_NEAR(at(2e5).seconds, wanted[i], 1e-2);
    }
}

TEST(a_polled_read_back_costs_whole_periods) {
    prepare("nrm2",
            "bandwidth=8GB/"
            "s,launch_readback=14us,kernel_floor=2us,readback_edge=3us,readback_period=8us");
    ASSERT_NEAR(at(1).seconds, 14e-6, 1e-3);
    ASSERT_NEAR(at(3000).seconds, 23e-6, 1e-9);
    ASSERT_NEAR(at(7000).seconds, 23e-6, 1e-9);
    ASSERT_NEAR(at(11000).seconds, 31e-6, 1e-9);
    ASSERT_NEAR(at(1e6).seconds, 1018e-6, 1e-9);
}
