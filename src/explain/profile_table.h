/* Profiles as a table of results, a row for each figure. */
#ifndef PERFMODEL_EXPLAIN_PROFILE_TABLE_H
#define PERFMODEL_EXPLAIN_PROFILE_TABLE_H

#include "model/profile.h"
#include "render/results.h"

/* People need the column that names the device only if there are several. */
void profile_table_init(Results *results, bool several);
/* Adds a sentence and the figures; with `curves`, every point of the curves too. */
void profile_table_add(Results *results, const Profile *profile, bool curves);
/* Gives a table that has rows its `brief`, which starts as {0} and which the caller frees: the
 * chief figures, or a row for each of several devices. */
void profile_table_brief(Results *results, Results *brief);
/* The sentence with a device's bandwidth, arithmetic and cost of a launch. */
void profile_say(Findings *findings, FindingRank rank, const Profile *profile);

#endif
