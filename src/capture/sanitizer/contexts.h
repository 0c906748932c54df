/* Counts the launches of each context. A whole module is patched at once, and all its kernels are
 * then slow, so it is patched when a launch is due and restored when that has cost enough. The
 * caller lets one thread in at a time. */
#ifndef PERFMODEL_CAPTURE_SANITIZER_CONTEXTS_H
#define PERFMODEL_CAPTURE_SANITIZER_CONTEXTS_H

#include "capture/sanitizer/api.h"

#include <stdbool.h>

void contexts_add_module(const SanitizerModule *loaded);
void contexts_drop_module(const SanitizerModule *ending);
/* Before a graph's launch, whose kernels then come one by one. */
void contexts_begin_graph(const SanitizerStream *on);
/* Before a kernel's launch. `arguments` tells its variants apart. */
void contexts_begin_kernel(const SanitizerLaunch *launch, uint64_t arguments, bool in_graph);
/* After a kernel or a graph has been queued. */
void contexts_end_launch(const SanitizerStream *on);
/* As streams_mark, for all contexts. */
void contexts_mark_streams(void);
/* Collects what a context has counted, and forgets it. NULL stands for all. */
void contexts_drop(CUcontext ending);

#endif
