// The counts in openTPU's instructions, and the edges at which hardware treats them differently.
#ifndef HARNESS_ISA_OTPU_SHAPES_H
#define HARNESS_ISA_OTPU_SHAPES_H

#include "harness/include/lockstep_isa.h"
#include "sim/otpu/encoding.h"

enum { STATE_COLUMN_UNIT = 64 };

typedef struct {
    uint32_t slices, block_size, mxu_columns, act_rows, act_blocks, lanes;
    uint64_t tmem_words, dram_bytes, imem_words;
    bool has_pair, has_dstep, has_stream;
} otpu_sizes;

otpu_sizes sizes_of(const lockstep_config *config);

typedef enum {
    LD_WORDS,
    ST_WORDS,
    VOP_ROWS,
    VOP_COLUMNS,
    REDUCTION_COLUMNS,
    OUTER_COLUMNS,
    MM_COLUMNS,
    MM_ROWS,
    MM_BLOCKS,
    QACT_ROWS,
    QACT_BLOCKS,
    QST_ROWS,
    QST_BLOCKS,
    GATHER_ROWS,
    GATHER_COLUMNS,
    STATE_ROWS,
    STATE_COLUMNS, // In units of STATE_COLUMN_UNIT.
    DIMENSION_COUNT
} otpu_dimension;

typedef enum {
    EDGE_ZERO,
    EDGE_ONE,
    EDGE_PART,   // Less than a tile, or any other size where there are no tiles.
    EDGE_WHOLE,  // Whole tiles.
    EDGE_RAGGED, // Whole tiles and a part.
    EDGE_LIMIT,
    EDGE_COUNT
} otpu_edge;

typedef struct {
    uint32_t least, most;
    uint32_t tile;   // How many the hardware takes at once, or 0.
    bool is_limited; // A rule sets `most`, not just the width of a field.
} dimension_range;

extern const char *const dimension_names[DIMENSION_COUNT], *const edge_names[EDGE_COUNT];

uint32_t dimension_opcode(otpu_dimension dimension);
// False if this instruction has no such dimension.
bool dimension_size(otpu_dimension dimension, const uint32_t *words, uint32_t *size);
dimension_range dimension_range_of(const otpu_sizes *config, otpu_dimension dimension);

otpu_edge dimension_edge(dimension_range range, uint32_t size);
uint32_t dimension_size_at(dimension_range range, otpu_edge edge); // The smallest, if there is one.

#endif
