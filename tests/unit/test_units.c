#include "unit.h"

#include "base/sizes.h"
#include "base/stats.h"
#include "base/text.h"
#include "base/units.h"

#include <stdlib.h>

static double parsed(const char *text, Unit unit) {
    double value = 0;
    ASSERT_OK(quantity_parse(text, unit, &value, &error));
    return value;
}

TEST(quantities_are_read_in_base_units) {
    ck_assert_double_eq(parsed("100us", UNIT_SECONDS), 1e-4);
    ck_assert_double_eq(parsed("2 min", UNIT_SECONDS), 120);
    ck_assert_double_eq(parsed("1GiB/s", UNIT_BYTES_PER_SECOND), 0x1p30);
    ck_assert_double_eq(parsed("6.5TFLOP/s", UNIT_FLOPS_PER_SECOND), 6.5e12);
    ck_assert_double_eq(parsed("2^20", UNIT_COUNT), 1048576);
    double value = 0;
    const char *const bad[] = {"", "nan", "inf", "1e999", "0x10", "100Gb/s", "5ms", "1,5GB/s"};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        ASSERT_REFUSED(quantity_parse(bad[i], UNIT_BYTES_PER_SECOND, &value, &error),
                       "such as 100GB/s");
}

TEST(quantities_are_shown_to_three_figures) {
    ck_assert_str_eq(quantity_format(9.314e-6, UNIT_SECONDS).text, "9.31 \xc2\xb5s");
    ck_assert_str_eq(quantity_format(999.7e-6, UNIT_SECONDS).text, "1 ms");
    ck_assert_str_eq(quantity_format(90, UNIT_SECONDS).text, "90 s");
    ck_assert_str_eq(quantity_format(3.07e12, UNIT_BYTES_PER_SECOND).text, "3.07 TB/s");
    ck_assert_str_eq(quantity_format(416667, UNIT_COUNT).text, "417 k");
    ck_assert_str_eq(count_format(2400000).text, "2,400,000");
}

TEST(numbers_in_files_keep_nine_figures) {
    uint64_t seed = 1;
    for (int i = 0; i < 100000; i++) {
        double value = random_normal(&seed) * pow(10, 44 * random_uniform(&seed) - 24);
        ASSERT_NEAR(strtod(number_format(value).text, NULL), value, 6e-9);
    }
    ck_assert_str_eq(number_format(124e-6).text, "1.24e-04");
    ck_assert_str_eq(number_format(0.99999999999e-3).text, "1e-03");
    ck_assert_str_eq(number_format(0x1p53).text, "9007199254740992");
}

TEST(sizes_in_every_form) {
    const struct {
        const char *text;
        size_t count;
        double first, last;
    } cases[] = {{"1e5,100k,100000", 1, 1e5, 1e5}, {"2^20,1Ki", 2, 1024, 1048576},
                 {"1k:10M", 21, 1e3, 1e7},         {"64:8192:x2", 8, 64, 8192},
                 {"100:550:100", 5, 100, 500},     {"1.1k", 1, 1100, 1100}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Sizes sizes = {0};
        ASSERT_OK(sizes_parse(cases[i].text, &sizes, &error));
        ck_assert_uint_eq(sizes.count, cases[i].count);
        ck_assert_double_eq(sizes.values[0], cases[i].first);
        ck_assert_double_eq(sizes.values[sizes.count - 1], cases[i].last);
        sizes_free(&sizes);
    }
    const char *const bad[][2] = {{"0", "whole number"},          {"1.5", "whole number"},
                                  {"100,000", "commas separate"}, {"9:3", "backwards"},
                                  {"1:9:x1", "factor above 1"},   {"1e30", "2^53"},
                                  {"1,", "not a number"}};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        Sizes sizes = {0};
        ASSERT_REFUSED(sizes_parse(bad[i][0], &sizes, &error), bad[i][1]);
        sizes_free(&sizes);
    }
}

TEST(control_characters_never_reach_a_terminal) {
    Text text = {0};
    text_add_printable(&text, "a\033[2J\xc2\x9b\xff\xc2\xb5\n");
    ck_assert_str_eq(text.data, "a?[2J???\xc2\xb5?");
    text_free(&text);
}

TEST(numbers_are_read_exactly_as_strtod_would) {
    const char *const formats[] = {"%.*e", "%.*f", "%.*g", "%.*fe", "%.*f.5"};
    uint64_t seed = 2;
    for (int i = 0; i < 200000; i++) {
        char text[128], *end = NULL;
        double value = 0;
        string_format(text, sizeof text, formats[i % 5], i % 19,
                      random_normal(&seed) * pow(10, 60 * random_uniform(&seed) - 30));
        double expected = strtod(text, &end);
        if (number_scan(text, &value) != (size_t)(end - text) || value != expected)
            ck_abort_msg("%s was read as %.17g", text, value);
    }
}
