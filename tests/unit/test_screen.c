#include "unit.h"

#include "render/answer.h"

static const char *wrapped(size_t width, const char *prose) {
    static Text text;
    text_cut(&text, 0);
    screen_add_prose(&(Screen){.width = width}, STYLE_BOLD, "", 2, prose, &text);
    return text_string(&text);
}

TEST(prose_wraps_at_words_and_keeps_units_and_commands_whole) {
    ck_assert_str_eq(wrapped(12, "one two three four"), "one two\n  three four\n");
    ck_assert_str_eq(wrapped(12, "µµµ µµµµ µµµ"), "µµµ µµµµ µµµ\n");
    ck_assert_str_eq(wrapped(14, "it takes 57.2 µs now"), "it takes\n  57.2 µs now\n");
    ck_assert_str_eq(wrapped(16, "then try 'run -n 5'."), "then try\n  'run -n 5'.\n");
    ck_assert_str_eq(wrapped(10, "a /very/long/path/name b"), "a\n  /very/long/path/name\n  b\n");
}

TEST(shortened_names_still_differ) {
    const char *const names[] = {"vectorized_elementwise_kernel<AUnaryFunctor, MulFunctor>",
                                 "vectorized_elementwise_kernel<AUnaryFunctor, AddFunctor>",
                                 "vectorized_elementwise_kernel<BinaryFunctor, MulFunctor>",
                                 "vectorized_elementwise_kernel<BinaryFunctor, AddFunctor>",
                                 "größenänderung_der_äußeren_ränder_1",
                                 "größenänderung_der_äußeren_ränder_2",
                                 "short"};
    for (size_t width = 14; width < 60; width++) {
        Text shown[COUNT_OF(names)] = {0};
        for (size_t i = 0; i < COUNT_OF(names); i++) {
            screen_add_name(names, COUNT_OF(names), i, width, &shown[i]);
            ck_assert_uint_le(string_width(text_string(&shown[i])), width);
            if (string_width(names[i]) <= width)
                ck_assert_str_eq(text_string(&shown[i]), names[i]);
            for (size_t earlier = 0; earlier < i; earlier++)
                ck_assert_str_ne(text_string(&shown[i]), text_string(&shown[earlier]));
        }
        for (size_t i = 0; i < COUNT_OF(names); i++)
            text_free(&shown[i]);
    }
}

TEST(a_shortened_path_keeps_its_file_name) {
    const char *const names[] = {"/home/someone/project/results/after.csv",
                                 "project/results/of/last/week/before.csv", "mine.csv"};
    const char *const wanted[] = {"…/results/after.csv", "…/week/before.csv", "mine.csv"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        Text shown = {0};
        screen_add_name(names, COUNT_OF(names), i, 20, &shown);
        ck_assert_str_eq(text_string(&shown), wanted[i]);
        text_free(&shown);
    }
}

TEST(a_short_answer_gives_up_rows_and_advice_but_no_warning) {
    static const ResultColumn columns[] = {{"n", "n", SHOW_COUNT}};
    Results all, brief;
    results_init(&all, NULL, 0);
    results_init_brief(&brief, columns, 1);
    all.brief = &brief;
    for (int row = 0; row < 100; row++)
        results_number(&brief, row);
    findings_add(&all.findings, FINDING_DETAIL, "a", "DETAIL");
    findings_add(&all.findings, FINDING_HEADLINE, "b", "HEADLINE");
    for (int i = 0; i < 3; i++)
        findings_add(&all.findings, FINDING_ADVICE, "c", "ADVICE%d", i);
    findings_add(&all.findings, FINDING_WARNING, "d", "WARNING");
    for (size_t lines = 1; lines < 30; lines++) {
        Text text = {0};
        answer_add(&all, &(Screen){.width = 80, .lines = lines}, &text);
        size_t count = 0;
        for (const char *at = text.data; *at; at++)
            count += *at == '\n';
        ck_assert_uint_eq(count, lines < 10 ? 10 : lines);
        ck_assert(string_starts_with(text.data, "HEADLINE") && strstr(text.data, "WARNING"));
        ck_assert(!strstr(text.data, "DETAIL") && !strstr(text.data, "ADVICE2"));
        ck_assert(!strstr(text.data, "ADVICE1") == (lines < 12));
        text_free(&text);
    }
    results_free(&all);
    results_free(&brief);
}
