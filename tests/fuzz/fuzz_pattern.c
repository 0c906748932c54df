/* The first line is a pattern, and the rest a log. What is read has sizes and positive times. */
#include "io/timings/timings.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = strndup((const char *)data, size), *rest = text;
    TimingsOptions options = {.match = string_next_line(&rest)};
    const char *log = rest ? rest : "";
    Error error;
    Timings timings = {0};
    bool read = timings_parse("fuzz", log, &options, &timings, &error) == STATUS_OK;
    for (size_t i = 0; read && i < timings.series_count; i++) {
        SeriesPoint point = series_point(&timings.series[i], 0);
        if (!(point.n >= 1 && point.samples[0] > 0))
            abort();
    }
    timings_free(&timings);
    free(text);
    return 0;
}
