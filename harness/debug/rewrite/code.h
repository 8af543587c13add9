// A program being written, and the ways of putting one into a case.
#ifndef HARNESS_DEBUG_REWRITE_CODE_H
#define HARNESS_DEBUG_REWRITE_CODE_H

#include "harness/case/case.h"
#include "sim/support/alloc.h"

// Appends one instruction of zeroed words, valid until the next.
uint32_t *code_add(byte_buffer *code, const isa *set);
size_t code_length(const byte_buffer *code, const isa *set);
bool code_fits(const byte_buffer *code, const test_case *target); // In its instruction memory.
void code_append_to_case(const byte_buffer *code, test_case *target, unsigned slice);

// The instruction at `pc` of one run's program, which must be that long.
uint32_t *case_instruction(test_case *source, size_t run, unsigned slice, size_t pc);
size_t case_program_length(const test_case *source, size_t run, unsigned slice);
uint64_t case_instruction_count(const test_case *source); // Over all runs and slices.

#endif
