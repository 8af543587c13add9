// Runs Verilator on a recipe.
#ifndef HARNESS_VERILATOR_VERILATE_H
#define HARNESS_VERILATOR_VERILATE_H

#include "harness/verilator/recipe.h"

// Leaves the model's C++ in `directory`. Files that Verilator found for itself, such as an include
// named by a macro, are added to `key`.
bool verilate(const recipe *plan, const char *directory, digest *key, failure *why);

#endif
