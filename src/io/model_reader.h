/* Reads the model language, described in perfmodel-model(5). */
#ifndef PERFMODEL_IO_MODEL_READER_H
#define PERFMODEL_IO_MODEL_READER_H

#include "model/model.h"

enum { MODEL_MAX_FILE_BYTES = 1000000 };

/* Each gives a model for model_free, or NULL on failure. Messages start "source:line:column". */
Status model_parse(const char *source, const char *text, Model **model, Error *error);
/* A shipped model's name, or else a file. */
Status model_load(const char *name, Model **model, Error *error);

/* One operation's counts as expressions in n and real. Any may be NULL. */
typedef struct {
    const char *bytes, *flops, *launches, *syncs;
} ModelFormulas;

Status model_from_formulas(ModelFormulas formulas, Model **model, Error *error);

#endif
