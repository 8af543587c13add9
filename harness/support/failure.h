// How a function tells its caller what went wrong. Only the command line prints it.
#ifndef HARNESS_SUPPORT_FAILURE_H
#define HARNESS_SUPPORT_FAILURE_H

#include <stdbool.h>

enum { EXIT_PASS = 0, EXIT_DIVERGED = 1, EXIT_BAD_INPUT = 2, EXIT_NO_BUILD = 125 };

typedef struct {
    int exit_code;
    char message[4096]; // Names the file and the cause. It may hold a traceback.
} failure;

// Records bad input and returns false, for `return fail(why, ...)`.
__attribute__((format(printf, 2, 3))) bool fail(failure *why, const char *format, ...);

#endif
