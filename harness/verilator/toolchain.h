// The programs that build a design.
#ifndef HARNESS_VERILATOR_TOOLCHAIN_H
#define HARNESS_VERILATOR_TOOLCHAIN_H

#include "harness/support/digest.h"

typedef struct {
    char *path;
    char *version; // As --version prints it.
    char *root;    // Holds include/verilated.h.
} verilator;

// $VERILATOR, or the one on PATH. It is started only the first time that it is seen.
bool verilator_find(verilator *tool, failure *why);
void verilator_free(verilator *tool);
#define GETTING_VERILATOR                                                                          \
    "For a newer one, run `micromamba create -n verilator -c conda-forge verilator` (or conda), "  \
    "or build it from github.com/verilator/verilator, and set VERILATOR to its bin/verilator."
bool verilator_is_older(const verilator *tool, const char *version);

typedef struct {
    char *command; // For a shell.
    digest hash;
} compiler;

// $CXX, which may have several words, or g++.
bool compiler_find(compiler *tool, failure *why);
char *make_find(failure *why);

// Adds what -march=native depends on.
void digest_cpu_kind(digest *sum);

#endif
