// The edits of a program that do not follow from the table.
#include "harness/isa/otpu/parts.h"

static void add(uint32_t *words, otpu_field field, uint32_t amount) {
    otpu_set(words, field, otpu_get(words, field) + amount);
}

static void skip_in_vop(uint32_t *words, uint32_t rows, uint32_t columns) {
    uint32_t function = otpu_get(words, OTPU_VOP_FUNCTION), mode = otpu_get(words, OTPU_VOP_BMODE);
    if (function >= OTPU_VOP_RSUM)
        columns = 0;
    add(words, OTPU_VOP_ROWS, -rows);
    add(words, OTPU_VOP_COLS, -columns);
    add(words, OTPU_W1, rows * otpu_get(words, OTPU_VOP_DRS) + columns);
    if (function != OTPU_VOP_OUTER) {
        add(words, OTPU_W2, rows * otpu_get(words, OTPU_VOP_ARS) + columns);
    } else {
        add(words, OTPU_W2, otpu_get(words, OTPU_FLAGS) ? 0 : columns);
        add(words, OTPU_W7, columns);
    }
    if (mode == OTPU_B_FULL || mode == OTPU_B_ROW)
        add(words, OTPU_W3, rows * otpu_get(words, OTPU_VOP_BRS));
    if (mode == OTPU_B_FULL || mode == OTPU_B_COLUMN)
        add(words, OTPU_W3, columns);
}

static void skip_words(uint32_t *words, uint32_t count) {
    add(words, OTPU_W1, 4 * count);
    add(words, OTPU_W2, count);
    add(words, OTPU_W3, -count);
}

static void skip_weight_rows(uint32_t *words, uint32_t count) {
    add(words, OTPU_MM_N, -count);
    add(words, OTPU_W1, count * otpu_get(words, OTPU_W5));
    add(words, OTPU_W3, count);
    if (!(otpu_get(words, OTPU_FLAGS) & OTPU_MM_UNIT))
        add(words, OTPU_W2, count * otpu_get(words, OTPU_W7));
}

static bool skip_ahead(uint32_t *words, uint32_t rows, uint32_t columns) {
    switch (otpu_get(words, OTPU_OPCODE)) {
    case OTPU_VOP:
        skip_in_vop(words, rows, columns);
        return true;
    case OTPU_LD:
        skip_words(words, columns);
        return true;
    case OTPU_ST: // Its tile counts bytes.
        skip_words(words, columns / 4);
        return true;
    case OTPU_MM:
        skip_weight_rows(words, columns);
        return true;
    case OTPU_QACT:
        add(words, OTPU_QACT_ROWS, -rows);
        add(words, OTPU_W1, rows * otpu_get(words, OTPU_W3));
        add(words, OTPU_W5, otpu_get(words, OTPU_FLAGS) & OTPU_QACT_RSCALE ? rows : 0);
        return true;
    case OTPU_QST:
        add(words, OTPU_QST_ROWS, -rows);
        add(words, OTPU_W1, rows * otpu_get(words, OTPU_W5));
        add(words, OTPU_W2, rows * otpu_get(words, OTPU_W6));
        return true;
    default:
        return false;
    }
}

static uint32_t loop_length(const uint32_t *words) {
    return otpu_get(words, OTPU_OPCODE) == OTPU_LOOP ? otpu_get(words, OTPU_W1) : 0;
}

static void set_loop_length(uint32_t *words, uint32_t length) {
    otpu_set(words, OTPU_W1, length);
}

static void make_loop(uint32_t *words, uint32_t length, uint32_t count) {
    otpu_set(words, OTPU_OPCODE, OTPU_LOOP);
    otpu_set(words, OTPU_W1, length);
    otpu_set(words, OTPU_W2, count);
}

static void make_chain(uint32_t *words, unsigned address_register, unsigned count_register) {
    otpu_set(words, OTPU_OPCODE, OTPU_HALT);
    otpu_set(words, OTPU_FLAGS, OTPU_HALT_CHAIN);
    otpu_set(words, OTPU_RA, address_register);
    otpu_set(words, OTPU_RB, count_register);
}

static void make_constant(uint32_t *words, unsigned target_register, uint32_t value) {
    otpu_set(words, OTPU_OPCODE, OTPU_LI);
    otpu_set(words, OTPU_RD, target_register);
    otpu_set(words, OTPU_W1, value);
}

static void make_load(uint32_t *words, uint32_t dram_address, uint32_t address, uint32_t count) {
    otpu_set(words, OTPU_OPCODE, OTPU_LD);
    otpu_set(words, OTPU_W1, dram_address);
    otpu_set(words, OTPU_W2, address);
    otpu_set(words, OTPU_W3, count);
}

const lockstep_editor editor_otpu = {.skip_ahead = skip_ahead,
                                     .loop_length = loop_length,
                                     .set_loop_length = set_loop_length,
                                     .make_loop = make_loop,
                                     .make_chain = make_chain,
                                     .make_constant = make_constant,
                                     .make_load = make_load};
