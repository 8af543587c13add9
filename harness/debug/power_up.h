// A missing reset shows only from some power-up values, and a new build may draw other ones.
#ifndef HARNESS_DEBUG_POWER_UP_H
#define HARNESS_DEBUG_POWER_UP_H

#include "harness/design/design.h"
#include "harness/trace/trace.h"

// Tries a few other sets of power-up values, up to the cycle of the trace's divergence. Returns the
// plusarg of one that gives the trace's signature, or NULL.
const char *power_up_search(const trace *recorded, const design *built);

#endif
