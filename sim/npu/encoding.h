// The fields of an NPU instruction word.
#ifndef SIM_NPU_ENCODING_H
#define SIM_NPU_ENCODING_H

#include <stdint.h>

enum { NPU_OPCODE = 0x6b, NPU_LANES = 16 };

enum {
    NPU_LOAD_W,
    NPU_LOAD_A,
    NPU_COMPUTE,
    NPU_COMPUTE_ACC,
    NPU_SWAP,
    NPU_SET_PREC,
    NPU_RESERVED, // Command 110, and any word with another opcode: taken, and does nothing.
    NPU_NOP
};

enum { NPU_INT8, NPU_INT16 };

static inline unsigned npu_command(uint32_t word) {
    return (word & 0x7f) == NPU_OPCODE ? word >> 7 & 7 : NPU_RESERVED;
}

static inline unsigned npu_row(uint32_t word) {
    return word >> 10 & 15;
}

static inline unsigned npu_column(uint32_t word) {
    return word >> 14 & 15;
}

// SET_PREC's operand, which is the low bit of the row.
static inline unsigned npu_precision(uint32_t word) {
    return word >> 10 & 1;
}

static inline int16_t npu_data(uint32_t word, unsigned precision) {
    return (int16_t)(precision == NPU_INT16 ? (int32_t)word >> 18 : (int32_t)(word << 6) >> 24);
}

// Keeps the low 14 bits of `data`.
static inline uint32_t npu_encode(unsigned command, unsigned row, unsigned column, int32_t data) {
    return NPU_OPCODE | command << 7 | row << 10 | column << 14 | (uint32_t)data << 18;
}

#endif
