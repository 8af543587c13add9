// What a night takes from an earlier one.
#ifndef HARNESS_NIGHTLY_BASELINE_H
#define HARNESS_NIGHTLY_BASELINE_H

#include "harness/nightly/plan.h"

// Lists the baseline's buckets in the plan, leans the generator toward its coverage holes, and
// adds each bucket's first trace as a case: only that passing shows that the bucket is fixed.
bool baseline_apply(plan *work, const char *directory, const char *output_directory, failure *why);

#endif
