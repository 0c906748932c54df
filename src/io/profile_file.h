/* Profiles as files: this tool's own format, and clpeak's logs. */
#ifndef PERFMODEL_IO_PROFILE_FILE_H
#define PERFMODEL_IO_PROFILE_FILE_H

#include "base/text.h"
#include "model/profile.h"

enum { PROFILE_MAX_FILE_BYTES = 1000000 };

/* Whether the text is a profile of either kind. */
bool profile_text_is(const char *text);
/* These fill an empty profile, which is the caller's to free whatever the status. */
Status profile_parse(const char *source, const char *text, Profile *profile, Error *error);
Status profile_read(const char *path, Profile *profile, Error *error);

void profile_format(const Profile *profile, Text *text);

#endif
