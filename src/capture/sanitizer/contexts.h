/* Counts the launches of each context. A whole module is patched at once, and all its kernels are
 * then slow, so it is patched when a launch is due and restored when that has cost enough. The
 * caller lets one thread in at a time. */
#ifndef PERFMODEL_CAPTURE_SANITIZER_CONTEXTS_H
#define PERFMODEL_CAPTURE_SANITIZER_CONTEXTS_H

#include "capture/sanitizer/variants.h"

#include <stdbool.h>

void contexts_add_module(const SanitizerModule *loaded);
void contexts_drop_module(const SanitizerModule *ending);

/* These are for the start and end of the driver's call, when it holds no lock. */
LaunchVariant *contexts_prepare_kernel(const SanitizerLaunch *launch, uint64_t arguments,
                                       bool cooperative);
/* Before a graph is instantiated, and after. */
void contexts_prepare_instance(const SanitizerStream *on);
void contexts_add_instance(CUcontext handle, CUgraphExec graph);
/* Before a graph is launched; and after any of these calls. */
void contexts_prepare_graph(const SanitizerStream *on, CUgraphExec graph);
void contexts_collect(const SanitizerStream *on);

/* These are for within it. `variant` is the prepared one, or NULL. `node` is NULL outside a graph.
 */
void contexts_begin_kernel(const SanitizerLaunch *launch, LaunchVariant *variant, CUgraphNode node);
void contexts_note_queued(const SanitizerStream *on);

/* Whether a counted launch that was waited for has still not ended. */
bool contexts_are_counting(void);
/* As streams_mark, for all contexts. */
void contexts_mark_streams(void);
/* Collects what a context has counted, and forgets it. NULL stands for all. */
void contexts_drop(CUcontext ending);

#endif
