// Random programs from an instruction set's table. The model tries each instruction, and one that
// it calls illegal is dropped.
#ifndef HARNESS_GEN_TABLE_PROGRAM_H
#define HARNESS_GEN_TABLE_PROGRAM_H

#include "harness/case/case.h"
#include "harness/include/lockstep_stimulus.h"

bool table_program_generate(const lockstep_generation *job, failure *why);
const char *table_program_profile(uint64_t seed);

// Copies `plain`, the streamed program that a base's generator made, with the added forms put in.
bool table_program_mix_in(const lockstep_generation *job, const test_case *plain, failure *why);

#endif
