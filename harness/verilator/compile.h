// Compiles a Verilated model, its driver and Verilator's runtime into a shared object. Each object
// file is cached by its content, so designs share the runtime and an edit recompiles little.
#ifndef HARNESS_VERILATOR_COMPILE_H
#define HARNESS_VERILATOR_COMPILE_H

#include "harness/verilator/recipe.h"

bool compile_design(const recipe *plan, const char *directory, const char *library, failure *why);
void digest_compiler_flags(digest *key);

#endif
