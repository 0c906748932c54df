/* All the ranks that the launcher started: where they are, and how they end together. */
#ifndef PERFMODEL_MPI_WORLD_H
#define PERFMODEL_MPI_WORLD_H

#include "base/header.h"
#include "base/text.h"
#include "cli/outputs.h"
#include "workload/team.h"

#include <mpi.h>

typedef struct {
    Team team;
    MPI_Comm ranks; /* the team's: numbered node by node, from the launcher's rank 0 */
    size_t node_rank, nodes;
    bool oversubscribed; /* some ranks must take turns on a processor */
    int threads;         /* that each rank may run at once */
    MPI_Request *requests;
} World;

/* Every rank calls these. Opening refuses another MPI's launcher, and limits the threads. Close the
 * world whatever the status. */
Status world_open(World *world, Error *error);
void world_close(World *world);
/* A barrier at which the early ranks sleep, to leave the machine to those that measure. */
void world_rest(const World *world);
/* Gives the other ranks, whose text is empty, the first rank's. */
Status world_share_text(const World *world, Text *text, Error *error);
/* Fails on every rank if the first, which alone writes, may not write to -o. */
Status world_check_output(const World *world, const CommandArguments *arguments, OutputKind kind,
                          Error *error);
/* Notes the nodes and the library in a header, and warns of too few processors. */
Status world_describe(const World *world, Header *header, Error *error);

/* Ends MPI, and returns the exit status. Of the ranks that failed, one prints its error. If others
 * are left waiting for those, it ends the job and does not return. `spare` is a copy of
 * MPI_COMM_WORLD that nothing else uses. */
Status world_end(MPI_Comm spare, Status status, const Error *error);

#endif
