/* Turns the matched steps of a loop into those of a model. */
#ifndef PERFMODEL_ANALYSIS_LEARN_STEPS_H
#define PERFMODEL_ANALYSIS_LEARN_STEPS_H

#include "analysis/learn/lesson.h"

/* Sets the steps, the queues, wait_every and the host's growth. It needs the lesson's turns. */
void lesson_add_steps(const Pairs *pairs, const Growing *growing, Lesson *lesson);

#endif
