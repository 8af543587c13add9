// The model executes each instruction when the RTL issues it, pausing at waits and collectives.
#include <string.h>

#include "harness/checker/state.h"

static bool has_held_flaw(const checker *self) {
    for (const slice_state *slice = self->slices; slice < slices_end(self); slice++)
        if (holds_flaw(slice))
            return true;
    return self->has_findings;
}

// What hardware does with an illegal instruction is undefined, so nothing seen later counts.
void declare_fault(checker *self, slice_state *slice, verdict_kind verdict, uint64_t index,
                   uint32_t pc, const char *rule) {
    slice->is_derailed = true;
    if (self->verdict != OPEN || has_held_flaw(self))
        return;
    self->verdict = verdict;
    self->blamed = slice;
    self->fault_index = index;
    self->fault_pc = pc;
    snprintf(self->reason, sizeof self->reason, "%s", rule);
}

void declare_model_fault(checker *self, slice_state *slice, uint64_t index, uint32_t pc) {
    const isa *set = self->isa;
    bool is_limit = set->fault_is_limit && set->fault_is_limit(self->model, slice->number);
    declare_fault(self, slice, is_limit ? UNSUPPORTED : ILLEGAL, index, pc,
                  set->fault_rule(self->model, slice->number));
}

static void derail_at(slice_state *slice, rob_entry *entry, flaw found) {
    entry->flaw = found;
    entry->is_unfollowed = true;
    entry->collectives =
        slice->collectives_executed + (entry->timed.instruction.role == ROLE_COLLECTIVE);
    slice->executed++;
    slice->is_derailed = true;
}

static bool follows_model(const checker *self, const rob_entry *entry) {
    const instruction *next = &entry->timed.instruction;
    bool same = entry->issued_pc == next->pc;
    for (unsigned i = 0; i < self->isa->instruction_words; i++)
        same &= entry->issued_words[i] == next->words[i];
    return same;
}

static flaw control_flaw(const checker *self, rob_entry *entry, step_status fetched) {
    instruction *next = &entry->timed.instruction;
    flaw found = {.kind = FLAW_CONTROL, .space = ISA_NO_SPACE, .cycle = entry->timed.issue_cycle};
    if (fetched == STEP_HALTED) {
        *next = (instruction){.pc = entry->issued_pc};
        memcpy(next->words, entry->issued_words, sizeof next->words);
        found.detail = "it was issued after the program's end";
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
    for (const slice_state *slice = self->slices; slice < slices_end(self); slice++)
        if (!slice->has_begun || slice->run != run)
            return false;
    return true;
}

static step_status step_wait(checker *self, slice_state *slice, rob_entry *entry) {
    host_wait wait;
    uint32_t value;
    if (!self->isa->describe_wait(self->model, slice->number, &wait))
        return self->isa->step(self->model, slice->number, NULL);
    wait_outcome outcome = host_resolve_wait(self, slice, entry, &wait, &value);
    if (outcome == WAIT_SATISFIED)
        return step_wait_with(self->isa, self->model, slice->number, value, &entry->timed.effects);
    if (outcome == WAIT_ENDED_EARLY)
        derail_at(slice, entry,
                  (flaw){.kind = FLAW_VALUE,
                         .space = wait.target_space,
                         .address = wait.target,
                         .has_actual = true,
                         .actual = value,
                         .cycle = entry->timed.done_cycle,
                         .detail = "the wait ended though the word never met its condition"});
    return STEP_BLOCKED;
}

static step_status step_entry(checker *self, slice_state *slice, rob_entry *entry) {
    const instruction *next = &entry->timed.instruction;
    if (next->role == ROLE_COLLECTIVE && !all_in_run(self, slice->run))
        return STEP_BLOCKED;
    if (self->options.observer.on_execute)
        self->options.observer.on_execute(self->options.observer.context, self->model,
                                          slice->number, next);
    if (next->role == ROLE_HOST_WAIT)
        return step_wait(self, slice, entry);
    return self->isa->step(self->model, slice->number, &entry->timed.effects);
}

static void open_entry(slice_state *slice, rob_entry *entry) {
    ledger_open(&entry->ledger, &entry->timed.effects, slice->observed_spaces);
    for (size_t i = 0; i < slice->open.count; i++)
        if (ledgers_may_overlap(&entry->ledger, &slice->open.items[i]->ledger))
            entry_list_add(&slice->open.items[i]->rivals, entry);
    entry_list_add(&slice->open, entry);
    slice->collectives_executed += entry->timed.instruction.role == ROLE_COLLECTIVE;
    entry->collectives = slice->collectives_executed;
    slice->executed++;
}

static bool execute_next(checker *self, slice_state *slice) {
    rob_entry *entry = rob_at(&slice->rob, slice->executed);
    if (!entry || slice->is_derailed)
        return false;
    instruction *next = &entry->timed.instruction;
    step_status status = self->isa->fetch(self->model, slice->number, next);
    if (status != STEP_FAULT && (status == STEP_HALTED || !follows_model(self, entry))) {
        derail_at(slice, entry, control_flaw(self, entry, status));
        return false;
    }
    const char *lack = NULL;
    if (status != STEP_FAULT) {
        lack = self->isa->unsupported(self->model, slice->number);
        status = step_entry(self, slice, entry);
    }
    if (status == STEP_FAULT)
        declare_model_fault(self, slice, slice->executed, next->pc);
    else if (lack)
        declare_fault(self, slice, UNSUPPORTED, slice->executed, next->pc, lack);
    if (status != STEP_DONE || lack)
        return false;
    open_entry(slice, entry);
    return true;
}

static bool skip_toward_window(checker *self, slice_state *slice) {
    input_player *player = &slice->skipper;
    uint64_t before = player->index;
    instruction next;
    for (input_player_prepare(player); player->index < slice->executed;
         input_player_prepare(player)) {
        if (self->isa->fetch(self->model, slice->number, &next) != STEP_DONE ||
            input_player_step(player, NULL) != STEP_DONE)
            break;
        slice->collectives_executed += next.role == ROLE_COLLECTIVE;
    }
    slice->collectives_retired = slice->collectives_executed;
    slice->run = player->run;
    slice->is_skipping = player->index < slice->executed;
    return player->index != before;
}

// True if the model moved.
static bool advance(checker *self, slice_state *slice) {
    bool moved = slice->is_skipping && skip_toward_window(self, slice);
    while (!slice->is_skipping && execute_next(self, slice))
        moved = true;
    if (!event_queue_is_empty(&slice->backlog))
        drain_backlog(self, slice);
    if (slice->is_derailed)
        retire_done(self, slice);
    if (slice->is_halt_waiting)
        handle_halt(self, slice);
    return moved;
}

void execute_every_slice(checker *self) {
    for (bool moved = true; moved;) {
        moved = false;
        for (slice_state *slice = self->slices; slice < slices_end(self); slice++)
            moved |= advance(self, slice);
    }
}

void execute_issued(checker *self, slice_state *slice) {
    if (advance(self, slice) && self->slice_count > 1)
        execute_every_slice(self);
}
