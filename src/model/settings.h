/* The values chosen for one model's parameters, and for those common to all models. */
#ifndef PERFMODEL_MODEL_SETTINGS_H
#define PERFMODEL_MODEL_SETTINGS_H

#include "base/text.h"
#include "model/model.h"

typedef enum {
    SETTING_PRECISION,
    SETTING_REPEAT,
    SETTING_WAIT_EVERY,
    SETTING_TRANSFERS,
    SETTING_GRAPH,
    SETTING_LIBRARY,
    SETTING_COUNT
} CommonSetting;

extern const char *const common_settings[SETTING_COUNT];

/* Plain data: copy it to vary it. */
typedef struct {
    Precision precision;
    bool vendor; /* library=vendor: the steps that call NVIDIA's libraries, if the model has them */
    double repeat;              /* operations in the job; NaN while it is a formula */
    char repeat_formula[96];    /* of n, which settings_at works out; or "" */
    double wait_every;          /* operations between waits; 0 waits only at the end */
    bool transfers;             /* the job uploads its inputs and downloads its outputs */
    bool graph;                 /* the launches between two waits are replayed as one graph */
    bool other_plan;            /* for the far end of an FFT's interval on CUDA; no user sets it */
    bool chosen[SETTING_COUNT]; /* not left to its default: a job hands only these to its stages */
    bool given[MODEL_MAX_VARIABLES]; /* by the index of the model's variable */
    double values[MODEL_MAX_VARIABLES];
} Settings;

Settings settings_default(const Model *model);
/* Whether `name` is a common setting or a parameter of the model. */
bool settings_knows(const Model *model, const char *name);
/* Sets one by name. `precision` takes a PrecisionInfo's code, and `library` 1 for the vendor's. An
 * unknown name fails with the nearest known one. */
Status settings_set(Settings *settings, const Model *model, const char *name, double value,
                    Error *error);

typedef struct {
    const char *name;
    double value;
} NamedValue;

/* Sets those that are parameters of the model. */
Status settings_offer(Settings *settings, const Model *model, const NamedValue *values,
                      size_t count, Error *error);
/* Applies "NAME=VALUE", such as "precision=f32", "repeat=1e5" or "repeat=3*sqrt(n)". */
Status settings_parse(Settings *settings, const Model *model, const char *assignment, Error *error);
/* Fills `at`, which may be `settings`, with those for one size. A formula's repeat is rounded. */
Status settings_at(const Settings *settings, double n, Settings *at, Error *error);
/* That repeat alone; NaN where settings_at fails. */
double settings_repeat(const Settings *settings, double n);
/* Whether it takes a word and no number, as precision and library do. */
bool settings_takes_word(const Model *model, const char *name);
/* As settings_set takes it. */
double settings_common_value(const Settings *settings, CommonSetting setting);
/* The value that a parameter was set to; NaN if it was not, or the model has none of that name. */
double settings_given(const Settings *settings, const Model *model, const char *name);
/* Gives `to` each parameter that was set for `from` and is not set for it, where it has one. */
void settings_carry(const Settings *from, const Model *from_model, Settings *to,
                    const Model *to_model);
/* Fails if the setting of that name can change no count at any size, given the others. */
Status settings_check_effect(const Settings *settings, const Model *model, const char *name,
                             Error *error);
/* Fails, with why a learned model cannot change its precision. */
Status settings_refuse_precision(const Model *model, Error *error);
/* Likewise for precision, wait_every, graph and library, which every model takes and some ignore.
 */
Status settings_check_common(const Settings *settings, const Model *model, const char *name,
                             bool has_flops, Error *error);
/* Offers every name that settings_knows. */
void settings_offer_names(const Model *model, Nearest *nearest);
/* Appends "precision=f64 repeat=1 ...": the common settings, then the parameters that were set. */
void settings_describe(const Settings *settings, const Model *model, Text *text);
const char *settings_precision(const Settings *settings);
/* Whether they choose the model's version that calls the vendor's libraries. */
bool settings_call_vendor(const Settings *settings, const Model *model);

#endif
