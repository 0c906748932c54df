/* The kinds of file that perfmodel writes, and whose a file is that stands where one is to go. */
#ifndef PERFMODEL_CLI_OUTPUT_KIND_H
#define PERFMODEL_CLI_OUTPUT_KIND_H

#include "base/seal.h"

typedef enum {
    OUTPUT_RUNS,
    OUTPUT_PROFILE,
    OUTPUT_NETWORK,
    OUTPUT_TRACE,
    OUTPUT_MODEL,
    OUTPUT_PICTURE,
    OUTPUT_SCRIPT,
    OUTPUT_HTML,
    OUTPUT_MARKDOWN
} OutputKind;

/* Such as "a runs file". */
const char *output_kind_noun(OutputKind kind);

typedef enum {
    OCCUPANT_NONE,     /* nothing, or an empty file such as mktemp makes */
    OCCUPANT_OWN,      /* of this kind, and as perfmodel wrote it */
    OCCUPANT_UNSEALED, /* of this kind, with nothing to show whether it was edited */
    OCCUPANT_EDITED,
    OCCUPANT_FOREIGN
} Occupant;

/* For OCCUPANT_OWN, it also sets *completeness. */
Occupant output_occupant(const char *path, OutputKind kind, Completeness *completeness);

#endif
