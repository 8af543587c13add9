// Runs Verilator on a recipe, and asks it what it read.
#ifndef HARNESS_VERILATOR_VERILATE_H
#define HARNESS_VERILATOR_VERILATE_H

#include "harness/verilator/manifest.h"

// Leaves the model's C++ in `directory`. `*output` is what Verilator printed, if it was run, and
// the caller's to free.
bool verilate(const recipe *plan, const char *directory, char **output, failure *why);

// Fills and digests `inputs` after a run that succeeded. `*changed` is a file that was written
// meanwhile, and the caller's to free, or NULL.
bool verilate_list_inputs(const recipe *plan, const char *directory, manifest *inputs,
                          char **changed, failure *why);

#endif
