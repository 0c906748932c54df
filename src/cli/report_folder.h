/* The folder that `report` or `predict` writes its page into, under the rules of outputs.h. */
#ifndef PERFMODEL_CLI_REPORT_FOLDER_H
#define PERFMODEL_CLI_REPORT_FOLDER_H
#include "cli/command.h"
#include "render/page/page.h"
#include "render/results.h"

#define REPORT_FOLDER "perfmodel-report"

/* That of -o. Otherwise, once checked: REPORT_FOLDER, with a number if another command has that. */
const char *report_folder(const CommandArguments *arguments);
/* Claims the folder, and checks the files that every page has. */
Status report_folder_check(const CommandArguments *arguments, Error *error);
/* Checks the files of the chart that page_chart would be given as "`subject` `kind`". */
Status report_folder_check_chart(const CommandArguments *arguments, const char *subject,
                                 const char *kind, Error *error);
/* Checks every file of a finished page. */
Status report_folder_check_page(const CommandArguments *arguments, const Page *page, Error *error);
/* For files that go there before the page does. */
Status report_folder_create(const CommandArguments *arguments, Error *error);
/* Prints results; a short answer names the page on its last line. */
Status report_folder_print(const CommandArguments *arguments, const Results *results, Error *error);
/* Writes a page that has been checked, and removes the charts that only the last one had. It says
 * so, unless report_folder_print has. */
Status report_folder_save(const CommandArguments *arguments, const Page *page, Error *error);

#endif
