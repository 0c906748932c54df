#include "explain/phrases.h"

#include "base/text.h"

#include <math.h>

/* Below this a size is written as it is typed. */
#define LONG_SIZE 1e5

Label say_size(double n) {
    return n < LONG_SIZE ? number_format(n) : count_format(n);
}

Label say_about(double n) {
    int exponent = 0;
    bool familiar = n < LONG_SIZE / 10 || (n < LONG_SIZE && frexp(n, &exponent) == 0.5);
    return familiar ? number_format(n) : quantity_format(n, UNIT_COUNT);
}

Label say_seconds(double seconds) {
    return quantity_format(seconds, UNIT_SECONDS);
}

Label say_factor(double factor) {
    Label label;
    if (factor < 9.95)
        string_format(label.text, sizeof label.text, "%.1f×", factor);
    else
        string_format(label.text, sizeof label.text, "%s×",
                      count_format(round(number_round(factor, 3))).text);
    return label;
}

Label say_percent(double fraction) {
    Label label;
    if (fraction < 0.0995)
        string_format(label.text, sizeof label.text, "%.*f%%", fraction < 0.00095 ? 2 : 1,
                      100 * fraction);
    else
        string_format(label.text, sizeof label.text, "%s%%",
                      count_format(round(100 * fraction)).text);
    return label;
}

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

const char *say_assumption(Assumption assumption) {
    static const char *const sentences[] = {
        [ASSUMES_TUNED_CALLS] =
            "NVIDIA's libraries were not probed on that device in this precision, so each call "
            "counts as a tuned kernel, which is a bound; on an NVIDIA card, 'perfmodel probe -d "
            "cuda --libraries' "
            "measures them.",
        [ASSUMES_PLAN] = "cuFFT's plan is not published: the model counts the fewest passes that "
                         "the chip allows.",
        [ASSUMES_VECTOR_ROOF] = "The profile has no flops_matrix_f64, so the product is counted at "
                                "the vector roof; tensor cores may be twice as fast.",
        [ASSUMES_PAGEABLE_RATE] = "The profile lacks upload_pinned or download_pinned, so pinned "
                                  "copies are counted at the pageable rate; they may be faster."};
    return sentences[assumption];
}
