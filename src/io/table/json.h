/* Lays JSON records out as a table. */
#ifndef PERFMODEL_IO_TABLE_JSON_H
#define PERFMODEL_IO_TABLE_JSON_H

#include "io/table/table.h"

bool json_table_is(const char *text);
/* The records are a list of objects: the whole text, one on each line, or a member of the outer
 * object. A list of `times` in a record gives a row each. The table borrows `storage`. */
Status json_table_open(Table *table, const char *source, const char *text, Text *storage,
                       Error *error);

#endif
