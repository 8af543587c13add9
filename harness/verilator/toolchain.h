// The programs that build a design.
#ifndef HARNESS_VERILATOR_TOOLCHAIN_H
#define HARNESS_VERILATOR_TOOLCHAIN_H

#include "harness/support/failure.h"

typedef struct {
    char *path;
    char *version; // As --version prints it.
    char *root;    // Holds include/verilated.h.
} verilator;

// $VERILATOR, or the one on PATH. It is started only the first time that it is seen.
bool verilator_find(verilator *tool, failure *why);
void verilator_free(verilator *tool);
bool verilator_is_older(const verilator *tool, const char *version);

char *compiler_find(failure *why); // $CXX, or g++.

#endif
