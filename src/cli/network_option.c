#include "cli/network_option.h"

#include "base/file.h"
#include "cli/console.h"
#include "io/network_file.h"

#include <string.h>

Status network_option_load(const CommandArguments *arguments, Network *network, Error *error) {
    Text notes = {0};
    Status status = STATUS_OK;
    size_t count = arguments_count(arguments, "network");
    for (size_t i = 0; i < count && status == STATUS_OK; i++)
        status = network_load(arguments_nth(arguments, "network", i), network, &notes, error);
    char *cursor = notes.data;
    for (const char *line; (line = string_next_line(&cursor));)
        console_note("%s", line);
    text_free(&notes);
    if (status == STATUS_OK && count > 0 && !network_is_usable(network))
        return FAIL(error, STATUS_BAD_INPUT,
                    "--network has no times for a message or an all-reduce; add one that has");
    return status;
}

void network_option_name(const CommandArguments *arguments, char *name, size_t size) {
    const char *given = NULL;
    *name = '\0';
    for (size_t i = 0; (given = arguments_nth(arguments, "network", i)); i++) {
        size_t length = strlen(name);
        string_format(name + length, size - length, "%s%s", i > 0 ? " and " : "",
                      file_exists(given) ? path_name(given) : given);
    }
}
