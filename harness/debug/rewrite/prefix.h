// Cases that execute the start of another's instruction stream and then halt.
//
// Loops stay loops: one that is cut runs its whole iterations, and a copy of the part of its body
// that the last one reached follows. Chained programs are cut likewise and move to spare DRAM.
#ifndef HARNESS_DEBUG_REWRITE_PREFIX_H
#define HARNESS_DEBUG_REWRITE_PREFIX_H

#include "harness/case/case.h"

// Writes to memory just what the first `length` instructions do. NULL if no such program fits.
test_case *prefix_case(const test_case *source, uint64_t length);

// Only the program that each slice has reached by then, without the chains that led to it. What it
// computes may differ. NULL if it does not fit.
test_case *prefix_last_program(const test_case *source, uint64_t length);

#endif
