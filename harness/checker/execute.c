// The model executes each instruction when the RTL issues it, pausing at waits and collectives.
#include <string.h>

#include "harness/checker/parts.h"

static bool has_held_mismatch(const checker *self) {
    for (const checked_slice *slice = self->slices; slice < slices_end(self); slice++)
        if (held_mismatch(slice))
            return true;
    return self->has_divergences;
}

// What hardware does with an illegal instruction is undefined, so nothing seen later counts.
void declare_fault(checker *self, checked_slice *slice, run_verdict verdict, uint64_t index,
                   uint32_t pc, const char *rule) {
    stop_model(slice);
    if (self->is_decided || has_held_mismatch(self))
        return;
    decide(self, verdict, "%s", rule);
    self->blamed = slice;
    self->fault_index = index;
    self->fault_pc = pc;
}

static void declare_model_fault(checker *self, checked_slice *slice, uint64_t index, uint32_t pc) {
    bool is_limit = machine_fault_is_limit(self->model, slice->number);
    declare_fault(self, slice, is_limit ? VERDICT_UNSUPPORTED : VERDICT_ILLEGAL, index, pc,
                  machine_fault_rule(self->model, slice->number));
}

void look_for_fault(checker *self, checked_slice *slice) {
    enum { LOOKAHEAD = 8 };
    if (slice->model != REFERENCE_FOLLOWING || slice->executed < slice->rob.end ||
        self->options.resume_from)
        return;
    for (uint64_t index = slice->executed; index < slice->executed + LOOKAHEAD; index++) {
        instruction next = {0};
        step_status status = machine_fetch(self->model, slice->number, &next);
        const char *lack =
            status == STEP_DONE ? machine_unsupported(self->model, slice->number) : NULL;
        if (status == STEP_DONE)
            status = machine_step(self->model, slice->number, NULL);
        if (status == STEP_FAULT)
            declare_model_fault(self, slice, index, next.pc);
        else if (lack)
            declare_fault(self, slice, VERDICT_UNSUPPORTED, index, next.pc, lack);
        if (status != STEP_DONE || lack)
            break;
    }
    stop_model(slice);
}

static void stop_model_at(checked_slice *slice, rob_entry *entry, mismatch found) {
    entry->mismatch = found;
    entry->has_mismatch = true;
    entry->is_unexecuted = true;
    entry->collectives =
        slice->collectives_executed + (entry->timed.instruction.role == ROLE_COLLECTIVE);
    slice->executed++;
    slice->model = REFERENCE_STOPPED;
}

static bool follows_model(const checker *self, const rob_entry *entry) {
    const instruction *next = &entry->timed.instruction;
    bool same = entry->issued_pc == next->pc;
    for (unsigned i = 0; i < self->isa->instruction_words; i++)
        same &= entry->issued_words[i] == next->words[i];
    return same;
}

static mismatch control_mismatch(const checker *self, rob_entry *entry, step_status fetched) {
    instruction *next = &entry->timed.instruction;
    mismatch found = {
        .kind = DIVERGENCE_CONTROL, .space = ISA_NO_SPACE, .cycle = entry->timed.issue_cycle};
    if (fetched == STEP_HALTED) {
        *next = (instruction){.pc = entry->issued_pc};
        memcpy(next->words, entry->issued_words, sizeof next->words);
        found.detail = self->isa->is_streamed ? "it was issued though it had not been sent"
                                              : "it was issued after the program's end";
        return found;
    }
    found.has_expected = found.has_actual = true;
    found.expected = next->pc;
    found.actual = entry->issued_pc;
    found.detail = "the RTL issued from another pc";
    for (unsigned i = self->isa->instruction_words; next->pc == entry->issued_pc && i--;) {
        if (next->words[i] != entry->issued_words[i]) {
            found.expected = next->words[i];
            found.actual = entry->issued_words[i];
            found.detail = "the RTL issued another instruction word";
        }
    }
    return found;
}

static bool all_in_run(const checker *self, size_t run) {
    for (const checked_slice *slice = self->slices; slice < slices_end(self); slice++)
        if (slice->stream->state == SLICE_NOT_BEGUN || slice->run != run)
            return false;
    return true;
}

static step_status step_wait(checker *self, checked_slice *slice, rob_entry *entry) {
    host_wait wait;
    uint32_t value;
    if (!machine_describe_wait(self->model, slice->number, &wait))
        return machine_step(self->model, slice->number, NULL);
    wait_outcome outcome = host_resolve_wait(self, slice, entry, &wait, &value);
    if (outcome == WAIT_SATISFIED)
        return step_wait_with(self->isa, self->model, slice->number, value, &entry->timed.effects);
    if (outcome == WAIT_ENDED_EARLY)
        stop_model_at(
            slice, entry,
            (mismatch){.kind = DIVERGENCE_VALUE,
                       .space = wait.target_space,
                       .address = wait.target,
                       .has_actual = true,
                       .actual = value,
                       .cycle = entry->timed.done_cycle,
                       .detail = "the wait ended though the word never met its condition"});
    return STEP_BLOCKED;
}

static step_status step_entry(checker *self, checked_slice *slice, rob_entry *entry) {
    const instruction *next = &entry->timed.instruction;
    if (next->role == ROLE_COLLECTIVE && !all_in_run(self, slice->run))
        return STEP_BLOCKED;
    if (self->options.observer.on_execute)
        self->options.observer.on_execute(self->options.observer.context, self->model,
                                          slice->number, next);
    if (next->role == ROLE_HOST_WAIT)
        return step_wait(self, slice, entry);
    return machine_step(self->model, slice->number, &entry->timed.effects);
}

static void open_entry(checked_slice *slice, rob_entry *entry) {
    expected_open(&entry->expected, &entry->timed.effects, slice->observed_spaces, false);
    deferred_open(slice, entry);
    for (size_t i = 0; i < slice->open.count; i++)
        if (expected_may_overlap(&entry->expected, &slice->open.items[i]->expected))
            entry_list_add(&slice->open.items[i]->overlapping_writers, entry);
    entry_list_add(&slice->open, entry);
    slice->collectives_executed += entry->timed.instruction.role == ROLE_COLLECTIVE;
    entry->collectives = slice->collectives_executed;
    slice->executed++;
}

static bool execute_next(checker *self, checked_slice *slice) {
    rob_entry *entry = rob_at(&slice->rob, slice->executed);
    if (!entry || slice->model == REFERENCE_STOPPED)
        return false;
    instruction *next = &entry->timed.instruction;
    step_status status = machine_fetch(self->model, slice->number, next);
    if (status != STEP_FAULT && (status == STEP_HALTED || !follows_model(self, entry))) {
        stop_model_at(slice, entry, control_mismatch(self, entry, status));
        return false;
    }
    const char *lack = NULL;
    if (status != STEP_FAULT) {
        lack = machine_unsupported(self->model, slice->number);
        status = step_entry(self, slice, entry);
    }
    if (status == STEP_FAULT)
        declare_model_fault(self, slice, slice->executed, next->pc);
    else if (lack)
        declare_fault(self, slice, VERDICT_UNSUPPORTED, slice->executed, next->pc, lack);
    if (status != STEP_DONE || lack)
        return false;
    open_entry(slice, entry);
    return true;
}

static bool skip_toward_window(checker *self, checked_slice *slice) {
    input_player *player = &slice->skipper;
    uint64_t before = player->index;
    instruction next;
    for (input_player_prepare(player); player->index < slice->executed;
         input_player_prepare(player)) {
        if (machine_fetch(self->model, slice->number, &next) != STEP_DONE ||
            input_player_step(player, NULL) != STEP_DONE)
            break;
        slice->collectives_executed += next.role == ROLE_COLLECTIVE;
    }
    slice->collectives_retired = slice->collectives_executed;
    slice->run = player->run;
    if (player->index >= slice->executed)
        slice->model = REFERENCE_FOLLOWING;
    return player->index != before;
}

// True if the model moved.
static bool advance(checker *self, checked_slice *slice) {
    bool moved = slice->model == REFERENCE_SKIPPING && skip_toward_window(self, slice);
    while (slice->model != REFERENCE_SKIPPING && execute_next(self, slice))
        moved = true;
    if (!event_queue_is_empty(&slice->backlog))
        drain_backlog(self, slice);
    if (slice->model == REFERENCE_STOPPED)
        retire_done(self, slice);
    if (slice->stream->state == SLICE_HALTED && slice->model != REFERENCE_HALTED &&
        !slice->has_diverged)
        handle_halt(self, slice);
    return moved;
}

void execute_every_slice(checker *self) {
    for (bool moved = true; moved;) {
        moved = false;
        for (checked_slice *slice = self->slices; slice < slices_end(self); slice++)
            moved |= advance(self, slice);
    }
}

void execute_issued(checker *self, checked_slice *slice) {
    if (advance(self, slice) && self->slice_count > 1)
        execute_every_slice(self);
}
