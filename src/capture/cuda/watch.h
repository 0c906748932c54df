/* Decides how closely each call is watched. CUPTI's activity records slow a program that waits for
 * its host, by more than an empty kernel shows. So once its calls only repeat earlier ones, the
 * records are switched off for stretches, and the analysis times the step in those. Before
 * that, a few launches of each kind are counted, as counters.h says. */
#ifndef PERFMODEL_CAPTURE_CUDA_WATCH_H
#define PERFMODEL_CAPTURE_CUDA_WATCH_H

#include "capture/record.h"

#include <cupti.h>

/* Called before a launch, a graph or a transfer. The event's `address` is a hash of what the call
 * asks for, or 0 if that is not known. This makes it the call's signature, and sets `watch` and
 * `start`. `launch` is NULL for the other two. */
void watch_enter(RecordEvent *event, const CUpti_CallbackData *launch);
/* Called after it, once `end` is set. Takes what counting has cost out of the event's times. */
void watch_leave(RecordEvent *event, bool failed);
/* Called before any set-up. With `release`, a context may be about to end. */
void watch_pause(bool release);
/* How the calls that bring no work are watched just now. */
WatchLevel watch_present(void);
/* Whether the times of a call's work are wrong. A graph's quiet launches go on writing their ends
 * to the records of its last launch that had any. */
bool watch_spoiled(uint64_t id);
/* A stream starts (1) or ends (-1) the capture of a graph, in which launches run nothing. */
void watch_capture(int change);
/* From now on every call is watched so, to measure what that costs. */
void watch_fix(WatchLevel watch);

#endif
