/* The share of a node's processors that the launcher has left to this rank. */
#ifndef PERFMODEL_MPI_PROCESSORS_H
#define PERFMODEL_MPI_PROCESSORS_H

#include <mpi.h>

/* Those that it may run on, over the ranks of its node that may run on any of them: below 1 if the
 * ranks must take turns. Every rank of `node` calls it. */
double processors_share(MPI_Comm node);
/* Keeps OpenMP and PoCL to so many threads, and to fewer if the user has said so. Call it before
 * either has started any. */
void processors_limit_threads(int threads);

#endif
