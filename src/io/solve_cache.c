#include "io/solve_cache.h"

#include "base/file.h"
#include "base/seal.h"
#include "base/units.h"
#include "io/document.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

/* The rows are the multigrid hierarchy's levels. */
static const char *const columns[] = {"rows", "entries", "interpolation_entries"};
static const DocumentFormat format = {"perfmodel-solve", 1, columns, COUNT_OF(columns), 3};

static const struct {
    const char *name;
    size_t offset;
} figures[] = {{"iterations", offsetof(SolveWork, iterations.value)},
               {"rounding_floor", offsetof(SolveWork, rounding_floor)},
               {"lower_levels", offsetof(SolveWork, shape.lower_levels)},
               {"upper_levels", offsetof(SolveWork, shape.upper_levels)},
               {"wide_levels", offsetof(SolveWork, shape.wide_levels)},
               {"wide_rows", offsetof(SolveWork, shape.wide_rows)},
               {"narrow_runs", offsetof(SolveWork, shape.narrow_runs)},
               {"level_row", offsetof(SolveWork, shape.level_row)},
               {"uneven", offsetof(SolveWork, shape.uneven)},
               {"setup_seconds", offsetof(SolveWork, host_setup.seconds)},
               {"layout_seconds", offsetof(SolveWork, gpu_layout.seconds)}};

static unsigned long checksum(const void *items, size_t count, size_t size) {
    return crc32_z(0, items, count * size);
}

static SolveKey make_key(const Matrix *matrix, const char *settings) {
    SolveKey key;
    char host[256] = "";
    gethostname(host, sizeof host - 1);
    string_format(
        key.text, sizeof key.text, "%s; %zu rows, checksum %08lx%08lx%08lx; %s on %s", settings,
        matrix->rows, checksum(matrix->starts, matrix->rows + 1, sizeof *matrix->starts),
        checksum(matrix->column, matrix->entries, sizeof *matrix->column),
        checksum(matrix->value, matrix->entries, sizeof *matrix->value), PACKAGE_STRING, host);
    return key;
}

static bool find_file(const SolveKey *key, char folder[PATH_SIZE], char path[PATH_SIZE]) {
    const char *cache = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    if (cache && *cache)
        string_format(folder, PATH_SIZE, "%s/perfmodel/solves", cache);
    else if (home && *home)
        string_format(folder, PATH_SIZE, "%s/.cache/perfmodel/solves", home);
    else
        return false;
    string_format(path, PATH_SIZE, "%s/%08x.csv", folder,
                  string_hash(key->text, strlen(key->text)));
    return true;
}

static Status read_level(void *context, const char *const *cells, Error *error) {
    PrecondShape *shape = context;
    MultigridCounts level;
    if (shape->level_count == MULTIGRID_MAX_LEVELS || !number_parse(cells[0], &level.rows) ||
        !number_parse(cells[1], &level.entries) ||
        !number_parse(cells[2], &level.interpolation_entries))
        return FAIL(error, STATUS_BAD_INPUT, "this is no level of a hierarchy");
    shape->levels[shape->level_count++] = level;
    return STATUS_OK;
}

static bool read_header(const Header *header, const SolveKey *key, SolveWork *work) {
    for (size_t i = 0; i < COUNT_OF(figures); i++)
        if (!number_parse(header_get(header, figures[i].name),
                          (double *)((char *)work + figures[i].offset)))
            return false;
    string_copy(work->why, sizeof work->why, header_get(header, "why"));
    for (work->outcome = 0; work->outcome < SOLVE_OUTCOME_COUNT; work->outcome++)
        if (strcmp(header_get(header, "outcome"), solve_outcome_names[work->outcome]) == 0)
            return strcmp(header_get(header, "key"), key->text) == 0;
    return false;
}

static bool load_trial(const SolveKey *key, SolveWork *work) {
    char folder[PATH_SIZE], path[PATH_SIZE];
    Text text = {0};
    Header header = {0};
    Error ignored;
    SolveWork kept = *work;
    bool found = find_file(key, folder, path) && seal_read(path, &text).state == SEAL_INTACT &&
                 document_parse(path, text_string(&text), &format, &header, read_level, &kept.shape,
                                &ignored) == STATUS_OK &&
                 read_header(&header, key, &kept);
    if (found)
        *work = kept;
    header_free(&header);
    text_free(&text);
    return found;
}

static Status write_document(const SolveKey *key, const SolveWork *work, Header *header, Text *text,
                             Error *error) {
    TRY(header_add(header, "key", key->text, error));
    TRY(header_add(header, "outcome", solve_outcome_names[work->outcome], error));
    TRY(header_add(header, "why", work->why, error));
    for (size_t i = 0; i < COUNT_OF(figures); i++) {
        Label value = number_format(*(const double *)((const char *)work + figures[i].offset));
        TRY(header_add(header, figures[i].name, value.text, error));
    }
    document_begin(text, &format, header);
    for (size_t i = 0; i < work->shape.level_count; i++) {
        const MultigridCounts *level = &work->shape.levels[i];
        const Label cells[] = {number_format(level->rows), number_format(level->entries),
                               number_format(level->interpolation_entries)};
        document_add_row(text, (const char *[]){cells[0].text, cells[1].text, cells[2].text},
                         COUNT_OF(cells));
    }
    document_end(text);
    return text_status(text, error);
}

static void save_trial(const SolveKey *key, const SolveWork *work) {
    char folder[PATH_SIZE], path[PATH_SIZE];
    Text text = {0}, sealed = {0};
    Header header = {0};
    Error ignored;
    if (find_file(key, folder, path) && folder_create(folder, &ignored) == STATUS_OK &&
        write_document(key, work, &header, &text, &ignored) == STATUS_OK &&
        seal_add(&text, RESULT_COMPLETE, &sealed, &ignored) == STATUS_OK)
        file_write(path, &sealed, &ignored);
    header_free(&header);
    text_free(&text);
    text_free(&sealed);
}

const SolveCache solve_cache = {make_key, load_trial, save_trial};
