// References written in C.
#ifndef HARNESS_ISA_COMPILED_MODEL_H
#define HARNESS_ISA_COMPILED_MODEL_H

#include "harness/isa/isa.h"
#include "harness/support/string_list.h"

// Each adds the user's files that the model is made from to `files`.
const lockstep_isa *c_file_load(const char *path, string_list *files, failure *why);
const lockstep_isa *shared_object_load(const char *path, string_list *files, failure *why);

#endif
