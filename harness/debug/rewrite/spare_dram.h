// Finds room in a case's DRAM that its program never touches, for code or data of our own.
#ifndef HARNESS_DEBUG_REWRITE_SPARE_DRAM_H
#define HARNESS_DEBUG_REWRITE_SPARE_DRAM_H

#include "harness/case/case.h"
#include "harness/debug/rewrite/element_map.h"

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
