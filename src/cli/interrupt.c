#include "cli/interrupt.h"

#include "base/error.h"

#include <signal.h>
#include <stddef.h>

static const int stopping_signals[] = {SIGINT, SIGTERM, SIGHUP};

/* A signal handler can tell the program in no other way. */
static volatile sig_atomic_t caught;

static void note_signal(int number) {
    caught = number;
}

/* A signal that our parent ignores, as nohup does, stays ignored. */
static void handle_all(void (*handler)(int)) {
    for (size_t i = 0; i < COUNT_OF(stopping_signals); i++) {
        struct sigaction action = {.sa_handler = handler,
                                   .sa_flags = (int)(SA_RESTART | SA_RESETHAND)},
                         before;
        if (sigaction(stopping_signals[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(stopping_signals[i], &action, NULL);
    }
}

void interrupt_catch(void) {
    handle_all(note_signal);
}

bool interrupt_pending(void) {
    return caught != 0;
}

void interrupt_release(void) {
    handle_all(SIG_DFL);
}

void interrupt_deliver(void) {
    if (!caught)
        return;
    interrupt_release();
    raise(caught);
}
