// What the commands that start from a trace share.
#ifndef HARNESS_CLI_TRACE_INPUT_H
#define HARNESS_CLI_TRACE_INPUT_H

#include "harness/cli/cli.h"
#include "harness/design/design.h"
#include "harness/trace/trace.h"

// Reads the first operand, applies --set, and fills in the design and the reference that the trace
// recorded, as they are in the present project.
bool cli_read_trace(cli_arguments *given, trace *recorded, failure *why);
void cli_release_trace(cli_arguments *given, trace *recorded);

// Says so on stderr if the trace names no design, and the demo design stands in for it.
design *cli_prepare_design(const cli_arguments *given, const trace *recorded, build_variant variant,
                           failure *why);

// A usage error if writing `output`, which may be NULL, would replace the first operand.
void cli_protect_input(const cli_arguments *given, const char *option, const char *output);

#endif
