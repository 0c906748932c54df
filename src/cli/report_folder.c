#include "cli/report_folder.h"

#include "cli/console.h"
#include "cli/outputs.h"

#include <string.h>
#include <unistd.h>

const char *report_folder(const CommandArguments *arguments) {
    const char *folder = arguments_value(arguments, "output");
    return folder ? folder : arguments->outputs->folder;
}

static OutputKind kind_of(const char *path) {
    return string_ends_with(path, ".html") ? OUTPUT_HTML
           : string_ends_with(path, ".md") ? OUTPUT_MARKDOWN
           : string_ends_with(path, ".gp") ? OUTPUT_SCRIPT
                                           : OUTPUT_PICTURE;
}

/* A fault of the disk is no refusal: it shows when the page is saved, after the results. */
static Status check_path(const CommandArguments *arguments, const char *path, Error *error) {
    Status status = output_check_unnamed(arguments, path, kind_of(path), error);
    return status == STATUS_BAD_INPUT ? status : STATUS_OK;
}

static Status check_pair(const CommandArguments *arguments, const char *stem, const char *first,
                         const char *second, Error *error) {
    char path[PATH_SIZE];
    string_format(path, sizeof path, "%s/%s.%s", report_folder(arguments), stem, first);
    TRY(check_path(arguments, path, error));
    string_format(path, sizeof path, "%s/%s.%s", report_folder(arguments), stem, second);
    return check_path(arguments, path, error);
}

static Status choose_folder(const CommandArguments *arguments, Error *error) {
    char folder[PATH_SIZE];
    TRY(output_claim_free(arguments, REPORT_FOLDER, "", folder, error));
    string_copy(arguments->outputs->folder, sizeof arguments->outputs->folder, folder);
    return STATUS_OK;
}

Status report_folder_check(const CommandArguments *arguments, Error *error) {
    if (!output_path(arguments) && !*arguments->outputs->folder)
        TRY(choose_folder(arguments, error));
    const char *folder = report_folder(arguments);
    if (output_is_standard(arguments))
        return FAIL(error, STATUS_BAD_INPUT,
                    "a report is a folder, which cannot go to standard output; give -o its name");
    if (!*folder || file_exists(folder))
        return FAIL(error, STATUS_BAD_INPUT, "-o needs the name of a folder, and '%s' is not one",
                    folder);
    TRY(output_claim(arguments, folder, error));
    return check_pair(arguments, "index", "html", "md", error);
}

Status report_folder_check_chart(const CommandArguments *arguments, const char *subject,
                                 const char *kind, Error *error) {
    char stem[PATH_SIZE];
    string_format(stem, sizeof stem, "%s-%s", subject, kind);
    return check_pair(arguments, stem, "svg", "gp", error);
}

Status report_folder_check_page(const CommandArguments *arguments, const Page *page, Error *error) {
    for (size_t i = 0; i < page->files.count; i++)
        TRY(check_path(arguments, page->files.entries[i].key, error));
    return STATUS_OK;
}

Status report_folder_create(const CommandArguments *arguments, Error *error) {
    TRY(folder_create(report_folder(arguments), error));
    /* Until now there may have been no parent folder to hold the claim. */
    return output_claim(arguments, report_folder(arguments), error);
}

static Status write_files(const CommandArguments *arguments, const Page *page, Error *error) {
    TRY(report_folder_create(arguments, error));
    for (size_t i = 0; i < page->files.count; i++) {
        const HeaderEntry *file = &page->files.entries[i];
        const Text contents = {.data = file->value, .length = strlen(file->value)};
        TRY(output_save(arguments, file->key, &contents, RESULT_COMPLETE, error));
    }
    return STATUS_OK;
}

/* A chart whose script is still wanted is not stale: gnuplot failed, and its older picture stays.
 */
static void remove_if_stale(const CommandArguments *arguments, const Page *page, const char *path) {
    char script[PATH_SIZE];
    Error ignored;
    if (chart_script_path(path, script) && !*header_get(&page->files, script) &&
        output_check_access(arguments, path, &ignored) == STATUS_OK)
        unlink(path);
}

static Status save_page(const CommandArguments *arguments, const Page *page, Error *error) {
    const char *folder = page->folder;
    Header earlier = {0};
    Status status = page_list_charts(folder, &earlier, error);
    /* An interrupt must not leave the pictures of one report under the words of another. */
    sigset_t before = signals_hold();
    if (status == STATUS_OK)
        status = write_files(arguments, page, error);
    for (size_t i = 0; i < earlier.count && status == STATUS_OK; i++)
        remove_if_stale(arguments, page, earlier.entries[i].key);
    signals_release(&before);
    header_free(&earlier);
    TRY(status);
    if (page->gnuplot_failed)
        console_note("%s", page->gnuplot_error.message);
    return STATUS_OK;
}

static void name_page(const char *folder, char path[PATH_SIZE]) {
    string_format(path, PATH_SIZE, "%s%sindex.html", folder,
                  string_ends_with(folder, "/") ? "" : "/");
}

static Status save_and_tell(const CommandArguments *arguments, const Page *page, Error *error) {
    char path[PATH_SIZE];
    TRY(save_page(arguments, page, error));
    name_page(page->folder, path);
    console_note("wrote %s", path);
    return STATUS_OK;
}

Status report_folder_print(const CommandArguments *arguments, const Results *results,
                           Error *error) {
    char path[PATH_SIZE];
    Screen screen = console_screen(stdout);
    name_page(report_folder(arguments), path);
    screen.page = path;
    return results_write(results, arguments->format, &screen, error);
}

Status report_folder_save(const CommandArguments *arguments, const Page *page, Error *error) {
    return (console_is_short(arguments->format) ? save_page : save_and_tell)(arguments, page,
                                                                             error);
}
