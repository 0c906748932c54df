#include "render/answer.h"

#include "render/text_table.h"

#include <stdint.h>
#include <string.h>

enum { INDENT = 2, LEAST_ROWS = 3, MOST_ADVICE = 2, SUBJECTS_NAMED = 2, SUBJECT_WIDTH = 24 };
enum { LEAST_SECTIONS = 5, MOST_NAMES = 64 };

static const char *style_of(FindingRank rank) {
    static const char *const styles[] = {[FINDING_HEADLINE] = STYLE_BOLD,
                                         [FINDING_WARNING] = STYLE_YELLOW,
                                         [FINDING_FAULT] = STYLE_RED,
                                         [FINDING_ADVICE] = STYLE_GREEN,
                                         [FINDING_DETAIL] = NULL};
    return styles[rank];
}

static void add_all_findings(const Findings *findings, const Screen *screen, Text *text) {
    Text sentence = {0};
    for (size_t i = 0; i < findings->count; i++) {
        const Finding *finding = &findings->items[i];
        bool heads = finding->rank == FINDING_HEADLINE;
        bool inside = findings->outline && finding->rank != FINDING_COMPARISON;
        if (inside && finding->section >= findings->outline)
            continue;
        if (findings->outline && i > 0 &&
            (heads || (!inside && finding[-1].rank != FINDING_COMPARISON)))
            text_add(text, "\n");
        const char *lead = !inside || heads ? "" : finding->rank == FINDING_FAULT ? "  ! " : "  - ";
        text_cut(&sentence, 0);
        text_printf(&sentence, "%s%s%s", inside && heads ? findings_subject(findings, i) : "",
                    inside && heads ? ": " : "", findings_sentence(findings, i));
        screen_add_prose(screen, style_of(finding->rank), lead, *lead ? strlen(lead) : INDENT,
                         text_string(&sentence), text);
    }
    text->failed |= sentence.failed;
    text_free(&sentence);
}

static void add_whole(const Results *results, const Screen *screen, Text *text) {
    for (bool started = false; results; results = results->next) {
        if (results->findings.count > 0) {
            text_add(text, started ? "\n" : "");
            add_all_findings(&results->findings, screen, text);
            started = true;
        }
        if (results->shown && results_row_count(results) > 0) {
            text_add(text, started ? "\n" : "");
            text_table_add(results, results_row_count(results), screen, text);
            started = true;
        }
    }
}

typedef struct {
    const Results *first;
    const Screen *screen;
    bool tabled;  /* the table stands for several headlines */
    Text *untold; /* gets the ids of the findings that have no room, unless NULL */
} ShortAnswer;

static bool are_alike(const Finding *a, const Finding *b) {
    return a->rank == b->rank && strcmp(a->id, b->id) == 0;
}

/* A finding of an outline's section is told for all sections by the first that is like it. */
static bool is_told_before(const Findings *findings, size_t index) {
    for (size_t i = 0; findings->outline > 1 && i < index; i++)
        if (are_alike(&findings->items[i], &findings->items[index]) &&
            findings->items[i].section != findings->items[index].section)
            return true;
    return false;
}

static void add_other_subjects(const Findings *findings, size_t index, Text *sentence) {
    const char *names[SUBJECTS_NAMED + 1] = {findings_subject(findings, index)};
    size_t count = 0, section = findings->items[index].section;
    for (size_t i = index + 1; i < findings->count; i++)
        if (are_alike(&findings->items[i], &findings->items[index]) &&
            findings->items[i].section != section) {
            section = findings->items[i].section;
            if (++count <= SUBJECTS_NAMED)
                names[count] = findings_subject(findings, i);
        }
    /* A few of many names say less than their number. */
    if (count > SUBJECTS_NAMED) {
        text_printf(sentence, " Likewise %zu more.", count);
        return;
    }
    for (size_t i = 1; i <= count; i++) {
        text_add(sentence, i == 1 ? " Likewise " : i == count ? " and " : ", ");
        screen_add_name(names, count + 1, i, SUBJECT_WIDTH, sentence);
    }
    text_add(sentence, count > 0 ? "." : "");
}

/* The findings like this one, if all have its very words; otherwise 0. */
static size_t count_copies(const Findings *findings, size_t index) {
    size_t copies = 0;
    for (size_t i = index; i < findings->count; i++) {
        if (!are_alike(&findings->items[i], &findings->items[index]))
            continue;
        if (strcmp(findings_sentence(findings, i), findings_sentence(findings, index)) != 0)
            return 0;
        copies++;
    }
    return copies;
}

/* NULL unless it is the name of a series, a file or the like. */
static const char *name_in(const Findings *findings, const FindingValue *value) {
    static const char *const keys[] = {"subject", "baseline", "metric", "faster", "slower"};
    for (size_t i = 0; i < COUNT_OF(keys) && value->string; i++)
        if (strcmp(value->name, keys[i]) == 0)
            return findings->strings.data + value->string - 1;
    return NULL;
}

static void add_short_name(const Findings *findings, const char *name, size_t width, Text *text) {
    const char *names[MOST_NAMES] = {name};
    size_t count = 1;
    for (size_t i = 0; i < findings->value_count && count < MOST_NAMES; i++) {
        const char *other = name_in(findings, &findings->values[i]);
        size_t place = 0;
        while (other && place < count && strcmp(names[place], other) != 0)
            place++;
        if (other && place == count)
            names[count++] = other;
    }
    screen_add_name(names, count, 0, width, text);
}

static void add_gist(const Findings *findings, size_t index, size_t name_width, Text *text) {
    const Finding *finding = &findings->items[index];
    const char *at = findings_sentence(findings, index), *end = at + strnlen(at, finding->gist);
    while (at < end) {
        const char *longest = "";
        for (size_t i = 0; i < finding->value_count; i++) {
            const char *name = name_in(findings, &findings->values[finding->first_value + i]);
            if (name && string_starts_with(at, name) && strlen(name) > strlen(longest))
                longest = name;
        }
        /* Outside an outline, a subject may be a phrase, which wraps. */
        bool shortened =
            string_width(longest) > name_width && (findings->outline || !strchr(longest, ' '));
        if (shortened)
            add_short_name(findings, longest, name_width, text);
        else
            text_append(text, at, 1);
        at += shortened ? strlen(longest) : 1;
    }
}

static size_t add_finding(const ShortAnswer *answer, const Findings *findings, size_t index,
                          const char *style, Text *text) {
    FindingRank rank = findings->items[index].rank;
    bool heads = rank == FINDING_HEADLINE;
    bool inside = findings->outline && rank != FINDING_COMPARISON;
    bool named = inside && (heads || findings->outline > 1);
    Text sentence = {0};
    size_t name_width = answer->screen->width / 2;
    size_t copies = named && !heads ? count_copies(findings, index) : 0;
    if (copies > SUBJECTS_NAMED) {
        text_printf(&sentence, "%zu series: ", copies);
        named = false;
    }
    if (named)
        add_short_name(findings, findings_subject(findings, index), name_width, &sentence);
    text_add(&sentence, named ? ": " : "");
    add_gist(findings, index, name_width, &sentence);
    if (named && !heads)
        add_other_subjects(findings, index, &sentence);
    bool marked = rank == FINDING_WARNING || rank == FINDING_FAULT;
    size_t lines = screen_add_prose(answer->screen, style, marked ? "! " : "",
                                    heads || style != style_of(rank) ? 0 : INDENT,
                                    text_string(&sentence), text);
    text->failed |= sentence.failed;
    text_free(&sentence);
    return lines;
}

static void list_id(const char *id, Text *list) {
    char entry[64];
    string_format(entry, sizeof entry, " %s,", id);
    if (list && !strstr(text_string(list), entry))
        text_add(list, entry);
}

/* Adds the findings of a rank, from number `skipped` on: at most `most`, and only while they stay
 * within `room` lines. Returns the lines taken. */
static size_t add_rank(const ShortAnswer *answer, FindingRank rank, const char *style,
                       size_t skipped, size_t most, size_t room, Text *text) {
    size_t lines = 0, seen = 0;
    bool full = false;
    for (const Results *table = answer->first; table; table = table->next)
        for (size_t i = 0; i < table->findings.count && most > 0; i++) {
            if (table->findings.items[i].rank != rank || table->findings.items[i].gist == 0 ||
                (rank != FINDING_HEADLINE && is_told_before(&table->findings, i)) ||
                seen++ < skipped)
                continue;
            size_t length = text->length;
            size_t more = full ? 0 : add_finding(answer, &table->findings, i, style, text);
            full |= lines + more > room;
            if (full) {
                text_cut(text, length);
                list_id(table->findings.items[i].id, answer->untold);
                continue;
            }
            lines += more;
            most--;
        }
    return lines;
}

static size_t less(size_t whole, size_t part) {
    return whole > part ? whole - part : 0;
}

/* Tells as many as leave room for a list of the others. Returns the lines taken. */
static size_t add_faults(ShortAnswer answer, size_t room, Text *text) {
    const char *style = style_of(FINDING_FAULT);
    size_t start = text->length, lines = 0;
    Text untold = {0};
    answer.untold = &untold;
    for (size_t told = room;; told--) {
        text_cut(text, start);
        text_cut(&untold, 0);
        lines = add_rank(&answer, FINDING_FAULT, style, 0, SIZE_MAX, told, text);
        if (untold.length > 0) {
            text_cut(&untold, untold.length - 1);
            lines += screen_add_prose(answer.screen, style, "! Also, in --details:", INDENT,
                                      text_string(&untold), text);
        }
        if (lines <= room || told == 0)
            break;
    }
    text->failed |= untold.failed;
    text_free(&untold);
    return lines;
}

/* Returns the room that there was for rows. */
static size_t add_short(const Results *results, const Screen *screen, Text *text) {
    const Results *brief = results->brief;
    size_t rows = results_row_count(brief);
    ShortAnswer answer = {results, screen, results->findings.outline > 1 && rows > 0, NULL};
    size_t least = answer.tabled ? LEAST_SECTIONS : LEAST_ROWS;
    least = rows < least ? rows : least;
    Text below = {0}, more = {0};
    /* The last line, and a table's headings with a blank line on either side. */
    size_t used = 1 + (rows > 0 ? 3 : 0);
    size_t lead =
        answer.tabled
            ? add_rank(&answer, FINDING_COMPARISON, STYLE_BOLD, 0, 1, SIZE_MAX, text)
            : add_rank(&answer, FINDING_HEADLINE, STYLE_BOLD, 0, SIZE_MAX, SIZE_MAX, text);
    used += lead;
    used += add_rank(&answer, FINDING_WARNING, style_of(FINDING_WARNING), 0, SIZE_MAX, SIZE_MAX,
                     &below);
    /* Warnings go before all but the first two sections, and so does a line for the faults. */
    while (answer.tabled && least > 2 && used + least + 2 > screen->lines)
        least--;
    size_t kept = rows > least ? least + 1 : rows;
    used += add_faults(answer, less(screen->lines, used + kept), &below);
    used += add_rank(&answer, FINDING_ADVICE, style_of(FINDING_ADVICE), 0, MOST_ADVICE,
                     less(screen->lines, used + kept), &below);
    kept = brief->whole ? kept : rows;
    Text compared = {0};
    used += add_rank(&answer, FINDING_COMPARISON, NULL, answer.tabled, SIZE_MAX,
                     less(screen->lines, used + kept), &compared);
    size_t room = less(screen->lines, used), shown = rows;
    if (!brief->whole && rows > room && rows > least + 1)
        shown = room > least ? room - 1 : least;
    if (rows > 0) {
        text_add(text, lead > 0 ? "\n" : "");
        text_table_add(brief, shown, screen, text);
        if (shown < rows)
            text_printf(text, "and %zu more\n", rows - shown);
        text_add(text, "\n");
    }
    text_printf(text, "%s%s", text_string(&compared), text_string(&below));
    text_printf(&more, "More: --details%s%s", screen->page ? ", or " : "",
                screen->page ? screen->page : "");
    screen_add_prose(screen, STYLE_FAINT, "", INDENT, text_string(&more), text);
    text->failed |= below.failed || more.failed || compared.failed || brief->strings.failed;
    text_free(&compared);
    text_free(&below);
    text_free(&more);
    return room;
}

size_t answer_row_room(const Results *results, const Screen *screen) {
    Text unused = {0};
    size_t room = add_short(results, screen, &unused);
    text_free(&unused);
    return room;
}

void answer_add(const Results *results, const Screen *screen, Text *text) {
    if (screen->lines > 0 && results->brief)
        add_short(results, screen, text);
    else
        add_whole(results, screen, text);
}
