// Fetch, dispatch and the loop back edge.
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "sim/otpu/execute.h"
#include "sim/otpu/float_mode.h"

static otpu_status explain_no_instruction(const otpu_model *model, slice_state *slice) {
    uint32_t room = model->config.imem_words / OTPU_WORDS;
    if (!slice->is_running)
        return OTPU_HALTED;
    if (slice->program_length > room)
        snprintf(slice->rule, sizeof slice->rule,
                 "a program must fit IMEM: it has %zu instructions, and IMEM holds %u",
                 slice->program_length, room);
    else
        snprintf(slice->rule, sizeof slice->rule,
                 "pc %" PRIu64 " is past the end of the program's %zu instructions, with no HALT",
                 slice->pc, slice->program_length);
    return OTPU_FAULT;
}

otpu_status otpu_fetch(otpu_model *model, unsigned slice, otpu_instruction *next) {
    slice_state *state = &model->slices[slice];
    const uint32_t *words = slice_next_words(model, state);
    *next = (otpu_instruction){.pc = (uint32_t)state->pc};
    if (!words)
        return explain_no_instruction(model, state);
    memcpy(next->words, words, sizeof next->words);
    next->loop_depth = state->loop_depth;
    for (unsigned level = 0; level < state->loop_depth; level++)
        next->iterations[level] = state->loops[level].iteration;
    return OTPU_OK;
}

static bool check_rd_is_zero(execution *run) {
    return !field_of(run, OTPU_RD) ||
           refuse_illegal(run, "rd must be 0 here: it selects DRAM above 4 GiB in other revisions");
}

static bool dispatch(execution *run, unsigned opcode) {
    switch (opcode) {
    case OTPU_NOP:
        return true;
    case OTPU_HALT:
        return execute_halt(run);
    case OTPU_LI:
        store_register(run, run->words[1]);
        return true;
    case OTPU_ADDI:
        store_register(run, load_sum(run, OTPU_RA, 1));
        return true;
    case OTPU_LOOP:
        return execute_loop(run);
    case OTPU_BAR:
    case OTPU_GATHER:
        return execute_collective(run);
    case OTPU_RLD:
        return execute_rld(run);
    case OTPU_WAITW:
        return check_rd_is_zero(run) && execute_waitw(run);
    case OTPU_LD:
        return check_rd_is_zero(run) && execute_ld(run);
    case OTPU_ST:
        return check_rd_is_zero(run) && execute_st(run);
    case OTPU_DSTEP:
        return check_rd_is_zero(run) && execute_dstep(run);
    case OTPU_STREAM:
        return execute_stream(run);
    case OTPU_MM:
        return check_rd_is_zero(run) && execute_mm(run);
    case OTPU_QACT:
        return execute_qact(run);
    case OTPU_QST:
        return check_rd_is_zero(run) && execute_qst(run);
    case OTPU_VOP:
        return execute_vop(run);
    default:
        return refuse_illegal(run, "opcode 0x%02x is unknown", opcode);
    }
}

// Only the innermost loop's end is tested.
static void advance(slice_state *slice) {
    uint64_t finished = slice->pc++;
    if (!slice->loop_depth)
        return;
    loop_frame *loop = &slice->loops[slice->loop_depth - 1];
    if (finished != loop->last)
        return;
    if (++loop->iteration < loop->count)
        slice->pc = loop->first;
    else
        slice->loop_depth--;
}

void otpu_skip(otpu_model *model, unsigned slice) {
    advance(&model->slices[slice]);
}

otpu_status otpu_step(otpu_model *model, unsigned slice, effects *record) {
    slice_state *state = &model->slices[slice];
    const uint32_t *words = slice_next_words(model, state);
    if (!words)
        return explain_no_instruction(model, state);

    execution run = {model, &model->config, model->kernels, state, words, record, OTPU_OK, 0};
    unsigned opcode = otpu_get(words, OTPU_OPCODE);
    size_t earlier_reads = record ? record->read_count : 0;
    unsigned callers_mode = float_mode_enter();
    bool is_done = dispatch(&run, opcode);
    float_mode_leave(callers_mode);

    if (is_done && opcode != OTPU_LOOP && opcode != OTPU_HALT)
        advance(state);
    if (!is_done && record)
        record->read_count = earlier_reads;
    return run.refusal;
}
