#include "harness/debug/rewrite/rewriter.h"
#include "harness/include/lockstep.h"
#include "sim/otpu/encoding.h"
#include "sim/support/alloc.h"

// Strides are left alone: a smaller one could make rows overlap, which is another bug's ground.
static const struct {
    uint8_t opcode;
    otpu_field field;
    uint32_t minimum, step;
} counts[] = {
    {OTPU_LI, OTPU_W1, 0, 1},
    {OTPU_ADDI, OTPU_W1, 0, 0},
    {OTPU_LOOP, OTPU_RA, 0, 0},
    {OTPU_LOOP, OTPU_W2, 0, 1},
    {OTPU_WAITW, OTPU_W5, 0, 0},
    {OTPU_LD, OTPU_W3, 1, 1},
    {OTPU_ST, OTPU_W3, 1, 1},
    {OTPU_GATHER, OTPU_GATHER_ROWS, 1, 1},
    {OTPU_GATHER, OTPU_GATHER_COLS, 1, 1},
    {OTPU_MM, OTPU_MM_M, 1, 1},
    {OTPU_MM, OTPU_MM_N, 1, 1},
    {OTPU_MM, OTPU_MM_KB, 1, 1},
    {OTPU_MM, OTPU_MM_K0, 0, 0},
    {OTPU_QACT, OTPU_QACT_ROWS, 1, 1},
    {OTPU_QACT, OTPU_QACT_KB, 1, 1},
    {OTPU_QST, OTPU_QST_ROWS, 1, 1},
    {OTPU_QST, OTPU_QST_KB, 1, 1},
    {OTPU_VOP, OTPU_VOP_ROWS, 1, 1},
    {OTPU_VOP, OTPU_VOP_COLS, 1, 1},
    {OTPU_DSTEP, OTPU_DSTEP_ROWS, 1, 1},
    {OTPU_DSTEP, OTPU_DSTEP_COLS, 64, 64},
};

static const struct {
    uint8_t opcode;
    otpu_field base, offset;
} register_sums[] = {
    {OTPU_ADDI, OTPU_RA, OTPU_W1},   {OTPU_RLD, OTPU_RA, OTPU_W1},
    {OTPU_RLD, OTPU_RB, OTPU_W2},    {OTPU_WAITW, OTPU_RA, OTPU_W1},
    {OTPU_WAITW, OTPU_RB, OTPU_W2},  {OTPU_WAITW, OTPU_RC, OTPU_W3},
    {OTPU_LD, OTPU_RA, OTPU_W1},     {OTPU_LD, OTPU_RB, OTPU_W2},
    {OTPU_ST, OTPU_RA, OTPU_W1},     {OTPU_ST, OTPU_RB, OTPU_W2},
    {OTPU_GATHER, OTPU_RA, OTPU_W1}, {OTPU_GATHER, OTPU_RB, OTPU_W2},
    {OTPU_MM, OTPU_RA, OTPU_W1},     {OTPU_MM, OTPU_RB, OTPU_W2},
    {OTPU_MM, OTPU_RC, OTPU_W3},     {OTPU_QACT, OTPU_RA, OTPU_W1},
    {OTPU_QST, OTPU_RA, OTPU_W1},    {OTPU_QST, OTPU_RB, OTPU_W2},
    {OTPU_QST, OTPU_RC, OTPU_W3},    {OTPU_VOP, OTPU_RA, OTPU_W1},
    {OTPU_VOP, OTPU_RB, OTPU_W2},    {OTPU_VOP, OTPU_RC, OTPU_W3},
    {OTPU_VOP, OTPU_RD, OTPU_W7},    {OTPU_DSTEP, OTPU_RA, OTPU_W1},
    {OTPU_DSTEP, OTPU_RB, OTPU_W2},  {OTPU_DSTEP, OTPU_RC, OTPU_W3},
    {OTPU_STREAM, OTPU_RA, OTPU_W2}, {OTPU_STREAM, OTPU_RA, OTPU_W3},
    {OTPU_STREAM, OTPU_RB, OTPU_W4}, {OTPU_STREAM, OTPU_RC, OTPU_W5},
    {OTPU_STREAM, OTPU_RD, OTPU_W6},
};

static size_t knobs(const uint32_t *words, knob found[MOST_KNOBS]) {
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        if (counts[i].opcode == otpu_get(words, OTPU_OPCODE))
            found[count++] = (knob){counts[i].field, counts[i].minimum, counts[i].step};
    // Later flags tend to need earlier ones, so they go first.
    for (unsigned bit = 32; bit-- > 24;)
        found[count++] = (knob){.field = bit << 8 | 1};
    return count;
}

static void add(uint32_t *words, otpu_field field, uint32_t amount) {
    otpu_set(words, field, otpu_get(words, field) + amount);
}

static void fold_registers(uint32_t *words, const uint32_t *registers) {
    const uint32_t original[OTPU_WORDS] = {words[0]};
    for (size_t i = 0; i < COUNT_OF(register_sums); i++) {
        if (register_sums[i].opcode != otpu_get(original, OTPU_OPCODE))
            continue;
        add(words, register_sums[i].offset, registers[otpu_get(original, register_sums[i].base)]);
        otpu_set(words, register_sums[i].base, 0);
    }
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

static bool is_collective(const uint32_t *words) {
    return otpu_get(words, OTPU_OPCODE) == OTPU_BAR || otpu_get(words, OTPU_OPCODE) == OTPU_GATHER;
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

static void make_halt(uint32_t *words) {
    otpu_set(words, OTPU_OPCODE, OTPU_HALT);
}

static void make_chain(uint32_t *words, unsigned address_register, unsigned count_register) {
    make_halt(words);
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

const rewriter otpu_rewriter = {.knobs = knobs,
                                .skip_ahead = skip_ahead,
                                .fold_registers = fold_registers,
                                .is_collective = is_collective,
                                .loop_length = loop_length,
                                .set_loop_length = set_loop_length,
                                .make_loop = make_loop,
                                .make_halt = make_halt,
                                .make_chain = make_chain,
                                .make_constant = make_constant,
                                .make_load = make_load,
                                .scratchpad_space = LOCKSTEP_OTPU_TMEM};
