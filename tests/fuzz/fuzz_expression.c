/* Expressions: parse, then evaluate. */
#include "model/expr.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = strndup((const char *)data, size);
    if (!text)
        return 0;
    Error error;
    static const char *const names[] = {"n", "real", "GPU Time"};
    static const double values[] = {1000, 8, 0.5};
    Expr expr;
    if (expr_parse(text, names, COUNT_OF(names), &expr, &error) == STATUS_OK) {
        expr_evaluate(&expr, values, 0);
        expr_free(&expr);
    }
    free(text);
    return 0;
}
