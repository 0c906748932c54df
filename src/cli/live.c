#include "cli/live.h"

#include "cli/console.h"
#include "cli/interrupt.h"
#include "cli/outputs.h"
#include "io/profile_file.h"
#include "io/profile_find.h"
#include "model/fft_plan.h"
#include "probe/probe.h"
#include "workload/workload.h"

#include <stdlib.h>
#include <string.h>

/* A longer number is a part of a name, as in 4090. */
static bool is_index(const char *name) {
    return *name && strlen(name) <= 2 && !name[strspn(name, "0123456789")];
}

static bool is_host(const char *name) {
    return strcmp(name, "host") == 0 || strcmp(name, "host-mt") == 0;
}

/* The K of cuda:K, 0 for plain cuda, and -1 for any other name. */
static long cuda_ordinal(const char *name) {
    const char *prefix = PROFILE_CUDA ":";
    if (string_starts_with(name, prefix) && is_index(name + strlen(prefix)))
        return strtol(name + strlen(prefix), NULL, 10);
    return strcmp(name, PROFILE_CUDA) == 0 ? 0 : -1;
}

bool live_is_keyword(const char *name) {
    return !name || is_index(name) || is_host(name) || strcmp(name, "gpu") == 0 ||
           strcmp(name, "cpu") == 0 || cuda_ordinal(name) >= 0;
}

static const DeviceInfo *first_of_type(const DeviceList *list, const char *type) {
    for (size_t i = 0; i < list->count; i++)
        if (strcmp(device_type_names[list->devices[i].type], type) == 0)
            return &list->devices[i];
    for (size_t i = 0; i < list->count; i++)
        if (list->devices[i].is_emulated && strcmp(type, device_type_names[DEVICE_CPU]) == 0)
            return &list->devices[i];
    return NULL;
}

static Status find_by_part(const DeviceList *list, const char *name, const DeviceInfo **found,
                           Error *error) {
    for (size_t i = 0; i < list->count; i++) {
        const DeviceInfo *device = &list->devices[i];
        if (!device_has_part(device->name, name))
            continue;
        if (*found && strcmp((*found)->name, device->name) != 0)
            return FAIL(error, STATUS_BAD_INPUT,
                        "'%.60s' could be %s or %s; give more of the name, or the index", name,
                        (*found)->name, device->name);
        if (!*found)
            *found = device;
    }
    return STATUS_OK;
}

/* Leaves *found NULL if no device of the list answers. With no name, only a GPU does. */
static Status find_in(const DeviceList *list, const char *name, const DeviceInfo **found,
                      Error *error) {
    if (!name) {
        *found = first_of_type(list, device_type_names[DEVICE_GPU]);
    } else if (is_index(name)) {
        size_t index = strtoul(name, NULL, 10);
        *found = index < list->count ? &list->devices[index] : NULL;
    } else if (cuda_ordinal(name) >= 0) {
        for (const DeviceInfo *info = list->devices; info < list->devices + list->count; info++)
            if (info->is_cuda && info->ordinal == cuda_ordinal(name))
                *found = info;
    } else if (live_is_keyword(name)) {
        *found = first_of_type(list, name);
    } else {
        return find_by_part(list, name, found, error);
    }
    return STATUS_OK;
}

/* What would bring a missing GPU: through CUDA if that was asked for or its driver is here. */
static const char *advice_for(const DeviceList *list, const char *name) {
    if (name && cuda_ordinal(name) >= 0)
        return list->cuda_advice;
    return list->has_cuda_driver && *list->cuda_advice && !*list->advice ? list->cuda_advice
                                                                         : list->advice;
}

Status live_find(const char *name, DeviceInfo *info, Error *error) {
    if (name && is_host(name)) {
        *info = device_host(strcmp(name, "host") != 0);
        return STATUS_OK;
    }
    if (name && dev_split(name).changes)
        return FAIL(error, STATUS_BAD_INPUT,
                    "'%.200s' changes a profile, which cannot change what a device measures; give "
                    "it to 'perfmodel predict' or 'perfmodel report'",
                    name);
    DeviceList list;
    const DeviceInfo *found = NULL;
    device_list(&list);
    TRY(find_in(&list, name, &found, error));
    /* So a name that the card has under both runtimes means OpenCL's. */
    if (!found) {
        device_list_cuda(&list);
        TRY(find_in(&list, name, &found, error));
    }
    const char *advice = advice_for(&list, name);
    if (!found && !name) {
        found = device_default(&list);
        if (*advice)
            console_note("using %s: %s", found->name, advice);
    }
    if (!found)
        return FAIL(error, STATUS_NO_DEVICE,
                    "there is no device '%.60s' here ('perfmodel devices' lists them)%s%s", name,
                    *advice ? "; " : "", advice);
    *info = *found;
    return STATUS_OK;
}

void live_prefer_cuda(DeviceInfo *info) {
    if (info->is_cuda || info->vendor != VENDOR_NVIDIA)
        return;
    char twin[sizeof info->name + sizeof PROFILE_CUDA_SUFFIX];
    DeviceList list = {0};
    string_format(twin, sizeof twin, "%s" PROFILE_CUDA_SUFFIX, info->name);
    device_list_cuda(&list);
    for (size_t i = 0; i < list.count && !info->is_cuda; i++)
        if (strcmp(list.devices[i].name, twin) == 0)
            *info = list.devices[i];
}

Status live_open(const DeviceInfo *info, Device *device, Error *error) {
    TRY(device_open(info, device, error));
    device->watch = (Watch){console_progress, interrupt_pending};
    interrupt_catch();
    return STATUS_OK;
}

void live_close(Device *device) {
    device_close(device);
    interrupt_release();
}

static Status run_probe(const DeviceInfo *info, Status (*probe)(Device *, Profile *, Error *),
                        Profile *profile, Error *error) {
    Device device;
    const Header *header = &profile->header;
    size_t said = header->count;
    Status status = live_open(info, &device, error);
    if (status == STATUS_OK)
        status = probe(&device, profile, error);
    live_close(&device);
    for (size_t i = said; i < header->count; i++)
        if (strcmp(header->entries[i].key, "failed") == 0)
            console_note("%s: could not measure %s", info->name, header->entries[i].value);
    return BLAME(status, error, "probing %s", info->name);
}

Status live_probe(const DeviceInfo *info, Profile *profile, Error *error) {
    const Header *header = &profile->header;
    TRY(run_probe(info, probe_device, profile, error));
    if (*header_get(header, "note"))
        console_note("%s: %s", info->name, header_get(header, "note"));
    if (*header_get(header, "noisy"))
        console_note("%s was noisy; if it is busy, probe it again later", info->name);
    if (*header_get(header, "noisy"))
        console_detail("noisy even when measured again: %s", header_get(header, "noisy"));
    TRY(profile_add_shipped(profile, error));
    return workload_describe(info, profile, error);
}

static Status say_why_probing(const DeviceInfo *info, Error *error) {
    StoreList list = {0};
    const char *earlier = NULL;
    Status status = store_list(&list, error);
    for (size_t i = 0; i < list.count; i++)
        if (list.entries[i].from_here && strcmp(list.entries[i].device, info->name) == 0)
            earlier = list.entries[i].driver;
    if (earlier)
        console_note(
            "the saved profile of %s is from another driver (%s, now %s), so it is probed again",
            info->name, earlier, info->driver);
    else
        console_note("%s has no profile yet; probing it", info->name);
    free(list.entries);
    return status;
}

void live_profile_path(const DeviceInfo *info, const char *folder, char path[PATH_SIZE]) {
    store_path(folder, info->name, info->driver, path);
    if (!file_exists(path) && *info->plain_name)
        store_path(folder, info->plain_name, info->driver, path);
}

Completeness live_profile_completeness(const Profile *profile) {
    return *header_get(&profile->header, "failed") ? RESULT_WITH_FAILURES : RESULT_COMPLETE;
}

Status live_store_profile(const char *path, const Profile *profile, Error *error) {
    char folder[PATH_SIZE];
    TRY(store_folder(folder, error));
    TRY(folder_create(folder, error));
    Text text = {0};
    profile_format(profile, &text);
    Status status = output_save_stored(path, &text, live_profile_completeness(profile), error);
    text_free(&text);
    return status;
}

/* No measured figure depends on VkFFT, and what runs here is this build's. */
static Status follow_this_build(const DeviceInfo *info, Profile *profile, Error *error) {
    FftPlanner probed = fft_planner(profile, false);
    TRY(workload_describe(info, profile, error));
    if (fft_planner(profile, false) != probed)
        console_note("the profile of %s is from another VkFFT; FFTs are counted for this build's "
                     "%s, which 'perfmodel probe' will record",
                     info->name, header_get(&profile->header, "vkfft"));
    return STATUS_OK;
}

Status live_profile(const DeviceInfo *info, Profile *profile, Error *error) {
    char folder[PATH_SIZE], path[PATH_SIZE] = "";
    Error cause;
    Status stored = store_folder(folder, &cause);
    if (stored == STATUS_OK)
        live_profile_path(info, folder, path);
    if (file_exists(path)) {
        Status status = profile_read(path, profile, &cause);
        if (status != STATUS_OK)
            return FAIL(error, status, "%s; 'perfmodel probe' makes a new one", cause.message);
        if (profile_check_usable(profile, &cause) == STATUS_OK)
            return follow_this_build(info, profile, error);
        console_note("%s is probed again, since in %s %s", info->name, path, cause.message);
        profile_free(profile);
    } else {
        TRY(say_why_probing(info, error));
    }
    TRY(live_probe(info, profile, error));
    if (stored == STATUS_OK) {
        store_path(folder, info->name, info->driver, path);
        stored = live_store_profile(path, profile, &cause);
    }
    if (stored != STATUS_OK)
        console_note("the profile is used but not saved: %s", cause.message);
    return STATUS_OK;
}

Status live_probe_libraries(const DeviceInfo *info, Profile *profile, Error *error) {
    return run_probe(info, probe_libraries, profile, error);
}

Status live_need_libraries(const DeviceInfo *info, Profile *profile, Error *error) {
    char folder[PATH_SIZE], path[PATH_SIZE];
    Error cause;
    if (!info->is_cuda || profile->figures[METRIC_LIBRARY_LAUNCH].known)
        return STATUS_OK;
    if (routines_check(&cause) != STATUS_OK) {
        console_note("NVIDIA's libraries cannot be probed: %s", cause.message);
        return STATUS_OK;
    }
    console_note("NVIDIA's libraries are probed on %s first, each routine at three sizes or more",
                 info->name);
    TRY(live_probe_libraries(info, profile, error));
    Status stored = store_folder(folder, &cause);
    if (stored == STATUS_OK) {
        live_profile_path(info, folder, path);
        stored = live_store_profile(path, profile, &cause);
    }
    if (stored != STATUS_OK)
        console_note("their figures are used but not saved: %s", cause.message);
    return STATUS_OK;
}
