/* Hedges as sentences have them. */
#ifndef PERFMODEL_EXPLAIN_PHRASES_H
#define PERFMODEL_EXPLAIN_PHRASES_H

#include "model/basis.h"
#include "model/predict.h"
#include "render/findings.h"

/* For a heading or a legend: "predicted", "estimated", "at least" or "fitted". */
const char *say_basis(Basis basis, bool fitted);
/* What goes before an amount: "", "an estimated " or "at least ". */
const char *say_hedge(Basis basis);
/* A time with its hedge: "124 µs", "an estimated 124 µs", "at least 124 µs". */
Label say_hedged(double seconds, Basis basis);
/* How much faster, for a ratio of 1 or more: "3.2%", "1.4×". */
Label say_lead(double ratio);
/* A whole sentence; NULL if the prediction assumes nothing. */
const char *say_assumption(Assumption assumption);
/* The id of that sentence's finding. */
const char *assumption_id(Assumption assumption);

/* Of a rate above the roof, where perfmodel did the timing and the kernels are a user's. */
#define SAY_OVERCOUNTED                                                                            \
    "The model probably counts more than the kernel does: check its bytes, flops and precision."

#define SAY_UNCHECKED "Its outputs are finite, but with no reference their values were not checked."

#endif
