/* A study as a page: the findings, then each series' charts and table, then the devices. */
#ifndef PERFMODEL_REPORT_STUDY_PAGE_H
#define PERFMODEL_REPORT_STUDY_PAGE_H

#include "report/page.h"
#include "report/study.h"

/* Writes the page into `folder`. Call page_free whatever the status. */
Status study_page(const Study *study, const char *folder, Page *page, Error *error);

#endif
