/* What Ctrl-C, or a scheduler's signal, does. It ends the program only by way of the main thread,
 * so that signals_hold there can put it off until no temporary file is left. */
#ifndef PERFMODEL_CLI_INTERRUPT_H
#define PERFMODEL_CLI_INTERRUPT_H
#include <stdbool.h>

/* Makes the calling thread the main one, and the signals end the program. Call it at the start, and
 * to undo interrupt_catch. */
void interrupt_release(void);
/* Lets a measurement stop between two samples, so that what is finished can be saved. A second
 * signal still ends the program at once. */
void interrupt_catch(void);
bool interrupt_pending(void);
/* If a signal was caught, ends the program by it, as the calling shell expects. After a crash it
 * ends the program with STATUS_FAILED, and runs no driver's exit handlers. */
void interrupt_deliver(void);
/* On a processor, a user's kernel runs inside this process. This does `work` on a thread of its
 * own, and returns the signal with which any thread crashed meanwhile, or 0. After a crash, `work`
 * is stuck for good: leave its device alone, and go on to save what it had measured. */
int interrupt_survive_crash(void *(*work)(void *), void *context);

#endif
