// Names for the numbers in an openTPU instruction, and where each packed field lies.
#ifndef SIM_OTPU_ENCODING_H
#define SIM_OTPU_ENCODING_H

#include <stdbool.h>

#include "sim/bit_field.h"

enum { OTPU_WORDS = 8, OTPU_REGISTERS = 16, OTPU_ARGUMENTS = 8, OTPU_LOOP_DEPTH = 4 };

enum {
    OTPU_NOP = 0x00,
    OTPU_HALT = 0x01,
    OTPU_LI = 0x02,
    OTPU_ADDI = 0x03,
    OTPU_LOOP = 0x04,
    OTPU_BAR = 0x05,
    OTPU_RLD = 0x06,
    OTPU_WAITW = 0x07,
    OTPU_LD = 0x10,
    OTPU_ST = 0x11,
    OTPU_DSTEP = 0x12,
    OTPU_STREAM = 0x13,
    OTPU_MM = 0x20,
    OTPU_QACT = 0x21,
    OTPU_QST = 0x22,
    OTPU_VOP = 0x30,
    OTPU_GATHER = 0x40
};

// Flags, as masks of the 8-bit flags field.
enum { OTPU_HALT_CHAIN = 1 };
enum { OTPU_RLD_RAW = 1, OTPU_RLD_MUL = 2, OTPU_RLD_BOUND = 4 };
enum { OTPU_WAITW_EQ = 0, OTPU_WAITW_NE = 1, OTPU_WAITW_GE = 2 };
enum {
    OTPU_MM_UNIT = 1,
    OTPU_MM_ACC = 2,
    OTPU_MM_RMAX = 4,
    OTPU_MM_ASCALE = 8,
    OTPU_MM_PAIR = 64,
    OTPU_MM_RSC = 128
};
enum { OTPU_QACT_ROW = 1, OTPU_QACT_CSCALE = 2, OTPU_QACT_RSCALE = 4, OTPU_QACT_DUP = 8 };
enum { OTPU_QST_ROW = 1, OTPU_QST_HALF = 2 };
enum { OTPU_OUTER_SCALAR_GATE = 1, OTPU_OUTER_UNIT_GATE = 2 };
enum { OTPU_DSTEP_ZERO = 1 };
enum {
    OTPU_STREAM_ZERO = 1,
    OTPU_STREAM_FROM_TMEM = 2,
    OTPU_STREAM_TO_TMEM = 4,
    OTPU_STREAM_DISCARD = 8
};

enum { OTPU_INT8, OTPU_INT4, OTPU_FP4, OTPU_NVFP4 }; // OTPU_MM_FORMAT

enum { // OTPU_VOP_FUNCTION
    OTPU_VOP_ADD,
    OTPU_VOP_SUB,
    OTPU_VOP_RSUB,
    OTPU_VOP_MUL,
    OTPU_VOP_MAX,
    OTPU_VOP_MIN,
    OTPU_VOP_OUTER,
    OTPU_VOP_COPY = 8,
    OTPU_VOP_EXP2,
    OTPU_VOP_RECIP,
    OTPU_VOP_RSQRT,
    OTPU_VOP_ABS,
    OTPU_VOP_FILL,
    OTPU_VOP_EXP2SUB,
    OTPU_VOP_LOG2,
    OTPU_VOP_RSUM,
    OTPU_VOP_RMAX,
    OTPU_VOP_RSSQ,
    OTPU_VOP_RDOT,
    OTPU_VOP_ARGMAX,
    OTPU_VOP_FUNCTIONS
};
enum { OTPU_B_FULL, OTPU_B_ROW, OTPU_B_COLUMN, OTPU_B_IMMEDIATE }; // OTPU_VOP_BMODE

static inline bool otpu_vop_is_known(unsigned function) {
    return function < OTPU_VOP_FUNCTIONS && function != OTPU_VOP_OUTER + 1;
}

static inline bool otpu_vop_uses_b(unsigned function) {
    return function <= OTPU_VOP_OUTER || function == OTPU_VOP_FILL ||
           function == OTPU_VOP_EXP2SUB || function == OTPU_VOP_RDOT;
}

static inline bool otpu_vop_is_reduction(unsigned function) {
    return function >= OTPU_VOP_RSUM;
}

// The words written for each row.
static inline uint32_t otpu_vop_results(unsigned function, uint32_t cols) {
    return function == OTPU_VOP_ARGMAX ? 2 : otpu_vop_is_reduction(function) ? 1 : cols;
}

enum { OTPU_DSTEP_MAX_SIZE = 256 };

static inline bool otpu_is_dstep_shape(uint32_t rows, uint32_t cols) {
    return rows && rows <= OTPU_DSTEP_MAX_SIZE && cols && cols <= OTPU_DSTEP_MAX_SIZE &&
           cols % 64 == 0;
}

// Each is 0xWWLLBB, as bit_field.h describes.
typedef enum {
    OTPU_OPCODE = 0x000008,
    OTPU_RA = 0x000804,
    OTPU_RB = 0x000c04,
    OTPU_RC = 0x001004,
    OTPU_RD = 0x001404,
    OTPU_FLAGS = 0x001808,
    OTPU_W1 = 0x010020,
    OTPU_W2 = 0x020020,
    OTPU_W3 = 0x030020,
    OTPU_W4 = 0x040020,
    OTPU_W5 = 0x050020,
    OTPU_W6 = 0x060020,
    OTPU_W7 = 0x070020,

    OTPU_WAITW_COMPARISON = 0x001802,
    OTPU_GATHER_ROWS = 0x030010,
    OTPU_GATHER_COLS = 0x031010,
    OTPU_MM_FORMAT = 0x001c02,
    OTPU_MM_N = 0x040010,
    OTPU_MM_KB = 0x041008,
    OTPU_MM_K0 = 0x041808,
    OTPU_MM_ORS = 0x060010,
    OTPU_MM_M = 0x061008,
    OTPU_MM_AB = 0x061808,
    OTPU_QACT_ROWS = 0x020008,
    OTPU_QACT_AB = 0x020808,
    OTPU_QACT_KB = 0x021010,
    OTPU_QST_ROWS = 0x040010,
    OTPU_QST_KB = 0x041010,
    OTPU_VOP_ROWS = 0x040010,
    OTPU_VOP_COLS = 0x041010,
    OTPU_VOP_DRS = 0x050010,
    OTPU_VOP_ARS = 0x051010,
    OTPU_VOP_BRS = 0x060010,
    OTPU_VOP_FUNCTION = 0x061008,
    OTPU_VOP_BMODE = 0x061802,
    OTPU_DSTEP_ROWS = 0x040010,
    OTPU_DSTEP_COLS = 0x041010,
    OTPU_STREAM_DESCRIPTOR = 0x010010,
    OTPU_STREAM_KS = 0x011010
} otpu_field;

static inline uint32_t otpu_field_maximum(otpu_field field) {
    return bit_field_maximum(field);
}

static inline uint32_t otpu_get(const uint32_t *words, otpu_field field) {
    return bit_field_get(words, field);
}

static inline void otpu_set(uint32_t *words, otpu_field field, uint32_t value) {
    bit_field_set(words, field, value);
}

#endif
