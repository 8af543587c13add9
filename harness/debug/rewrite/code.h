// A program being written, and room for it and its data in a case.
#ifndef HARNESS_DEBUG_REWRITE_CODE_H
#define HARNESS_DEBUG_REWRITE_CODE_H

#include "harness/case/model_run.h"
#include "harness/debug/element_map.h"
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

// Finds room in DRAM that a program never touches.
typedef struct {
    const test_case *source;
    uint64_t block_bytes; // What a chained program must be aligned to.
    element_map used_blocks;
    uint64_t first_unclaimed[ISA_MAX_SLICES];
} spare_dram;

// What the case's host writes touch is already in use.
spare_dram spare_dram_start(const test_case *source);
void spare_dram_note(spare_dram *spare, unsigned slice, const effects *record);
bool spare_dram_claim(spare_dram *spare, unsigned slice, uint64_t size, uint32_t *address);
void spare_dram_free(spare_dram *spare);

#endif
