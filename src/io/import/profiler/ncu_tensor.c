#include "io/import/profiler/ncu_tensor.h"

#include "analysis/trace/counted.h"
#include "base/text.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#define PREFIX "sm_ops_path_tensor"

enum { TYPE = 1 };

static const char *const endings[TENSOR_FORMS] = {".sum", ".sum.per_second",
                                                  ".sum.per_cycle_elapsed"};

/* In lower case, with one '_' between its words. */
static void spell(const char *title, char *name, size_t size) {
    char word[64];
    *name = '\0';
    for (size_t used = 0; string_next_item(&title, "_ :,", word, sizeof word); used = strlen(name))
        if (*word)
            string_format(name + used, size - used, "%s%s", used > 0 ? "_" : "", word);
    for (char *at = name; *at; at++)
        *at = (char)tolower((unsigned char)*at);
}

/* As in sm__ops_path_tensor_op_hmma_src_fp16_dst_fp32_sparsity_off.sum. */
static bool parse(const char *title, TensorMetric *metric) {
    static const char *const keys[TENSOR_TRAITS] = {"_op_", "_src_", "_dst_", "_sparsity_"};
    char name[128];
    if (!strcasestr(title, "tensor"))
        return false;
    spell(title, name, sizeof name);
    const char *end = strchr(name, '.');
    if (!string_starts_with(name, PREFIX) || !end || strstr(name, "_realtime"))
        return false;
    *metric = (TensorMetric){0};
    while (metric->form < TENSOR_FORMS && strcmp(end, endings[metric->form]) != 0)
        metric->form++;
    for (size_t trait = TENSOR_TRAITS; trait-- > 0;) {
        const char *key = memmem(name, (size_t)(end - name), keys[trait], strlen(keys[trait]));
        if (!key)
            continue;
        const char *value = key + strlen(keys[trait]);
        string_format(metric->traits[trait], sizeof *metric->traits, "%.*s", (int)(end - value),
                      value);
        end = key;
    }
    return metric->form < TENSOR_FORMS && *metric->traits[TYPE];
}

bool ncu_tensor_is(const char *name) {
    TensorMetric metric;
    return parse(name, &metric);
}

/* As in "DRAM Achieved Value (Op:hmma Src:fp16 Dst:fp32 Sparsity:off)". */
void ncu_tensor_name(const char *item, const char *label, char *name, size_t size) {
    const char *traits = strrchr(item, '(');
    string_copy(name, size, label);
    if (!traits || strcmp(label, "Tensor Operations Per Cycle") != 0)
        return;
    string_format(name, size, PREFIX "_%.*s%s", (int)strcspn(traits + 1, ")"), traits + 1,
                  endings[TENSOR_IN_A_CYCLE]);
}

/* Whether `whole` counts all that `part` does. */
static bool covers(const TensorMetric *whole, const TensorMetric *part) {
    for (size_t trait = 0; trait < TENSOR_TRAITS; trait++)
        if (*whole->traits[trait] && strcmp(whole->traits[trait], part->traits[trait]) != 0)
            return false;
    return true;
}

/* No metric that is kept covers another. A count is more exact than its rate. */
void ncu_tensor_add(TensorMetrics *metrics, const char *name, double value) {
    TensorMetric added;
    if (isnan(value) || !parse(name, &added))
        return;
    added.value = value;
    for (size_t i = 0; i < metrics->count; i++) {
        const TensorMetric *old = &metrics->items[i];
        if (covers(old, &added) && (!covers(&added, old) || old->form <= added.form))
            return;
    }
    size_t kept = 0;
    for (size_t i = 0; i < metrics->count; i++)
        if (!covers(&added, &metrics->items[i]))
            metrics->items[kept++] = metrics->items[i];
    if (kept < TENSOR_MOST_METRICS)
        metrics->items[kept++] = added;
    metrics->count = kept;
}

/* Turing's one metric for several types can only be of f16. */
static Counted counted_type(const char *type) {
    static const struct {
        const char *word;
        Counted counted;
    } types[] = {{"fp16", COUNTED_TENSOR_F16},  {"bf16", COUNTED_TENSOR_BF16},
                 {"tf32", COUNTED_TENSOR_TF32}, {"fp64", COUNTED_TENSOR_F64},
                 {"fp8", COUNTED_TENSOR_F8},    {"int8", COUNTED_TENSOR_I8}};
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (strstr(type, types[i].word))
            return types[i].counted;
    return COUNTED_COUNT;
}

double ncu_tensor_count(const TensorMetrics *metrics, double clock, double seconds,
                        double *counts) {
    const double scales[TENSOR_FORMS] = {1, seconds, clock * seconds};
    double all = NAN;
    for (size_t i = 0; i < metrics->count; i++) {
        const TensorMetric *metric = &metrics->items[i];
        double operations = metric->value * scales[metric->form];
        Counted counted = counted_type(metric->traits[TYPE]);
        if (isnan(operations))
            continue;
        all = fmax(all, 0) + operations;
        if (counted < COUNTED_COUNT)
            counts[counted] = fmax(counts[counted], 0) + operations;
    }
    return all;
}
