#include "explain/predict/changes.h"

#include <string.h>

/* Each size of `all` searches hundreds of FFT lengths, so a long sweep goes without. */
enum { MOST_SIZES_TO_PAD = 64 };

/* One that can have no effect is left out if it is `optional`, and otherwise refused. */
static Status add_change(Changes *changes, const Plan *plan, const char *text, bool optional,
                         Error *error) {
    for (size_t i = 0; i < changes->count; i++)
        if (strcmp(changes->variants[i].name, text) == 0)
            return STATUS_OK;
    if (!*text)
        return FAIL(error, STATUS_BAD_INPUT,
                    "--what-if needs NAME=VALUE, as in bandwidth=2x, or 'all'");
    if (changes->count == PLAN_MAX_VARIANTS)
        return FAIL(error, STATUS_BAD_INPUT, "at most %d changes go side by side",
                    PLAN_MAX_VARIANTS);
    Variant *variant = &changes->variants[changes->count];
    Status status = variant_make(plan->candidates, text, variant, error);
    if (status == STATUS_OK) {
        status = variant_check_effect(variant, plan->sizes, error);
        changes->count += status == STATUS_OK;
        if (optional)
            return STATUS_OK;
    }
    return BLAME(status, error, "--what-if %.60s", text);
}

Status changes_add(Changes *changes, const Plan *plan, const char *text, Error *error) {
    return add_change(changes, plan, text, false, error);
}

Status changes_add_usual(Changes *changes, const Plan *plan, Error *error) {
    const char *usual[WHAT_IF_MOST_USUAL];
    size_t count = what_if_usual(plan->candidates, usual);
    changes->ranked = true;
    for (size_t i = 0; i < count; i++)
        if (strcmp(usual[i], "n=fastest") != 0 ||
            (plan->sizes_given && plan->sizes->count <= MOST_SIZES_TO_PAD))
            TRY(add_change(changes, plan, usual[i], true, error));
    if (!plan->candidates->fused || plan->candidates->calibration)
        return STATUS_OK;
    char fused[WHAT_IF_SIZE];
    /* A file's name may hold the comma that parts two changes. */
    const Model *form = plan->candidates->fused;
    string_format(fused, sizeof fused, "model=%s", form->shipped ? form->name : "fused");
    return add_change(changes, plan, fused, true, error);
}
