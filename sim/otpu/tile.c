// The rows and columns in which an instruction's writes lie.
#include "sim/otpu/descriptor.h"

typedef struct {
    const otpu_config *config;
    const slice_state *slice;
    const uint32_t *words;
} next_instruction;

static uint32_t field(next_instruction next, otpu_field name) {
    return otpu_get(next.words, name);
}

static uint32_t sum(next_instruction next, otpu_field base, unsigned word) {
    return slice_sum(next.slice, next.words, base, word);
}

static otpu_tile dense_rows(uint64_t address, uint64_t row_stride, uint32_t rows, uint32_t cols) {
    return (otpu_tile){address, row_stride, 1, rows, cols};
}

static otpu_tile dram_words(uint64_t address, uint32_t rows, uint32_t cols) {
    uint32_t row_bytes = cols * (uint32_t)sizeof(uint32_t);
    return dense_rows(address, row_bytes, rows, row_bytes);
}

static otpu_tile mm_tile(next_instruction next, uint64_t extra_stride) {
    return dense_rows(sum(next, OTPU_RC, 3), field(next, OTPU_MM_ORS) + extra_stride,
                      field(next, OTPU_MM_M), field(next, OTPU_MM_N));
}

static otpu_tile qact_tile(next_instruction next, uint32_t per_block) {
    uint32_t copies = field(next, OTPU_FLAGS) & OTPU_QACT_DUP ? 2 : 1;
    return dense_rows((uint64_t)field(next, OTPU_QACT_AB) * per_block, effects_address(1, 0),
                      field(next, OTPU_QACT_ROWS) * copies, field(next, OTPU_QACT_KB) * per_block);
}

// The slices' parts are one tile if they lie side by side or one below another; else the first's.
static otpu_tile gather_tile(next_instruction next) {
    otpu_tile tile = dense_rows(sum(next, OTPU_RB, 2), next.words[5], field(next, OTPU_GATHER_ROWS),
                                field(next, OTPU_GATHER_COLS));
    if (tile.rows == 1)
        tile.row_stride = next.words[6];
    if (next.words[6] == tile.rows * tile.row_stride)
        tile.rows *= next.config->slices;
    else if (next.words[6] == tile.columns)
        tile.columns *= next.config->slices;
    return tile;
}

static otpu_tile stream_tile(next_instruction next, otpu_space space) {
    stream_descriptor d;
    if (descriptor_decode(next.config, next.slice, next.words, &d))
        return (otpu_tile){0};
    uint32_t flags = field(next, OTPU_FLAGS), target = sum(next, OTPU_RA, 3);
    otpu_space stored_in = flags & OTPU_STREAM_TO_TMEM ? OTPU_SPACE_TMEM : OTPU_SPACE_DRAM;
    if (space == stored_in && !(flags & OTPU_STREAM_DISCARD))
        return space == OTPU_SPACE_DRAM
                   ? dram_words(target, d.rows, d.cols)
                   : dense_rows(target, d.drs ? d.drs : d.cols, d.rows, d.cols);
    bool has_output = space == OTPU_SPACE_TMEM && descriptor_has_output(&d);
    return dense_rows(next.words[7], 1, d.rows, has_output);
}

static otpu_tile tmem_tile(next_instruction next) {
    uint32_t cols = field(next, OTPU_VOP_COLS);
    switch (field(next, OTPU_OPCODE)) {
    case OTPU_WAITW:
        return dense_rows(sum(next, OTPU_RB, 2), 1, 1, 1);
    case OTPU_LD:
        return dense_rows(sum(next, OTPU_RB, 2), next.words[3], 1, next.words[3]);
    case OTPU_GATHER:
        return gather_tile(next);
    case OTPU_MM:
        return mm_tile(next, 0);
    case OTPU_VOP:
        return dense_rows(sum(next, OTPU_RA, 1), field(next, OTPU_VOP_DRS),
                          field(next, OTPU_VOP_ROWS),
                          cols ? otpu_vop_results(field(next, OTPU_VOP_FUNCTION), cols) : 0);
    case OTPU_DSTEP:
        return dense_rows(next.words[6], 1, field(next, OTPU_DSTEP_ROWS), 1);
    default:
        return (otpu_tile){0};
    }
}

static otpu_tile dram_tile(next_instruction next) {
    uint32_t length = field(next, OTPU_QST_KB) * next.config->block_size;
    switch (field(next, OTPU_OPCODE)) {
    case OTPU_ST:
        return dram_words(sum(next, OTPU_RA, 1), 1, next.words[3]);
    case OTPU_QST:
        return (otpu_tile){sum(next, OTPU_RB, 2), next.words[6], next.words[7],
                           field(next, OTPU_QST_ROWS),
                           field(next, OTPU_FLAGS) & OTPU_QST_HALF ? length / 2 : length};
    case OTPU_DSTEP:
        return dram_words(sum(next, OTPU_RA, 1), field(next, OTPU_DSTEP_ROWS),
                          field(next, OTPU_DSTEP_COLS));
    default:
        return (otpu_tile){0};
    }
}

static otpu_tile find_tile(next_instruction next, otpu_space space) {
    uint32_t opcode = field(next, OTPU_OPCODE);
    if (opcode == OTPU_STREAM)
        return stream_tile(next, space);
    if (opcode == OTPU_MM && space == OTPU_SPACE_ACC)
        return mm_tile(next, effects_address(1, 0));
    if (opcode == OTPU_QACT && (space == OTPU_SPACE_ACT || space == OTPU_SPACE_SCALE))
        return qact_tile(next, space == OTPU_SPACE_ACT ? next.config->block_size : 1);
    if (space == OTPU_SPACE_TMEM)
        return tmem_tile(next);
    return space == OTPU_SPACE_DRAM ? dram_tile(next) : (otpu_tile){0};
}

bool otpu_next_tile(const otpu_model *model, unsigned slice, otpu_space space, otpu_tile *tile) {
    const slice_state *state = &model->slices[slice];
    next_instruction next = {&model->config, state, slice_next_words(model, state)};
    *tile = next.words ? find_tile(next, space) : (otpu_tile){0};
    return tile->rows && tile->columns;
}
