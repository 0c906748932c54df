/* Lists of sizes, and quantities in each unit. */
#include "base/sizes.h"
#include "base/units.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = strndup((const char *)data, size);
    if (!text)
        return 0;
    Error error;
    Sizes sizes = {0};
    if (sizes_parse(text, &sizes, &error) == STATUS_OK)
        for (size_t i = 0; i < sizes.count; i++)
            if (!(sizes.values[i] > (i > 0 ? sizes.values[i - 1] : 0)))
                abort();
    sizes_free(&sizes);
    for (Unit unit = UNIT_COUNT; unit <= UNIT_PER_SECOND; unit++) {
        double value = 0;
        if (quantity_parse(text, unit, &value, &error) != STATUS_OK)
            continue;
        quantity_format(value, unit);
        count_format(value);
        if (!number_parse(number_format(value).text, &value))
            abort();
    }
    free(text);
    return 0;
}
