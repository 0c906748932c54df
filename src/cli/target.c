#include "cli/target.h"

#include "cli/console.h"
#include "cli/live.h"
#include "io/profile_find.h"
#include "model/typical.h"

#include <string.h>
#include <strings.h>

/* A part of a name may fit a device that the user did not have in mind. */
static void note_taken(const char *name, const char *device, const char *host) {
    if (name && !live_is_keyword(name) && strcasecmp(name, device) != 0)
        console_note("'%s' is taken for %s, the profile from %s", name, device,
                     host ? host : "this machine");
}

static Status live_target(const char *name, Profile *profile, Error *error) {
    DeviceInfo info;
    TRY(live_find(name, &info, error));
    note_taken(name, info.name, NULL);
    return live_profile(&info, profile, error);
}

/* A figure of a later release is kept quietly, but a mistyped one would go unused unnoticed. */
static void note_file(const char *path, const Profile *profile) {
    for (size_t i = 0; i < profile->extra.count; i++) {
        Metric metric = 0;
        Error cause;
        const char *name = profile->extra.entries[i].key;
        if (metric_find(name, &metric, &cause) != STATUS_OK && metric_is_mistyped(name))
            console_note("%s: %s", path, cause.message);
    }
    if (*header_get(&profile->header, "note"))
        console_note("%s: %s", path, header_get(&profile->header, "note"));
}

static Status refuse_unknown(const char *name, Error *error) {
    return FAIL(error, STATUS_NO_DEVICE,
                "no device, profile or file is named '%.200s' ('perfmodel devices' lists them)",
                name);
}

static Status base_profile(const char *name, Profile *profile, Error *error) {
    if (!name || live_is_keyword(name))
        return live_target(name, profile, error);
    StoreEntry entry;
    Status status = profile_find(name, profile, &entry, error);
    bool data_sheet = entry.shipped && strcmp(entry.source, PROFILE_DATA_SHEET) == 0;
    /* A device of this machine goes before a data sheet, and settles a name that several share. */
    DeviceInfo info;
    Error ignored;
    if ((status == STATUS_OK ? data_sheet : entry.shipped) &&
        live_find(name, &info, &ignored) == STATUS_OK) {
        profile_free(profile);
        note_taken(name, info.name, NULL);
        return live_profile(&info, profile, error);
    }
    if (status == STATUS_NO_DEVICE && (status = live_target(name, profile, error)) == STATUS_OK)
        return STATUS_OK;
    if (status == STATUS_NO_DEVICE)
        return refuse_unknown(name, error);
    TRY(status);
    if (entry.shipped)
        console_detail(
            "using the shipped profile %s, %s", entry.name,
            data_sheet
                ? "a data sheet: times from it are estimates, with typical figures for the rest"
                : "which was measured on another machine");
    else if (!*entry.name)
        note_file(name, profile);
    else if (strcasecmp(name, entry.name) != 0)
        note_taken(name, entry.device, entry.from_here || !*entry.host ? NULL : entry.host);
    return STATUS_OK;
}

/* A saved card's name, with CUDA's suffix, is that of its profile under CUDA. */
static bool find_cuda_twin(const char *name, char twin[PATH_SIZE]) {
    Profile plain = {0}, other = {0};
    StoreEntry entry;
    Error ignored;
    bool saved = profile_find(name, &plain, &entry, &ignored) == STATUS_OK && *entry.name;
    string_format(twin, PATH_SIZE, "%s" PROFILE_CUDA_SUFFIX, profile_name(&plain));
    bool found = saved && profile_find(twin, &other, &entry, &ignored) == STATUS_OK;
    profile_free(&plain);
    profile_free(&other);
    return found;
}

static Status vendor_profile(const char *name, Profile *profile, Error *error) {
    char twin[PATH_SIZE];
    DeviceInfo info;
    Error ignored;
    bool keyword = live_is_keyword(name);
    if (keyword || !file_exists(name)) {
        Status found = live_find(name, &info, keyword ? error : &ignored);
        if (keyword)
            TRY(found);
        if (found == STATUS_OK)
            live_prefer_cuda(&info);
        if (keyword || (found == STATUS_OK && info.is_cuda)) {
            note_taken(name, info.name, NULL);
            TRY(live_profile(&info, profile, error));
            return live_need_libraries(&info, profile, error);
        }
    }
    return base_profile(find_cuda_twin(name, twin) ? twin : name, profile, error);
}

Status target_profile_for(const char *name, bool vendor, Profile *profile, Error *error) {
    Dev dev = name ? dev_split(name) : (Dev){0};
    TRY((vendor ? vendor_profile : base_profile)(dev.changes ? dev.base : name, profile, error));
    return dev_apply(&dev, profile, error);
}

Status target_profile(const char *name, Profile *profile, Error *error) {
    return target_profile_for(name, false, profile, error);
}

Status target_stated_profile(const char *name, Profile *profile, Error *error) {
    TRY(target_profile(name, profile, error));
    typical_remove(profile);
    return STATUS_OK;
}

/* The threads that a driver starts inherit the mask, and so leave the signals to child_run. */
static Status check_live(const char *name, Error *error) {
    DeviceInfo info;
    sigset_t mask = signals_hold();
    Status status = live_find(name, &info, error);
    signals_release(&mask);
    return status;
}

Status target_check(const char *name, Error *error) {
    if (!name)
        return STATUS_OK;
    Dev dev = dev_split(name);
    if (live_is_keyword(dev.base))
        return check_live(dev.base, error);
    Profile profile = {0};
    StoreEntry entry;
    Error ignored;
    Status status = profile_find(name, &profile, &entry, error);
    profile_free(&profile);
    if (status == STATUS_NO_DEVICE) {
        status = check_live(dev.base, error);
        return status == STATUS_NO_DEVICE ? refuse_unknown(dev.base, error) : status;
    }
    bool settled =
        status != STATUS_OK && entry.shipped && check_live(dev.base, &ignored) == STATUS_OK;
    return settled ? STATUS_OK : status;
}

Status target_profile_of(const char *device, const char *driver, Profile *profile, Error *error) {
    DeviceList list;
    device_list(&list);
    /* The longest name wins, or an RTX 4070 would answer for an RTX 4070 Ti. */
    const DeviceInfo *best = NULL;
    for (const DeviceInfo *info = list.devices; info < list.devices + list.count; info++)
        if (*info->plain_name && device_has_part(device, info->plain_name) &&
            string_contains(driver, info->driver) &&
            (!best || strlen(info->plain_name) > strlen(best->plain_name)))
            best = info;
    if (best)
        return live_profile(best, profile, error);
    return FAIL(error, STATUS_NO_DEVICE,
                "the device %.200s is not among those that perfmodel can open", device);
}
