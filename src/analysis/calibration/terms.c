#include "analysis/calibration/terms.h"

/* The steps' own times: the prediction's split leaves out work that is hidden behind the host.
 * Reading back a few sums is part of the fixed cost. */
static Status device_work(const Scenario *scenario, double n, Prediction *prediction, Split *work,
                          Error *error) {
    Counts counts;
    Split steps[MODEL_MAX_STEPS];
    TRY(predict_steps(scenario, n, prediction, &counts, steps, error));
    *work = (Split){0};
    for (size_t i = 0; i < scenario->model->step_count; i++)
        if (scenario->model->steps[i].kind != STEP_READBACK)
            split_add(work, &steps[i], 1);
    /* Where queues overlap, only the work on the critical path takes time. */
    if (scenario->model->queue_count > 1 && split_total(work) > prediction->seconds)
        *work = prediction->split;
    work->seconds[CAUSE_OVERHEAD] = work->seconds[CAUSE_HOST] = 0;
    return STATUS_OK;
}

Status terms_take_apart(const Calibration *calibration, const Scenario *scenario, double n,
                        Blind *blind, Error *error) {
    Machine cacheless = machine_without_cache(scenario->machine);
    Scenario from_memory = {scenario->model, scenario->settings, &cacheless};
    Prediction smallest, ignored;
    Split first, uncached;
    TRY(device_work(scenario, n, &blind->blind, &blind->work, error));
    TRY(device_work(&from_memory, n, &ignored, &uncached, error));
    /* The parameters may describe one matrix, and then make no sense at another size. */
    Settings small = calibration->smallest_settings;
    small.precision = scenario->settings->precision;
    small.vendor = scenario->settings->vendor;
    small.wait_every = scenario->settings->wait_every;
    small.graph = scenario->settings->graph;
    TRY(device_work(&(Scenario){scenario->model, &small, scenario->machine},
                    calibration->smallest_n, &smallest, &first, error));
    /* The latency that the smallest problem already has is part of the fixed cost. */
    double *latency = &blind->work.seconds[CAUSE_LATENCY];
    *latency = fmax(*latency - first.seconds[CAUSE_LATENCY], 0);
    const Prediction *whole = &blind->blind;
    double counted = whole->bytes > 0 ? whole->bytes : whole->flops > 0 ? whole->flops : n;
    blind->terms = (Terms){.octave = log2(counted),
                           .floor = fmax(smallest.seconds - streaming(&first), 0),
                           .work = split_total(&blind->work),
                           .uncached = streaming(&uncached),
                           .roof = whole->roofline_seconds,
                           .rest = fmax(whole->seconds - split_total(&blind->work), 0)};
    if (streaming(&blind->work) == 0) {
        /* With no rate in the profile, any will do: the fitted slowness makes up for it. */
        const double any_rate = 1e11;
        blind->terms.work = blind->terms.uncached = counted / any_rate;
        blind->work = (Split){0};
    }
    return STATUS_OK;
}
