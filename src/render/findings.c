#include "render/findings.h"

#include <assert.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

/* Below this a size is written as it is typed. */
#define LONG_SIZE 1e5

Label say_size(double n) {
    return n < LONG_SIZE ? number_format(n) : count_format(n);
}

Label say_about(double n) {
    int exponent = 0;
    bool familiar = n < LONG_SIZE / 10 || (n < LONG_SIZE && frexp(n, &exponent) == 0.5);
    return familiar ? number_format(n) : quantity_format(n, UNIT_COUNT);
}

Label say_seconds(double seconds) {
    return quantity_format(seconds, UNIT_SECONDS);
}

Label say_factor(double factor) {
    Label label;
    if (factor < 9.95)
        string_format(label.text, sizeof label.text, "%.1f×", factor);
    else
        string_format(label.text, sizeof label.text, "%s×",
                      count_format(round(number_round(factor, 3))).text);
    return label;
}

Label say_percent(double fraction) {
    Label label;
    if (fraction < 0.0995)
        string_format(label.text, sizeof label.text, "%.*f%%", fraction < 0.00095 ? 2 : 1,
                      100 * fraction);
    else
        string_format(label.text, sizeof label.text, "%s%%",
                      count_format(round(100 * fraction)).text);
    return label;
}

Label say_ranks(double ranks) {
    Label label;
    string_format(label.text, sizeof label.text, "%s rank%s", count_format(ranks).text,
                  ranks == 1 ? "" : "s");
    return label;
}

static Label say_bytes(double bytes) {
    return quantity_format(bytes, UNIT_BYTES);
}

static Label say_share(double fraction) {
    Label label;
    string_format(label.text, sizeof label.text, "%.0f%%", 100 * fraction);
    return label;
}

static Label say_styled(const char *style, double number) {
    static const struct {
        const char *name;
        Label (*say)(double number);
    } styles[] = {{"time", say_seconds},   {"size", say_size},       {"about", say_about},
                  {"factor", say_factor},  {"percent", say_percent}, {"ranks", say_ranks},
                  {"count", count_format}, {"bytes", say_bytes},     {"share", say_share}};
    for (size_t i = 0; i < COUNT_OF(styles); i++)
        if (strcmp(style, styles[i].name) == 0)
            return styles[i].say(number);
    assert(0 && "a known style");
    return number_format(number);
}

static FindingValue *find_value(const Findings *findings, size_t index, const char *name) {
    const Finding *finding = &findings->items[index];
    for (size_t i = finding->first_value; i < finding->first_value + finding->value_count; i++)
        if (strcmp(findings->values[i].name, name) == 0)
            return &findings->values[i];
    return NULL;
}

static void keep(Findings *findings, const char *name, FindingValue value) {
    if (!*name || findings->sentences.failed)
        return;
    string_copy(value.name, sizeof value.name, name);
    FindingValue *earlier = find_value(findings, findings->count - 1, value.name);
    if (earlier)
        *earlier = value;
    else if (ARRAY_ADD(findings->values, findings->value_count, findings->value_capacity, value))
        findings->items[findings->count - 1].value_count++;
    else
        findings->sentences.failed = true;
}

void findings_figure(Findings *findings, const char *name, double number) {
    keep(findings, name, (FindingValue){.number = number});
}

void findings_name(Findings *findings, const char *name, const char *string) {
    size_t place = findings->strings.length + 1;
    text_add_printable(&findings->strings, string);
    text_append(&findings->strings, "", 1);
    findings->sentences.failed |= findings->strings.failed;
    keep(findings, name, (FindingValue){.string = place});
}

/* The compiler has checked each conversion against its argument, in the caller's format. */
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
static void add_formatted(Findings *findings, const char *format, va_list arguments) {
    Text *text = &findings->sentences;
    for (const char *at; (at = strchr(format, '%'));) {
        char conversion[16], name[48] = "";
        text_append(text, format, (size_t)(at - format));
        format = at + 1 + strspn(at + 1, "+-.0123456789z");
        char type = *format++;
        assert(type && strchr("%sdufg", type));
        string_format(conversion, sizeof conversion, "%.*s", (int)(format - at), at);
        if (*format == '{') {
            format++;
            string_next_item(&format, "}", name, sizeof name);
        }
        char *style = strchr(name, ':');
        if (style)
            *style++ = '\0';
        bool said = !style || strcmp(style, "unsaid") != 0;
        if (type == '%') {
            text_add(text, "%");
        } else if (type == 's') {
            const char *string = va_arg(arguments, const char *);
            text_printf(text, conversion, said ? string : "");
            if (*name)
                findings_name(findings, name, string);
        } else {
            double number = type == 'd'   ? va_arg(arguments, int)
                            : type == 'u' ? (double)va_arg(arguments, size_t)
                                          : va_arg(arguments, double);
            if (style)
                text_add(text, said ? say_styled(style, number).text : "");
            else
                text_printf(text, type == 'd' || type == 'u' ? "%.0f" : conversion, number);
            findings_figure(findings, name, number);
        }
    }
    text_add(text, format);
}

void findings_add(Findings *findings, FindingRank rank, const char *id, const char *format, ...) {
    text_append(&findings->sentences, "", 1);
    Finding finding = {id, rank, 0, findings->sentences.length, findings->value_count, 0, SIZE_MAX};
    findings->sentences.failed |=
        !ARRAY_ADD(findings->items, findings->count, findings->capacity, finding);
    va_list arguments;
    va_start(arguments, format);
    add_formatted(findings, format, arguments);
    va_end(arguments);
}

void findings_more(Findings *findings, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_formatted(findings, format, arguments);
    va_end(arguments);
}

void findings_end_gist(Findings *findings) {
    Finding *latest = findings->sentences.failed ? NULL : &findings->items[findings->count - 1];
    if (latest && latest->gist == SIZE_MAX)
        latest->gist = findings->sentences.length - latest->sentence;
}

void findings_drop_gist(Findings *findings) {
    if (!findings->sentences.failed)
        findings->items[findings->count - 1].gist = 0;
}

void findings_move(Findings *findings, size_t place) {
    if (place >= findings->count)
        return;
    Finding *to = &findings->items[place], latest = findings->items[findings->count - 1];
    memmove(to + 1, to, (findings->count - 1 - place) * sizeof *to);
    *to = latest;
}

void findings_free(Findings *findings) {
    free(findings->items);
    free(findings->values);
    text_free(&findings->sentences);
    text_free(&findings->strings);
    *findings = (Findings){0};
}

const char *findings_sentence(const Findings *findings, size_t index) {
    return index < findings->count && !findings->sentences.failed
               ? findings->sentences.data + findings->items[index].sentence
               : "";
}

const char *findings_subject(const Findings *findings, size_t index) {
    const FindingValue *value = find_value(findings, index, "subject");
    return value && value->string ? findings->strings.data + value->string - 1 : NULL;
}
