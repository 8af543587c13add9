// LD, ST and WAITW: raw words between DRAM and TMEM.
#include "sim/otpu/execute.h"

enum { WORD_BYTES = sizeof(uint32_t) };

bool execute_ld(execution *run) {
    uint64_t count = run->words[3];
    if (!count)
        return true;
    uint32_t source = load_sum(run, OTPU_RA, 1), target = load_sum(run, OTPU_RB, 2);
    if (!check_multiple(run, source, WORD_BYTES, "LD's DRAM address") ||
        !check_read(run, dram_span(source, count * WORD_BYTES), "LD's source") ||
        !check_range(run, tmem_span(target, count), "LD's destination"))
        return false;
    uint32_t *words = take_scratch(run, count, WORD_BYTES);
    sparse_memory_read(run->slice->dram, source, words, count * WORD_BYTES);
    store_tmem(run, target, words, count);
    return true;
}

bool execute_st(execution *run) {
    uint64_t count = run->words[3];
    if (!count)
        return true;
    uint32_t target = load_sum(run, OTPU_RA, 1), source = load_sum(run, OTPU_RB, 2);
    if (!check_multiple(run, target, WORD_BYTES, "ST's DRAM address") ||
        !check_read(run, tmem_span(source, count), "ST's source") ||
        !check_range(run, dram_span(target, count * WORD_BYTES), "ST's destination"))
        return false;
    store_dram(run, target, run->slice->tmem + source, count * WORD_BYTES);
    return true;
}

static otpu_wait decode_wait(const slice_state *slice, const uint32_t *words) {
    return (otpu_wait){.address = slice_sum(slice, words, OTPU_RA, 1),
                       .target = slice_sum(slice, words, OTPU_RB, 2),
                       .reference = slice_sum(slice, words, OTPU_RC, 3),
                       .mask = words[4],
                       .comparison = otpu_get(words, OTPU_WAITW_COMPARISON),
                       .poll_cycles = words[5],
                       .timeout_cycles = words[6]};
}

bool otpu_next_wait(const otpu_model *model, unsigned slice, otpu_wait *wait) {
    const uint32_t *words = slice_next_words(model, &model->slices[slice]);
    if (!words || otpu_get(words, OTPU_OPCODE) != OTPU_WAITW)
        return false;
    *wait = decode_wait(&model->slices[slice], words);
    return !otpu_get(words, OTPU_RD) && wait->address % WORD_BYTES == 0 &&
           wait->address < model->config.dram_bytes && wait->target < model->config.tmem_words;
}

bool otpu_wait_accepts(const otpu_wait *wait, uint32_t value) {
    uint32_t difference = (value & wait->mask) - wait->reference;
    if (wait->comparison == OTPU_WAITW_EQ)
        return difference == 0;
    if (wait->comparison == OTPU_WAITW_NE)
        return difference != 0;
    return (int32_t)difference >= 0;
}

bool execute_waitw(execution *run) {
    otpu_wait wait = decode_wait(run->slice, run->words);
    load_register(run, OTPU_RA);
    load_register(run, OTPU_RB);
    load_register(run, OTPU_RC);
    if (!check_multiple(run, wait.address, WORD_BYTES, "WAITW's DRAM address") ||
        !check_read(run, dram_span(wait.address, WORD_BYTES), "WAITW's polled word") ||
        !check_range(run, tmem_span(wait.target, 1), "WAITW's destination"))
        return false;
    uint32_t value;
    sparse_memory_read(run->slice->dram, wait.address, &value, sizeof value);
    if (!otpu_wait_accepts(&wait, value))
        return refuse_blocked(run);
    store_tmem(run, wait.target, &value, 1);
    return true;
}
