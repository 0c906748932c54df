/* The page that `predict -o` writes. Free it whatever the status. */
#ifndef PERFMODEL_EXPLAIN_PREDICT_PAGE_H
#define PERFMODEL_EXPLAIN_PREDICT_PAGE_H

#include "explain/predict/plan.h"
#include "render/page/page.h"

/* Which to choose, how long it takes and what it costs. `answer` is the finished sweep or race. */
Status plan_page(const Plan *plan, const Answer *answer, const char *folder, Page *page,
                 Error *error);
/* Any other finished answer, with its chart, as it stands. The title is `subject`, and then the
 * models. */
Status plan_page_of_answer(const Plan *plan, const Answer *answer, const char *subject,
                           const char *folder, Page *page, Error *error);

#endif
