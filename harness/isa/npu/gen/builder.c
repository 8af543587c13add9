#include "harness/isa/npu/gen/builder.h"

#include <string.h>

// Each adds at most 2^30, so fewer than this many cannot wrap at 48 bits.
enum { WRAPPING_ACCUMULATIONS = 1 << 17 };

static void emit(npu_builder *self, uint32_t word) {
    if (self->emitted == self->length)
        return;
    lockstep_case_append(self->job->target, 0, &word, 1);
    self->emitted++;
}

// Half of the time, with junk in the fields that the command does not use.
static uint32_t junk(npu_builder *self) {
    return rng_percent(&self->random, 50) ? 0 : (uint32_t)rng_next(&self->random);
}

static uint32_t with_junk(npu_builder *self, unsigned command) {
    return npu_encode(command, 0, 0, 0) | junk(self) << 10;
}

void gen_npu_precision(npu_builder *self, unsigned precision) {
    emit(self, npu_encode(NPU_SET_PREC, precision, 0, 0) | junk(self) << 11);
    self->known.has_precision = true;
    self->known.precision = precision;
}

void gen_npu_load(npu_builder *self, unsigned command, unsigned row, unsigned column,
                  int32_t data) {
    npu_facts *known = &self->known;
    if (self->is_portable && !known->has_precision)
        gen_npu_precision(self, known->precision);
    uint32_t word = npu_encode(command, row, column, data);
    if (known->precision == NPU_INT8)
        word ^= junk(self) << 26;
    emit(self, word);
    uint16_t lane = (uint16_t)(1 << column);
    if (command == NPU_LOAD_W) {
        known->inactive_rows[column] |= (uint16_t)(1 << row);
        return;
    }
    known->loaded_activations |= lane;
    known->zero_activations &= (uint16_t)~lane;
    if (npu_data(word, known->precision) == 0)
        known->zero_activations |= lane;
}

// Weights that were never loaded do no harm where the activation is zero.
static void mask_unknown_columns(npu_builder *self) {
    const npu_facts *known = &self->known;
    for (unsigned column = 0; column < NPU_LANES; column++) {
        bool is_loaded =
            known->loaded_activations >> column & 1 && known->active_rows[column] == ALL_LANES;
        if (!is_loaded && !(known->zero_activations >> column & 1))
            gen_npu_load(self, NPU_LOAD_A, 0, column, 0);
    }
}

static void compute(npu_builder *self, unsigned command, uint32_t unused_fields) {
    npu_facts *known = &self->known;
    if (self->is_portable) {
        mask_unknown_columns(self);
        if (!known->has_accumulators || known->accumulations + 1 >= WRAPPING_ACCUMULATIONS)
            command = NPU_COMPUTE;
    }
    emit(self, npu_encode(command, 0, 0, 0) | unused_fields << 10);
    known->has_accumulators = true;
    known->accumulations = command == NPU_COMPUTE ? 1 : known->accumulations + 1;
}

// Without junk, which would not compress.
void gen_npu_accumulate(npu_builder *self, uint64_t count) {
    for (; count; count--)
        compute(self, NPU_COMPUTE_ACC, 0);
}

static void swap_banks(npu_builder *self) {
    npu_facts before = self->known;
    emit(self, with_junk(self, NPU_SWAP));
    memcpy(self->known.active_rows, before.inactive_rows, sizeof before.inactive_rows);
    memcpy(self->known.inactive_rows, before.active_rows, sizeof before.active_rows);
}

// Command 110, or a real command whose opcode is a bit or more off.
static uint32_t ignored_word(npu_builder *self) {
    if (rng_percent(&self->random, 40))
        return with_junk(self, NPU_RESERVED);
    uint32_t word = with_junk(self, rng_below(&self->random, NPU_NOP + 1));
    bool is_near = rng_percent(&self->random, 70);
    return word ^
           (is_near ? 1U << rng_below(&self->random, 7) : rng_between(&self->random, 1, 127));
}

void gen_npu_command(npu_builder *self, unsigned command) {
    if (command == NPU_COMPUTE || command == NPU_COMPUTE_ACC)
        compute(self, command, junk(self));
    else if (command == NPU_SWAP)
        swap_banks(self);
    else if (command == NPU_RESERVED && !self->is_portable)
        emit(self, ignored_word(self));
    else
        emit(self, with_junk(self, NPU_NOP));
}

void gen_npu_reset(npu_builder *self) {
    if (self->emitted == self->length || self->emitted == self->run_start)
        return;
    lockstep_case_add_run(self->job->target);
    self->run_start = self->emitted;
    self->known = (npu_facts){.precision = NPU_INT8};
}
