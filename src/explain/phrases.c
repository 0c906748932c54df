#include "explain/phrases.h"

#include "base/text.h"

const char *say_basis(Basis basis, bool fitted) {
    return basis == BASIS_BOUND       ? "at least"
           : basis == BASIS_ESTIMATED ? "estimated"
           : fitted                   ? "fitted"
                                      : "predicted";
}

const char *say_hedge(Basis basis) {
    static const char *const hedges[BASIS_COUNT] = {"", "", "an estimated ", "at least "};
    return hedges[basis];
}

Label say_hedged(double seconds, Basis basis) {
    Label label;
    string_format(label.text, sizeof label.text, "%s%s", say_hedge(basis),
                  say_seconds(seconds).text);
    return label;
}

Label say_lead(double ratio) {
    const double coarse = 1.15; /* below it, a factor's one decimal says too little */
    return ratio < coarse ? say_percent(ratio - 1) : say_factor(ratio);
}

const char *assumption_id(Assumption assumption) {
    static const char *const ids[] = {[ASSUMES_TUNED_CALLS] = "libraries-not-probed",
                                      [ASSUMES_PLAN] = "fft-plan-unknown",
                                      [ASSUMES_VECTOR_ROOF] = "vector-roof-assumed",
                                      [ASSUMES_PAGEABLE_RATE] = "pinned-rate-unknown",
                                      [ASSUMES_CAPTURE] = "library-graph-assumed",
                                      [ASSUMES_LIKE_DEVICE] = "other-kind",
                                      [ASSUMES_FIT] = "model-misfit"};
    return ids[assumption];
}

const char *say_assumption(Assumption assumption) {
    static const char *const sentences[] = {
        [ASSUMES_LIKE_DEVICE] = "The model was learned on another kind of device, so this is only "
                                "a guess: a processor and a GPU need different code.",
        [ASSUMES_FIT] =
            "The model does not reproduce the traces that it was learned from: do not rely on it.",
        [ASSUMES_TUNED_CALLS] =
            "NVIDIA's libraries were not probed there in this precision, so the time is a bound; "
            "'perfmodel probe -d cuda --libraries' measures them.",
        [ASSUMES_PLAN] = "cuFFT's plan is not published: the model infers it from the length's "
                         "prime factors.",
        [ASSUMES_VECTOR_ROOF] = "The profile has no flops_matrix_f64, so the product is counted at "
                                "the vector roof; tensor cores may be twice as fast.",
        [ASSUMES_PAGEABLE_RATE] = "The profile lacks upload_pinned or download_pinned, so pinned "
                                  "copies are counted at the pageable rate; they may be faster.",
        [ASSUMES_CAPTURE] = "The libraries were probed as plain calls, so in a graph each keeps "
                            "its time on the device, less one launch's gap."};
    return sentences[assumption];
}
