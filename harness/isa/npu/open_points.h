// What the NPU's specification leaves open, and which of it an instruction relies on.
#ifndef HARNESS_ISA_NPU_OPEN_POINTS_H
#define HARNESS_ISA_NPU_OPEN_POINTS_H

#include "harness/include/lockstep_isa.h"
#include "sim/npu/encoding.h"

enum {
    OPEN_RESET_WEIGHT = 1 << 0,
    OPEN_RESET_ACTIVATION = 1 << 1,
    OPEN_RESET_BANK = 1 << 2,
    OPEN_RESET_PRECISION = 1 << 3,
    OPEN_RESET_ACC = 1 << 4,
    OPEN_IGNORED_ENCODINGS = 1 << 5,
    OPEN_WRAP_AROUND = 1 << 6,
    ALL_LANES = (1 << NPU_LANES) - 1
};

// Each adds at most 2^30, so fewer computations than this cannot wrap at 48 bits.
enum { NPU_WRAPPING_STEPS = 1 << 17 };

extern const char *const npu_open_points[];

// What a program has set since a reset. All zero is nothing. Masks have a bit for each row or
// column. Which bank is which never shows in a result, so no program relies on OPEN_RESET_BANK.
typedef struct {
    bool has_precision, has_accumulators;
    unsigned precision;
    uint16_t active_rows[NPU_LANES], inactive_rows[NPU_LANES]; // Loaded weights, by column.
    uint16_t loaded_activations, nonzero_activations;
} npu_facts;

void npu_facts_update(npu_facts *known, uint32_t word);
// The reset values on which a computation's products in this column depend.
unsigned npu_column_relies_on(const npu_facts *known, unsigned column);

unsigned npu_relies_on(const lockstep_case *source);

#endif
