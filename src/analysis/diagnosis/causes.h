/* Reads a series' floor, and the causes of each size's time, from its fit. */
#ifndef PERFMODEL_ANALYSIS_DIAGNOSIS_CAUSES_H
#define PERFMODEL_ANALYSIS_DIAGNOSIS_CAUSES_H

#include "analysis/diagnosis/diagnosis.h"

/* Sets `floor` and `level_start`. */
void causes_find_floor(Diagnosis *diagnosis);
/* The fitted time of a point, by cause. */
Split causes_split(const Diagnosis *diagnosis, const Experiment *experiment, const Point *point);

#endif
