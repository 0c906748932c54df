#include "model/job.h"

#include <math.h>

Status job_predict_stage(const Scenario *job, const Counts *counts, size_t index, StageSetup *setup,
                         Prediction *prediction, Error *error) {
    const Stage *stage = &job->model->stages[index];
    *prediction = (Prediction){.fits = true};
    Status status = stage_set_up(stage, job->settings, counts->variables, setup, error);
    if (status != STATUS_OK || setup->skipped)
        return stage_blame(job->model, stage, status, error);
    status = predict(&(Scenario){stage->model, &setup->settings, job->machine}, setup->n,
                     prediction, error);
    for (size_t i = 0; i < job->model->array_count; i++)
        prediction->footprint += counts->arrays[i];
    prediction->fits = machine_holds(job->machine, prediction->footprint);
    return stage_blame(job->model, stage, status, error);
}

/* The stages share the device's figures, so their errors go together and their intervals add. */
void job_add_stage(Prediction *job, const Prediction *stage, double repeat) {
    job->seconds += stage->total_seconds;
    job->low += stage->total_low;
    job->high += stage->total_high;
    split_add(&job->split, &stage->total_split, 1);
    job->roofline_seconds += repeat * stage->roofline_seconds;
    job->may_scatter |= stage->may_scatter;
    job->may_cache |= stage->may_cache;
    job->lacks_sharing |= stage->lacks_sharing;
    job->needed |= stage->needed;
    job->missing |= stage->missing;
    job->typical |= stage->typical;
    job->basis = stage->basis > job->basis ? stage->basis : job->basis;
}

void job_repeat(Prediction *job, double repeat) {
    job->total_seconds = repeat * job->seconds;
    job->total_low = repeat * job->low;
    job->total_high = repeat * job->high;
    split_add(&job->total_split, &job->split, repeat);
    job->limiter = split_limiter(&job->split);
}

Status job_predict(const Scenario *job, const Counts *counts, Prediction *prediction,
                   Error *error) {
    *prediction = (Prediction){.n = counts->variables[VARIABLE_N],
                               .bytes = counts->bytes,
                               .flops = counts->flops,
                               .launches = counts->launches,
                               .syncs = counts->syncs,
                               .footprint = counts->footprint,
                               .nnz = counts_parameter(counts, job->model, "nnz", NAN),
                               .fits = machine_holds(job->machine, counts->footprint)};
    bool any = false;
    for (size_t i = 0; i < job->model->stage_count; i++) {
        StageSetup setup;
        Prediction stage;
        TRY(job_predict_stage(job, counts, i, &setup, &stage, error));
        job_add_stage(prediction, &stage, setup.settings.repeat);
        any |= !setup.skipped;
    }
    if (!any)
        return FAIL(error, STATUS_BAD_INPUT, "%s: every stage has repeat=0 at n = %.0f",
                    job->model->source, prediction->n);
    job_repeat(prediction, job->settings->repeat);
    return STATUS_OK;
}
