/* A comparison as sentences, tables and a chart. */
#ifndef PERFMODEL_EXPLAIN_COMPARE_TABLES_H
#define PERFMODEL_EXPLAIN_COMPARE_TABLES_H

#include "analysis/compare/comparison.h"
#include "render/chart/chart.h"
#include "render/results.h"

/* Starts as {0}. Write `rows`, which the others follow, and free all four. */
typedef struct {
    Results rows, shown, outliers, brief;
} ComparisonTables;

/* People see only the differences that count, unless `all` asks for the whole list. `chart` may be
 * NULL. */
Status comparison_describe(const Comparison *comparison, const Differences *differences, bool all,
                           ComparisonTables *tables, Chart *chart, Error *error);

#endif
