#include "cli/console.h"
#include "cli/interrupt.h"
#include "cli/outputs.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* With `backups`, it keeps the earlier file, and counts it. A page may replace dozens, so only the
 * first is a note. */
static Status write_sealed(const char *path, const Text *contents, Completeness completeness,
                           size_t *backups, Error *error) {
    char backup[PATH_SIZE];
    Text sealed = {0};
    Status status = seal_add(contents, completeness, &sealed, error);
    if (status == STATUS_OK && backups)
        status = file_back_up(path, backup, error);
    if (status == STATUS_OK && backups)
        ((*backups)++ == 0 ? console_note : console_detail)("the earlier %s is kept as %s", path,
                                                            path_name(backup));
    if (status == STATUS_OK)
        status = file_write(path, &sealed, error);
    text_free(&sealed);
    return status;
}

static void name_spare(const char *path, const char *word, char spare[PATH_SIZE]) {
    int stem = (int)(path_extension(path) - path);
    struct stat info;
    string_format(spare, PATH_SIZE, "%.*s.%s%s", stem, path, word, path + stem);
    for (int number = 2; lstat(spare, &info) == 0; number++)
        string_format(spare, PATH_SIZE, "%.*s.%s-%d%s", stem, path, word, number, path + stem);
}

static bool holds_spare(const Output *output) {
    return *output->spare && file_is_version(output->spare, output->spare_version);
}

static void drop_spare(Output *output) {
    if (holds_spare(output))
        unlink(output->spare);
    *output->spare = '\0';
}

static Status save_aside(Output *output, const Text *contents, Completeness completeness,
                         Error *error) {
    char spare[PATH_SIZE];
    bool complete = completeness == RESULT_COMPLETE, renamed = complete || !holds_spare(output);
    string_copy(spare, sizeof spare, output->spare);
    if (renamed)
        name_spare(output->path, complete ? "new" : "partial", spare);
    TRY(write_sealed(spare, contents, completeness, NULL, error));
    if (renamed)
        drop_spare(output);
    string_copy(output->spare, sizeof output->spare, spare);
    output->saved = true;
    output->spare_version = file_version(spare);
    if (complete && output->named)
        return FAIL(error, STATUS_BAD_INPUT, "%s changed while perfmodel ran", output->path);
    return STATUS_OK;
}

Status output_save(const CommandArguments *arguments, const char *path, const Text *contents,
                   Completeness completeness, Error *error) {
    if (file_is_stream(path))
        return file_write(path, contents, error);
    Output *output = output_find(arguments, path);
    if (!output)
        return FAIL(error, STATUS_FAILED, "%s is no longer a stream, so it is not written", path);
    if (completeness < output->least || !file_is_version(path, output->version))
        return save_aside(output, contents, completeness, error);
    TRY(write_sealed(path, contents, completeness,
                     output->unsealed ? &arguments->outputs->backups : NULL, error));
    output->saved = true;
    output->unsealed = false;
    output->least = RESULT_CUT_SHORT;
    output->version = file_version(path);
    drop_spare(output);
    return STATUS_OK;
}

const char *output_saved_as(const CommandArguments *arguments, const char *path) {
    const Output *output = output_find(arguments, path);
    return !output ? path : !output->saved ? NULL : *output->spare ? output->spare : path;
}

Status output_save_stored(const char *path, const Text *contents, Completeness completeness,
                          Error *error) {
    Completeness earlier = RESULT_COMPLETE;
    TRY(file_check_writable(path, error));
    Occupant occupant = output_occupant(path, OUTPUT_PROFILE, &earlier);
    bool expendable = occupant == OCCUPANT_NONE || file_is_stream(path) ||
                      (occupant == OCCUPANT_OWN && completeness >= earlier);
    return write_sealed(path, contents, completeness, expendable ? NULL : &(size_t){0}, error);
}

Completeness output_completeness(Status status) {
    return interrupt_pending()   ? RESULT_CUT_SHORT
           : status == STATUS_OK ? RESULT_COMPLETE
                                 : RESULT_WITH_FAILURES;
}

void outputs_close(Outputs *outputs) {
    if (outputs->backups > 1 && !console_wants_details())
        console_note("%zu earlier files are kept in all, under names that end in ~",
                     outputs->backups);
    for (Output *output; (output = outputs->first); free(output)) {
        outputs->first = output->next;
        if (*output->spare)
            console_note("%s is left as it was; these results are in %s", output->path,
                         output->spare);
        if (output->claim >= 0)
            close(output->claim);
    }
}
