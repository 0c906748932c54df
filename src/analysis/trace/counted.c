#include "analysis/trace/counted.h"

#include <math.h>

const char *const count_source_names[COUNT_SOURCE_COUNT] = {"", "counters", "code", "file"};

const char *const counted_names[COUNTED_COUNT] = {
    [COUNTED_BYTES] = "memory_bytes",
    [COUNTED_CACHE_BYTES] = "cache_bytes",
    [COUNTED_USED_BYTES] = "requested_bytes",
    [COUNTED_STORED_BYTES] = "stored_bytes",
    [COUNTED_SECTOR_BYTES] = "sector_bytes",
    [COUNTED_F16] = "flops_f16",
    [COUNTED_F32] = "flops_f32",
    [COUNTED_F64] = "flops_f64",
    [COUNTED_TENSOR_BF16] = "tensor_bf16",
    [COUNTED_TENSOR_F16] = "tensor_f16",
    [COUNTED_TENSOR_TF32] = "tensor_tf32",
    [COUNTED_TENSOR_F64] = "tensor_f64",
    [COUNTED_TENSOR_F8] = "tensor_f8",
    [COUNTED_TENSOR_I8] = "tensor_i8",
    [COUNTED_MEMORY_TIME] = "memory_seconds",
    [COUNTED_CACHE_TIME] = "cache_seconds",
    [COUNTED_COMPUTE_TIME] = "compute_seconds",
    [COUNTED_TENSOR_TIME] = "tensor_seconds",
    [COUNTED_TIME] = "counted_seconds",
    [COUNTED_UNITS] = "units",
};

CountedWork counted_start(CountSource source) {
    CountedWork work = {.source = source};
    for (Counted counted = 0; counted < COUNTED_COUNT; counted++)
        work.values[counted] = NAN;
    return work;
}

double counted_value(const CountedWork *work, Counted counted) {
    return work->source == COUNTED_BY_NONE ? NAN : work->values[counted];
}

bool counted_is_touched(const CountedWork *work) {
    return work->source == COUNTED_BY_CODE ||
           (work->source == COUNTED_BY_FILE && isnan(work->values[COUNTED_TIME]));
}

double counted_flops(const CountedWork *work) {
    double flops = NAN, tensor = 0;
    for (Counted counted = COUNTED_F16; counted_is_flops(counted); counted++) {
        double more = counted_value(work, counted);
        flops = isnan(more) || (more == 0 && counted_is_tensor(counted)) ? flops
                                                                         : fmax(flops, 0) + more;
        tensor += counted_is_tensor(counted) ? fmax(more, 0) : 0;
    }
    bool used = counted_value(work, COUNTED_TENSOR_TIME) >
                TENSOR_CORES_IN_USE * counted_value(work, COUNTED_TIME);
    return used && tensor == 0 ? NAN : flops;
}

Counted counted_main_flops(const CountedWork *work) {
    Counted main = COUNTED_COUNT;
    for (Counted counted = COUNTED_F16; counted_is_flops(counted); counted++)
        if (counted_value(work, counted) > (main < COUNTED_COUNT ? work->values[main] : 0))
            main = counted;
    return isnan(counted_flops(work)) ? COUNTED_COUNT : main;
}

const char *counted_precision(Counted counted) {
    static const char *const names[] = {"f16",  "f32", "f64", "bf16", "f16",
                                        "tf32", "f64", "f8",  "i8"};
    return counted_is_flops(counted) ? names[counted - COUNTED_F16] : "";
}

void counted_add(CountedSum *sum, const CountedWork *work, double weight) {
    if (work->source != COUNTED_BY_NONE)
        sum->source = work->source;
    for (Counted counted = 0; counted < COUNTED_COUNT; counted++)
        if (!isnan(counted_value(work, counted))) {
            sum->sums[counted] += weight * work->values[counted];
            sum->weights[counted] += weight;
        }
}

CountedWork counted_mean(const CountedSum *sum) {
    CountedWork work = counted_start(sum->source);
    for (Counted counted = 0; counted < COUNTED_COUNT; counted++)
        if (sum->weights[counted] > 0)
            work.values[counted] = sum->sums[counted] / sum->weights[counted];
    return work;
}
