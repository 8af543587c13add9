// What `show` adds to the report of a trace.
#ifndef HARNESS_DEBUG_EXPLAIN_H
#define HARNESS_DEBUG_EXPLAIN_H

#include "harness/trace/trace.h"

// Writes it to `out`, and returns it as the "explanation" of docs/reference/results.md.
json_t *explain_trace(const trace *recorded, FILE *out);
json_t *explain_patterns(const isa *set, const run_result *result); // Its "patterns" alone.

#endif
