#include "cli/console.h"
#include "cli/live.h"
#include "cli/outputs.h"
#include "cli/runs_table.h"
#include "explain/scaling_chart.h"
#include "io/profile_file.h"
#include "io/profile_store.h"
#include "mpi/world.h"
#include "workload/sweep.h"

#include <string.h>
#include <unistd.h>

/* The same on any number of ranks, so that `report` can join the runs. */
#define DEFAULT_SIZES "4k:4.1M:x4"

typedef struct {
    World world;
    Problem problem;
    DeviceInfo info;
    Runs runs;
    const CommandArguments *arguments;
    const char *path; /* where the first rank saves the rows as they come; otherwise NULL */
} RankRun;

static bool leads(const RankRun *launch) {
    return launch->world.team.rank == 0;
}

/* A node's ranks take its devices of one name in turn, from the one that -d names. */
static Status take_device(const CommandArguments *arguments, RankRun *launch, Error *error) {
    const char *name = arguments_value(arguments, "device");
    DeviceInfo *info = &launch->info;
    Team *team = &launch->world.team;
    TRY(live_find(name ? name : "host", info, error));
    if (info->type == DEVICE_HOST)
        return STATUS_OK;
    DeviceList list = {0};
    (info->is_cuda ? device_list_cuda : device_list)(&list);
    size_t alike[DEVICE_MAX_COUNT], count = 0, named = 0;
    for (size_t i = 0; i < list.count; i++) {
        const DeviceInfo *other = &list.devices[i];
        if (other->handle == info->handle && other->ordinal == info->ordinal)
            named = count;
        if (strcmp(other->name, info->name) == 0 && strcmp(other->driver, info->driver) == 0)
            alike[count++] = i;
    }
    if (count == 0)
        return FAIL(error, STATUS_NO_DEVICE, "%s has stopped answering", info->name);
    *info = list.devices[alike[(named + launch->world.node_rank) % count]];
    team->device_ranks = (team->node_ranks + count - 1) / count;
    return STATUS_OK;
}

static Status check_alike(const RankRun *launch, Error *error) {
    Text first = {0};
    if (leads(launch))
        text_add(&first, launch->info.name);
    Status status = world_share_text(&launch->world, &first, error);
    if (status == STATUS_OK && strcmp(text_string(&first), launch->info.name) != 0)
        status = FAIL(error, STATUS_BAD_INPUT,
                      "the ranks need devices of one kind, and this has %s where the first has %s",
                      launch->info.name, text_string(&first));
    text_free(&first);
    return status;
}

/* What an OpenCL driver does on a part of the processor must not be saved as the whole one's. */
static Status find_profile(const RankRun *launch, Profile *profile, Error *error) {
    char folder[PATH_SIZE], path[PATH_SIZE] = "";
    if (launch->info.type != DEVICE_CPU || launch->world.threads >= sysconf(_SC_NPROCESSORS_ONLN))
        return live_profile(&launch->info, profile, error);
    if (store_folder(folder, error) == STATUS_OK)
        live_profile_path(&launch->info, folder, path);
    return (file_exists(path) ? live_profile : live_probe)(&launch->info, profile, error);
}

/* The first rank's profile gives all their launch shapes. If it must probe, it does so alone. */
static Status share_profile(RankRun *launch, Error *error) {
    Profile *profile = &launch->runs.profile;
    Text text = {0};
    if (leads(launch)) {
        TRY(find_profile(launch, profile, error));
        profile_format(profile, &text);
    }
    world_rest(&launch->world);
    Status status = world_share_text(&launch->world, &text, error);
    if (status == STATUS_OK && !leads(launch))
        status = profile_parse("the first rank's profile", text_string(&text), profile, error);
    text_free(&text);
    launch->runs.has_profile = status == STATUS_OK;
    return status;
}

static Status describe(RankRun *launch, Error *error) {
    const char *crowded = "a node has more ranks than it shows devices, so they share them, unless "
                          "the launcher gave each its own";
    const Problem *problem = &launch->problem;
    const Team *team = &launch->world.team;
    Header *header = &launch->runs.header;
    launch->runs.ranks = (double)team->size;
    TRY(runs_describe_model(&launch->runs, problem->model, &problem->settings, error));
    TRY(header_set(header, "device", launch->info.name, error));
    TRY(header_set(header, "driver", launch->info.driver, error));
    TRY(world_describe(&launch->world, header, error));
    if (team_most(team, (double)team->device_ranks) > 1 && leads(launch)) {
        console_note("%s", crowded);
        TRY(header_add(header, "note", crowded, error));
    }
    return problem->matrix ? header_set(header, "matrix", problem->matrix->name, error) : STATUS_OK;
}

static void note_skipped(void *context, double n, const char *cause) {
    if (leads(context))
        console_note("left out n = %s: %s", count_format(n).text, cause);
}

static Status save_runs(void *context, Error *error) {
    const RankRun *launch = context;
    return runs_save(launch->arguments, launch->path, &launch->runs, RESULT_CUT_SHORT, error);
}

static Status measure(RankRun *launch, Error *error) {
    const Problem *problem = &launch->problem;
    const Sweep sweep = {.model = problem->model,
                         .settings = &problem->settings,
                         .matrix = problem->matrix,
                         .profile = &launch->runs.profile,
                         .sizes = &problem->sizes,
                         .team = &launch->world.team,
                         .context = launch,
                         .skipped = note_skipped,
                         .advanced = save_runs};
    Device device;
    TRY(device_open(&launch->info, &device, error));
    device_adopt(&device, sweep.profile);
    device.watch.progress = leads(launch) ? console_progress : NULL;
    Status status = sweep_run(&device, &sweep, &launch->runs, error);
    device_close(&device);
    return status;
}

static Status set_up(const CommandArguments *arguments, RankRun *launch, Error *error) {
    Problem *problem = &launch->problem;
    const WorkloadType *type = NULL;
    TRY(world_open(&launch->world, error));
    TRY(problem_load(arguments, arguments->operands[0], problem, error));
    TRY(workload_check_shared(problem->model, &problem->settings, error));
    if (problem->sizes.count == 0)
        TRY(sizes_parse(DEFAULT_SIZES, &problem->sizes, error));
    TRY(take_device(arguments, launch, error));
    TRY(workload_find(problem->model, &problem->settings, &launch->info, &type, error));
    TRY(check_alike(launch, error));
    TRY(world_check_output(&launch->world, arguments, OUTPUT_RUNS, error));
    const char *path = output_path(arguments);
    launch->path = leads(launch) && path && !file_is_stream(path) ? path : NULL;
    TRY(share_profile(launch, error));
    return describe(launch, error);
}

static Status print_runs(const RankRun *launch, Format format, Error *error) {
    const Runs *runs = &launch->runs;
    const Run *last = &runs->rows[runs->count - 1];
    const char *device = profile_name(&runs->profile);
    Findings findings = {0};
    findings_add(&findings, FINDING_HEADLINE, "checked-times",
                 "%s{model} on %g{ranks:ranks} of %s{subject} takes %g{seconds:time} at n = "
                 "%g{n:count}; %s with the serial solution.",
                 launch->problem.model->name, (double)runs->ranks, device, last->seconds, last->n,
                 runs->count > 1 ? "every result agrees" : "its result agrees");
    findings_add(&findings, FINDING_DETAIL, "settings",
                 "Times are the slowest rank's, for one iteration, with %s{settings}.",
                 header_get(&runs->header, "settings"));
    return runs_print(&launch->problem, runs, device, &findings, format, error);
}

static Status publish(const CommandArguments *arguments, const RankRun *launch,
                      Completeness completeness, Error *error) {
    const char *path = output_path(arguments);
    TRY(runs_save(arguments, launch->path, &launch->runs, completeness, error));
    if (!output_is_standard(arguments))
        TRY(print_runs(launch, arguments->format, error));
    /* Another rank's failure may end this one before it would flush. */
    fflush(stdout);
    return runs_save(arguments, launch->path ? NULL : path, &launch->runs, completeness, error);
}

static Status run_model(const CommandArguments *arguments, Error *error) {
    RankRun launch = {.arguments = arguments};
    Status status = set_up(arguments, &launch, error);
    if (status == STATUS_OK)
        status = measure(&launch, error);
    if (leads(&launch) && launch.runs.count > 0) {
        Status published = publish(arguments, &launch, output_completeness(status),
                                   status == STATUS_OK ? error : &(Error){0});
        status = status == STATUS_OK ? published : status;
    }
    if (status == STATUS_OK && launch.path)
        console_note("saved %s; 'perfmodel report' joins it with runs on other numbers of ranks",
                     launch.path);
    runs_free(&launch.runs);
    problem_free(&launch.problem);
    world_close(&launch.world);
    return status;
}

static const Option options[] = {
    {"device", 'd', "DEV", false, "what each rank runs on (default host, which is one core)"},
    OPTION_SIZES,
    {"set", 0, "NAME=VALUE", true, "precision, repeat, nnz_per_row or jacobi"},
    OPTION_MATRIX,
    {"output", 'o', "RUNS", false, "save the timings for report and compare; - prints the file"},
    {0},
};

const Command command_run = {
    .name = "run",
    .operands = "MODEL",
    .summary = "Time cg or bicgstab over the ranks, and check it against the serial solution",
    .example = "mpirun -n 4 perfmodel-mpi run cg -n 10k:10M:x10 -o cg-4.csv",
    .options = options,
    .least_operands = 1,
    .most_operands = 1,
    .run = run_model,
};
