#include "explain/interval_coverage.h"

#include "model/basis.h"

#include <string.h>

IntervalKind interval_kind(const Scenario *scenario, const Prediction *prediction) {
    const Model *model = scenario->model;
    const char *source = header_get(&scenario->machine->profile->header, "source");
    bool is_sheet = strcmp(source, PROFILE_DATA_SHEET) == 0;
    bool learned = model->traits.learned || model->has_learned_stage,
         unchecked = scenario->machine->processor ||
                     predict_assumes(scenario, ASSUMES_LIKE_DEVICE) ||
                     predict_assumes(scenario, ASSUMES_FIT);
    bool on_gpus = !scenario->machine->processor && !prediction->from_processor;
    return prediction->basis == BASIS_BOUND ? INTERVAL_NONE
           : prediction->whole_solve        ? INTERVAL_SOLVE
           : prediction->carried ? (on_gpus ? INTERVAL_CARRIED : INTERVAL_CARRIED_UNCHECKED)
           : prediction->basis == BASIS_CALIBRATED ? INTERVAL_CALIBRATED
           : prediction->typical ? (is_sheet ? INTERVAL_DATA_SHEET : INTERVAL_TYPICAL)
           : learned             ? (unchecked ? INTERVAL_LEARNED_UNCHECKED : INTERVAL_LEARNED)
           : settings_call_vendor(scenario->settings, model) ? INTERVAL_LIBRARY
           : scenario->machine->processor                    ? INTERVAL_PROCESSOR
                                                             : INTERVAL_GPU;
}

const char *interval_name(IntervalKind kind) {
    return kind <= INTERVAL_CARRIED ? "90%" : "range";
}

const char *interval_coverage(IntervalKind kind) {
    static const char *const sentences[INTERVAL_KIND_COUNT] = {
        [INTERVAL_GPU] =
            "On a probed H100, the interval held 90% or more of the times of perfmodel's own "
            "kernels, but 83% for real matrices on OpenCL. It does not cover another "
            "implementation.",
        [INTERVAL_PROCESSOR] = "On a probed processor, the interval held 50% to 100% of the times "
                               "of perfmodel's own kernels, and as few as 38% once other work took "
                               "all the cores. It does not cover another implementation.",
        [INTERVAL_LIBRARY] =
            "For NVIDIA's libraries on the H100 that was probed, the interval held 87% to 100% of "
            "the times, by routine. With another machine's profile it held 75% to 100%.",
        [INTERVAL_LEARNED] = "For learned models, the interval held the time of all 19 programs "
                             "tried, on the GPU that they were learned on.",
        [INTERVAL_LEARNED_UNCHECKED] =
            "How often the interval holds the true time has been measured only for well-fitted "
            "models, learned on a GPU and used for one.",
        [INTERVAL_CARRIED] = "For traced runs on other cards, the interval held 83% to 95% of the "
                             "published times in each of four sets.",
        [INTERVAL_CARRIED_UNCHECKED] =
            "For a run traced on a processor, or predicted for one, how often the interval holds "
            "the true time has not been measured.",
        [INTERVAL_DATA_SHEET] =
            "For data sheets, the interval held 87% and 95% of published times of sparse products "
            "on two cards, and 23 of 24 of solvers. The estimates were mostly too short.",
        [INTERVAL_TYPICAL] = "Where typical figures fill gaps in a profile, how often the interval "
                             "holds the true time has not been measured.",
        [INTERVAL_CALIBRATED] = "For a fit to your own runs, how often the interval holds the true "
                                "time has not been measured.",
        [INTERVAL_RANKS] = "On the cores of one machine, the interval held 69% to 100% of the "
                           "times on several ranks. It has not been checked on several GPUs.",
        [INTERVAL_SOLVE] = "For whole solves, the interval held 92% of the times on an H100, and "
                           "78% to 100% on processors.",
        [INTERVAL_NONE] = "A bound has no interval: some costs are not known, and the true time "
                          "may be much longer."};
    return sentences[kind];
}
