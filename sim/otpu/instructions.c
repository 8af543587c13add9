// openTPU's instructions and their operands.
#include "sim/otpu/otpu.h"

// A row gives its first members by position, and leaves out those that are zero.
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

// A bit of the flags, by its mask; an address in TMEM, in decimal; and one in DRAM, in hex.
#define FLAG(mask) (24U + __builtin_ctz(mask)) << 8 | 1, LOCKSTEP_FLAG
#define IN_TMEM LOCKSTEP_ADDRESS, .space = OTPU_SPACE_TMEM
#define IN_DRAM LOCKSTEP_ADDRESS, .space = OTPU_SPACE_DRAM, .is_hex = true
// Left out of the text at 0.
#define STRIDE LOCKSTEP_STRIDE, .is_optional = true
#define SETTING LOCKSTEP_NUMBER, .is_optional = true, .is_kept = true

static const char *const comparisons[] = {"eq", "ne", "ge", NULL};
static const char *const formats[] = {"int8", "int4", "fp4", "nvfp4", NULL};
static const char *const bmodes[] = {"b_full", "b_row", "b_col", "b_imm", NULL};
static const char *const functions[] = {
    "ADD",   "SUB", "RSUB", "MUL",     "MAX",  "MIN",  "OUTER", "",     "COPY", "EXP2",   "RECIP",
    "RSQRT", "ABS", "FILL", "EXP2SUB", "LOG2", "RSUM", "RMAX",  "RSSQ", "RDOT", "ARGMAX", NULL};

static bool is_chain(const uint32_t *words) {
    return otpu_get(words, OTPU_FLAGS) & OTPU_HALT_CHAIN;
}

static bool mm_uses_scales(const uint32_t *words) {
    return (otpu_get(words, OTPU_FLAGS) & (OTPU_MM_UNIT | OTPU_MM_ASCALE)) != OTPU_MM_UNIT;
}

static bool vop_uses_a(const uint32_t *words) {
    return otpu_get(words, OTPU_VOP_FUNCTION) != OTPU_VOP_FILL;
}

static bool vop_uses_b(const uint32_t *words) {
    return otpu_vop_uses_b(otpu_get(words, OTPU_VOP_FUNCTION)) &&
           otpu_get(words, OTPU_VOP_BMODE) != OTPU_B_IMMEDIATE;
}

static bool vop_uses_immediate(const uint32_t *words) {
    uint32_t function = otpu_get(words, OTPU_VOP_FUNCTION);
    return function == OTPU_VOP_OUTER || (otpu_vop_uses_b(function) && !vop_uses_b(words));
}

const lockstep_form otpu_forms[] = {
    {"NOP", OTPU_NOP, .mask = 0xff},
    {"HALT",
     OTPU_HALT,
     0xff,
     {{"chain", FLAG(OTPU_HALT_CHAIN)},
      {"program", OTPU_RA, LOCKSTEP_REGISTER, .is_shown = is_chain},
      {"count", OTPU_RB, LOCKSTEP_REGISTER, .is_shown = is_chain}},
     .role = LOCKSTEP_ROLE_HALT},
    {"LI",
     OTPU_LI,
     0xff,
     {{"rd", OTPU_RD, LOCKSTEP_REGISTER}, {"value", OTPU_W1, LOCKSTEP_SIGNED}}},
    {"ADDI",
     OTPU_ADDI,
     0xff,
     {{"rd", OTPU_RD, LOCKSTEP_REGISTER}, {"value", OTPU_W1, LOCKSTEP_SIGNED, .base = OTPU_RA}}},
    {"LOOP",
     OTPU_LOOP,
     0xff,
     {{"count", OTPU_W2, LOCKSTEP_COUNT, .base = OTPU_RA}, {"body", OTPU_W1, .is_kept = true}}},
    {"BAR", OTPU_BAR, 0xff, .role = LOCKSTEP_ROLE_COLLECTIVE},
    {"RLD",
     OTPU_RLD,
     0xff,
     {{"rd", OTPU_RD, LOCKSTEP_REGISTER},
      {"src", OTPU_W1, IN_TMEM, .base = OTPU_RA},
      {"raw", FLAG(OTPU_RLD_RAW)},
      {"mul", FLAG(OTPU_RLD_MUL)},
      {"by", OTPU_W2, SETTING, .base = OTPU_RB},
      {"bound", FLAG(OTPU_RLD_BOUND)},
      {"min", OTPU_W3, SETTING},
      {"max", OTPU_W4, SETTING}}},
    {"WAITW",
     OTPU_WAITW,
     0xff,
     {{"dst", OTPU_W2, IN_TMEM, .base = OTPU_RB},
      {"src", OTPU_W1, IN_DRAM, .base = OTPU_RA},
      {"mask", OTPU_W4, SETTING, .is_hex = true, .default_value = UINT32_MAX},
      {"compare", OTPU_WAITW_COMPARISON, LOCKSTEP_CHOICE, .choices = comparisons},
      {"value", OTPU_W3, .base = OTPU_RC, .is_hex = true, .is_kept = true},
      {"poll", OTPU_W5, .is_optional = true},
      {"timeout", OTPU_W6, SETTING}},
     .role = LOCKSTEP_ROLE_HOST_WAIT},
    {"LD",
     OTPU_LD,
     0xff,
     {{"dst", OTPU_W2, IN_TMEM, .base = OTPU_RB},
      {"src", OTPU_W1, IN_DRAM, .base = OTPU_RA},
      {"words", OTPU_W3, LOCKSTEP_COUNT}}},
    {"ST",
     OTPU_ST,
     0xff,
     {{"dst", OTPU_W1, IN_DRAM, .base = OTPU_RA},
      {"src", OTPU_W2, IN_TMEM, .base = OTPU_RB},
      {"words", OTPU_W3, LOCKSTEP_COUNT}}},
    {"DSTEP",
     OTPU_DSTEP,
     0xff,
     {{"state", OTPU_W1, IN_DRAM, .base = OTPU_RA},
      {"rows", OTPU_DSTEP_ROWS, LOCKSTEP_COUNT, .default_value = 1},
      {"cols", OTPU_DSTEP_COLS, LOCKSTEP_COUNT, .step = 64},
      {"qk", OTPU_W2, IN_TMEM, .base = OTPU_RB},
      {"v", OTPU_W3, IN_TMEM, .base = OTPU_RC},
      {"e", OTPU_W5, IN_TMEM},
      {"beta_offset", OTPU_W7, LOCKSTEP_STRIDE},
      {"out", OTPU_W6, IN_TMEM},
      {"zero", FLAG(OTPU_DSTEP_ZERO)}}},
    {"STREAM",
     OTPU_STREAM,
     0xff,
     {{"desc", OTPU_STREAM_DESCRIPTOR, IN_TMEM},
      {"dst", OTPU_W3, IN_DRAM, .base = OTPU_RA},
      {"src", OTPU_W2, IN_DRAM, .base = OTPU_RA},
      {"slots", OTPU_W4, IN_TMEM, .base = OTPU_RB, .is_optional = true},
      {"x", OTPU_W5, IN_TMEM, .base = OTPU_RC, .is_optional = true},
      {"k", OTPU_W6, IN_TMEM, .base = OTPU_RD, .is_optional = true},
      {"ks", OTPU_STREAM_KS, STRIDE},
      {"out", OTPU_W7, IN_TMEM, .is_optional = true},
      {"zero", FLAG(OTPU_STREAM_ZERO)},
      {"from_tmem", FLAG(OTPU_STREAM_FROM_TMEM)},
      {"to_tmem", FLAG(OTPU_STREAM_TO_TMEM)},
      {"discard", FLAG(OTPU_STREAM_DISCARD)}}},
    {"MM",
     OTPU_MM,
     0xff,
     {{"format", OTPU_MM_FORMAT, LOCKSTEP_CHOICE, .choices = formats, .names_variant = true},
      {"out", OTPU_W3, IN_TMEM, .base = OTPU_RC},
      {"weights", OTPU_W1, IN_DRAM, .base = OTPU_RA},
      {"scales", OTPU_W2, IN_DRAM, .base = OTPU_RB, .is_shown = mm_uses_scales},
      {"m", OTPU_MM_M, LOCKSTEP_COUNT, .default_value = 1},
      {"n", OTPU_MM_N, LOCKSTEP_COUNT},
      {"kb", OTPU_MM_KB, LOCKSTEP_COUNT},
      {"ab", OTPU_MM_AB, SETTING},
      {"k0", OTPU_MM_K0, .is_optional = true},
      {"ors", OTPU_MM_ORS, STRIDE},
      {"rs", OTPU_W5, STRIDE},
      {"srs", OTPU_W7, STRIDE},
      {"unit", FLAG(OTPU_MM_UNIT)},
      {"acc", FLAG(OTPU_MM_ACC)},
      {"rmax", FLAG(OTPU_MM_RMAX)},
      {"ascale", FLAG(OTPU_MM_ASCALE)},
      {"pair", FLAG(OTPU_MM_PAIR)},
      {"rsc", FLAG(OTPU_MM_RSC)}}},
    {"QACT",
     OTPU_QACT,
     0xff,
     {{"src", OTPU_W1, IN_TMEM, .base = OTPU_RA},
      {"rows", OTPU_QACT_ROWS, LOCKSTEP_COUNT, .default_value = 1},
      {"kb", OTPU_QACT_KB, LOCKSTEP_COUNT},
      {"ab", OTPU_QACT_AB, SETTING},
      {"srs", OTPU_W3, STRIDE},
      {"row", FLAG(OTPU_QACT_ROW)},
      {"dup", FLAG(OTPU_QACT_DUP)},
      {"cscale", FLAG(OTPU_QACT_CSCALE)},
      {"cscale_at", OTPU_W4, IN_TMEM, .is_optional = true},
      {"rscale", FLAG(OTPU_QACT_RSCALE)},
      {"rscale_at", OTPU_W5, IN_TMEM, .is_optional = true}}},
    {"QST",
     OTPU_QST,
     0xff,
     {{"dst", OTPU_W2, IN_DRAM, .base = OTPU_RB},
      {"scales", OTPU_W3, IN_DRAM, .base = OTPU_RC},
      {"src", OTPU_W1, IN_TMEM, .base = OTPU_RA},
      {"rows", OTPU_QST_ROWS, LOCKSTEP_COUNT, .default_value = 1},
      {"kb", OTPU_QST_KB, LOCKSTEP_COUNT},
      {"srs", OTPU_W5, STRIDE},
      {"drs", OTPU_W6, STRIDE},
      {"step", OTPU_W7, STRIDE, .default_value = 1},
      {"row", FLAG(OTPU_QST_ROW)},
      {"half", FLAG(OTPU_QST_HALF)}}},
    {"VOP",
     OTPU_VOP,
     0xff,
     {{"function", OTPU_VOP_FUNCTION, LOCKSTEP_CHOICE, .choices = functions, .names_variant = true,
       .is_kept = true},
      {"dst", OTPU_W1, IN_TMEM, .base = OTPU_RA},
      {"a", OTPU_W2, IN_TMEM, .base = OTPU_RB, .is_shown = vop_uses_a},
      {"b", OTPU_W3, IN_TMEM, .base = OTPU_RC, .is_shown = vop_uses_b},
      {"bmode", OTPU_VOP_BMODE, LOCKSTEP_CHOICE, .choices = bmodes, .is_optional = true,
       .is_kept = true},
      {"imm", OTPU_W7, LOCKSTEP_FP32, .base = OTPU_RD, .is_shown = vop_uses_immediate},
      {"rows", OTPU_VOP_ROWS, LOCKSTEP_COUNT, .default_value = 1},
      {"cols", OTPU_VOP_COLS, LOCKSTEP_COUNT},
      {"drs", OTPU_VOP_DRS, STRIDE},
      {"ars", OTPU_VOP_ARS, STRIDE},
      {"brs", OTPU_VOP_BRS, STRIDE},
      {"scalar_gate", FLAG(OTPU_OUTER_SCALAR_GATE)},
      {"unit_gate", FLAG(OTPU_OUTER_UNIT_GATE)}}},
    {"GATHER",
     OTPU_GATHER,
     0xff,
     {{"dst", OTPU_W2, IN_TMEM, .base = OTPU_RB},
      {"src", OTPU_W1, IN_TMEM, .base = OTPU_RA},
      {"rows", OTPU_GATHER_ROWS, LOCKSTEP_COUNT, .default_value = 1},
      {"cols", OTPU_GATHER_COLS, LOCKSTEP_COUNT},
      {"srs", OTPU_W4, STRIDE},
      {"drs", OTPU_W5, STRIDE},
      {"slice_stride", OTPU_W6, STRIDE}},
     .role = LOCKSTEP_ROLE_COLLECTIVE},
    {"UNKNOWN",
     0,
     0,
     {{"opcode", OTPU_OPCODE, .is_hex = true, .is_kept = true}},
     .is_never_drawn = true},
    {0}};
