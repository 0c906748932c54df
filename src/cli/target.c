#include "cli/target.h"

#include "base/file.h"
#include "io/profile_file.h"

#include <string.h>

Status target_profile(const char *name, Profile *profile, Error *error) {
    if (name && file_exists(name))
        return profile_read(name, profile, error);
    if (name && strchr(name, '='))
        return profile_parse_inline(name, profile, error);
    return FAIL(error, STATUS_NO_DEVICE, "no device or profile is named '%.60s'",
                name ? name : "gpu");
}

Status target_profile_of(const char *device, const char *driver, Profile *profile, Error *error) {
    (void)driver;
    return target_profile(device, profile, error);
}
