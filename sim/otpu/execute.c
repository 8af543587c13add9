// What all instructions share: refusals, operand checks, and the one place where writes land.
#include "sim/otpu/execute.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { CACHE_LINE_BYTES = 64 };

bool refuse_illegal(execution *run, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(run->slice->rule, sizeof run->slice->rule, format, arguments);
    va_end(arguments);
    run->refusal = OTPU_FAULT;
    return false;
}

bool refuse_blocked(execution *run) {
    run->refusal = OTPU_BLOCKED;
    return false;
}

bool check_range(execution *run, effects_region region, const char *what) {
    bool is_dram = region.space == OTPU_SPACE_DRAM;
    uint64_t size = is_dram ? run->config->dram_bytes : run->config->tmem_words;
    if (!region.rows || !region.count || region_end(region) <= size)
        return true;
    return refuse_illegal(run, "%s must lie inside %s: %s %" PRIu64 "..%" PRIu64 " of %" PRIu64,
                          what, is_dram ? "DRAM" : "TMEM", is_dram ? "bytes" : "words",
                          region.address, region_end(region) - 1, size);
}

bool check_read(execution *run, effects_region region, const char *what) {
    effects_add_read(run->record, region);
    return check_range(run, region, what);
}

bool check_multiple(execution *run, uint64_t value, uint32_t unit, const char *what) {
    return value % unit == 0 ||
           refuse_illegal(run, "%s must be a multiple of %u, but is %" PRIu64, what, unit, value);
}

bool check_work(execution *run, uint64_t amount, uint64_t limit, const char *unit) {
    if (amount <= limit)
        return true;
    refuse_illegal(run, "%" PRIu64 " %s in one instruction are over the model's limit of %" PRIu64,
                   amount, unit, limit);
    run->refusal = OTPU_TOO_LARGE;
    return false;
}

uint32_t load_register(execution *run, otpu_field number) {
    uint32_t index = field_of(run, number);
    if (index)
        effects_add_read(run->record, (effects_region){index, 0, 1, 1, OTPU_SPACE_REG});
    return run->slice->registers[index];
}

uint32_t load_sum(execution *run, otpu_field base, unsigned word) {
    return load_register(run, base) + run->words[word];
}

void store_register(execution *run, uint32_t value) {
    uint32_t index = field_of(run, OTPU_RD);
    if (!index)
        return;
    run->slice->registers[index] = value;
    effects_add_write(run->record, OTPU_SPACE_REG, sizeof value, index, &value, 1);
}

void store_tmem(execution *run, uint64_t address, const uint32_t *words, size_t count) {
    memcpy(run->slice->tmem + address, words, count * sizeof *words);
    effects_add_write(run->record, OTPU_SPACE_TMEM, sizeof *words, address, words, (uint32_t)count);
}

void store_dram(execution *run, uint64_t address, const void *bytes, size_t count) {
    sparse_memory_write(run->slice->dram, address, bytes, count);
    effects_add_write(run->record, OTPU_SPACE_DRAM, 1, address, bytes, (uint32_t)count);
}

void store_act(execution *run, uint32_t row, uint32_t first_block, uint32_t blocks,
               const int8_t *bytes, const otpu_scale *scales) {
    uint32_t block_size = run->config->block_size, count = blocks * block_size;
    size_t record = act_record(run->config, row, first_block);
    memcpy(run->slice->act + record * block_size, bytes, count);
    memcpy(run->slice->scales + record, scales, blocks * sizeof *scales);
    effects_add_write(run->record, OTPU_SPACE_ACT, 1,
                      effects_address(row, first_block * block_size), bytes, count);
    effects_add_write(run->record, OTPU_SPACE_SCALE, sizeof *scales,
                      effects_address(row, first_block), scales, blocks);
}

// Aligned, so that no vector load straddles two cache lines.
void *take_scratch(execution *run, size_t count, size_t size) {
    byte_buffer *buffer = &run->model->scratch[run->scratch_used++];
    buffer->size = 0;
    uint8_t *room = buffer_extend(buffer, count * size + CACHE_LINE_BYTES);
    return room + -(uintptr_t)room % CACHE_LINE_BYTES;
}

word_set word_set_for(execution *run, effects_region region) {
    uint64_t count = region_end(region) - region.address;
    return (word_set){region.address, count, memset(take_scratch(run, count, 1), 0, count)};
}
