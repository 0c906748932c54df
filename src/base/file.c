#include "base/file.h"

#include "base/units.h"

#include <errno.h>
#include <iconv.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static Status refuse_size(const char *path, size_t limit, Error *error) {
    return FAIL(error, STATUS_BAD_INPUT, "%s: larger than %s, the limit for this kind of file",
                path, quantity_format((double)limit, UNIT_BYTES).text);
}

static Status read_stream(FILE *stream, const char *path, size_t limit, Text *contents,
                          Error *error) {
    struct stat info;
    if (fstat(fileno(stream), &info) == 0 && S_ISREG(info.st_mode) &&
        (uintmax_t)info.st_size > limit)
        return refuse_size(path, limit, error);
    char block[1 << 16];
    size_t got = 0;
    do {
        got = fread(block, 1, sizeof block, stream);
        if (ferror(stream))
            return FAIL(error, STATUS_BAD_INPUT, "%s: cannot read: %s", path, strerror(errno));
        if (contents->length + got > limit)
            return refuse_size(path, limit, error);
        text_append(contents, block, got);
    } while (got == sizeof block && !contents->failed);
    return text_status(contents, error);
}

Status file_read(const char *path, size_t limit, Text *contents, Error *error) {
    if (strcmp(path, "-") == 0)
        return read_stream(stdin, "standard input", limit, contents, error);
    FILE *stream = fopen(path, "rb");
    if (!stream)
        return FAIL(error, STATUS_BAD_INPUT, "%s: cannot open: %s", path, strerror(errno));
    Status status = read_stream(stream, path, limit, contents, error);
    fclose(stream);
    return status;
}

static Status convert_utf16(const char *name, Text *contents, Error *error) {
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1)
        return FAIL(error, STATUS_FAILED, "%s: this system cannot convert UTF-16; save it as UTF-8",
                    name);
    Text converted = {0};
    char *source = contents->data;
    size_t left = contents->length;
    bool valid = true;
    while (left > 0 && valid) {
        char block[4096], *target = block;
        size_t room = sizeof block;
        valid = iconv(converter, &source, &left, &target, &room) != (size_t)-1 || errno == E2BIG;
        text_append(&converted, block, sizeof block - room);
    }
    iconv_close(converter);
    text_free(contents);
    *contents = converted;
    return valid ? text_status(contents, error)
                 : FAIL(error, STATUS_BAD_INPUT, "%s: the UTF-16 text is damaged", name);
}

Status file_decode(const char *name, Text *contents, Error *error) {
    const char *start = text_string(contents);
    if (string_starts_with(start, "\xff\xfe") || string_starts_with(start, "\xfe\xff")) {
        TRY(convert_utf16(name, contents, error));
    } else if (string_starts_with(start, "\xef\xbb\xbf")) {
        contents->length -= 3;
        memmove(contents->data, contents->data + 3, contents->length + 1);
    }
    if (strlen(text_string(contents)) != contents->length)
        return FAIL(error, STATUS_BAD_INPUT,
                    "%s: holds a NUL byte, so it is not text; save it as UTF-8", name);
    return STATUS_OK;
}

Status file_read_text(const char *path, size_t limit, Text *contents, Error *error) {
    TRY(file_read(path, limit, contents, error));
    return file_decode(path, contents, error);
}

static Status refuse_write(const char *path, int cause, Error *error) {
    return FAIL(error, STATUS_FAILED, "%s: cannot write: %s", path, strerror(cause));
}

/* Closes the stream. Returns 0 or the errno of the first failure. */
static int write_stream(FILE *stream, const Text *contents, bool sync) {
    bool written = fwrite(text_string(contents), 1, contents->length, stream) == contents->length &&
                   fflush(stream) == 0 && (!sync || fsync(fileno(stream)) == 0);
    int cause = written ? 0 : errno;
    return fclose(stream) != 0 && written ? errno : cause;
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

Status file_write(const char *path, const Text *contents, Error *error) {
    TRY(text_status(contents, error));
    struct stat info;
    bool exists = stat(path, &info) == 0;
    if (exists && !S_ISREG(info.st_mode)) {
        FILE *stream = fopen(path, "wb");
        int cause = stream ? write_stream(stream, contents, false) : errno;
        return cause ? refuse_write(path, cause, error) : STATUS_OK;
    }
    char resolved[PATH_SIZE], temporary[PATH_SIZE];
    const char *target = exists && realpath(path, resolved) ? resolved : path;
    FILE *stream = open_temporary(target, temporary);
    if (!stream)
        return refuse_write(path, errno, error);
    if (exists)
        fchmod(fileno(stream), info.st_mode & 0777);
    int cause = write_stream(stream, contents, true);
    if (!cause && rename(temporary, target) != 0)
        cause = errno;
    if (!cause)
        return STATUS_OK;
    unlink(temporary);
    return refuse_write(path, cause, error);
}

Status file_check_writable(const char *path, Error *error) {
    struct stat info;
    if (stat(path, &info) == 0 && !S_ISREG(info.st_mode))
        return S_ISDIR(info.st_mode) ? refuse_write(path, EISDIR, error) : STATUS_OK;
    char temporary[PATH_SIZE];
    FILE *stream = open_temporary(path, temporary);
    if (!stream)
        return refuse_write(path, errno, error);
    fclose(stream);
    unlink(temporary);
    return STATUS_OK;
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

bool file_exists(const char *path) {
    struct stat info;
    return stat(path, &info) == 0 && !S_ISDIR(info.st_mode);
}

bool folder_exists(const char *path) {
    struct stat info;
    return stat(path, &info) == 0 && S_ISDIR(info.st_mode);
}

const char *path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}
