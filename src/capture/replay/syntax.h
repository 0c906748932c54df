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

/* A node's string, or "". */
const char *node_text(const json_t *node, const char *key);
bool node_is(const json_t *node, const char *kind);
/* NULL after the last. */
json_t *node_child(const json_t *node, size_t index);
/* Its first child of a kind, or NULL. */
json_t *node_find(const json_t *node, const char *kind);
/* Its type as it was written, and with the outer typedef resolved. */
const char *node_type(const json_t *node);
const char *node_plain_type(const json_t *node);
/* Offsets: of its first character, after its last, and after the name that it declares. */
size_t node_begin(const json_t *node);
size_t node_end(const json_t *node);
size_t node_name_end(const json_t *node);

#endif
