#include "mpi/world.h"

#include "cli/console.h"
#include "cli/outputs.h"
#include "device/timing.h"
#include "io/document.h"
#include "mpi/processors.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static const World *world_of(const Team *team) {
    return (const World *)team;
}

static double sum(const Team *team, double value) {
    double result = 0;
    MPI_Allreduce(&value, &result, 1, MPI_DOUBLE, MPI_SUM, world_of(team)->ranks);
    return result;
}

static double most(const Team *team, double value) {
    double result = 0;
    MPI_Allreduce(&value, &result, 1, MPI_DOUBLE, MPI_MAX, world_of(team)->ranks);
    return result;
}

static void transpose(const Team *team, const uint32_t *ours, uint32_t *theirs) {
    MPI_Alltoall(ours, 1, MPI_UINT32_T, theirs, 1, MPI_UINT32_T, world_of(team)->ranks);
}

static void trade(const Team *team, size_t element, Shipment out, Shipment in) {
    const World *world = world_of(team);
    MPI_Datatype type = element == sizeof(uint32_t) ? MPI_UINT32_T : MPI_UINT64_T;
    int count = 0;
    for (size_t i = 0; i < in.count; i++)
        MPI_Irecv((char *)in.array + in.parcels[i].first * element, (int)in.parcels[i].count, type,
                  (int)in.parcels[i].rank, 0, world->ranks, &world->requests[count++]);
    for (size_t i = 0; i < out.count; i++)
        MPI_Isend((char *)out.array + out.parcels[i].first * element, (int)out.parcels[i].count,
                  type, (int)out.parcels[i].rank, 0, world->ranks, &world->requests[count++]);
    for (int i = 0; i < count; i++)
        MPI_Wait(&world->requests[i], MPI_STATUS_IGNORE);
}

typedef struct {
    char text[MPI_MAX_LIBRARY_VERSION_STRING];
} LibraryVersion;

static LibraryVersion library_version(void) {
    LibraryVersion version;
    int length = 0;
    MPI_Get_library_version(version.text, &length);
    version.text[strcspn(version.text, ",\n")] = '\0';
    return version;
}

/* A process that cannot talk to its launcher starts as a job of one rank. The variables are those
 * of Open MPI, MPICH and Intel MPI, MVAPICH, and Slurm, inside whose step the others may run. */
static Status check_launcher(Error *error) {
    static const char *const variables[] = {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE",
                                            "MV2_COMM_WORLD_SIZE", "SLURM_STEP_NUM_TASKS"};
    const char *started = NULL, *rank = getenv("PMIX_RANK");
    int size = 0;
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    for (size_t i = 0; !started && i < COUNT_OF(variables); i++)
        started = getenv(variables[i]);
    bool several = started ? strtol(started, NULL, 10) > 1 : rank && strtol(rank, NULL, 10) > 0;
    if (size > 1 || !several)
        return STATUS_OK;
    return FAIL(error, STATUS_BAD_INPUT,
                "the launcher started %.20s ranks, but this one is alone; use the launcher of %s, "
                "which this program was built with (with srun, set --mpi)",
                started ? started : "several", library_version().text);
}

Status world_open(World *world, Error *error) {
    TRY(check_launcher(error));
    MPI_Comm node = MPI_COMM_NULL;
    int rank = 0, size = 0, node_rank = 0, node_ranks = 0;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Comm_rank(node, &node_rank);
    MPI_Comm_size(node, &node_ranks);
    /* A launcher may deal ranks to the nodes in turn, and the model fills one after another. */
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Bcast(&rank, 1, MPI_INT, 0, node);
    double processors = processors_share(node);
    MPI_Comm_free(&node);
    MPI_Comm_split(MPI_COMM_WORLD, 0, rank, &world->ranks);
    MPI_Comm_rank(world->ranks, &rank);
    MPI_Comm_size(world->ranks, &size);
    world->team =
        (Team){(size_t)rank, (size_t)size, (size_t)node_ranks, 1, sum, most, transpose, trade};
    world->node_rank = (size_t)node_rank;
    world->nodes = (size_t)sum(&world->team, node_rank == 0);
    processors = team_least(&world->team, processors);
    world->oversubscribed = processors < 1;
    world->threads = (int)fmax(processors, 1);
    processors_limit_threads(world->threads);
    world->requests = calloc(2 * (size_t)size, sizeof(MPI_Request));
    return world->requests ? STATUS_OK : FAIL_MEMORY(error);
}

/* Freeing the communicator would wait for the other ranks, so MPI_Finalize is left to do it. */
void world_close(World *world) {
    free(world->requests);
    world->requests = NULL;
}

/* False if the time ran out first. */
static bool sleep_until_done(MPI_Request *request, double seconds) {
    const struct timespec nap = {.tv_nsec = 2000000};
    double deadline = clock_now() + seconds;
    int done = 0;
    for (;;) {
        /* A library may look at its sockets only once in many calls. */
        for (int i = 0; i < 16 && !done; i++)
            MPI_Test(request, &done, MPI_STATUS_IGNORE);
        if (done || clock_now() > deadline)
            return done;
        nanosleep(&nap, NULL);
    }
}

void world_rest(const World *world) {
    MPI_Ibarrier(world->ranks, world->requests);
    sleep_until_done(world->requests, INFINITY);
}

Status world_share_text(const World *world, Text *text, Error *error) {
    TRY(text_status(text, error));
    size_t length = (size_t)sum(&world->team, (double)text->length);
    char *copy = calloc(length + 1, 1);
    if (!copy)
        return FAIL_MEMORY(error);
    memcpy(copy, text_string(text), text->length);
    MPI_Bcast(copy, (int)length, MPI_CHAR, 0, world->ranks);
    if (world->team.rank > 0)
        text_add(text, copy);
    free(copy);
    return text_status(text, error);
}

Status world_check_output(const World *world, const CommandArguments *arguments, OutputKind kind,
                          Error *error) {
    const char *path = world->team.rank == 0 ? output_path(arguments) : NULL;
    Status status = path ? output_check(arguments, kind, error) : STATUS_OK;
    MPI_Bcast(error->message, sizeof error->message, MPI_CHAR, 0, world->ranks);
    return (Status)most(&world->team, status);
}

Status world_describe(const World *world, Header *header, Error *error) {
    const char *crowded =
        "a node has more ranks than processors for them, so the times include waits for one";
    TRY(header_set(header, "mpi", library_version().text, error));
    TRY(header_set(header, "nodes", number_format((double)world->nodes).text, error));
    if (world->oversubscribed) {
        if (world->team.rank == 0)
            console_note("%s", crowded);
        TRY(header_set(header, "note", crowded, error));
    }
    return document_stamp(header, error);
}

/* In seconds: for the other ranks to come to the same failure, and for a notice or a
 * message to arrive. */
#define PATIENCE 2.0
#define DELIVERY 0.5

/* The lowest rank that a notice has come from; INT_MAX if none has. */
static int collect_notices(MPI_Comm spare) {
    int lowest = INT_MAX;
    for (int found = 1; found;) {
        MPI_Status notice;
        MPI_Iprobe(MPI_ANY_SOURCE, 0, spare, &found, &notice);
        if (!found)
            break;
        MPI_Recv(NULL, 0, MPI_BYTE, notice.MPI_SOURCE, 0, spare, MPI_STATUS_IGNORE);
        lowest = notice.MPI_SOURCE < lowest ? notice.MPI_SOURCE : lowest;
    }
    return lowest;
}

/* A failed rank that has had no notice sends one to all, and the lowest sender speaks. */
static bool wins_election(MPI_Comm spare, int rank, int size, MPI_Request *meeting) {
    if (collect_notices(spare) != INT_MAX)
        return false;
    // NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): it does not know MPI_Request_free
    for (int other = 0; other < size; other++) {
        MPI_Request request;
        MPI_Isend(NULL, 0, MPI_BYTE, other, 0, spare, &request);
        MPI_Request_free(&request);
    }
    // NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker)
    return !sleep_until_done(meeting, DELIVERY) && collect_notices(spare) >= rank;
}

/* A launcher that is told to abort drops what it has not yet read and forwarded. */
static void await_delivery(MPI_Request *meeting) {
    struct stat stream;
    bool is_pipe = fstat(STDERR_FILENO, &stream) == 0 && S_ISFIFO(stream.st_mode);
    double deadline = clock_now() + PATIENCE;
    for (int unread = 1; unread > 0 && clock_now() < deadline;) {
        if (!is_pipe || ioctl(STDERR_FILENO, FIONREAD, &unread) != 0)
            unread = 0;
        sleep_until_done(meeting, DELIVERY);
    }
}

Status world_end(MPI_Comm spare, Status status, const Error *error) {
    int rank = 0, size = 0, length = 0;
    char node[MPI_MAX_PROCESSOR_NAME];
    MPI_Comm_rank(spare, &rank);
    MPI_Comm_size(spare, &size);
    MPI_Get_processor_name(node, &length);
    bool failed = status != STATUS_OK;
    MPI_Request meeting;
    MPI_Ibarrier(spare, &meeting);
    if (failed && !sleep_until_done(&meeting, PATIENCE) &&
        wins_election(spare, rank, size, &meeting)) {
        console_note("rank %d on %s: %s", rank, node, error->message);
        await_delivery(&meeting);
        MPI_Abort(MPI_COMM_WORLD, (int)status);
    }
    sleep_until_done(&meeting, INFINITY);
    /* The least of each: the first rank that failed, whether all did, and minus the worst status.
     */
    int own[] = {failed ? rank : size, failed, -(int)status}, all[COUNT_OF(own)] = {0};
    MPI_Allreduce(own, all, COUNT_OF(own), MPI_INT, MPI_MIN, spare);
    if (all[0] == rank && all[1])
        console_note("%s", error->message);
    else if (all[0] == rank)
        console_note("rank %d on %s: %s", rank, node, error->message);
    MPI_Finalize();
    return (Status)-all[2];
}
