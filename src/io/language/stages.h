/* A job's stages, each of which reads a model in its turn. */
#ifndef PERFMODEL_IO_LANGUAGE_STAGES_H
#define PERFMODEL_IO_LANGUAGE_STAGES_H

#include "io/language/reader.h"

/* From after the keyword. */
Status stages_read(Reader *reader);
/* Loads the model named next: a shipped one, or a path from the reader's folder, in quotes if it
 * has spaces. *model is the caller's to free. */
Status stages_read_model(Reader *reader, const char *expected, Model **model);
/* Fails, with the nearest shipped name. */
Status stages_refuse_unknown(const char *name, Error *error);

#endif
