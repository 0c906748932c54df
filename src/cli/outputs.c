#include "cli/outputs.h"

#include "base/embedded.h"
#include "base/sizes.h"
#include "capture/child.h"
#include "cli/live.h"
#include "io/profile_find.h"
#include "io/trace/trace_file.h"
#include "render/chart/chart.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool is_shipped_model(const char *name) {
    return embedded_find(embedded_models, name) != NULL;
}

/* The options, of any command, whose value may be a file to read. */
static const struct {
    const char *name;
    bool (*is_built_in)(const char *value); /* such a name goes before a file's */
} input_options[] = {{"matrix", NULL},
                     {"calibrate", NULL},
                     {"network", NULL},
                     {"model", is_shipped_model},
                     {"device", live_is_keyword},
                     {"host", live_is_keyword}};

static bool is_on_search_path(const char *program, const char *path) {
    char found[PATH_SIZE];
    for (const char *at = getenv("PATH"); at && *at; at += *at == ':') {
        int length = (int)strcspn(at, ":");
        string_format(found, sizeof found, "%.*s/%s", length, at, program);
        if (file_is_same(found, path))
            return true;
        at += length;
    }
    return false;
}

/* Any word of another program's may be a file, or a further program to start. An earlier trace is
 * no loss, and its name may well be a label that the program is given. */
static const char *find_word(char *const *command, char *const *as_given, const char *path) {
    for (size_t i = 0; command[i]; i++) {
        const char *value = strchr(command[i], '=');
        if ((file_is_same(command[i], path) || (value && file_is_same(value + 1, path)) ||
             is_on_search_path(command[i], path)) &&
            (i == 0 || !trace_path_is(path)))
            return as_given[i];
    }
    return NULL;
}

static const char *find_in_command(const CommandArguments *arguments, const char *path) {
    const char *list = arguments_value(arguments, "sizes");
    const char *word = find_word(arguments->operands, arguments->operands, path);
    Sizes sizes = {0};
    Error ignored;
    bool has_sizes = list && sizes_parse(list, &sizes, &ignored) == STATUS_OK;
    for (size_t i = 0; has_sizes && !word && i < sizes.count; i++) {
        char **command = child_at_size(arguments->operands, sizes.values[i]);
        word = command ? find_word(command, arguments->operands, path) : NULL;
        free((void *)command);
    }
    sizes_free(&sizes);
    return word;
}

static const char *find_operand(const CommandArguments *arguments, const char *path) {
    if (arguments->command->wraps_command)
        return find_in_command(arguments, path);
    for (char **word = arguments->operands; *word; word++)
        if (!(arguments->command == &command_run && is_shipped_model(*word)) &&
            file_is_same(dev_split(*word).base, path))
            return *word;
    return NULL;
}

static bool is_saved_profile(const char *path) {
    char folder[PATH_SIZE], saved[PATH_SIZE];
    Error ignored;
    if (!string_ends_with(path, PROFILE_EXTENSION) || store_folder(folder, &ignored) != STATUS_OK)
        return false;
    string_format(saved, sizeof saved, "%s/%s", folder, path_name(path));
    return file_is_same(saved, path);
}

/* What the command line calls the input that is this existing file; NULL if none is. */
static const char *find_input(const CommandArguments *arguments, const char *path) {
    if (file_is_open_as(path, STDIN_FILENO))
        return "standard input";
    if (arguments->command == &command_probe) /* its devices are all live ones */
        return NULL;
    const char *operand = find_operand(arguments, path);
    if (operand)
        return operand;
    for (size_t i = 0; i < COUNT_OF(input_options); i++) {
        const char *value = NULL;
        for (size_t k = 0; (value = arguments_nth(arguments, input_options[i].name, k)); k++)
            if (!(input_options[i].is_built_in && input_options[i].is_built_in(value)) &&
                file_is_same(dev_split(value).base, path))
                return value;
    }
    char resolved[PATH_SIZE];
    return realpath(path, resolved) && is_saved_profile(resolved) ? "a saved profile" : NULL;
}

/* `role` is this output's own, as below; NULL for any other file. */
static Status check_rivals(const CommandArguments *arguments, const char *path, const char *role,
                           Error *error) {
    char script[PATH_SIZE];
    const char *plot = arguments_value(arguments, "plot");
    const char *const roles[] = {"output", "plot", "script"};
    const char *const paths[] = {output_path(arguments), plot,
                                 plot && chart_script_path(plot, script) ? script : NULL};
    const char *const names[] = {"-o", "--plot", "the script of --plot"};
    for (size_t i = 0; i < COUNT_OF(roles); i++)
        if (paths[i] && !(role && strcmp(role, roles[i]) == 0) && file_is_same(paths[i], path))
            return FAIL(error, STATUS_BAD_INPUT, "%s would be written twice: it is also %s", path,
                        names[i]);
    if (file_is_open_as(path, STDOUT_FILENO) || file_is_open_as(path, STDERR_FILENO))
        return FAIL(error, STATUS_BAD_INPUT,
                    "%s would be written twice: standard output or error goes there too", path);
    return STATUS_OK;
}

static Status check_access(const CommandArguments *arguments, const char *path, const char *role,
                           Error *error) {
    const char *input =
        file_exists(path) && !file_is_stream(path) ? find_input(arguments, path) : NULL;
    if (input)
        return FAIL(error, STATUS_BAD_INPUT, "%s is an input (%s), so it is not replaced", path,
                    input);
    TRY(check_rivals(arguments, path, role, error));
    return role || file_exists(path) ? file_check_writable(path, error) : STATUS_OK;
}

Output *output_find(const CommandArguments *arguments, const char *path) {
    Output *output = arguments->outputs->first;
    while (output && strcmp(output->path, path) != 0)
        output = output->next;
    return output;
}

/* NULL if memory ran out. */
static Output *find_or_add(const CommandArguments *arguments, const char *path) {
    Output *output = output_find(arguments, path);
    if (output || !(output = calloc(1, sizeof *output)))
        return output;
    string_copy(output->path, sizeof output->path, path);
    output->claim = -1;
    output->next = arguments->outputs->first;
    return arguments->outputs->first = output;
}

Status output_claim(const CommandArguments *arguments, const char *path, Error *error) {
    Output *output = find_or_add(arguments, path);
    if (!output)
        return FAIL_MEMORY(error);
    if (output->claim < 0 && !file_claim(path, &output->claim))
        return FAIL(error, STATUS_BAD_INPUT,
                    "another perfmodel is writing %s; wait for it, or write elsewhere", path);
    return STATUS_OK;
}

Status output_claim_free(const CommandArguments *arguments, const char *stem, const char *ending,
                         char path[PATH_SIZE], Error *error) {
    const int most = 1000;
    string_format(path, PATH_SIZE, "%s%s", stem, ending);
    Status status = output_claim(arguments, path, error);
    for (int number = 2; status == STATUS_BAD_INPUT && number <= most; number++) {
        string_format(path, PATH_SIZE, "%s-%d%s", stem, number, ending);
        status = output_claim(arguments, path, error);
    }
    return status;
}

static Status check_occupant(const CommandArguments *arguments, const char *path, OutputKind kind,
                             bool named, Error *error) {
    Output *output = find_or_add(arguments, path);
    if (!output)
        return FAIL_MEMORY(error);
    Completeness earlier = RESULT_COMPLETE;
    output->version = file_version(path);
    Occupant occupant = output_occupant(path, kind, &earlier);
    if (occupant == OCCUPANT_FOREIGN)
        return FAIL(error, STATUS_BAD_INPUT,
                    "%s is not a file that perfmodel wrote as %s, so it is not replaced; move it, "
                    "or write elsewhere",
                    path, output_kind_noun(kind));
    if (occupant == OCCUPANT_EDITED)
        return FAIL(error, STATUS_BAD_INPUT,
                    "%s has been edited since perfmodel wrote it, so it is not replaced; move it, "
                    "or write elsewhere",
                    path);
    output->named = named;
    output->unsealed = occupant == OCCUPANT_UNSEALED;
    output->least = occupant == OCCUPANT_NONE                        ? RESULT_CUT_SHORT
                    : output->unsealed || earlier == RESULT_COMPLETE ? RESULT_COMPLETE
                                                                     : RESULT_WITH_FAILURES;
    return STATUS_OK;
}

static Status check_named(const CommandArguments *arguments, const char *path, const char *role,
                          OutputKind kind, Error *error) {
    if (!path || strcmp(path, "-") == 0)
        return STATUS_OK;
    TRY(check_access(arguments, path, role, error));
    if (file_is_stream(path) && kind != OUTPUT_SCRIPT)
        return STATUS_OK;
    TRY(output_claim(arguments, path, error));
    return check_occupant(arguments, path, kind, true, error);
}

Status output_check(const CommandArguments *arguments, OutputKind kind, Error *error) {
    if (output_is_standard(arguments) && arguments->format == FORMAT_JSON)
        return FAIL(error, STATUS_BAD_INPUT,
                    "-o - leaves standard output to the saved file, which is not JSON");
    return check_named(arguments, output_path(arguments), "output", kind, error);
}

Status output_check_plot(const CommandArguments *arguments, Error *error) {
    char script[PATH_SIZE];
    const char *picture = arguments_value(arguments, "plot");
    TRY(check_named(arguments, picture, "plot", OUTPUT_PICTURE, error));
    return check_named(arguments, chart_script_path(picture, script) ? script : NULL, "script",
                       OUTPUT_SCRIPT, error);
}

Status output_check_unnamed(const CommandArguments *arguments, const char *path, OutputKind kind,
                            Error *error) {
    Status status = check_access(arguments, path, NULL, error);
    if (status != STATUS_BAD_INPUT)
        TRY(check_occupant(arguments, path, kind, false, error));
    return status;
}

Status output_check_access(const CommandArguments *arguments, const char *path, Error *error) {
    return check_access(arguments, path, NULL, error);
}

const char *output_path(const CommandArguments *arguments) {
    const char *path = arguments_value(arguments, "output");
    return path && strcmp(path, "/dev/stdout") == 0 ? "-" : path;
}

bool output_is_standard(const CommandArguments *arguments) {
    return output_path(arguments) && strcmp(output_path(arguments), "-") == 0;
}
