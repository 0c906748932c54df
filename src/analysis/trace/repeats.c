#include "analysis/trace/repeats.h"

#include <stdbool.h>

#define NEARLY_ALL 0.9

static double weight_of(const Symbols *all, size_t first, size_t end) {
    return all->weights[end] - all->weights[first];
}

/* Finds the next run of this period from *at on, and advances. */
static bool next_run(const Symbols *all, size_t *at, size_t end, size_t period, Repeat *run) {
    const uint32_t *symbols = all->symbols;
    while (*at + REPEATS_LEAST * period <= end) {
        /* A run from *at must match up to here, so a look backwards skips most of what cannot. */
        size_t last = *at + (REPEATS_LEAST - 1) * period, first = last;
        while (first > *at && symbols[first - 1] == symbols[first - 1 + period])
            first--;
        if (first > *at) {
            *at = first;
            continue;
        }
        while (last + period < end && symbols[last] == symbols[last + period])
            last++;
        *run = (Repeat){period,
                        first,
                        last + period,
                        all->hashes[first + period] - all->hashes[first],
                        weight_of(all, first, last + period),
                        (last + period - first) / period};
        *at = run->end;
        return true;
    }
    return false;
}

/* All the runs of the pattern that has the heaviest one. */
static Repeat repeat_of_period(const Symbols *all, size_t first, size_t end, size_t period) {
    Repeat heaviest = {0}, whole = {0}, run;
    for (size_t at = first; next_run(all, &at, end, period, &run);)
        if (run.weight > heaviest.weight)
            heaviest = run;
    for (size_t at = first; heaviest.period > 0 && next_run(all, &at, end, period, &run);)
        if (run.signature == heaviest.signature)
            whole = (Repeat){period,
                             whole.period > 0 ? whole.first : run.first,
                             run.end,
                             run.signature,
                             whole.weight + run.weight,
                             whole.passes + run.passes};
    return whole;
}

Repeat repeats_find(const Symbols *symbols, size_t first, size_t end, size_t longest) {
    Repeat best = {0};
    double enough = NEARLY_ALL * weight_of(symbols, first, end);
    for (size_t period = 1; period <= longest && best.weight < enough; period++) {
        Repeat repeat = repeat_of_period(symbols, first, end, period);
        if (NEARLY_ALL * repeat.weight > best.weight)
            best = repeat;
    }
    return best;
}
