#include "harness/isa/npu/gen/builder.h"

#include "harness/isa/npu/bins.h"

static void emit(npu_builder *self, uint32_t word) {
    if (self->emitted == self->length)
        return;
    lockstep_case_append(self->job->target, 0, &word, 1);
    npu_facts_update(&self->known, word);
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
}

void gen_npu_load(npu_builder *self, unsigned command, unsigned row, unsigned column,
                  int32_t data) {
    if (!self->known.has_precision && !npu_promises(self, OPEN_RESET_PRECISION))
        gen_npu_precision(self, self->known.precision);
    uint32_t word = npu_encode(command, row, column, data);
    emit(self, self->known.precision == NPU_INT8 ? word ^ junk(self) << 26 : word);
}

static void compute(npu_builder *self, unsigned command, uint32_t unused_fields) {
    for (unsigned column = 0; column < NPU_LANES; column++)
        if (!npu_promises(self, npu_column_relies_on(&self->known, column)))
            gen_npu_load(self, NPU_LOAD_A, 0, column, 0);
    if ((!self->known.has_accumulators && !npu_promises(self, OPEN_RESET_ACC)) ||
        (self->accumulations + 1 >= NPU_WRAPPING_STEPS && !npu_promises(self, OPEN_WRAP_AROUND)))
        command = NPU_COMPUTE;
    emit(self, npu_encode(command, 0, 0, 0) | unused_fields << 10);
    self->accumulations = command == NPU_COMPUTE ? 1 : self->accumulations + 1;
}

// Without junk, which would not compress.
void gen_npu_accumulate(npu_builder *self, uint64_t count) {
    for (; count; count--)
        compute(self, NPU_COMPUTE_ACC, 0);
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
        emit(self, with_junk(self, NPU_SWAP));
    else if (command == NPU_RESERVED && npu_promises(self, OPEN_IGNORED_ENCODINGS))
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
    self->accumulations = 0;
}

int32_t gen_npu_edge_value(const npu_builder *self, unsigned edge) {
    int32_t lowest = self->known.precision == NPU_INT16 ? -8192 : -128;
    const int32_t values[] = {[DATA_LOWEST] = lowest,
                              [DATA_MINUS_ONE] = -1,
                              [DATA_ZERO] = 0,
                              [DATA_HIGHEST] = -lowest - 1};
    return edge < DATA_OTHER ? values[edge] : 2;
}

int32_t gen_npu_any_value(npu_builder *self) {
    if (rng_percent(&self->random, 25))
        return gen_npu_edge_value(self, rng_below(&self->random, DATA_OTHER));
    return (int32_t)rng_below(&self->random, 1 << 14);
}

void gen_npu_any(npu_builder *self, unsigned command) {
    uint32_t place = rng_below(&self->random, NPU_LANES * NPU_LANES);
    if (command == NPU_LOAD_W || command == NPU_LOAD_A)
        gen_npu_load(self, command, place / NPU_LANES, place % NPU_LANES, gen_npu_any_value(self));
    else if (command == NPU_SET_PREC)
        gen_npu_precision(self, place % 2);
    else
        gen_npu_command(self, command);
}
