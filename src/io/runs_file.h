/* The timings of one model on one device, as `run` saves them. */
#ifndef PERFMODEL_IO_RUNS_FILE_H
#define PERFMODEL_IO_RUNS_FILE_H

#include "model/profile.h"
#include "model/settings.h"

typedef struct {
    double n;
    double seconds, low,
        high; /* one operation in the steady state: median, 5th and 95th percentile */
    double samples;
    double total_seconds; /* the whole job, transfers included; NaN if not recorded */
    double plan_seconds;  /* building the FFT's plan, which is in no other figure; otherwise NaN */
    /* Borrowed, and only from a sweep. Either all rows have a series, or none. */
    const char *series;
    const double *parameters;
} Run;

/* The header's keys for a sweep: the user's command, and the pattern or else RUNS_WALL_TIME. */
#define RUNS_COMMAND "command"
#define RUNS_TIMER "timer"
#define RUNS_WALL_TIME "wall"
/* The key for where a model that is not shipped was. */
#define RUNS_MODEL_FILE "model_file"

/* Starts as {0}. Header keys: model, device, driver, host, date, tool, settings, matrix, failed. */
typedef struct {
    Header header;
    Run *rows;
    size_t count, capacity;
    bool has_profile;
    Profile profile; /* of the device, so that the report can be redrawn anywhere */
    const char (*parameter_names)[NAME_SIZE]; /* borrowed */
    size_t parameter_count;
    double ranks; /* if not 0, written as a further column */
} Runs;

Status runs_add(Runs *runs, Run run, Error *error);
/* Notes the model and its settings in the header. */
Status runs_describe_model(Runs *runs, const Model *model, const Settings *settings, Error *error);
/* Notes in the header that a size could not be timed, and why. */
Status runs_add_failure(Runs *runs, double n, const char *cause, Error *error);
/* The size of such a note; NaN for any other entry of the header. */
double runs_failed_size(const HeaderEntry *entry);
/* Applies the header's `settings`, on top of what `settings` holds. */
Status runs_settings(const Runs *runs, const Model *model, Settings *settings, Error *error);
void runs_free(Runs *runs);

/* Whether the text says that it is a runs file. */
bool runs_text_is(const char *text);
/* Fills the header and profile of empty runs, which are the caller's to free whatever the status.
 * The rows go to an empty table, with any columns that a user has added. */
struct Table;
Status runs_parse(const char *text, Runs *runs, struct Table *table, Error *error);

void runs_format(const Runs *runs, Text *text);

#endif
