/* A process of ours that stands between perfmodel and a user's command. SIGKILL gives perfmodel no
 * chance to end the command, so the keeper does: as a subreaper it inherits whatever the command
 * started, in any group or session, and kills it all once perfmodel's end of their socket closes.
 */
#ifndef PERFMODEL_CAPTURE_KEEPER_H
#define PERFMODEL_CAPTURE_KEEPER_H

#include <stdbool.h>
#include <sys/types.h>

typedef struct {
    pid_t id, command;
    int socket; /* becomes readable when the command has ended */
} Keeper;

/* Starts the command in the keeper's process. Returns 0 or an errno. */
typedef int (*KeeperSpawn)(void *context, pid_t *command);

/* A signal to stop that the keeper gets is queued to us, with its sender's id as the value.
 * Returns 0 or an errno; only after 0 is there a keeper to dismiss. Call it under signals_hold. */
int keeper_start(Keeper *keeper, KeeperSpawn spawn, void *context);
/* Waits for the command's status, as from waitpid, and its seconds from start to end. False if the
 * keeper itself was killed. */
bool keeper_collect(const Keeper *keeper, int *status, double *seconds);
/* Ends the keeper, and with `kill_rest` all that the command has left running. */
void keeper_dismiss(const Keeper *keeper, bool kill_rest);

#endif
