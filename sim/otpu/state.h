// The architectural state. Private to the model.
#ifndef SIM_OTPU_STATE_H
#define SIM_OTPU_STATE_H

#include "sim/otpu/kernels.h"
#include "sim/otpu/otpu.h"
#include "sim/support/alloc.h"

enum { RULE_BYTES = 200, SCRATCH_BUFFERS = 10 };

typedef struct {
    uint64_t first, last; // The body.
    uint32_t count, iteration;
} loop_frame;

typedef struct {
    uint32_t registers[OTPU_REGISTERS], arguments[OTPU_ARGUMENTS];
    uint64_t pc; // A skipped loop can take it past 2^32.
    loop_frame loops[OTPU_LOOP_DEPTH];
    uint32_t loop_depth;
    bool is_running;
    bool is_released; // Its collective has run, and only its own writes are left.

    uint32_t *program;
    size_t program_length, program_capacity; // In instructions.
    uint32_t *tmem;
    int8_t *act;
    otpu_scale *scales;
    sparse_memory *dram;
    char rule[RULE_BYTES];
} slice_state;

struct otpu_model {
    otpu_config config;
    const kernel_set *kernels;
    slice_state slices[OTPU_MAX_SLICES];
    byte_buffer gathered; // What every slice gave to the GATHER that has run.
    byte_buffer scratch[SCRATCH_BUFFERS];
};

// Resets the pc, loops and registers, and returns room for the program.
uint32_t *slice_begin_program(slice_state *slice, size_t length);

// NULL if the slice is halted or has no instruction at its pc.
static inline const uint32_t *slice_next_words(const otpu_model *model, const slice_state *slice) {
    bool is_present = slice->is_running && slice->pc < slice->program_length &&
                      slice->program_length <= model->config.imem_words / OTPU_WORDS;
    return is_present ? slice->program + slice->pc * OTPU_WORDS : NULL;
}

// {x}+wN, the only sum that wraps.
static inline uint32_t slice_sum(const slice_state *slice, const uint32_t *words, otpu_field base,
                                 unsigned word) {
    return slice->registers[otpu_get(words, base)] + words[word];
}

// Where a block's record lies in `scales`; its bytes are at D times this in `act`.
static inline size_t act_record(const otpu_config *config, size_t row, size_t block) {
    return row * config->act_blocks + block;
}

#endif
