#include "analysis/diagnosis/diagnose.h"

#include "analysis/diagnosis/judge.h"
#include "analysis/diagnosis/jumps.h"
#include "analysis/diagnosis/observe.h"
#include "analysis/diagnosis/scatter.h"
#include "analysis/diagnosis/shapes.h"
#include "analysis/diagnosis/trend.h"

#include <stdlib.h>

Status diagnose(const Experiment *experiment, bool quick, Diagnosis *diagnosis, Error *error) {
    *diagnosis = (Diagnosis){.points = calloc(experiment->series->count, sizeof(Point)),
                             .blind = experiment->machine != NULL};
    if (!diagnosis->points)
        return FAIL_MEMORY(error);
    diagnosis->count = experiment->series->count;
    TRY(observe_points(experiment, diagnosis, error));
    shapes_find_class(diagnosis);
    if (diagnosis->shape == SHAPE_USUAL)
        shapes_find_drop(diagnosis);
    /* An FFT that takes another pass looks the same until the device is full. */
    if (!experiment->model->traits.fft)
        shapes_find_shelf(diagnosis);
    if (!diagnosis_has_two_paths(diagnosis)) {
        jumps_flag_spikes(diagnosis);
        diagnosis->noise = scatter_among(diagnosis, NULL, NULL, NULL);
        trend_fit(diagnosis, quick);
    }
    if (!diagnosis_has_two_paths(diagnosis) && !diagnosis->outgrows)
        jumps_flag_steps(diagnosis);
    judge_points(experiment, diagnosis);
    return STATUS_OK;
}
