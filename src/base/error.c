#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void error_format(Error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

void error_prefix(Error *error, const char *format, ...) {
    Error cause = *error;
    char place[sizeof error->message / 2];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(place, sizeof place, format, arguments);
    va_end(arguments);
    error_format(error, "%s: %s", place, cause.message);
}
