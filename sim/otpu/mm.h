// MM, decoded: mm_decode.c holds its rules, and mm.c its arithmetic.
#ifndef SIM_OTPU_MM_H
#define SIM_OTPU_MM_H

#include "sim/otpu/execute.h"

typedef struct {
    uint32_t groups;            // In a block.
    int32_t width;              // W
    uint32_t header_bytes;      // Of a scale row, before block 0's offsets; also its alignment.
    uint32_t block_scale_bytes; // What each block adds to a scale row.
    const int8_t *nibbles;      // The value of each 4-bit element; NULL for int8.
} weight_format;

typedef struct {
    uint32_t n, m, blocks, first_block; // N, M, KB, ab
    uint32_t format_number;
    const weight_format *format;
    bool is_paired;
    // Regions that the flags leave unused are empty.
    effects_region weights, row_scales, block_scales; // DRAM: elements, Sw, and dw with m.
    effects_region out, old_scales, maxima;           // TMEM: results, ASCALE's and RMAX's words.
} mm;

// Checks every rule but the one on nvfp4's scale bytes, and records what is read.
bool mm_decode(execution *run, mm *op);

// The ACT row that block k of output row j is multiplied with.
static inline uint32_t mm_act_row(const mm *op, uint32_t j, uint32_t k) {
    return op->is_paired && k % 2 ? j + op->m : j;
}

#endif
