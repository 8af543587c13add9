// A STREAM's descriptor, decoded from TMEM.
#ifndef SIM_OTPU_DESCRIPTOR_H
#define SIM_OTPU_DESCRIPTOR_H

#include "sim/otpu/state.h"

enum { DESCRIPTOR_HEADER_WORDS = 5, MAX_SCALAR_OPS = 15, STREAM_SLOTS = 4, STREAM_CONSTANTS = 4 };

enum { A_DOT_SLOT, A_DOT_SELF, A_DOT_CONSTANT, A_MAX };
enum { UPDATE_COPY, UPDATE_FULL, UPDATE_GATE, UPDATE_ADD };
enum { G_REGISTER, G_SLOT, G_CONSTANT, G_ONE };
enum { B_SLOT, B_CONSTANT, B_REGISTER };
// What a scalar op's x and y name; below SCALAR_A are the registers.
enum { SCALAR_A = 8, SCALAR_X, SCALAR_K0, SCALAR_ZERO = 14, SCALAR_ONE, SCALAR_OPERANDS };

typedef struct {
    uint32_t function; // The VOP function that does the same.
    uint32_t target, x, y;
} scalar_op;

typedef struct {
    uint32_t rows, cols, srs, drs;
    uint32_t a_en, a_op, a_idx, u_mode, g_src, g_idx, b_src, b_idx, d_reg, q_en, q_idx, out_p2;
    uint32_t op_count, rinit, rsave, q_self, o_reg_en, o_reg;
    scalar_op ops[MAX_SCALAR_OPS];
    // What is in use: a bit for each slot, and for each scalar operand.
    uint32_t slots_used, scalars_used;
} stream_descriptor;

// Decodes the descriptor of the STREAM in `words`. Returns the rule that it breaks, or NULL.
const char *descriptor_decode(const otpu_config *config, const slice_state *slice,
                              const uint32_t *words, stream_descriptor *descriptor);

static inline bool descriptor_uses_g(const stream_descriptor *descriptor) {
    return descriptor->u_mode == UPDATE_FULL || descriptor->u_mode == UPDATE_GATE;
}

static inline bool descriptor_uses_b(const stream_descriptor *descriptor) {
    return descriptor->u_mode == UPDATE_FULL || descriptor->u_mode == UPDATE_ADD;
}

static inline bool descriptor_has_output(const stream_descriptor *descriptor) {
    return descriptor->q_en || descriptor->o_reg_en;
}

#endif
