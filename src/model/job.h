/* A job's prediction, from those of its stages. Each is predicted alone, and ends in a wait. */
#ifndef PERFMODEL_MODEL_JOB_H
#define PERFMODEL_MODEL_JOB_H

#include "model/predict.h"
#include "model/stage.h"

/* `counts` are the job's. The stage's time is the prediction's total, and it fits or not beside
 * the job's own arrays. A stage that is skipped has a prediction of zeros. */
Status job_predict_stage(const Scenario *job, const Counts *counts, size_t index, StageSetup *setup,
                         Prediction *prediction, Error *error);
/* For predict, which the rest of the program calls. The counts are left to it. */
Status job_predict(const Scenario *job, const Counts *counts, Prediction *prediction, Error *error);

#endif
