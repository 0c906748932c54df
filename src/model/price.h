/* What a device's time costs. */
#ifndef PERFMODEL_MODEL_PRICE_H
#define PERFMODEL_MODEL_PRICE_H

#include "base/units.h"

/* {0} is no price. */
typedef struct {
    double per_second;
    char currency[4]; /* a code of ISO 4217, such as USD; "" if none was named */
} Price;

/* Reads "2.5/h", "$2.5/h", "2.5EUR/h" and the like. $, €, £ stand for USD, EUR and GBP. */
Status price_parse(const char *text, Price *price, Error *error);
/* An amount in the price's currency: "$2.50", "2.50 CHF", "2.50". */
Label price_format(const Price *price, double amount);

#endif
