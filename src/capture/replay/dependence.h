/* Whether a kernel's counts can depend on what its buffers hold. If not, they need no copy. */
#ifndef PERFMODEL_CAPTURE_REPLAY_DEPENDENCE_H
#define PERFMODEL_CAPTURE_REPLAY_DEPENDENCE_H

#include "capture/replay/node.h"

/* `functions` has the program's definitions by their names. The answer is no only if the kernel
 * loads nothing but real numbers, and no real number becomes an integer, an address or a condition.
 */
bool depends_on_data(const json_t *functions, const char *kernel);

#endif
