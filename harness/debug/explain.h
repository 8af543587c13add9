// What `show` adds to the report of a trace.
#ifndef HARNESS_DEBUG_EXPLAIN_H
#define HARNESS_DEBUG_EXPLAIN_H

#include "harness/trace/trace.h"

// Writes it to `out`, and returns it as an object with "patterns", "map", "operands", "stale" and
// "units"; see docs/reference/debugging.md.
json_t *explain_trace(const trace *recorded, FILE *out);

#endif
