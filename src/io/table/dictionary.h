/* Numbers the distinct strings of a column in order of appearance. */
#ifndef PERFMODEL_IO_TABLE_DICTIONARY_H
#define PERFMODEL_IO_TABLE_DICTIONARY_H

#include "base/text.h"

#include <stdint.h>

enum { DICTIONARY_MAX_COUNT = 1000, DICTIONARY_SLOTS = 2048 };

/* Starts as {0}. Check `strings` with text_status after adding. */
typedef struct {
    Text strings;
    uint32_t starts[DICTIONARY_MAX_COUNT];
    uint16_t slots[DICTIONARY_SLOTS]; /* a code plus one, or 0 */
    size_t count;
    bool overflowed; /* a string was turned away */
} Dictionary;

bool dictionary_has(const Dictionary *dictionary, const char *string);
/* The string's code, which is new if need be; DICTIONARY_MAX_COUNT if there is no room for it. */
size_t dictionary_add(Dictionary *dictionary, const char *string);
/* As first spelled. Valid until the next addition. */
const char *dictionary_string(const Dictionary *dictionary, size_t code);
void dictionary_free(Dictionary *dictionary);

#endif
