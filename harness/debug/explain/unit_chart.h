#ifndef HARNESS_DEBUG_EXPLAIN_UNIT_CHART_H
#define HARNESS_DEBUG_EXPLAIN_UNIT_CHART_H

#include "harness/result/rtl_divergence.h"

// The units against the cycles around a divergence, as an array of lines: an axis, then a line for
// each instruction, in which '.' is waiting, '=' running and 'X' the divergence.
json_t *unit_chart(const isa *set, const rtl_divergence *divergence);

#endif
