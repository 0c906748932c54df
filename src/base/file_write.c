#include "base/file.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static Status refuse_write(const char *path, int cause, Error *error) {
    return FAIL(error, STATUS_FAILED, "%s: cannot write: %s", path, strerror(cause));
}

sigset_t signals_ending(void) {
    static const int numbers[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
    sigset_t set;
    sigemptyset(&set);
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        sigaddset(&set, numbers[i]);
    return set;
}

sigset_t signals_hold(void) {
    sigset_t ending = signals_ending(), before;
    pthread_sigmask(SIG_BLOCK, &ending, &before);
    return before;
}

void signals_release(const sigset_t *before) {
    pthread_sigmask(SIG_SETMASK, before, NULL);
}

/* Closes any stream but standard output. Returns 0 or the errno of the first failure. */
static int write_stream(FILE *stream, const Text *contents, bool sync) {
    if (!stream)
        return errno;
    bool written = fwrite(text_string(contents), 1, contents->length, stream) == contents->length &&
                   fflush(stream) == 0 && (!sync || fsync(fileno(stream)) == 0);
    int cause = written ? 0 : errno;
    return stream != stdout && fclose(stream) != 0 && written ? errno : cause;
}

/* The name is hidden, and unique across machines that share the folder. */
static FILE *open_temporary(const char *target, char temporary[PATH_SIZE]) {
    char host[64] = "";
    gethostname(host, sizeof host - 1);
    int folder_length = (int)(path_name(target) - target);
    for (int attempt = 0; attempt < 1000; attempt++) {
        string_format(temporary, PATH_SIZE, "%.*s.perfmodel-%s-%ld-%d.tmp", folder_length, target,
                      host, (long)getpid(), attempt);
        FILE *stream = fopen(temporary, "wbx");
        if (stream || errno != EEXIST)
            return stream;
    }
    return NULL;
}

/* With no `contents`, it goes only as far as creating the temporary file. */
static Status replace(const char *path, const Text *contents, Error *error) {
    struct stat info;
    bool exists = stat(path, &info) == 0;
    if (!*path)
        return FAIL(error, STATUS_BAD_INPUT, "a file's name is empty");
    if (exists && S_ISDIR(info.st_mode))
        return refuse_write(path, EISDIR, error);
    /* Renaming would get round the file's permissions, and root is never told no. */
    if (exists && (!(info.st_mode & 0222) || access(path, W_OK) != 0))
        return FAIL(error, STATUS_BAD_INPUT, "%s is read-only, so it is not replaced", path);
    char resolved[PATH_SIZE], temporary[PATH_SIZE];
    const char *target = exists && realpath(path, resolved) ? resolved : path;
    sigset_t before = signals_hold();
    FILE *stream = open_temporary(target, temporary);
    if (stream && exists)
        fchmod(fileno(stream), info.st_mode & 0777);
    bool created = stream != NULL;
    int cause = write_stream(stream, contents ? contents : &(Text){0}, contents != NULL);
    if (!cause && contents && rename(temporary, target) != 0)
        cause = errno;
    if (created && (cause || !contents))
        unlink(temporary);
    signals_release(&before);
    return cause ? refuse_write(path, cause, error) : STATUS_OK;
}

bool file_is_stream(const char *path) {
    struct stat info;
    return strcmp(path, "-") == 0 ||
           (stat(path, &info) == 0 && !S_ISREG(info.st_mode) && !S_ISDIR(info.st_mode));
}

Status file_write(const char *path, const Text *contents, Error *error) {
    TRY(text_status(contents, error));
    if (!file_is_stream(path))
        return replace(path, contents, error);
    bool standard = strcmp(path, "-") == 0;
    int cause = write_stream(standard ? stdout : fopen(path, "wb"), contents, false);
    return cause ? refuse_write(standard ? "standard output" : path, cause, error) : STATUS_OK;
}

Status file_check_writable(const char *path, Error *error) {
    return file_is_stream(path) ? STATUS_OK : replace(path, NULL, error);
}

Status file_back_up(const char *path, char backup[PATH_SIZE], Error *error) {
    char resolved[PATH_SIZE];
    const char *source = realpath(path, resolved) ? resolved : path;
    /* A second link holds the old contents once file_write has renamed the new ones into place. */
    for (int number = 1;; number++) {
        string_format(backup, PATH_SIZE, "%s.~%d~", source, number);
        if (link(source, backup) == 0)
            return STATUS_OK;
        if (errno != EEXIST)
            return rename(source, backup) == 0 ? STATUS_OK : refuse_write(backup, errno, error);
    }
}

Status folder_create(const char *path, Error *error) {
    char partial[PATH_SIZE];
    size_t length = strlen(path);
    if (length == 0 || length >= sizeof partial)
        return FAIL(error, STATUS_BAD_INPUT, "'%.60s' cannot be a folder's name", path);
    for (size_t end = 1; end <= length; end++) {
        if (path[end] != '/' && path[end] != '\0')
            continue;
        string_copy(partial, end + 1, path);
        int cause = mkdir(partial, 0777) == 0 ? 0 : errno;
        if (cause && !folder_exists(partial))
            return FAIL(error, STATUS_FAILED, "%s: cannot create the folder: %s", partial,
                        strerror(cause));
    }
    return STATUS_OK;
}
