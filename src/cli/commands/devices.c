#include "cli/command.h"
#include "cli/console.h"
#include "cli/live.h"
#include "io/profile_store.h"
#include "workload/workload.h"

#include <math.h>
#include <stdlib.h>

/* One table for scripts, with a row for each live device and then each further profile. */
static const ResultColumn columns[] = {
    {"index", "index", SHOW_COUNT},   {"type", "type", SHOW_TEXT},
    {"device", "device", SHOW_TEXT},  {"units", "units", SHOW_COUNT},
    {"memory", "memory", SHOW_BYTES}, {"driver", NULL, SHOW_TEXT},
    {"probed", "probed", SHOW_TEXT},  {"profile", "profile", SHOW_TEXT},
};

static void add_profile_cells(Results *results, const StoreEntry *entry) {
    char day[sizeof "2000-01-01"];
    string_copy(day, sizeof day, entry ? entry->date : "");
    results_text(results, day);
    results_text(results, entry ? entry->name : "");
}

static bool describes(const StoreEntry *entry, const DeviceInfo *info) {
    char folder[PATH_SIZE] = "", path[PATH_SIZE], own[PATH_SIZE];
    Error ignored;
    store_folder(folder, &ignored);
    live_profile_path(info, folder, path);
    string_format(own, sizeof own, "/%s" PROFILE_EXTENSION, entry->name);
    return !entry->shipped && string_ends_with(path, own);
}

static void add_live(Results *results, const DeviceList *devices, size_t index,
                     const StoreList *store) {
    const DeviceInfo *info = &devices->devices[index];
    const StoreEntry *saved = NULL;
    for (size_t i = 0; i < store->count; i++)
        if (describes(&store->entries[i], info))
            saved = &store->entries[i];
    results_number(results, (double)index);
    results_text(results, device_type_names[info->type]);
    results_text(results, info->name);
    results_number(results, (double)info->units);
    results_number(results, info->memory);
    results_text(results, info->driver);
    add_profile_cells(results, saved);
}

static void add_stored(Results *results, const DeviceList *devices, const StoreEntry *entry) {
    for (size_t i = 0; i < devices->count; i++)
        if (describes(entry, &devices->devices[i]))
            return;
    results_number(results, NAN);
    results_text(results, !entry->shipped                              ? "saved"
                          : string_starts_with(entry->source, "probe") ? "shipped"
                                                                       : "data sheet");
    results_text(results, entry->device);
    results_number(results, NAN);
    results_number(results, NAN);
    results_text(results, entry->driver);
    add_profile_cells(results, entry);
}

/* A machine without NVIDIA's driver is no fault, so that is a line of the answer and no warning. */
static void say_what_cuda_lacks(Results *results, const DeviceList *devices) {
    const DeviceInfo *last = &devices->devices[devices->count - 1];
    Label version;
    Error cause;
    if (!devices->has_cuda_driver)
        findings_add(&results->findings, FINDING_DETAIL, "no-cuda-device",
                     "There is no CUDA device: %s.", devices->cuda_advice);
    else if (*devices->cuda_advice)
        console_note("a CUDA device is left out: %s", devices->cuda_advice);
    else if (last->is_cuda && workload_fft_version(last, &version, &cause) != STATUS_OK)
        console_note("FFTs cannot be run on CUDA: %s", cause.message);
}

static Status list_devices(const CommandArguments *arguments, Error *error) {
    DeviceList devices;
    StoreList store = {0};
    Results results;
    device_list(&devices);
    device_list_cuda(&devices);
    results_init(&results, columns, COUNT_OF(columns));
    Status status = store_list(&store, error);
    findings_add(&results.findings, FINDING_HEADLINE, "devices",
                 "%zu{count} devices are here, and the default is %s{default}; -d also takes the "
                 "other profiles below.",
                 devices.count, device_default(&devices)->name);
    say_what_cuda_lacks(&results, &devices);
    for (size_t i = 0; i < devices.count; i++)
        add_live(&results, &devices, i, &store);
    for (size_t i = 0; i < store.count; i++)
        add_stored(&results, &devices, &store.entries[i]);
    if (status == STATUS_OK)
        status = console_results(&results, arguments->format, error);
    if (*devices.advice)
        console_note("%s", devices.advice);
    results_free(&results);
    free(store.entries);
    return status;
}

static const Option options[] = {{0}};

const Command command_devices = {
    .name = "devices",
    .operands = "",
    .summary = "List the devices here, and the profiles that exist",
    .example = "perfmodel devices",
    .options = options,
    .run = list_devices,
};
