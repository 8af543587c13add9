// Compiles a Verilated model, its driver and the user's C code into a shared object, with
// rtl_bind/drivers/design.mk. Object files are cached by their content, so designs share
// Verilator's runtime and an edit recompiles little.
#ifndef HARNESS_VERILATOR_COMPILE_H
#define HARNESS_VERILATOR_COMPILE_H

#include "harness/verilator/manifest.h"

#define COMPILED_LIBRARY "design.so"

typedef enum {
    COMPILE_QUICK,
    COMPILE_PROFILING, // Its run leaves a profile in the directory,
    COMPILE_TUNED      // which this then uses.
} compile_mode;

// Leaves COMPILED_LIBRARY in `directory`, and lists in `inputs` the user's files that were read.
bool compile_design(const recipe *plan, const compiler *tool, const char *directory,
                    compile_mode mode, manifest *inputs, failure *why);

#endif
