#include "harness/support/failure.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void failure_record(failure *why, const char *format, ...) {
    char message[sizeof why->message]; // An argument may be the earlier message.
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    memcpy(why->message, message, sizeof message);
    why->exit_code = EXIT_BAD_INPUT;
}
