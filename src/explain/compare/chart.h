/* A comparison as a chart. */
#ifndef PERFMODEL_EXPLAIN_COMPARE_CHART_H
#define PERFMODEL_EXPLAIN_COMPARE_CHART_H

#include "explain/compare/sentences.h"
#include "render/chart/chart.h"

/* Times against size where there are sizes, and otherwise bars of the changes. It sets no title. */
void comparison_draw(const Comparison *comparison, const Differences *differences,
                     const VerdictTally *ranked, Chart *chart);

#endif
