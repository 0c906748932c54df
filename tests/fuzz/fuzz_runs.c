/* Runs files: parse, format, and parse again. */
#include "io/runs_file.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = strndup((const char *)data, size);
    if (!text)
        return 0;
    Error error;
    Runs runs = {0}, again = {0};
    Text saved = {0};
    if (runs_parse("fuzz", text, &runs, &error) == STATUS_OK) {
        runs_format(&runs, &saved);
        if (runs_parse("saved", text_string(&saved), &again, &error) == STATUS_OK &&
            again.count != runs.count)
            abort();
    }
    text_free(&saved);
    runs_free(&again);
    runs_free(&runs);
    free(text);
    return 0;
}
