#include "cli/console.h"
#include "cli/outputs.h"
#include "device/device.h"
#include "explain/phrases.h"
#include "explain/scaling_chart.h"
#include "io/network_file.h"
#include "mpi/benchmarks.h"
#include "mpi/world.h"

#include <math.h>

#define LARGEST_MESSAGE 0x1p22
/* Of all that one rank sends in an all-to-all. */
#define LARGEST_EXCHANGE 0x1p26

/* Among the ranks that say that they take part, of which the first rank is one. */
static Status measure(const World *world, Operation operation, bool takes_part, double largest,
                      Network *network, Error *error) {
    const Team *team = &world->team;
    const Placement at = {operation, team_sum(team, takes_part),
                          team_sum(team, takes_part && world->node_rank == 0)};
    MPI_Comm group = MPI_COMM_NULL;
    MPI_Comm_split(world->ranks, takes_part ? 0 : MPI_UNDEFINED, 0, &group);
    if (takes_part) {
        TRY(benchmark_run(group, at, (size_t)largest, network, error));
        MPI_Comm_free(&group);
    }
    world_rest(world);
    return STATUS_OK;
}

/* Past the last cache, as far as the memory of every node allows. */
static double largest_triad(const Team *team) {
    const double caches = 8, least = 0x1p28, most = 0x1p30;
    double wanted = fmin(fmax(caches * device_host(false).reported_cache, least), most);
    return team_least(team, fmin(wanted, host_budget() / (double)team->node_ranks));
}

static void announce(const World *world, size_t ranks, double fraction) {
    char task[64];
    string_format(task, sizeof task, "timing %s", say_ranks((double)ranks).text);
    if (world->team.rank == 0)
        console_progress(task, fraction);
}

/* The powers of two, the ranks of the first node, and all. */
static size_t next_count(size_t count, size_t first_node, size_t size) {
    size_t next = (size_t)2 << ilogb((double)count);
    if (count < first_node && first_node < next)
        return first_node;
    return count < size && size < next ? size : next;
}

static Status measure_all(const World *world, Network *network, Error *error) {
    const Team *team = &world->team;
    size_t rank = team->rank;
    size_t first_node = (size_t)team_sum(team, rank == 0 ? (double)team->node_ranks : 0);
    double triad = largest_triad(team);
    if (first_node > 1)
        TRY(measure(world, OPERATION_MESSAGE, rank < 2, LARGEST_MESSAGE, network, error));
    if (world->nodes > 1)
        TRY(measure(world, OPERATION_MESSAGE, rank == 0 || rank == first_node, LARGEST_MESSAGE,
                    network, error));
    for (size_t count = 1; count <= team->size; count = next_count(count, first_node, team->size)) {
        announce(world, count, 0);
        if (count > 1) {
            TRY(measure(world, OPERATION_HALO, rank < count, LARGEST_MESSAGE, network, error));
            TRY(measure(world, OPERATION_ALLREDUCE, rank < count, LARGEST_MESSAGE, network, error));
            TRY(measure(world, OPERATION_ALLTOALL, rank < count,
                        fmin(LARGEST_MESSAGE, LARGEST_EXCHANGE / (double)count), network, error));
        }
        if (count <= first_node)
            TRY(measure(world, OPERATION_STREAM, rank < count, triad, network, error));
        announce(world, count, 1);
    }
    return STATUS_OK;
}

static double noisy_share(const Network *network) {
    const double wide = 0.25;
    double noisy = 0, all = 0;
    for (size_t i = 0; i < network->count; i++)
        for (size_t j = 0; j < network->curves[i].seconds.count; j++, all++)
            noisy += network->curves[i].seconds.points[j].spread > wide;
    return noisy / all;
}

static void add_curve_row(const NetworkCurve *curve, Results *table) {
    const CurvePoint *first = curve->seconds.points, *last = first + curve->seconds.count - 1;
    results_text(table, operation_names[curve->at.operation]);
    results_number(table, curve->at.ranks);
    results_number(table, curve->at.nodes);
    results_number(table, curve->at.operation == OPERATION_STREAM ? NAN : first->value);
    results_number(table, last->at);
    results_number(table, last->at / last->value);
}

static Status print_network(const World *world, const Network *network, Format format,
                            Error *error) {
    static const ResultColumn columns[] = {
        {"operation", "operation", SHOW_TEXT}, {"ranks", "ranks", SHOW_COUNT},
        {"nodes", "nodes", SHOW_COUNT},        {"latency", "one number", SHOW_SECONDS},
        {"bytes", "largest", SHOW_BYTES},      {"bandwidth", "its bytes / time", SHOW_BANDWIDTH},
    };
    Results table, brief;
    results_init(&table, columns, COUNT_OF(columns));
    results_init_brief(&brief, columns, COUNT_OF(columns));
    table.brief = &brief;
    for (Operation operation = 0; operation < OPERATION_COUNT; operation++) {
        const NetworkCurve *widest = NULL;
        for (size_t i = 0; i < network->count; i++) {
            const NetworkCurve *curve = &network->curves[i];
            if (curve->at.operation != operation)
                continue;
            add_curve_row(curve, &table);
            if (!widest || curve->at.nodes > widest->at.nodes ||
                (curve->at.nodes == widest->at.nodes && curve->at.ranks > widest->at.ranks))
                widest = curve;
        }
        if (widest)
            add_curve_row(widest, &brief);
    }
    double ranks = (double)world->team.size;
    findings_add(&table.findings, FINDING_HEADLINE, "network",
                 "A sum over %g{ranks:ranks} on %zu{nodes} node%s takes %g{seconds:time}.", ranks,
                 world->nodes, world->nodes == 1 ? "" : "s",
                 network_allreduce(network, ranks, sizeof(double)).seconds);
    if (world->nodes == 1)
        findings_add(&table.findings, FINDING_WARNING, "untimed-between-nodes",
                     "Nothing was timed between nodes; for that, start it on two or more.");
    Status status = console_results(&table, format, error);
    results_free(&brief);
    results_free(&table);
    return status;
}

static Status publish(const CommandArguments *arguments, const World *world, const Network *network,
                      const Header *header, Error *error) {
    const char *path = output_path(arguments);
    if (!output_is_standard(arguments))
        TRY(print_network(world, network, arguments->format, error));
    if (noisy_share(network) > 0.25)
        console_note("%s of the times were noisy, which widens what is predicted from them; if the "
                     "nodes are "
                     "busy, or the ranks not bound to cores, probe again",
                     say_percent(noisy_share(network)).text);
    if (!path) {
        console_note("nothing is saved without -o FILE");
        return STATUS_OK;
    }
    Text text = {0};
    network_format(network, header, &text);
    Status status = output_save(arguments, path, &text, RESULT_COMPLETE, error);
    text_free(&text);
    if (status == STATUS_OK && !file_is_stream(path))
        console_note("saved %s, for 'perfmodel predict --network'", path);
    return status;
}

static Status probe(const CommandArguments *arguments, World *world, Network *network,
                    Header *header, Error *error) {
    TRY(world_open(world, error));
    if (world->team.size < 2)
        return FAIL(error, STATUS_BAD_INPUT,
                    "a network needs two ranks or more, as in: mpirun -n 2 perfmodel-mpi probe");
    TRY(world_check_output(world, arguments, OUTPUT_NETWORK, error));
    TRY(world_describe(world, header, error));
    TRY(measure_all(world, network, error));
    return world->team.rank == 0 ? publish(arguments, world, network, header, error) : STATUS_OK;
}

static Status run_probe(const CommandArguments *arguments, Error *error) {
    World world = {0};
    Network network = {0};
    Header header = {0};
    Status status = probe(arguments, &world, &network, &header, error);
    header_free(&header);
    network_free(&network);
    world_close(&world);
    return status;
}

static const Option options[] = {
    {"output", 'o', "FILE", false, "save the network for --network; - prints the file"},
    {0},
};

const Command command_probe = {
    .name = "probe",
    .operands = "",
    .summary = "Measure messages, collectives, and the bandwidth that a node's ranks share",
    .example = "mpirun -n 16 perfmodel-mpi probe -o network.csv",
    .options = options,
    .run = run_probe,
};
