// What `shrink` and `bisect` must know of an instruction set in order to edit its programs.
#ifndef HARNESS_DEBUG_REWRITE_REWRITER_H
#define HARNESS_DEBUG_REWRITE_REWRITER_H

#include "harness/isa/isa.h"

enum { MOST_KNOBS = 24, MOST_REGISTERS = 16 };

// A field of an instruction in which less is simpler.
typedef struct {
    unsigned field; // As sim/bit_field.h names it.
    uint32_t minimum;
    uint32_t step; // Between the values worth trying; 0: only the minimum is.
} knob;

// Only `knobs` is required. The rest is for an ISA with control flow, registers and a DRAM.
typedef struct {
    size_t (*knobs)(const uint32_t *words, knob found[MOST_KNOBS]);
    // Makes it leave out the first rows and columns of its tile; false if it cannot.
    bool (*skip_ahead)(uint32_t *words, uint32_t rows, uint32_t columns);
    // Replaces each register operand by its value.
    void (*fold_registers)(uint32_t *words, const uint32_t *registers);

    bool (*is_collective)(const uint32_t *words);
    uint32_t (*loop_length)(const uint32_t *words); // 0 if it is no loop.
    void (*set_loop_length)(uint32_t *words, uint32_t length);

    // Each of these fills in zeroed words.
    void (*make_loop)(uint32_t *words, uint32_t length, uint32_t count);
    void (*make_halt)(uint32_t *words);
    void (*make_chain)(uint32_t *words, unsigned address_register, unsigned count_register);
    void (*make_constant)(uint32_t *words, unsigned target_register, uint32_t value);
    void (*make_load)(uint32_t *words, uint32_t dram_address, uint32_t address, uint32_t count);
    uint8_t scratchpad_space; // Of 32-bit words: what make_load fills, and a black box shows.
} rewriter;

extern const rewriter otpu_rewriter, npu_rewriter;

const rewriter *rewriter_for(const isa *set);

#endif
