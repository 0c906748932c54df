#include "cli/command.h"
#include "cli/console.h"
#include "cli/interrupt.h"
#include "cli/live.h"
#include "cli/outputs.h"
#include "cli/plot_option.h"
#include "cli/target.h"
#include "explain/figures/figures.h"
#include "explain/figures/roofline.h"
#include "explain/profile_table.h"
#include "io/profile_file.h"
#include "io/profile_store.h"
#include "workload/routines.h"

#include <string.h>

static bool saves_one_file(const CommandArguments *arguments) {
    const char *output = output_path(arguments);
    return output &&
           (file_is_stream(output) || (!folder_exists(output) && !string_ends_with(output, "/")));
}

static Status choose_devices(const CommandArguments *arguments, DeviceList *list, Error *error) {
    bool one_file = saves_one_file(arguments);
    size_t named = arguments_count(arguments, "device");
    if (named > (one_file ? 1 : DEVICE_MAX_COUNT))
        return FAIL(error, STATUS_BAD_INPUT,
                    "too many devices: a file holds the profile of one, and a folder of up to %d",
                    DEVICE_MAX_COUNT);
    if (named == 0 && !one_file) {
        device_list(list);
        device_list_cuda(list);
        if (list->has_cuda_driver && *list->cuda_advice)
            console_note("%s", list->cuda_advice);
        if (*list->advice)
            console_note("%s", list->advice);
        return STATUS_OK;
    }
    for (list->count = 0; list->count < (named > 0 ? named : 1); list->count++)
        TRY(live_find(arguments_nth(arguments, "device", list->count), &list->devices[list->count],
                      error));
    return STATUS_OK;
}

static Status check_libraries(const DeviceList *list, Error *error) {
    for (size_t i = 0; i < list->count; i++)
        if (list->devices[i].is_cuda)
            return routines_check(error);
    return FAIL(error, STATUS_BAD_INPUT, "--libraries needs a CUDA device, as in -d cuda");
}

static Status check_outputs(const CommandArguments *arguments, const DeviceList *list,
                            Error *error) {
    const char *output = output_path(arguments);
    if (saves_one_file(arguments))
        return output_check(arguments, OUTPUT_PROFILE, error);
    char store[PATH_SIZE], path[PATH_SIZE];
    if (!output && store_folder(store, error) != STATUS_OK)
        return STATUS_OK;
    if (output)
        TRY(folder_create(output, error));
    for (const DeviceInfo *info = list->devices; info < list->devices + list->count; info++) {
        store_path(output ? output : store, info->name, info->driver, path);
        if (output)
            TRY(output_claim(arguments, path, error));
        TRY(output ? output_check_unnamed(arguments, path, OUTPUT_PROFILE, error)
                   : output_check_access(arguments, path, error));
    }
    return STATUS_OK;
}

static Status save_as_output(const CommandArguments *arguments, const char *path,
                             const Profile *profile, Error *error) {
    Text text = {0};
    profile_format(profile, &text);
    Status status = output_save(arguments, path, &text, live_profile_completeness(profile), error);
    text_free(&text);
    return status;
}

static Status save(const CommandArguments *arguments, const DeviceInfo *info,
                   const Profile *profile, Error *error) {
    const char *output = output_path(arguments);
    char store[PATH_SIZE], path[PATH_SIZE];
    if (!output)
        TRY(store_folder(store, error));
    if (saves_one_file(arguments))
        string_copy(path, sizeof path, output);
    else
        store_path(output ? output : store, info->name, info->driver, path);
    TRY(output ? save_as_output(arguments, path, profile, error)
               : live_store_profile(path, profile, error));
    if (!output_is_standard(arguments))
        (output ? console_note : console_detail)("saved %s", output_saved_as(arguments, path));
    return STATUS_OK;
}

/* What was measured is shown even if it cannot be saved. */
static Status probe_one(const CommandArguments *arguments, const DeviceInfo *info, Results *results,
                        Chart *chart, Error *error) {
    Profile profile = {0};
    Status status = live_probe(info, &profile, error);
    if (status == STATUS_OK && info->is_cuda && arguments_count(arguments, "libraries") > 0)
        status = live_probe_libraries(info, &profile, error);
    if (status == STATUS_OK) {
        profile_table_add(results, &profile, arguments->format != FORMAT_TEXT);
        figure_profile(&profile, chart);
        status = save(arguments, info, &profile, error);
    }
    if (status == STATUS_OK && live_profile_completeness(&profile) != RESULT_COMPLETE)
        status = FAIL(error, STATUS_FAILED, "the profile of %s is partial", info->name);
    profile_free(&profile);
    return status;
}

static Status print_profiles(Results *results, Format format, Error *error) {
    Results brief = {0};
    profile_table_brief(results, &brief);
    Status status = console_results(results, format, error);
    results_free(&brief);
    return status;
}

/* A name that a device of this machine answers to is that device's, unless it is a file's. */
static bool names_a_profile(const char *name) {
    DeviceInfo info;
    Error ignored;
    return !live_is_keyword(name) && (file_exists(name) || strchr(name, '=') ||
                                      live_find(name, &info, &ignored) == STATUS_NO_DEVICE);
}

static Status add_roofline(const char *name, Results *results, Format format, Chart *panel,
                           Error *error) {
    Profile profile = {0};
    Status status = panel ? target_stated_profile(name, &profile, error) : FAIL_MEMORY(error);
    if (status == STATUS_OK) {
        profile_table_add(results, &profile, format != FORMAT_TEXT);
        figure_roofline(&profile, NULL, 0, panel);
        if (chart_is_empty(panel))
            status = FAIL(error, STATUS_BAD_INPUT,
                          "-d %s has no bandwidth and no flop rate, so it has no roofline", name);
    }
    profile_free(&profile);
    return status;
}

static Status draw_profiles(const CommandArguments *arguments, Error *error) {
    size_t count = arguments_count(arguments, "device");
    for (size_t i = 0; i < count; i++)
        if (!names_a_profile(arguments_nth(arguments, "device", i)))
            return FAIL(error, STATUS_BAD_INPUT,
                        "-d names both a device to measure and a profile to draw; give one kind");
    if (output_path(arguments) || arguments_count(arguments, "libraries") > 0)
        return FAIL(error, STATUS_BAD_INPUT,
                    "-o and --libraries are for a device to measure, and -d names none here");
    Results results;
    Chart chart = {0};
    Status status = STATUS_OK;
    profile_table_init(&results, count > 1);
    for (size_t i = 0; i < count && status == STATUS_OK; i++)
        status = add_roofline(arguments_nth(arguments, "device", i), &results, arguments->format,
                              i == 0 ? &chart : chart_add_panel(&chart), error);
    if (status == STATUS_OK)
        status = print_profiles(&results, arguments->format, error);
    if (status == STATUS_OK)
        status = plot_option_draw(arguments, &chart, error);
    results_free(&results);
    chart_free(&chart);
    return status;
}

static Status probe_devices(const CommandArguments *arguments, Error *error) {
    DeviceList list;
    TRY(plot_option_check(arguments, error));
    for (size_t i = 0; i < arguments_count(arguments, "device"); i++)
        if (arguments_value(arguments, "plot") &&
            names_a_profile(arguments_nth(arguments, "device", i)))
            return draw_profiles(arguments, error);
    TRY(choose_devices(arguments, &list, error));
    if (arguments_count(arguments, "libraries") > 0)
        TRY(check_libraries(&list, error));
    TRY(check_outputs(arguments, &list, error));
    Results results;
    Chart chart = {0};
    profile_table_init(&results, list.count > 1);
    Status worst = STATUS_OK, status = STATUS_OK;
    for (size_t i = 0; i < list.count && !interrupt_pending(); i++) {
        Error cause;
        Status probed = probe_one(arguments, &list.devices[i], &results, &chart, &cause);
        if (probed == STATUS_OK)
            continue;
        console_note("%s", cause.message);
        worst = STATUS_FAILED;
    }
    if (results_row_count(&results) > 0 && !output_is_standard(arguments))
        status = print_profiles(&results, arguments->format, error);
    if (status == STATUS_OK && !chart_is_empty(&chart))
        status = plot_option_draw(arguments, &chart, error);
    results_free(&results);
    chart_free(&chart);
    if (status == STATUS_OK)
        error->message[0] = '\0';
    return status != STATUS_OK ? status : worst;
}

static const Option options[] = {
    {"device", 'd', "DEV", true, "the device to measure (default all), or a profile to --plot"},
    {"output", 'o', "FILE", false, "save the profile in this file or folder instead; - prints it"},
    {"libraries", 0, NULL, false, "on CUDA, also time the routines of NVIDIA's libraries"},
    {"plot", 0, "FILE", false, "draw the roofline and bandwidth curves: .svg, .png, .pdf or -"},
    {0},
};

const Command command_probe = {
    .name = "probe",
    .operands = "",
    .summary = "Measure a device's bandwidth, arithmetic and fixed costs",
    .example = "perfmodel probe -d gpu --plot roofline.svg",
    .options = options,
    .run = probe_devices,
};
