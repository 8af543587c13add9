// The NPU's instructions and their operands.
#include "sim/npu/npu.h"

// A row gives its first members by position, and leaves out those that are zero.
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

#define COMMAND(number) .pattern = NPU_OPCODE | (number) << 7, .mask = 0x3ff

enum { ROW = LOCKSTEP_BITS(13, 10), COLUMN = LOCKSTEP_BITS(17, 14), DATA = LOCKSTEP_BITS(31, 18) };

static const char *const precisions[] = {"int8", "int16", NULL};

const lockstep_form npu_forms[] = {
    {"LOAD_W",
     COMMAND(NPU_LOAD_W),
     {{"row", ROW}, {"col", COLUMN}, {"data", DATA, LOCKSTEP_SIGNED}}},
    {"LOAD_A", COMMAND(NPU_LOAD_A), {{"col", COLUMN}, {"data", DATA, LOCKSTEP_SIGNED}}},
    {"COMPUTE", COMMAND(NPU_COMPUTE)},
    {"COMPUTE_ACC", COMMAND(NPU_COMPUTE_ACC)},
    {"SWAP", COMMAND(NPU_SWAP)},
    {"SET_PREC",
     COMMAND(NPU_SET_PREC),
     {{"precision", LOCKSTEP_BITS(10, 10), LOCKSTEP_CHOICE, .choices = precisions}}},
    {"NOP", COMMAND(NPU_NOP)},
    {0}};
