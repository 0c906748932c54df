/* Profiles and clpeak logs: parse, format, parse again, and predict. */
#include "io/model_reader.h"
#include "io/profile_file.h"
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
    Profile profile = {0}, again = {0};
    Text saved = {0};
    Model *model = NULL;
    if (profile_parse("fuzz", text, &profile, &error) == STATUS_OK &&
        model_load(size % 2 ? "fft" : "bicgstab", &model, &error) == STATUS_OK) {
        profile_format(&profile, &saved);
        profile_parse("saved", text_string(&saved), &again, &error);
        Machine machine;
        Prediction prediction;
        Settings settings = settings_default(model);
        machine_prepare(&machine, &profile);
        predict(&(Scenario){model, &settings, &machine}, 65536, &prediction, &error);
    }
    model_free(model);
    text_free(&saved);
    profile_free(&again);
    profile_free(&profile);
    free(text);
    return 0;
}
