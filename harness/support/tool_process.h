// Runs Verilator and the compiler, without a shell.
#ifndef HARNESS_SUPPORT_TOOL_PROCESS_H
#define HARNESS_SUPPORT_TOOL_PROCESS_H

#include <sys/types.h>

#include "harness/support/failure.h"
#include "harness/support/string_list.h"

typedef struct {
    pid_t pid;
    int output; // A pipe from its stdout and stderr.
} tool_process;

bool tool_start(tool_process *tool, const string_list *command, failure *why);
// Waits for it. True if it succeeded; `*output` is what it printed, the caller's to free.
bool tool_finish(tool_process *tool, char **output);

// Both steps. On failure, what it printed has gone to stderr. `output` may be NULL.
bool tool_run(const string_list *command, char **output, failure *why);

// Turns the failure just recorded into one of the build: `return fail(...) || no_build(why)`.
bool no_build(failure *why);

#endif
