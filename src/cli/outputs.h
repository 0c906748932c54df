/* What a command may replace, and the one way in which it saves a file.
 *
 * It replaces only a file of the same kind that perfmodel wrote and nobody has edited since; never
 * an input, a read-only file, another of its outputs, or one that a running command is to write.
 * Check before any long work. Each refusal is STATUS_BAD_INPUT. */
#ifndef PERFMODEL_CLI_OUTPUTS_H
#define PERFMODEL_CLI_OUTPUTS_H
#include "base/file.h"
#include "cli/command.h"
#include "cli/output_kind.h"

/* A name that the command has checked or claimed. */
typedef struct Output {
    struct Output *next;
    char path[PATH_SIZE];
    int claim;          /* as from file_claim */
    bool named;         /* by the command line */
    bool unsealed;      /* what is there gets a backup */
    Completeness least; /* that may replace what is there */
    FileVersion version;
    bool saved;            /* by this command, here or as the spare */
    char spare[PATH_SIZE]; /* where the latest save went instead, or "" */
    FileVersion spare_version;
} Output;

/* One for each run of a command. Starts as {0}. */
typedef struct Outputs {
    Output *first;
    size_t backups;  /* earlier files that were kept under another name */
    char folder[64]; /* the report's, once one is chosen for want of -o */
} Outputs;

/* The file of -o; nothing is done if that was not given. */
Status output_check(const CommandArguments *arguments, OutputKind kind, Error *error);
/* The picture of --plot, and its script. */
Status output_check_plot(const CommandArguments *arguments, Error *error);
/* A file whose name perfmodel chose. */
Status output_check_unnamed(const CommandArguments *arguments, const char *path, OutputKind kind,
                            Error *error);
/* Only that it is no input, no other output and not read-only, whoever wrote it. */
Status output_check_access(const CommandArguments *arguments, const char *path, Error *error);

/* Keeps other commands from this file or folder until this one ends. */
Status output_claim(const CommandArguments *arguments, const char *path, Error *error);
/* Claims the first of STEM, STEM-2, STEM-3..., each with `ending`, that no other command holds. */
Status output_claim_free(const CommandArguments *arguments, const char *stem, const char *ending,
                         char path[PATH_SIZE], Error *error);

/* Seals and writes a file that has been checked; call it again as the work goes on. What is cut
 * short replaces nothing but this command's own saves, and what has failures no complete result.
 * These go to a new NAME.partial.EXT. If the file has changed since it was checked, a complete
 * result goes to NAME.new.EXT, which is a failure if the command line named the file. */
Status output_save(const CommandArguments *arguments, const char *path, const Text *contents,
                   Completeness completeness, Error *error);
/* Where the latest save of `path` went; NULL if there has been none. */
const char *output_saved_as(const CommandArguments *arguments, const char *path);
/* For the folder of saved profiles, where only this name will be found again: it is always
 * written, and a file that output_save would keep gets a backup. */
Status output_save_stored(const char *path, const Text *contents, Completeness completeness,
                          Error *error);
/* Of work that ended with this status, or was interrupted. */
Completeness output_completeness(Status status);
/* Says which saves went to another name, and gives up the claims. */
void outputs_close(Outputs *outputs);

/* NULL if the command has neither checked nor claimed it. */
Output *output_find(const CommandArguments *arguments, const char *path);
/* -o's value, with "-" for /dev/stdout as well; NULL if it was not given. */
const char *output_path(const CommandArguments *arguments);
/* Whether -o takes standard output, where nothing else may then go. */
bool output_is_standard(const CommandArguments *arguments);

#endif
