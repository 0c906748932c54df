#include "analysis/compare/identity.h"

#include <string.h>
#include <strings.h>

static void add_label(Text *labels, const char *column, const char *value) {
    text_add_printable(labels, column);
    text_add(labels, "=");
    text_add_printable(labels, value);
    text_add(labels, "\n");
}

void identity_add(Identity *identity, const char *column, const char *value, bool telling) {
    add_label(&identity->all, column, value);
    if (telling)
        add_label(&identity->telling, column, value);
}

static const char *next_label(const char *label) {
    return strchr(label, '\n') + 1;
}

bool identity_fits(const Identity *identity, const Identity *other) {
    for (const char *label = text_string(&identity->telling); *label; label = next_label(label)) {
        const char *found = text_string(&other->all);
        while (*found && strncasecmp(found, label, (size_t)(next_label(label) - label)) != 0)
            found = next_label(found);
        if (!*found)
            return false;
    }
    return true;
}

bool identity_add_exclusion(const Identity *identity, Text *test) {
    const char *label = text_string(&identity->telling);
    size_t column = strcspn(label, "=");
    if (column == 0 || *next_label(label))
        return false;
    text_printf(test, "%.*s!%.*s", (int)column, label, (int)strcspn(label + column, "\n"),
                label + column);
    return true;
}

void identity_copy(Identity *to, const Identity *from) {
    text_add(&to->telling, text_string(&from->telling));
    text_add(&to->all, text_string(&from->all));
}

Status identity_status(const Identity *identity, Error *error) {
    TRY(text_status(&identity->telling, error));
    return text_status(&identity->all, error);
}

void identity_free(Identity *identity) {
    text_free(&identity->telling);
    text_free(&identity->all);
}
