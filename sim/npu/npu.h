// A bit-exact model of npu.sv, the 16x16 multiply-accumulate array. It has no program and no
// faults: each word that the design takes is one call to npu_step.
#ifndef SIM_NPU_NPU_H
#define SIM_NPU_NPU_H

#include <stdbool.h>

#include "sim/effects.h"
#include "sim/instruction_table.h"
#include "sim/npu/encoding.h"

// The spaces of effects and of the back door, with the size of an element.
typedef enum {
    NPU_SPACE_WEIGHT,     // 2 bytes; bank * 256 + row * 16 + column
    NPU_SPACE_ACTIVATION, // 2
    NPU_SPACE_BANK,       // 1
    NPU_SPACE_PRECISION,  // 1
    NPU_SPACE_ACC,        // 8
    NPU_SPACE_RESULT      // 4; the lanes handed over after a COMPUTE. Not stored.
} npu_space;

extern const lockstep_form npu_forms[]; // Ends with a zeroed one.

// All zero is the state after a reset.
typedef struct {
    int16_t weights[2][NPU_LANES][NPU_LANES];
    int16_t activations[NPU_LANES];
    int64_t accumulators[NPU_LANES]; // 48 bits, sign-extended.
    uint8_t active_bank, precision;
} npu_model;

// Executes one word, and appends what it read and wrote to `record` unless that is NULL.
void npu_step(npu_model *model, uint32_t word, effects *record);

// The state by space and address; false, and no effect, if the range leaves a stored space.
// A write keeps as many bits as the design has.
bool npu_read(const npu_model *model, npu_space space, uint64_t address, size_t count,
              void *values);
bool npu_write(npu_model *model, npu_space space, uint64_t address, size_t count,
               const void *values);

#endif
