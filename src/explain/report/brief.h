/* The small table of a report's short answer. */
#ifndef PERFMODEL_EXPLAIN_REPORT_BRIEF_H
#define PERFMODEL_EXPLAIN_REPORT_BRIEF_H

#include "explain/report/study.h"
#include "render/results.h"

/* A row for each of several series, from the fastest. The caller frees `brief`. */
void study_list_series(const Study *study, Results *brief);
/* Gives `first`, which has the study's findings, its `brief`: a row for each of several series, or
 * the most telling sizes of a lone one that the screen has room for. The caller frees `brief`. */
void study_brief(const Study *study, bool every_size, const Screen *screen, Results *first,
                 Results *brief);

#endif
