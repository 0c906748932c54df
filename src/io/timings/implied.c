#include "io/timings/implied.h"

#include "base/file.h"

#include <string.h>

#define BLAS_ROUTINES "gemm gemv axpy dot nrm2 scal copy"

/* What some names say of each setting. */
typedef struct {
    struct {
        size_t count; /* of different values: 0, 1, or more if they disagree */
        double value;
    } of[IMPLIED_COUNT];
    bool real_is_clock; /* "real" is the wall time */
} Votes;

static void vote(Votes *votes, Implied setting, double value) {
    votes->of[setting].count += votes->of[setting].count == 0 || votes->of[setting].value != value;
    votes->of[setting].value = value;
}

/* cuFFT calls its single-precision transforms R2C and C2C, but other libraries call any so. */
static void read_transform(const char *word, const char *next, Votes *votes) {
    if (string_ends_with(word, "d2z") || string_ends_with(word, "z2d") ||
        string_ends_with(word, "z2z"))
        vote(votes, IMPLIED_PRECISION, precision_info[PRECISION_F64].code);
    const char *kind = word + (strlen(word) > 3 ? strlen(word) - 3 : 0);
    if (word_in(kind, "r2c c2r d2z z2d") || string_starts_with(word + (*word == 'i'), "rfft") ||
        word_in(word, "hfft ihfft realfft") ||
        (word_in(word, "real") && !votes->real_is_clock && !word_in(next, "time world")))
        vote(votes, IMPLIED_COMPLEX, 0);
    else if (word_in(kind, "c2c z2z") || word_in(word, "complex complex64 complex128 cfft"))
        vote(votes, IMPLIED_COMPLEX, 1);
}

/* "f32" can only be a type. "single" and "half" are everyday words, and a buffer may be double. */
static void read_type(const char *before, const char *word, const char *next, Votes *votes) {
    bool is_plain = !strpbrk(word, "0123456789");
    bool is_type = *word > '9' && (!is_plain || word_in(next, "precision") ||
                                   (word_in(word, "float double") && !word_in(before, "long") &&
                                    !string_starts_with(next, "buf")));
    const char *type = word_in(word, "complex64")          ? "f32"
                       : word_in(word, "complex128")       ? "f64"
                       : is_type                           ? word
                       : !word_in(word + 1, BLAS_ROUTINES) ? ""
                       : *word == 's'                      ? "f32"
                       : *word == 'd'                      ? "f64"
                       : *word == 'h'                      ? "f16"
                                                           : "";
    for (size_t i = 0; i < PRECISION_COUNT; i++)
        if (word_in(type, precision_info[i].spellings))
            vote(votes, IMPLIED_PRECISION, precision_info[i].code);
}

static void read_words(const char *text, Votes *votes) {
    char shortened[KEY_SIZE - 16], key[KEY_SIZE];
    char before[KEY_SIZE] = "", word[KEY_SIZE], next[KEY_SIZE];
    string_abridge(shortened, sizeof shortened, text, strlen(text));
    words_of(shortened, key);
    for (const char *at = key; string_next_item(&at, "_", word, sizeof word);) {
        string_copy(next, strcspn(at, "_") + 1, at);
        if (!*word)
            continue;
        /* "real to complex" and "complex to real" are real transforms. */
        if (!word_in(word, "complex") ||
            !(word_in(before, "to") || string_starts_with(at, "to_real")))
            read_transform(word, next, votes);
        read_type(before, word, next, votes);
        string_copy(before, sizeof before, word);
    }
}

/* A column named "real" is a kind of FFT only beside a complex one, or if it says so. */
static void read_channel(const Columns *columns, size_t index, Votes *votes) {
    const char *name = channel_name(&columns->channels[index]);
    votes->real_is_clock = !string_contains(name, "fft") && columns->channels->rate.scale == 0;
    for (size_t i = 0; i < columns->channel_count; i++) {
        const char *other = channel_name(&columns->channels[i]);
        votes->real_is_clock &=
            !string_contains(other, "complex") && !string_contains(other, "c2c");
    }
    read_words(name, votes);
    votes->real_is_clock = false;
}

/* The first names to speak of a setting decide it. If they disagree, it stays unknown. */
static void settle(const Votes *votes, Votes *settled) {
    for (Implied setting = 0; setting < IMPLIED_COUNT; setting++)
        if (settled->of[setting].count == 0)
            settled->of[setting] = votes->of[setting];
}

static Votes read_shared(const ReadingPlan *plan) {
    const Table *table = &plan->source.table;
    Votes cells = {0}, file = {0};
    for (const Column *column = table->columns; column < table->columns + table->count; column++)
        if (!column->hidden && !column_varies(column) && column->meaning.role != ROLE_REMARK)
            read_words(dictionary_string(&column->survey.values, 0), &cells);
    read_words(path_name(table->source), &file);
    settle(&file, &cells);
    return cells;
}

void implied_read(const ReadingPlan *plan, const Samples *samples, const Grouping *grouping,
                  const TimingsOptions *options, Timings *timings) {
    /* A runs file states its settings. */
    Votes shared = timings->is_runs ? (Votes){0} : read_shared(plan);
    for (size_t index = 0; index < timings->series_count; index++) {
        const Sample *first = &grouping->firsts[index];
        Votes own = {0};
        read_channel(&plan->columns, first->channel, &own);
        for (size_t i = 0; i < plan->factors.count; i++) {
            const Factor *factor = &plan->factors.items[i];
            double code = sample_factor(plan, samples, timings->store, factor, first);
            if (grouping->splits[i] && !factor->by_value)
                read_words(dictionary_string(&factor->column->survey.values, (size_t)code), &own);
        }
        settle(&shared, &own);
        for (Implied setting = 0; setting < IMPLIED_COUNT; setting++) {
            timings->series[index].implied[setting].known =
                own.of[setting].count == 1 &&
                !parameters_is_taken(&plan->parameters, options->set, implied_names[setting]);
            timings->series[index].implied[setting].value = own.of[setting].value;
        }
    }
}
