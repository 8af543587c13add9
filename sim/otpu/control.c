// HALT, CHAIN, LOOP and RLD. HALT and LOOP set the pc themselves.
#include <inttypes.h>

#include "sim/otpu/execute.h"
#include "sim/otpu/fp32.h"

static bool execute_chain(execution *run) {
    uint32_t address = load_register(run, OTPU_RA), length = load_register(run, OTPU_RB);
    uint32_t room = run->config->imem_words / OTPU_WORDS;
    uint64_t bytes = (uint64_t)length * OTPU_WORDS * sizeof(uint32_t);
    if (length < 1 || length > room)
        return refuse_illegal(run, "CHAIN must load 1 to %u instructions, not %u", room, length);
    if (!check_multiple(run, address, run->config->block_size, "CHAIN's address") ||
        !check_read(run, dram_span(address, bytes), "CHAIN's program"))
        return false;
    sparse_memory_read(run->slice->dram, address, slice_begin_program(run->slice, length), bytes);
    return true;
}

bool execute_halt(execution *run) {
    if (has_flag(run, OTPU_HALT_CHAIN))
        return execute_chain(run);
    run->slice->is_running = false;
    return true;
}

bool execute_loop(execution *run) {
    slice_state *slice = run->slice;
    loop_frame loop = {slice->pc + 1, slice->pc + run->words[1], load_sum(run, OTPU_RA, 2), 0};
    if (!run->words[1])
        return refuse_illegal(run, "a LOOP's body must not be empty");
    for (unsigned level = 0; level < slice->loop_depth; level++)
        if (slice->loops[level].last == loop.last)
            return refuse_illegal(
                run, "a LOOP's body must not end where an enclosing one does, at pc %" PRIu64,
                loop.last);
    if (!loop.count) {
        slice->pc = loop.last + 1;
        return true;
    }
    if (slice->loop_depth == OTPU_LOOP_DEPTH)
        return refuse_illegal(run, "LOOPs must not nest more than %d deep", OTPU_LOOP_DEPTH);
    slice->loops[slice->loop_depth++] = loop;
    slice->pc = loop.first;
    return true;
}

bool execute_rld(execution *run) {
    uint32_t address = load_sum(run, OTPU_RA, 1), least = run->words[3], most = run->words[4];
    if (!check_read(run, tmem_span(address, 1), "RLD's source"))
        return false;
    uint32_t value = run->slice->tmem[address];
    if (!has_flag(run, OTPU_RLD_RAW))
        value = fp32_to_integer(value);
    if (has_flag(run, OTPU_RLD_MUL))
        value *= load_sum(run, OTPU_RB, 2);
    if (has_flag(run, OTPU_RLD_BOUND) && (value < least || value > most))
        return refuse_illegal(run, "RLD's value %u is outside its bounds %u..%u", value, least,
                              most);
    store_register(run, value);
    return true;
}
