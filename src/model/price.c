#include "model/price.h"

#include "base/text.h"

#include <ctype.h>
#include <string.h>

static const struct {
    const char *code, *symbol;
} currencies[] = {{"USD", "$"}, {"EUR", "€"}, {"GBP", "£"}};

/* Returns what follows the currency and its spaces, or `text` if it starts with none. */
static const char *take_currency(const char *text, Price *price) {
    const char *start = text + strspn(text, " ");
    size_t length = 0;
    while (isalpha((unsigned char)start[length]))
        length++;
    if (length == sizeof price->currency - 1)
        for (size_t i = 0; i < length; i++)
            price->currency[i] = (char)toupper((unsigned char)start[i]);
    for (size_t i = 0; i < COUNT_OF(currencies); i++)
        if (strncmp(start, currencies[i].symbol, strlen(currencies[i].symbol)) == 0) {
            string_copy(price->currency, sizeof price->currency, currencies[i].code);
            length = strlen(currencies[i].symbol);
        }
    return *price->currency ? start + length + strspn(start + length, " ") : text;
}

Status price_parse(const char *text, Price *price, Error *error) {
    static const struct {
        const char *unit;
        double seconds;
    } periods[] = {{"/s", 1},
                   {"/min", 60},
                   {"/h", SECONDS_IN_HOUR},
                   {"/hr", SECONDS_IN_HOUR},
                   {"/hour", SECONDS_IN_HOUR},
                   {"/day", 24 * SECONDS_IN_HOUR}};
    const double least = 1e-30, most = 1e30;
    Price read = {0};
    double amount = 0;
    const char *rest = take_currency(text, &read);
    rest += number_scan(rest, &amount);
    if (!*read.currency)
        rest = take_currency(rest, &read);
    for (size_t i = 0; i < COUNT_OF(periods) && amount >= least && amount <= most; i++)
        if (strcmp(rest, periods[i].unit) == 0) {
            read.per_second = amount / periods[i].seconds;
            *price = read;
            return STATUS_OK;
        }
    return FAIL(error, STATUS_BAD_INPUT,
                "price takes an amount above zero, any currency (2.5EUR, or '$2.5' in quotes), and "
                "then /h, /day, /min or /s, as in price=2.5/h; not '%.60s'",
                text);
}

Label price_format(const Price *price, double amount) {
    const char *symbol = "";
    for (size_t i = 0; i < COUNT_OF(currencies); i++)
        if (strcmp(price->currency, currencies[i].code) == 0)
            symbol = currencies[i].symbol;
    bool coded = *price->currency && !*symbol;
    Label label;
    string_format(label.text, sizeof label.text, "%s%s%s%s", symbol, money_format(amount).text,
                  coded ? " " : "", coded ? price->currency : "");
    return label;
}
