// Explains a failure of Verilator in terms of the sources and the binding.
#ifndef HARNESS_VERILATOR_DIAGNOSIS_H
#define HARNESS_VERILATOR_DIAGNOSIS_H

#include "harness/verilator/recipe.h"

// Words `why` from what Verilator printed, which is changed in the reading.
void diagnose_verilator(const recipe *plan, char *output, failure *why);

#endif
