// A model's lifetime, and the back door to its memories.
#include <stdlib.h>
#include <string.h>

#include "sim/otpu/state.h"

otpu_model *otpu_create(const otpu_config *config, const sparse_memory *const *images) {
    if (otpu_config_problem(config))
        return NULL;
    otpu_model *model = allocate_zeroed(1, sizeof *model);
    model->config = *config;
    model->kernels = config->plain_kernels ? &plain_kernels : fastest_kernels();
    size_t records = act_record(config, config->act_rows, 0);
    for (unsigned i = 0; i < config->slices; i++) {
        slice_state *slice = &model->slices[i];
        slice->tmem = allocate_zeroed(config->tmem_words, sizeof *slice->tmem);
        slice->act = allocate_zeroed(records, config->block_size);
        slice->scales = allocate_zeroed(records, sizeof *slice->scales);
        slice->dram = sparse_memory_create(images ? images[i] : NULL);
    }
    return model;
}

void otpu_destroy(otpu_model *model) {
    if (!model)
        return;
    for (unsigned i = 0; i < model->config.slices; i++) {
        slice_state *slice = &model->slices[i];
        free(slice->program);
        free(slice->tmem);
        free(slice->act);
        free(slice->scales);
        sparse_memory_destroy(slice->dram);
    }
    for (unsigned i = 0; i < SCRATCH_BUFFERS; i++)
        buffer_free(&model->scratch[i]);
    buffer_free(&model->gathered);
    free(model);
}

uint32_t *slice_begin_program(slice_state *slice, size_t length) {
    memset(slice->registers, 0, sizeof slice->registers);
    memcpy(slice->registers + OTPU_REGISTERS - OTPU_ARGUMENTS, slice->arguments,
           sizeof slice->arguments);
    slice->pc = slice->loop_depth = 0;
    slice->is_running = true;
    slice->is_released = false;
    slice->program_length = length;
    slice->program = reserve_array(slice->program, &slice->program_capacity, length,
                                   OTPU_WORDS * sizeof *slice->program);
    return slice->program;
}

void otpu_start(otpu_model *model, unsigned slice, const uint32_t *words, size_t word_count,
                const uint32_t *arguments) {
    slice_state *state = &model->slices[slice];
    for (unsigned i = 0; i < OTPU_ARGUMENTS; i++)
        state->arguments[i] = arguments ? arguments[i] : 0;
    size_t length = (word_count + OTPU_WORDS - 1) / OTPU_WORDS;
    uint32_t *program = slice_begin_program(state, length);
    for (size_t i = 0; i < length * OTPU_WORDS; i++)
        program[i] = i < word_count ? words[i] : 0;
}

const char *otpu_fault_rule(const otpu_model *model, unsigned slice) {
    return model->slices[slice].rule;
}

const sparse_memory *otpu_dram(const otpu_model *model, unsigned slice) {
    return model->slices[slice].dram;
}

static bool is_inside(uint64_t address, uint64_t count, uint64_t size) {
    return address <= size && count <= size - address;
}

typedef struct {
    const void *start;
    size_t rows, columns, element_bytes;
} dense_array;

static dense_array array_of(const otpu_config *config, const slice_state *slice, otpu_space space) {
    switch (space) {
    case OTPU_SPACE_REG:
        return (dense_array){slice->registers, 1, OTPU_REGISTERS, sizeof(uint32_t)};
    case OTPU_SPACE_TMEM:
        return (dense_array){slice->tmem, 1, config->tmem_words, sizeof(uint32_t)};
    case OTPU_SPACE_ACT:
        return (dense_array){slice->act, config->act_rows,
                             (size_t)config->act_blocks * config->block_size, 1};
    case OTPU_SPACE_SCALE:
        return (dense_array){slice->scales, config->act_rows, config->act_blocks,
                             sizeof(otpu_scale)};
    default:
        return (dense_array){0};
    }
}

static bool holds(dense_array array, uint64_t address, size_t count) {
    return address >> 32 < array.rows && is_inside((uint32_t)address, count, array.columns);
}

static char *locate(dense_array array, uint64_t address) {
    size_t row = address >> 32, column = (uint32_t)address;
    return (char *)array.start + (row * array.columns + column) * array.element_bytes;
}

bool otpu_read(const otpu_model *model, unsigned slice, otpu_space space, uint64_t address,
               size_t count, void *values) {
    const slice_state *state = &model->slices[slice];
    if (space == OTPU_SPACE_DRAM && is_inside(address, count, model->config.dram_bytes)) {
        sparse_memory_read(state->dram, address, values, count);
        return true;
    }
    dense_array array = array_of(&model->config, state, space);
    if (!holds(array, address, count))
        return false;
    memcpy(values, locate(array, address), count * array.element_bytes);
    return true;
}

bool otpu_write(otpu_model *model, unsigned slice, otpu_space space, uint64_t address, size_t count,
                const void *values) {
    slice_state *state = &model->slices[slice];
    if (space == OTPU_SPACE_DRAM && is_inside(address, count, model->config.dram_bytes)) {
        sparse_memory_write(state->dram, address, values, count);
        return true;
    }
    dense_array array = array_of(&model->config, state, space);
    if (!holds(array, address, count))
        return false;
    memcpy(locate(array, address), values, count * array.element_bytes);
    state->registers[0] = 0;
    return true;
}
