#include "harness/isa/npu/open_points.h"

#include <stdlib.h>
#include <string.h>

#include "sim/npu/npu.h"

const char *const npu_open_points[] = {
    "reset-weight", "reset-activation",  "reset-bank",  "reset-precision",
    "reset-acc",    "ignored-encodings", "wrap-around", NULL};

static void swap_banks(npu_facts *known) {
    npu_facts before = *known;
    memcpy(known->active_rows, before.inactive_rows, sizeof before.inactive_rows);
    memcpy(known->inactive_rows, before.active_rows, sizeof before.active_rows);
}

void npu_facts_update(npu_facts *known, uint32_t word) {
    uint16_t lane = (uint16_t)(1 << npu_column(word));
    switch (npu_command(word)) {
    case NPU_LOAD_W:
        known->inactive_rows[npu_column(word)] |= (uint16_t)(1 << npu_row(word));
        break;
    case NPU_LOAD_A:
        known->loaded_activations |= lane;
        known->nonzero_activations &= (uint16_t)~lane;
        if (npu_data(word, known->precision))
            known->nonzero_activations |= lane;
        break;
    case NPU_COMPUTE:
        known->has_accumulators = true;
        break;
    case NPU_SWAP:
        swap_banks(known);
        break;
    case NPU_SET_PREC:
        known->has_precision = true;
        known->precision = npu_precision(word);
        break;
    default:
        break;
    }
}

// Weights that were never loaded do no harm where the activation is zero.
unsigned npu_column_relies_on(const npu_facts *known, unsigned column) {
    if (!(known->loaded_activations >> column & 1))
        return OPEN_RESET_ACTIVATION;
    bool reads_unloaded =
        known->nonzero_activations >> column & 1 && known->active_rows[column] != ALL_LANES;
    return reads_unloaded ? OPEN_RESET_WEIGHT : 0;
}

static unsigned word_relies_on(const npu_facts *known, uint32_t word) {
    unsigned command = npu_command(word), points = 0;
    if (command == NPU_RESERVED)
        return OPEN_IGNORED_ENCODINGS;
    if (command == NPU_LOAD_W || command == NPU_LOAD_A)
        return known->has_precision || npu_data(word, NPU_INT8) == npu_data(word, NPU_INT16)
                   ? 0
                   : OPEN_RESET_PRECISION;
    if (command != NPU_COMPUTE && command != NPU_COMPUTE_ACC)
        return 0;
    for (unsigned column = 0; column < NPU_LANES; column++)
        points |= npu_column_relies_on(known, column);
    return command == NPU_COMPUTE_ACC && !known->has_accumulators ? points | OPEN_RESET_ACC
                                                                  : points;
}

// One step adds at most 2^30, so only a wrap moves an accumulator by half of its range.
static bool step_wraps(npu_model *model, uint32_t word) {
    int64_t before[NPU_LANES];
    memcpy(before, model->accumulators, sizeof before);
    npu_step(model, word, NULL);
    bool wraps = false;
    for (unsigned row = 0; npu_command(word) == NPU_COMPUTE_ACC && row < NPU_LANES; row++)
        wraps |= llabs(model->accumulators[row] - before[row]) >> 47 != 0;
    return wraps;
}

unsigned npu_relies_on(const lockstep_case *source) {
    unsigned points = 0;
    for (size_t run = 0; run < lockstep_case_runs(source); run++) {
        npu_facts known = {0};
        npu_model model = {0};
        size_t count;
        const uint32_t *words = lockstep_case_program(source, run, 0, &count);
        for (size_t i = 0; i < count; i++) {
            points |= word_relies_on(&known, words[i]);
            npu_facts_update(&known, words[i]);
            if (count >= NPU_WRAPPING_STEPS && step_wraps(&model, words[i]))
                points |= OPEN_WRAP_AROUND;
        }
    }
    return points;
}
