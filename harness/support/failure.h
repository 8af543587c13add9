// How a function tells its caller what went wrong. Only the command line prints it.
#ifndef HARNESS_SUPPORT_FAILURE_H
#define HARNESS_SUPPORT_FAILURE_H

#include <stdbool.h>

enum { EXIT_PASS = 0, EXIT_DIVERGED = 1, EXIT_BAD_INPUT = 2, EXIT_NO_BUILD = 125 };

typedef struct {
    int exit_code;
    char message[4096]; // Names the file and the cause. It may hold a traceback.
} failure;

__attribute__((format(printf, 2, 3))) void failure_record(failure *why, const char *format, ...);

static inline bool always_false(void) {
    return false;
}

// Records bad input and is false, for `return fail(why, ...)`. As a macro it shows the analyzer so.
#define fail(...) (failure_record(__VA_ARGS__), always_false())

#endif
