// What `show` adds to the report of a trace.
#ifndef HARNESS_DEBUG_EXPLAIN_H
#define HARNESS_DEBUG_EXPLAIN_H

#include "harness/trace/trace.h"

// An object with "patterns", "map", "operands", "stale" and "units"; see docs/how-to/debug.md.
json_t *explain_trace(const trace *recorded);
void explanation_print(const json_t *explanation, FILE *out);

#endif
