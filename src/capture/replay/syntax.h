/* OpenCL C as a syntax tree, from Clang, which runs as a child process. */
#ifndef PERFMODEL_CAPTURE_REPLAY_SYNTAX_H
#define PERFMODEL_CAPTURE_REPLAY_SYNTAX_H

#include "base/text.h"

#include <CL/cl.h>
#include <jansson.h>

/* Starts as {0}. */
typedef struct {
    Text source;  /* preprocessed, but for OpenCL's own constants; the tree's offsets are in it */
    Text options; /* those that are left to build it with */
    json_t *tree; /* as from -ast-dump=json */
} SyntaxTree;

/* Reads the source with the macros of that device. */
Status syntax_parse(const char *source, const char *options, cl_device_id device,
                    SyntaxTree *syntax, Error *error);
void syntax_free(SyntaxTree *syntax);

#endif
