#include "cli/interrupt.h"

#include "base/error.h"

#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <unistd.h>

/* A signal handler can talk with the program in no other way. */
static volatile sig_atomic_t catching, caught, crashed;
static pthread_t main_thread;
static sem_t work_over;

static void take_signal(int number) {
    if (!pthread_equal(pthread_self(), main_thread)) {
        pthread_kill(main_thread, number);
    } else if (catching && !caught) {
        caught = number;
    } else {
        signal(number, SIG_DFL);
        raise(number);
    }
}

/* Each time anew, since a driver may have put its own handlers in. A signal that our parent
 * ignores, as nohup does, stays ignored. */
static void handle_all(bool deferred) {
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    main_thread = pthread_self();
    catching = deferred;
    struct sigaction action = {.sa_handler = take_signal, .sa_flags = SA_RESTART}, before;
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        if (sigaction(numbers[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(numbers[i], &action, NULL);
}

void interrupt_release(void) {
    handle_all(false);
}

void interrupt_catch(void) {
    handle_all(true);
}

bool interrupt_pending(void) {
    return caught != 0;
}

void interrupt_deliver(void) {
    if (caught)
        raise(caught);
    if (crashed) {
        fflush(stdout);
        _exit(STATUS_FAILED);
    }
}

/* The thread stops here. It may hold a lock that the others need, so it gives them only so long. */
static void take_crash(int number) {
    const char line[] = "perfmodel: a kernel crashed, and took perfmodel with it\n";
    if (!pthread_equal(pthread_self(), main_thread)) {
        crashed = number;
        sem_post(&work_over);
        for (unsigned seconds = 60; seconds > 0;)
            seconds = sleep(seconds);
    }
    (void)!write(STDERR_FILENO, line, sizeof line - 1);
    _exit(STATUS_FAILED);
}

typedef struct {
    void *(*work)(void *), *context;
} Errand;

static void *do_errand(void *context) {
    const Errand *errand = context;
    errand->work(errand->context);
    sem_post(&work_over);
    return NULL;
}

int interrupt_survive_crash(void *(*work)(void *), void *context) {
    static const int numbers[] = {SIGSEGV, SIGBUS, SIGILL, SIGABRT, SIGTRAP};
    struct sigaction action = {.sa_handler = take_crash}, before[COUNT_OF(numbers)];
    Errand errand = {work, context};
    pthread_t thread;
    sem_init(&work_over, 0, 0);
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        sigaction(numbers[i], &action, &before[i]);
    bool started = pthread_create(&thread, NULL, do_errand, &errand) == 0;
    if (!started)
        do_errand(&errand);
    TEMP_FAILURE_RETRY(sem_wait(&work_over));
    if (crashed)
        return crashed;
    if (started)
        pthread_join(thread, NULL);
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        sigaction(numbers[i], &before[i], NULL);
    return 0;
}
