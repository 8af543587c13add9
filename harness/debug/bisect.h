// Follows a live divergence back to a silent corruption, if that is what caused it.
#ifndef HARNESS_DEBUG_BISECT_H
#define HARNESS_DEBUG_BISECT_H

#include "harness/case/case.h"
#include "harness/design/design.h"

// Returns a result with "bisect". `trace_path` may be NULL.
json_t *bisect_live(const test_case *source, const design *built, const char *trace_path);

// Whether an audit found a wrong array: at the divergence itself, or in one of its operands.
bool involves_corruption(const json_t *divergence);

#endif
