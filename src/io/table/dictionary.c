#include "io/table/dictionary.h"

#include <string.h>

/* The slot that holds the string, or else the empty one where it belongs. */
static size_t find_slot(const Dictionary *dictionary, const char *string) {
    size_t slot = string_hash(string, strlen(string)) % DICTIONARY_SLOTS;
    while (dictionary->slots[slot] &&
           strcmp(dictionary_string(dictionary, dictionary->slots[slot] - 1U), string) != 0)
        slot = (slot + 1) % DICTIONARY_SLOTS;
    return slot;
}

bool dictionary_has(const Dictionary *dictionary, const char *string) {
    return dictionary->slots[find_slot(dictionary, string)] != 0;
}

size_t dictionary_add(Dictionary *dictionary, const char *string) {
    size_t slot = find_slot(dictionary, string);
    if (dictionary->slots[slot])
        return dictionary->slots[slot] - 1U;
    if (dictionary->count < DICTIONARY_MAX_COUNT) {
        dictionary->starts[dictionary->count] = (uint32_t)dictionary->strings.length;
        text_append(&dictionary->strings, string, strlen(string) + 1);
    }
    if (dictionary->count == DICTIONARY_MAX_COUNT || dictionary->strings.failed) {
        dictionary->overflowed = true;
        return DICTIONARY_MAX_COUNT;
    }
    dictionary->slots[slot] = (uint16_t)++dictionary->count;
    return dictionary->count - 1;
}

const char *dictionary_string(const Dictionary *dictionary, size_t code) {
    return code < dictionary->count ? dictionary->strings.data + dictionary->starts[code] : "";
}

void dictionary_free(Dictionary *dictionary) {
    text_free(&dictionary->strings);
    memset(dictionary, 0, sizeof *dictionary);
}
