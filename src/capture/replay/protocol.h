/* What the interposer and perfmodel-replay say to each other. That program runs an instrumented
 * copy of a launch on a copy of its buffers, so that no kernel can harm the traced one. */
#ifndef PERFMODEL_CAPTURE_REPLAY_PROTOCOL_H
#define PERFMODEL_CAPTURE_REPLAY_PROTOCOL_H

#include "analysis/trace/counted.h"

#include <errno.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/socket.h>

#define REPLAY_PROGRAM "perfmodel-replay"

/* The program starts with a socket, and with the arena: a file that holds all of a launch's
 * buffers. A buffer's place in it keeps its alignment to REPLAY_ALIGNMENT. */
enum { REPLAY_SOCKET = 3, REPLAY_ARENA = 4, REPLAY_ALIGNMENT = 4096 };
enum { REPLAY_ARGUMENTS = 128, REPLAY_VALUE_BYTES = 4096, REPLAY_NAME_SIZE = 256 };
/* The program ends itself if a build, or a launch, takes longer. */
enum { REPLAY_BUILD_SECONDS = 60, REPLAY_LAUNCH_SECONDS = 15 };

typedef enum { PARAMETER_VALUE, PARAMETER_REAL, PARAMETER_LOCAL, PARAMETER_BUFFER } ParameterKind;

typedef struct {
    uint32_t count;
    uint8_t kinds[REPLAY_ARGUMENTS];
    bool depends_on_data; /* otherwise the arena is only laid out, and its file is not used */
} KernelParameters;

typedef struct {
    uint32_t dimensions;                  /* 0 asks only for the kernel's parameters */
    size_t offset[3], items[3], group[3]; /* a group of 0 is left to the driver */
    size_t arena_bytes;
    /* A buffer's place is in the arena, and any other's in `values`. A null buffer has no size. */
    struct {
        size_t place, size;
    } arguments[REPLAY_ARGUMENTS];
    char values[REPLAY_VALUE_BYTES];
} ReplayLaunch;

/* It is followed by three strings with their NULs: the kernel's name, the options and the source.
 */
typedef struct {
    char device[REPLAY_NAME_SIZE], driver[REPLAY_NAME_SIZE];
    size_t text_bytes;
    ReplayLaunch launch;
} ReplayRequest;

typedef struct {
    char fault[REPLAY_NAME_SIZE]; /* empty if all went well */
    KernelParameters parameters;
    CountedWork work;
    double seconds; /* that the instrumented launch took */
} ReplayReply;

/* Sends or receives it all. False if the other end has gone. */
static inline bool replay_transfer(int socket, void *data, size_t size, bool sending) {
    for (char *at = data; size > 0;) {
        ssize_t moved = sending ? send(socket, at, size, MSG_NOSIGNAL) : recv(socket, at, size, 0);
        if (moved < 0 && errno == EINTR)
            continue;
        if (moved <= 0)
            return false;
        at += moved;
        size -= (size_t)moved;
    }
    return true;
}

#endif
