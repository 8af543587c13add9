// openTPU's assembly language. TMEM addresses are shown in decimal, DRAM addresses in hex.
#include "harness/isa/syntax.h"
#include "harness/isa/otpu/text.h"
#include "sim/otpu/encoding.h"

// The one-bit field of a mask of the flags.
#define FLAG(mask) ((24U + __builtin_ctz(mask)) << 8 | 1)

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

static const syntax_form forms[] = {
    {"NOP", OTPU_NOP, .mask = 0xff},
    {"HALT",
     OTPU_HALT,
     0xff,
     {{"chain", SYNTAX_FLAG, .field = FLAG(OTPU_HALT_CHAIN)},
      {"program", SYNTAX_REGISTER, OTPU_RA, .is_shown = is_chain},
      {"count", SYNTAX_REGISTER, OTPU_RB, .is_shown = is_chain}}},
    {"LI",
     OTPU_LI,
     0xff,
     {{"rd", SYNTAX_REGISTER, OTPU_RD, .is_shown = syntax_always},
      {"value", SYNTAX_SIGNED, OTPU_W1, .is_shown = syntax_always}}},
    {"ADDI",
     OTPU_ADDI,
     0xff,
     {{"rd", SYNTAX_REGISTER, OTPU_RD, .is_shown = syntax_always},
      {"value", SYNTAX_SIGNED, OTPU_W1, .base = OTPU_RA, .is_shown = syntax_always}}},
    {"LOOP",
     OTPU_LOOP,
     0xff,
     {{"count", SYNTAX_DECIMAL, OTPU_W2, .base = OTPU_RA, .is_shown = syntax_always},
      {"body", SYNTAX_DECIMAL, OTPU_W1, .is_shown = syntax_always}}},
    {"BAR", OTPU_BAR, .mask = 0xff},
    {"RLD",
     OTPU_RLD,
     0xff,
     {{"rd", SYNTAX_REGISTER, OTPU_RD, .is_shown = syntax_always},
      {"src", SYNTAX_DECIMAL, OTPU_W1, .base = OTPU_RA, .is_shown = syntax_always},
      {"raw", SYNTAX_FLAG, .field = FLAG(OTPU_RLD_RAW)},
      {"mul", SYNTAX_FLAG, .field = FLAG(OTPU_RLD_MUL)},
      {"by", SYNTAX_DECIMAL, OTPU_W2, .base = OTPU_RB},
      {"bound", SYNTAX_FLAG, .field = FLAG(OTPU_RLD_BOUND)},
      {"min", SYNTAX_DECIMAL, .field = OTPU_W3},
      {"max", SYNTAX_DECIMAL, .field = OTPU_W4}}},
    {"WAITW",
     OTPU_WAITW,
     0xff,
     {{"dst", SYNTAX_DECIMAL, OTPU_W2, .base = OTPU_RB, .is_shown = syntax_always},
      {"src", SYNTAX_HEX, OTPU_W1, .base = OTPU_RA, .is_shown = syntax_always},
      {"mask", SYNTAX_HEX, OTPU_W4, .default_value = UINT32_MAX},
      {"compare", SYNTAX_CHOICE, OTPU_WAITW_COMPARISON, .is_shown = syntax_always,
       .choices = comparisons},
      {"value", SYNTAX_HEX, OTPU_W3, .base = OTPU_RC, .is_shown = syntax_always},
      {"poll", SYNTAX_DECIMAL, .field = OTPU_W5},
      {"timeout", SYNTAX_DECIMAL, .field = OTPU_W6}}},
    {"LD",
     OTPU_LD,
     0xff,
     {{"dst", SYNTAX_DECIMAL, OTPU_W2, .base = OTPU_RB, .is_shown = syntax_always},
      {"src", SYNTAX_HEX, OTPU_W1, .base = OTPU_RA, .is_shown = syntax_always},
      {"words", SYNTAX_DECIMAL, OTPU_W3, .is_shown = syntax_always}}},
    {"ST",
     OTPU_ST,
     0xff,
     {{"dst", SYNTAX_HEX, OTPU_W1, .base = OTPU_RA, .is_shown = syntax_always},
      {"src", SYNTAX_DECIMAL, OTPU_W2, .base = OTPU_RB, .is_shown = syntax_always},
      {"words", SYNTAX_DECIMAL, OTPU_W3, .is_shown = syntax_always}}},
    {"DSTEP",
     OTPU_DSTEP,
     0xff,
     {{"state", SYNTAX_HEX, OTPU_W1, .base = OTPU_RA, .is_shown = syntax_always},
      {"rows", SYNTAX_DECIMAL, OTPU_DSTEP_ROWS, .is_shown = syntax_always, .default_value = 1},
      {"cols", SYNTAX_DECIMAL, OTPU_DSTEP_COLS, .is_shown = syntax_always},
      {"qk", SYNTAX_DECIMAL, OTPU_W2, .base = OTPU_RB, .is_shown = syntax_always},
      {"v", SYNTAX_DECIMAL, OTPU_W3, .base = OTPU_RC, .is_shown = syntax_always},
      {"e", SYNTAX_DECIMAL, OTPU_W5, .is_shown = syntax_always},
      {"beta_offset", SYNTAX_DECIMAL, OTPU_W7, .is_shown = syntax_always},
      {"out", SYNTAX_DECIMAL, OTPU_W6, .is_shown = syntax_always},
      {"zero", SYNTAX_FLAG, .field = FLAG(OTPU_DSTEP_ZERO)}}},
    {"STREAM",
     OTPU_STREAM,
     0xff,
     {{"desc", SYNTAX_DECIMAL, OTPU_STREAM_DESCRIPTOR, .is_shown = syntax_always},
      {"dst", SYNTAX_HEX, OTPU_W3, .base = OTPU_RA, .is_shown = syntax_always},
      {"src", SYNTAX_HEX, OTPU_W2, .base = OTPU_RA, .is_shown = syntax_always},
      {"slots", SYNTAX_DECIMAL, OTPU_W4, .base = OTPU_RB},
      {"x", SYNTAX_DECIMAL, OTPU_W5, .base = OTPU_RC},
      {"k", SYNTAX_DECIMAL, OTPU_W6, .base = OTPU_RD},
      {"ks", SYNTAX_DECIMAL, .field = OTPU_STREAM_KS},
      {"out", SYNTAX_DECIMAL, .field = OTPU_W7},
      {"zero", SYNTAX_FLAG, .field = FLAG(OTPU_STREAM_ZERO)},
      {"from_tmem", SYNTAX_FLAG, .field = FLAG(OTPU_STREAM_FROM_TMEM)},
      {"to_tmem", SYNTAX_FLAG, .field = FLAG(OTPU_STREAM_TO_TMEM)},
      {"discard", SYNTAX_FLAG, .field = FLAG(OTPU_STREAM_DISCARD)}}},
    {"MM",
     OTPU_MM,
     0xff,
     {{"format", SYNTAX_CHOICE, OTPU_MM_FORMAT, .is_shown = syntax_always, .choices = formats},
      {"out", SYNTAX_DECIMAL, OTPU_W3, .base = OTPU_RC, .is_shown = syntax_always},
      {"weights", SYNTAX_HEX, OTPU_W1, .base = OTPU_RA, .is_shown = syntax_always},
      {"scales", SYNTAX_HEX, OTPU_W2, .base = OTPU_RB, .is_shown = mm_uses_scales},
      {"m", SYNTAX_DECIMAL, OTPU_MM_M, .is_shown = syntax_always, .default_value = 1},
      {"n", SYNTAX_DECIMAL, OTPU_MM_N, .is_shown = syntax_always},
      {"kb", SYNTAX_DECIMAL, OTPU_MM_KB, .is_shown = syntax_always},
      {"ab", SYNTAX_DECIMAL, .field = OTPU_MM_AB},
      {"k0", SYNTAX_DECIMAL, .field = OTPU_MM_K0},
      {"ors", SYNTAX_DECIMAL, .field = OTPU_MM_ORS},
      {"rs", SYNTAX_DECIMAL, .field = OTPU_W5},
      {"srs", SYNTAX_DECIMAL, .field = OTPU_W7},
      {"unit", SYNTAX_FLAG, .field = FLAG(OTPU_MM_UNIT)},
      {"acc", SYNTAX_FLAG, .field = FLAG(OTPU_MM_ACC)},
      {"rmax", SYNTAX_FLAG, .field = FLAG(OTPU_MM_RMAX)},
      {"ascale", SYNTAX_FLAG, .field = FLAG(OTPU_MM_ASCALE)},
      {"pair", SYNTAX_FLAG, .field = FLAG(OTPU_MM_PAIR)},
      {"rsc", SYNTAX_FLAG, .field = FLAG(OTPU_MM_RSC)}}},
    {"QACT",
     OTPU_QACT,
     0xff,
     {{"src", SYNTAX_DECIMAL, OTPU_W1, .base = OTPU_RA, .is_shown = syntax_always},
      {"rows", SYNTAX_DECIMAL, OTPU_QACT_ROWS, .is_shown = syntax_always, .default_value = 1},
      {"kb", SYNTAX_DECIMAL, OTPU_QACT_KB, .is_shown = syntax_always},
      {"ab", SYNTAX_DECIMAL, .field = OTPU_QACT_AB},
      {"srs", SYNTAX_DECIMAL, .field = OTPU_W3},
      {"row", SYNTAX_FLAG, .field = FLAG(OTPU_QACT_ROW)},
      {"dup", SYNTAX_FLAG, .field = FLAG(OTPU_QACT_DUP)},
      {"cscale", SYNTAX_FLAG, .field = FLAG(OTPU_QACT_CSCALE)},
      {"cscale_at", SYNTAX_DECIMAL, .field = OTPU_W4},
      {"rscale", SYNTAX_FLAG, .field = FLAG(OTPU_QACT_RSCALE)},
      {"rscale_at", SYNTAX_DECIMAL, .field = OTPU_W5}}},
    {"QST",
     OTPU_QST,
     0xff,
     {{"dst", SYNTAX_HEX, OTPU_W2, .base = OTPU_RB, .is_shown = syntax_always},
      {"scales", SYNTAX_HEX, OTPU_W3, .base = OTPU_RC, .is_shown = syntax_always},
      {"src", SYNTAX_DECIMAL, OTPU_W1, .base = OTPU_RA, .is_shown = syntax_always},
      {"rows", SYNTAX_DECIMAL, OTPU_QST_ROWS, .is_shown = syntax_always, .default_value = 1},
      {"kb", SYNTAX_DECIMAL, OTPU_QST_KB, .is_shown = syntax_always},
      {"srs", SYNTAX_DECIMAL, .field = OTPU_W5},
      {"drs", SYNTAX_DECIMAL, .field = OTPU_W6},
      {"step", SYNTAX_DECIMAL, OTPU_W7, .default_value = 1},
      {"row", SYNTAX_FLAG, .field = FLAG(OTPU_QST_ROW)},
      {"half", SYNTAX_FLAG, .field = FLAG(OTPU_QST_HALF)}}},
    {"VOP",
     OTPU_VOP,
     0xff,
     {{"function", SYNTAX_CHOICE, OTPU_VOP_FUNCTION, .is_shown = syntax_always,
       .choices = functions},
      {"dst", SYNTAX_DECIMAL, OTPU_W1, .base = OTPU_RA, .is_shown = syntax_always},
      {"a", SYNTAX_DECIMAL, OTPU_W2, .base = OTPU_RB, .is_shown = vop_uses_a},
      {"b", SYNTAX_DECIMAL, OTPU_W3, .base = OTPU_RC, .is_shown = vop_uses_b},
      {"bmode", SYNTAX_CHOICE, OTPU_VOP_BMODE, .choices = bmodes},
      {"imm", SYNTAX_FP32, OTPU_W7, .base = OTPU_RD, .is_shown = vop_uses_immediate},
      {"rows", SYNTAX_DECIMAL, OTPU_VOP_ROWS, .is_shown = syntax_always, .default_value = 1},
      {"cols", SYNTAX_DECIMAL, OTPU_VOP_COLS, .is_shown = syntax_always},
      {"drs", SYNTAX_DECIMAL, .field = OTPU_VOP_DRS},
      {"ars", SYNTAX_DECIMAL, .field = OTPU_VOP_ARS},
      {"brs", SYNTAX_DECIMAL, .field = OTPU_VOP_BRS},
      {"scalar_gate", SYNTAX_FLAG, .field = FLAG(OTPU_OUTER_SCALAR_GATE)},
      {"unit_gate", SYNTAX_FLAG, .field = FLAG(OTPU_OUTER_UNIT_GATE)}}},
    {"GATHER",
     OTPU_GATHER,
     0xff,
     {{"dst", SYNTAX_DECIMAL, OTPU_W2, .base = OTPU_RB, .is_shown = syntax_always},
      {"src", SYNTAX_DECIMAL, OTPU_W1, .base = OTPU_RA, .is_shown = syntax_always},
      {"rows", SYNTAX_DECIMAL, OTPU_GATHER_ROWS, .is_shown = syntax_always, .default_value = 1},
      {"cols", SYNTAX_DECIMAL, OTPU_GATHER_COLS, .is_shown = syntax_always},
      {"srs", SYNTAX_DECIMAL, .field = OTPU_W4},
      {"drs", SYNTAX_DECIMAL, .field = OTPU_W5},
      {"slice_stride", SYNTAX_DECIMAL, .field = OTPU_W6}}},
    {"UNKNOWN", 0, 0, {{"opcode", SYNTAX_HEX, OTPU_OPCODE, .is_shown = syntax_always}}},
};

static const syntax language = {OTPU_WORDS, forms};

const char *isa_otpu_mnemonic(const uint32_t *words) {
    return syntax_form_of(&language, words)->mnemonic;
}

void isa_otpu_variant(const uint32_t *words, char text[ISA_TEXT_BYTES]) {
    const char *detail = NULL;
    if (otpu_get(words, OTPU_OPCODE) == OTPU_MM)
        detail = formats[otpu_get(words, OTPU_MM_FORMAT)];
    if (otpu_get(words, OTPU_OPCODE) == OTPU_VOP)
        detail = syntax_choice_name(functions, otpu_get(words, OTPU_VOP_FUNCTION));
    snprintf(text, ISA_TEXT_BYTES, "%s%s%s", isa_otpu_mnemonic(words), detail ? "." : "",
             detail ? detail : "");
}

void isa_otpu_disassemble(const uint32_t *words, char text[ISA_TEXT_BYTES]) {
    syntax_print(&language, words, text);
}

bool isa_otpu_assemble(const char *line, uint32_t *words, failure *why) {
    return syntax_parse(&language, line, words, why);
}
