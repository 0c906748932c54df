#include "mpi/benchmarks.h"

#include "device/timing.h"
#include "workload/expected.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_SIZES = 32, ROUNDS = 9, TRIAD_ARRAYS = 3 };

/* What the sizes of one curve share. */
typedef struct {
    MPI_Comm group;
    Operation operation;
    int rank, ranks;
    double *out, *in;
    Device device;
    Scope scope;
    Buffer arrays[TRIAD_ARRAYS];
    Kernel triad;
} Bench;

typedef struct {
    Bench *bench;
    int length; /* doubles in a message, or in one array of the triad */
} MessageCase;

static const FillPattern triad_inputs[] = {{1, 1, 1}, {2, 1, 1}};

/* Whole numbers, so that their sums are exact. */
static double payload(int rank, size_t index) {
    return (double)(rank + 1) * (double)(index % 1021 + 1);
}

/* Before this rank, or after it. */
static int neighbour(const Bench *bench, int side) {
    int rank = bench->rank + 2 * side - 1;
    return rank >= 0 && rank < bench->ranks ? rank : MPI_PROC_NULL;
}

static void ping_pong(const Bench *bench, int length) {
    int other = 1 - bench->rank;
    for (int turn = 0; turn < 2; turn++)
        if (turn == bench->rank)
            MPI_Send(bench->out, length, MPI_DOUBLE, other, 0, bench->group);
        else
            MPI_Recv(bench->in, length, MPI_DOUBLE, other, 0, bench->group, MPI_STATUS_IGNORE);
}

static void trade_halos(const Bench *bench, int length) {
    MPI_Request requests[4];
    MPI_Status statuses[COUNT_OF(requests)];
    for (int side = 0; side < 2; side++)
        MPI_Irecv(bench->in + (ptrdiff_t)side * length, length, MPI_DOUBLE, neighbour(bench, side),
                  0, bench->group, &requests[side]);
    for (int side = 0; side < 2; side++)
        MPI_Isend(bench->out + (ptrdiff_t)side * length, length, MPI_DOUBLE, neighbour(bench, side),
                  0, bench->group, &requests[2 + side]);
    MPI_Waitall(COUNT_OF(requests), requests, statuses);
}

static Status operate(Bench *bench, int length, Error *error) {
    switch (bench->operation) {
    case OPERATION_MESSAGE:
        ping_pong(bench, length);
        break;
    case OPERATION_HALO:
        trade_halos(bench, length);
        break;
    case OPERATION_ALLREDUCE:
        MPI_Allreduce(bench->out, bench->in, length, MPI_DOUBLE, MPI_SUM, bench->group);
        break;
    case OPERATION_ALLTOALL:
        MPI_Alltoall(bench->out, length, MPI_DOUBLE, bench->in, length, MPI_DOUBLE, bench->group);
        break;
    default:
        bench->triad.arguments.n = (uint64_t)length;
        return kernel_launch(&bench->triad, error);
    }
    return STATUS_OK;
}

/* All ranks get the slowest one's time, and so choose the same batches. */
static Status time_case(void *context, size_t count, double *seconds, Error *error) {
    const MessageCase *one = context;
    MPI_Barrier(one->bench->group);
    double start = clock_now();
    for (size_t i = 0; i < count; i++)
        TRY(operate(one->bench, one->length, error));
    double own = (clock_now() - start) / (one->bench->operation == OPERATION_MESSAGE ? 2 : 1);
    MPI_Allreduce(&own, seconds, 1, MPI_DOUBLE, MPI_MAX, one->bench->group);
    return STATUS_OK;
}

/* The messages that a rank's arrays hold. */
static size_t blocks_of(const Bench *bench) {
    return bench->operation == OPERATION_ALLTOALL ? (size_t)bench->ranks
           : bench->operation == OPERATION_HALO   ? 2
                                                  : 1;
}

static double due(const Bench *bench, size_t length, size_t block, size_t index) {
    int from = neighbour(bench, (int)block);
    switch (bench->operation) {
    case OPERATION_MESSAGE:
        return payload(1 - bench->rank, index);
    case OPERATION_HALO:
        return from == MPI_PROC_NULL ? 0 : payload(from, (1 - block) * length + index);
    case OPERATION_ALLREDUCE:
        return payload(0, index) * bench->ranks * (bench->ranks + 1.0) / 2;
    default:
        return payload((int)block, (size_t)bench->rank * length + index);
    }
}

static double triad_due(const void *context, size_t index) {
    return pattern_at(triad_inputs[0], sizeof(double), index) +
           ((const Kernel *)context)->arguments.alpha *
               pattern_at(triad_inputs[1], sizeof(double), index);
}

static Status check_case(const MessageCase *one, Error *error) {
    Bench *bench = one->bench;
    size_t length = (size_t)one->length, count = length * blocks_of(bench);
    if (bench->operation == OPERATION_STREAM) {
        /* So that no earlier size's result can pass for this one's. */
        bench->triad.arguments.alpha++;
        TRY(operate(bench, one->length, error));
        return expect_values(&bench->arrays[2], sizeof(double), length, triad_due, &bench->triad,
                             4 * real_epsilon(sizeof(double)), error);
    }
    memset(bench->in, 0, count * sizeof *bench->in);
    TRY(operate(bench, one->length, error));
    for (size_t i = 0; i < count; i++)
        TRY(expect_number(bench->in[i], due(bench, length, i / length, i % length), 0, i, error));
    return STATUS_OK;
}

static Status prepare_triad(Bench *bench, size_t length, Error *error) {
    const Program program = {.files = "vector", .real = sizeof(double)};
    Buffer *arrays = bench->arrays;
    for (size_t i = 0; i < TRIAD_ARRAYS; i++) {
        Kernel fill;
        TRY(buffer_create(&bench->scope, length * program.real, &arrays[i], error));
        TRY(kernel_create(&bench->scope, &program, "fill", BUFFERS(&arrays[i]), &fill, error));
        TRY(kernel_fill(&fill, program.real, 0, length, triad_inputs[i % 2], error));
    }
    TRY(kernel_create(&bench->scope, &program, "vector_triad",
                      BUFFERS(&arrays[0], &arrays[1], &arrays[2]), &bench->triad, error));
    bench->triad.shape = bench->device.stream;
    bench->triad.arguments.alpha = 1;
    return STATUS_OK;
}

static Status prepare_messages(Bench *bench, size_t length, Error *error) {
    size_t count = length * blocks_of(bench);
    if (!(bench->out = malloc(2 * count * sizeof *bench->out)))
        return FAIL_MEMORY(error);
    bench->in = bench->out + count;
    for (size_t i = 0; i < 2 * count; i++)
        bench->out[i] = payload(bench->rank, i);
    return STATUS_OK;
}

static Status time_curve(Bench *bench, Placement at, size_t largest, Network *network,
                         Error *error) {
    const Schedule schedule = {.rounds = ROUNDS, .batch_seconds = 1e-3, .trial_seconds = 0.1};
    const size_t shortest_triad = 512;
    bool streams = at.operation == OPERATION_STREAM;
    size_t unit = sizeof(double) * (streams ? TRIAD_ARRAYS : 1), count = 0;
    MessageCase cases[MOST_SIZES];
    Trial trials[MOST_SIZES];
    size_t length = streams ? shortest_triad : 1;
    do {
        cases[count] = (MessageCase){bench, (int)length};
        trials[count] = (Trial){.body = time_case, .context = &cases[count]};
        length *= 2;
    } while (++count < MOST_SIZES && length * unit <= largest);
    TRY((streams ? prepare_triad : prepare_messages)(bench, length / 2, error));
    TRY(timing_run(&bench->device, trials, count, schedule, error));
    for (size_t i = 0; i < count; i++) {
        Summary time = trial_summary(&trials[i]);
        TRY(check_case(&cases[i], error));
        TRY(network_add(network, at,
                        (CurvePoint){(double)unit * cases[i].length, time.median, time.spread},
                        error));
    }
    return STATUS_OK;
}

Status benchmark_run(MPI_Comm group, Placement at, size_t largest, Network *network, Error *error) {
    const DeviceInfo core = device_host(false);
    Bench bench = {.group = group, .operation = at.operation, .scope.device = &bench.device};
    MPI_Comm_rank(group, &bench.rank);
    MPI_Comm_size(group, &bench.ranks);
    TRY(device_open(&core, &bench.device, error));
    Status status = time_curve(&bench, at, largest, network, error);
    free(bench.out);
    scope_release(&bench.scope);
    device_close(&bench.device);
    return BLAME(status, error, "timing the %s on %d ranks", operation_names[at.operation],
                 bench.ranks);
}
