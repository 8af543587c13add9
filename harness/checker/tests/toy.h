// A streamed instruction set whose instructions merely list their writes: to the one space "cell",
// from any of three units.
#ifndef HARNESS_CHECKER_TESTS_TOY_H
#define HARNESS_CHECKER_TESTS_TOY_H

#include "harness/case/case.h"

enum { TOY_WORDS = ISA_MAX_WORDS, TOY_UNITS = 3, TOY_CELLS = 256 };

// A word of an instruction; 0 writes nothing.
#define TOY_TIMED(timing, cell, value) (1u << 31 | (timing) << 24 | (cell) << 16 | (value))
#define TOY_WRITE(cell, value) TOY_TIMED(WRITE_NOW, cell, value)

const isa *toy_isa(void);

#endif
