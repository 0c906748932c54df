#include "analysis/search/lead.h"

#include "analysis/search/search.h"

#include <math.h>

static bool share_doubt(const Lead *lead) {
    const Figure *first = lead->faster->scenario.machine->profile->figures,
                 *second = lead->slower->scenario.machine->profile->figures;
    for (MetricSet left = lead->ahead->typical | lead->behind->typical; left; left &= left - 1)
        if (first[metric_set_first(left)].typical != second[metric_set_first(left)].typical)
            return false;
    return lead->faster->origin == lead->slower->origin &&
           lead->faster->calibration == lead->slower->calibration;
}

bool lead_is_unsure(const Lead *lead) {
    const Prediction *ahead = lead->ahead, *behind = lead->behind;
    bool job = candidate_is_job(lead->faster);
    if (ahead->basis != BASIS_ESTIMATED && behind->basis != BASIS_ESTIMATED)
        return false;
    if (job ? ahead->total_high <= behind->total_low : ahead->high <= behind->low)
        return false;
    if (!share_doubt(lead))
        return true;
    /* An error in a shared figure scales a cause on both sides, so it can turn the order only if
     * the faster one gains by one cause and loses by another. */
    const Split *own = job ? &ahead->total_split : &ahead->split,
                *other = job ? &behind->total_split : &behind->split;
    double gains = 0, losses = 0,
           factor = (job ? ahead->total_high : ahead->high) / split_total(own);
    for (Cause cause = 0; cause < CAUSE_COUNT; cause++) {
        gains += fmax(other->seconds[cause] - own->seconds[cause], 0);
        losses += fmax(own->seconds[cause] - other->seconds[cause], 0);
    }
    return gains / factor < losses * factor;
}

/* `rate` is what a second of the slower one is worth, in seconds of the faster. */
static bool needs_cache(const Lead *lead, double rate) {
    double seconds = candidate_seconds(lead->faster, lead->ahead),
           rival = rate * candidate_seconds(lead->slower, lead->behind);
    if (!lead->behind->may_cache || lead->ahead->may_cache || rival <= SEARCH_TIE * seconds)
        return false;
    Machine cacheless = machine_without_cache(lead->faster->scenario.machine);
    Candidate uncached = *lead->faster;
    uncached.scenario.machine = &cacheless;
    double from_memory = candidate_seconds_at(&uncached, lead->ahead->n);
    return from_memory > SEARCH_TIE * seconds && rival <= SEARCH_TIE * from_memory;
}

bool lead_is_owed_to_cache(const Lead *lead) {
    return needs_cache(lead, 1);
}

bool lead_in_cost_is_owed_to_cache(const Lead *lead) {
    return needs_cache(lead, candidate_price(lead->slower)->per_second /
                                 candidate_price(lead->faster)->per_second);
}
