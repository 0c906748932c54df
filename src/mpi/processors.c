#include "mpi/processors.h"

#include "base/units.h"

#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

#ifdef _OPENMP
#include <omp.h>
#endif

double processors_share(MPI_Comm node) {
    int ranks = 0, processors = (int)sysconf(_SC_NPROCESSORS_ONLN);
    MPI_Comm_size(node, &ranks);
    int sharers = ranks;
#ifdef HAVE_SCHED_GETAFFINITY
    cpu_set_t own;
    if (sched_getaffinity(0, sizeof own, &own) == 0)
        processors = CPU_COUNT(&own);
    else
        CPU_ZERO(&own);
    for (int rank = 0; rank < ranks; rank++) {
        cpu_set_t common = own;
        MPI_Bcast(&common, sizeof common, MPI_BYTE, rank, node);
        CPU_AND(&common, &common, &own);
        sharers -= CPU_COUNT(&own) > 0 && CPU_COUNT(&common) == 0;
    }
#endif
#ifdef _OPENMP
    /* OMP_PROC_BIND has by now narrowed this thread's mask to one of the process's places. */
    if (omp_get_num_places() > 0)
        processors = omp_get_num_procs();
#endif
    return (double)processors / sharers;
}

void processors_limit_threads(int threads) {
#ifdef _OPENMP
    if (threads < omp_get_max_threads())
        omp_set_num_threads(threads);
#endif
    /* PoCL counts the node's processors, whatever the binding. Its release 4 renamed the limit. */
    static const char *const limits[] = {"POCL_MAX_PTHREAD_COUNT", "POCL_CPU_MAX_CU_COUNT"};
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        const char *value = getenv(limits[i]);
        long asked = value ? strtol(value, NULL, 10) : 0;
        threads = asked > 0 && asked < threads ? (int)asked : threads;
    }
    for (size_t i = 0; i < COUNT_OF(limits) && threads < sysconf(_SC_NPROCESSORS_ONLN); i++)
        setenv(limits[i], number_format(threads).text, 1);
}
