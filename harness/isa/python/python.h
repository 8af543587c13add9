// References that run in Python. Each returns a definition that lasts, and adds the files that were
// imported to `files`.
#ifndef HARNESS_ISA_PYTHON_PYTHON_H
#define HARNESS_ISA_PYTHON_PYTHON_H

#include "harness/isa/isa.h"
#include "harness/support/string_list.h"

const lockstep_isa *python_model_load(const char *path, string_list *files, failure *why);
// The simulator of an openTPU checkout.
const lockstep_isa *checkout_load(const char *path, string_list *files, failure *why);

#endif
