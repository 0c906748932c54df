#include "rig.h"
#include "unit.h"

#include "io/model_reader.h"
#include "io/profile_file.h"

void rig_open(Rig *rig, const char *model, const char *device, const char *settings) {
    *rig = (Rig){0};
    ASSERT_OK(model_load(model, &rig->model, &error));
    ASSERT_OK(device ? profile_parse_inline(device, &rig->profile, &error)
                     : profile_read(source_path("tests/fixtures/example-gpu.profile"),
                                    &rig->profile, &error));
    machine_prepare(&rig->machine, &rig->profile);
    rig->settings = settings_default(rig->model);
    char copy[256], *rest = NULL;
    string_copy(copy, sizeof copy, settings);
    for (char *item = strtok_r(copy, " ", &rest); item; item = strtok_r(NULL, " ", &rest))
        ASSERT_OK(settings_parse(&rig->settings, rig->model, item, &error));
    rig->candidate = (Candidate){.scenario = {rig->model, &rig->settings, &rig->machine},
                                 .device = profile_name(&rig->profile),
                                 .name = profile_name(&rig->profile)};
}

void rig_close(Rig *rig) {
    model_free(rig->model);
    profile_free(&rig->profile);
}

Prediction rig_predict(const Rig *rig, double n) {
    Prediction prediction;
    /* Check logs each assertion that passes, which would be most of a long search's time. */
    if (candidate_predict(&rig->candidate, n, &prediction, &error) != STATUS_OK)
        ck_abort_msg("%s", error.message);
    return prediction;
}
