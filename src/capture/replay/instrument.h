/* Rewrites a program so that one of its kernels counts its work, by the calls of kernels/tally.cl.
 */
#ifndef PERFMODEL_CAPTURE_REPLAY_INSTRUMENT_H
#define PERFMODEL_CAPTURE_REPLAY_INSTRUMENT_H

#include "capture/replay/protocol.h"
#include "capture/replay/syntax.h"

/* Adds the new source to `source`. In it the kernel has TALLY_PARAMETERS more before its own, which
 * are described in `parameters`, and the other kernels are empty. */
Status instrument_kernel(const SyntaxTree *syntax, const char *name, Text *source,
                         KernelParameters *parameters, Error *error);

#endif
