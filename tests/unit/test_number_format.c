#include "unit.h"

#include "base/stats.h"
#include "base/units.h"

#include <stdlib.h>

TEST(numbers_for_files_have_nine_figures_and_no_idle_zeros) {
    ck_assert_str_eq(number_format(7.0 / 3).text, "2.33333333");
    ck_assert_str_eq(number_format(-0.0125).text, "-0.0125");
    ck_assert_str_eq(number_format(100.05).text, "100.05");
    ck_assert_str_eq(number_format(9.9999999999).text, "10");
    uint64_t seed = 1;
    for (int i = 0; i < 2000; i++) {
        double value = pow(10, 14 * random_uniform(&seed) - 4);
        ASSERT_NEAR(strtod(number_format(value).text, NULL), value, 5.1e-9);
    }
}
