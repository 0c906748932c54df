/* A model's steps as tasks, and the model that they are after the fixes of fixes.h. */
#ifndef PERFMODEL_ANALYSIS_STEP_EDIT_H
#define PERFMODEL_ANALYSIS_STEP_EDIT_H

#include "analysis/fixes.h"
#include "model/model.h"

/* Gives a copy that borrows all but its steps, queues and stages, with those fixes made.
 * Adds to *made those that changed a step. Free the copy whatever the status. */
Status step_edit(const Model *model, const Profile *profile, AdviceSet fixes, Model **copy,
                 AdviceSet *made, Error *error);
void step_edit_free(Model *copy);

#endif
