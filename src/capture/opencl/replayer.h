/* The interposer's end of perfmodel-replay. It serves one thread at a time. */
#ifndef PERFMODEL_CAPTURE_OPENCL_REPLAYER_H
#define PERFMODEL_CAPTURE_OPENCL_REPLAYER_H

#include "capture/opencl/dispatch.h"
#include "capture/replay/protocol.h"

/* Starts the program for that device, unless it runs. Returns why it cannot, or NULL. */
const char *replayer_start(cl_device_id device);
/* Maps an arena of that size, for the caller to unmap. NULL if there is no room. */
char *replayer_arena(size_t bytes);
/* `text` is the three strings of a request. */
ReplayReply replayer_ask(char *text, size_t text_bytes, const ReplayLaunch *launch);
/* The next start brings a new program, and a new arena. */
void replayer_stop(void);

#endif
