#include "explain/row_choice.h"

#include <string.h>

RowChoice row_choice_start(size_t total, size_t most) {
    if (total <= most)
        return (RowChoice){.count = total, .most = total, .all = true};
    return (RowChoice){.count = 2, .most = most, .rows = {0, total - 1}};
}

void row_choice_offer(RowChoice *choice, size_t row) {
    if (choice->count >= choice->most)
        return;
    size_t place = 0;
    while (place < choice->count && choice->rows[place] < row)
        place++;
    if (place == choice->count || choice->rows[place] == row)
        return;
    memmove(choice->rows + place + 1, choice->rows + place, (choice->count++ - place) * sizeof row);
    choice->rows[place] = row;
}

void row_choice_fill(RowChoice *choice) {
    while (choice->count < choice->most) {
        const size_t *widest = choice->rows;
        for (const size_t *at = widest; at + 1 < choice->rows + choice->count; at++)
            widest = at[1] - at[0] > widest[1] - widest[0] ? at : widest;
        row_choice_offer(choice, (widest[0] + widest[1]) / 2);
    }
}

size_t row_choice_at(const RowChoice *choice, size_t place) {
    return choice->all ? place : choice->rows[place];
}
