#include "cli/notes.h"

#include "base/file.h"
#include "cli/console.h"

#include <ctype.h>
#include <stdarg.h>
#include <string.h>

/* In characters. Only a note that quotes another program's output is wider. */
enum { MOST_WIDTH = 190, FILE_WIDTH = 28 };

/* Its first few words decide, in the singular, so that causes and names after them do not. Rows
 * that were left out are of one kind, whatever the reason. */
static uint32_t kind_of(const char *text) {
    char letters[28];
    size_t length = 0;
    bool quoted = false;
    const char *omission = "left out ";
    if (string_starts_with(text, omission) && isdigit((unsigned char)text[strlen(omission)]))
        text = omission;
    for (const char *at = text; *at && *at != ':' && *at != '(' && length < sizeof letters; at++) {
        if (*at == '\'' && (quoted || at == text || at[-1] == ' '))
            quoted = !quoted;
        else if (!quoted && islower((unsigned char)*at) && *at != 's')
            letters[length++] = *at;
    }
    return string_hash(letters, length);
}

static void copy_shortened(char *target, size_t size, const char *source, size_t width) {
    Text text = {0};
    screen_add_name(&source, 1, 0, width, &text);
    string_copy(target, size, text_string(&text));
    text_free(&text);
}

void notes_add(Notes *notes, const char *path, const char *format, ...) {
    char line[4096];
    FORMAT_LINE(line, format);
    uint32_t kind = kind_of(line);
    size_t place = 0;
    while (place < notes->count && notes->kinds[place].kind != kind)
        place++;
    if (!notes->brief || place == NOTES_MOST_KINDS) {
        console_note("%s%s%s", path ? path : "", path ? ": " : "", line);
        return;
    }
    NoteKind *note = &notes->kinds[place];
    if (place == notes->count) {
        notes->count++;
        *note = (NoteKind){.kind = kind};
        copy_shortened(note->text, sizeof note->text, line, MOST_WIDTH);
        if (path && notes->several_files)
            copy_shortened(note->file, sizeof note->file, path_name(path), FILE_WIDTH);
    }
    /* The very same words about no file are no further note. */
    note->count += note->count == 0 || path || strcmp(note->text, line) != 0;
}

void notes_add_lines(Notes *notes, const char *path, const Text *lines) {
    char line[4096];
    for (const char *at = text_string(lines); string_next_item(&at, "\n", line, sizeof line);)
        if (*line)
            notes_add(notes, path, "%s", line);
}

void notes_flush(Notes *notes) {
    for (const NoteKind *note = notes->kinds; note < notes->kinds + notes->count; note++) {
        char others[48] = "";
        if (note->count > 1)
            string_format(others, sizeof others, " (and %zu more such note%s)", note->count - 1,
                          note->count > 2 ? "s" : "");
        console_note("%s%s%s%s", note->file, *note->file ? ": " : "", note->text, others);
    }
    notes->count = 0;
}
