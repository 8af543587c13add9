#include "sim/npu/npu.h"

#include <string.h>

enum { BANK_WEIGHTS = NPU_LANES * NPU_LANES, ACCUMULATOR_SPARE_BITS = 64 - 48 };

static const struct {
    size_t offset, count, element_bytes;
} arrays[] = {
    [NPU_SPACE_WEIGHT] = {offsetof(npu_model, weights), 2 * (size_t)BANK_WEIGHTS, sizeof(int16_t)},
    [NPU_SPACE_ACTIVATION] = {offsetof(npu_model, activations), NPU_LANES, sizeof(int16_t)},
    [NPU_SPACE_BANK] = {offsetof(npu_model, active_bank), 1, 1},
    [NPU_SPACE_PRECISION] = {offsetof(npu_model, precision), 1, 1},
    [NPU_SPACE_ACC] = {offsetof(npu_model, accumulators), NPU_LANES, sizeof(int64_t)},
};

static size_t byte_offset(npu_space space, uint64_t address) {
    return arrays[space].offset + address * arrays[space].element_bytes;
}

static int64_t wrap_accumulator(int64_t value) {
    return (int64_t)((uint64_t)value << ACCUMULATOR_SPARE_BITS) >> ACCUMULATOR_SPARE_BITS;
}

static inline void store(npu_model *model, effects *record, npu_space space, uint64_t address,
                         const void *values, uint32_t count) {
    size_t element_bytes = arrays[space].element_bytes;
    memcpy((char *)model + byte_offset(space, address), values, count * element_bytes);
    effects_add_write(record, space, (unsigned)element_bytes, address, values, count);
}

static void record_read(effects *record, npu_space space, uint64_t address, uint64_t count) {
    effects_add_read(record, (effects_region){address, 0, count, 1, (uint8_t)space});
}

static void load(npu_model *model, uint32_t word, effects *record, npu_space space,
                 unsigned address) {
    int16_t data = npu_data(word, model->precision);
    record_read(record, NPU_SPACE_PRECISION, 0, 1);
    store(model, record, space, address, &data, 1);
}

static void compute(npu_model *model, bool accumulates, effects *record) {
    int64_t sums[NPU_LANES];
    uint32_t results[NPU_LANES];
    for (unsigned r = 0; r < NPU_LANES; r++) {
        int64_t sum = accumulates ? model->accumulators[r] : 0;
        for (unsigned c = 0; c < NPU_LANES; c++)
            sum += (int64_t)model->weights[model->active_bank][r][c] * model->activations[c];
        sums[r] = wrap_accumulator(sum);
        results[r] = (uint32_t)sum;
    }
    record_read(record, NPU_SPACE_BANK, 0, 1);
    record_read(record, NPU_SPACE_WEIGHT, (uint64_t)model->active_bank * BANK_WEIGHTS,
                BANK_WEIGHTS);
    record_read(record, NPU_SPACE_ACTIVATION, 0, NPU_LANES);
    record_read(record, NPU_SPACE_ACC, 0, accumulates ? NPU_LANES : 0);
    store(model, record, NPU_SPACE_ACC, 0, sums, NPU_LANES);
    effects_add_write(record, NPU_SPACE_RESULT, sizeof *results, 0, results, NPU_LANES);
}

void npu_step(npu_model *model, uint32_t word, effects *record) {
    uint8_t inactive_bank = !model->active_bank, precision = (uint8_t)npu_precision(word);
    switch (npu_command(word)) {
    case NPU_LOAD_W:
        record_read(record, NPU_SPACE_BANK, 0, 1);
        load(model, word, record, NPU_SPACE_WEIGHT,
             (unsigned)inactive_bank * BANK_WEIGHTS + npu_row(word) * NPU_LANES + npu_column(word));
        break;
    case NPU_LOAD_A:
        load(model, word, record, NPU_SPACE_ACTIVATION, npu_column(word));
        break;
    case NPU_COMPUTE:
    case NPU_COMPUTE_ACC:
        compute(model, npu_command(word) == NPU_COMPUTE_ACC, record);
        break;
    case NPU_SWAP:
        record_read(record, NPU_SPACE_BANK, 0, 1);
        store(model, record, NPU_SPACE_BANK, 0, &inactive_bank, 1);
        break;
    case NPU_SET_PREC:
        store(model, record, NPU_SPACE_PRECISION, 0, &precision, 1);
        break;
    default:
        break;
    }
}

static bool is_stored(npu_space space, uint64_t address, size_t count) {
    return space < NPU_SPACE_RESULT && address <= arrays[space].count &&
           count <= arrays[space].count - address;
}

bool npu_read(const npu_model *model, npu_space space, uint64_t address, size_t count,
              void *values) {
    if (!is_stored(space, address, count))
        return false;
    memcpy(values, (const char *)model + byte_offset(space, address),
           count * arrays[space].element_bytes);
    return true;
}

bool npu_write(npu_model *model, npu_space space, uint64_t address, size_t count,
               const void *values) {
    if (!is_stored(space, address, count))
        return false;
    store(model, NULL, space, address, values, (uint32_t)count);
    model->active_bank &= 1;
    model->precision &= 1;
    for (unsigned r = 0; r < NPU_LANES; r++)
        model->accumulators[r] = wrap_accumulator(model->accumulators[r]);
    return true;
}
