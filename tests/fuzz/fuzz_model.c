/* Models: parse, then predict on an in-line device. */
#include "io/model_reader.h"
#include "model/predict.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = strndup((const char *)data, size);
    if (!text)
        return 0;
    Error error;
    Model *model = NULL;
    Profile profile = {0};
    if (model_parse("fuzz", text, &model, &error) == STATUS_OK &&
        profile_parse_inline("bandwidth=100GB/s,flops_f64=1TFLOP/s,launch=10us", &profile,
                             &error) == STATUS_OK) {
        Machine machine;
        Prediction prediction;
        Settings settings = settings_default(model);
        machine_prepare(&machine, &profile);
        predict(&(Scenario){model, &settings, &machine}, 1000, &prediction, &error);
    }
    profile_free(&profile);
    model_free(model);
    free(text);
    return 0;
}
