/* The statements that say what an operation does. Each is read from after its keyword. */
#ifndef PERFMODEL_IO_LANGUAGE_STEPS_H
#define PERFMODEL_IO_LANGUAGE_STEPS_H

#include "io/language/reader.h"

Status steps_read_step(Reader *reader, StepKind kind, const char *keyword);
Status steps_read_precision(Reader *reader, Precision *precision);
Status steps_read_queues(Reader *reader);
Status steps_read_compute(Reader *reader);
Status steps_read_call(Reader *reader);
/* Those of the reader's step, to the end of the line. */
Status steps_read_clauses(Reader *reader);
Status steps_read_library(Reader *reader);
Status steps_read_message(Reader *reader, MessageKind kind);
Status steps_read_loop(Reader *reader);
Status steps_read_end(Reader *reader);

Status steps_read_array(Reader *reader, ArraySet *array);
/* Adds to `arrays`. `step` is given where "y|p" is allowed, and is otherwise NULL. */
Status steps_read_arrays(Reader *reader, ArraySet *arrays, Step *step);

#endif
