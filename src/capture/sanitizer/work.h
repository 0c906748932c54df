/* A launch's work, from what its patches have added up. */
#ifndef PERFMODEL_CAPTURE_SANITIZER_WORK_H
#define PERFMODEL_CAPTURE_SANITIZER_WORK_H

#include "capture/sanitizer/sass.h"
#include "kernels/patches_layout.h"

/* `sums` is the sum of a tally's stripes. What cannot be known from it is NaN. */
CountedWork work_from_tally(const SassCode *code, const TallyWord *sums, double threads);

#endif
