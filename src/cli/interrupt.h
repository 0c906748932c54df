/* Lets Ctrl-C, or a scheduler's signal, stop a measurement between two samples, so that what is
 * finished can be saved. A second one ends the program at once. */
#ifndef PERFMODEL_CLI_INTERRUPT_H
#define PERFMODEL_CLI_INTERRUPT_H

#include <stdbool.h>

void interrupt_catch(void);
bool interrupt_pending(void);
/* Gives the signals their usual meaning again. */
void interrupt_release(void);
/* If a signal was caught, ends the program by it, as the calling shell expects. */
void interrupt_deliver(void);

#endif
