/* What the measurements share. Each is one file, and one row of the table in probe.c. */
#ifndef PERFMODEL_PROBE_PROBER_H
#define PERFMODEL_PROBE_PROBER_H

#include "device/timing.h"

typedef struct Overheads Overheads;
typedef struct Streams Streams;
typedef struct Prober Prober;

/* Times a kernel on the device alone, without what it costs to launch and to wait for. */
typedef struct {
    Prober *prober;
    Kernel kernel;
    uint64_t advance, wrap; /* `extra` moves on by `advance` at each launch, staying below `wrap` */
    double estimate;        /* seconds that it last took */
} Timed;

struct Prober {
    Device *device;
    Profile *profile;
    Scope lasting; /* for the whole probe */
    Scope scope;   /* for one measurement */
    Buffer sums;   /* a real for each group of any summing kernel */
    Kernel spin;
    double spin_step; /* seconds for one of its steps */
    Overheads *overheads;
    Streams *streams;
    double most_slab; /* bytes */
    Buffer slab;      /* several times larger than any cache; no bytes until prober_fill_slab */
    Kernel fill_slab;
    Timed near;
    Trial near_trial;
};

void prober_free(Prober *prober);

/* The probe's programs: in single precision, in double, and for NVIDIA's grid barrier. */
extern const Program prober_program, prober_wide_program, prober_grid_program;

/* Builds those and loads the libraries that the probe needs, side by side, before anything is
 * timed. What fails is left for the measurement that needs it to report. */
void prober_prepare(Prober *prober);

/* Whether trials may be brief. A processor shares its time, so a few samples prove little there. */
bool prober_is_brief(const Prober *prober);

/* A kernel that keeps the device busy for so long, or for as long as its driver allows. */
Kernel prober_spin(const Prober *prober, double seconds);
Trial timed_trial(Timed *timed);
/* Seconds that the trial's kernel takes beyond the shortest kernel's. */
double prober_net_seconds(const Prober *prober, const Trial *trial);

/* Samples the trials, and samples again those that come out unsteady. */
Status prober_run(Prober *prober, Trial *trials, size_t count, size_t rounds, Error *error);
/* Whether a spread is more than a quiet device shows. */
bool prober_is_noisy(Metric metric, double spread);
void prober_record(Prober *prober, Metric metric, double value, double spread, const char *format,
                   ...) PRINTF_LIKE(5, 6);
void prober_unsupported(Prober *prober, Metric metric);

/* Creates the slab if need be, and fills it with random floats from 0.5 to 1.5. */
Status prober_fill_slab(Prober *prober, Error *error);
/* Launches a summing kernel, and fails unless its sums add up to `expected`, within a fraction. */
Status prober_check_sum(Prober *prober, const Kernel *kernel, double expected, double tolerance,
                        Error *error);
Status prober_check(const Kernel *kernel, double actual, double expected, double tolerance,
                    Error *error);

/* Launch costs and the speed of a shared core drift, so they are sampled again between the other
 * measurements. */
Status probe_overheads_start(Prober *prober, Error *error);
Status probe_overheads_sample(Prober *prober, Error *error);
/* The same, for a probe that comes back many times: a quiet GPU gets half the rounds. */
Status probe_overheads_revisit(Prober *prober, Error *error);
Status probe_gather_near_sample(Prober *prober, Error *error);
/* The triad alone, over the whole slab, as the one point of the profile's curve. */
Status probe_stream_start(Prober *prober, Error *error);
Status probe_stream_sample(Prober *prober, Error *error);

Status probe_readback(Prober *prober, Error *error);
Status probe_graph(Prober *prober, Error *error);
Status probe_grid(Prober *prober, Error *error);
Status probe_near_results(Prober *prober, Error *error);
Status probe_latency(Prober *prober, Error *error);
Status probe_bandwidth(Prober *prober, Error *error);
Status probe_parallelism(Prober *prober, Error *error);
Status probe_gather(Prober *prober, Error *error);
Status probe_compute(Prober *prober, Error *error);
Status probe_exchange(Prober *prober, Error *error);
Status probe_transfers(Prober *prober, Error *error);
/* Nothing, unless the libraries are at hand. It needs the vector roofs. */
Status probe_matrix_roofs(Prober *prober, Error *error);
/* One routine of NVIDIA's libraries, in each of its precisions. It needs all the figures above. */
Status probe_routine(Prober *prober, Routine routine, Error *error);

#endif
