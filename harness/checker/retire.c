// Retires instructions in program order, and holds a finding until nothing can come before it.
#include "harness/checker/footprint.h"
#include "harness/checker/state.h"

// Retired instructions that stay for the report and the trace's window.
enum { RETIRED_KEPT = 16 };

static bool outranks(const flaw *found, const flaw *held) {
    if (held->kind == FLAW_NONE)
        return true;
    return found->space != held->space ? found->space < held->space : found->kind < held->kind;
}

void note_flaw(rob_entry *entry, flaw found) {
    if (!entry->is_unfollowed && outranks(&found, &entry->flaw))
        entry->flaw = found;
}

bool holds_flaw(const slice_state *slice) {
    for (uint64_t index = slice->head; index < slice->executed; index++)
        if (rob_at(&slice->rob, index)->flaw.kind != FLAW_NONE)
            return true;
    return false;
}

static uint64_t last_write_cycle(const rob_entry *entry, unsigned space, uint64_t address) {
    for (size_t i = entry->write_count; i--;) {
        const logged_write *write = &entry->writes[i];
        if (write->space == space && ranges_meet(write->address, write->count, address, 1))
            return write->cycle;
    }
    return entry->timed.done_cycle;
}

void note_wrong_writes(rob_entry *entry) {
    const ledger *owed = &entry->ledger;
    for (const ledger_span *span = owed->spans; span < owed->spans + owed->span_count; span++) {
        for (ledger_run run = {span, 0, 1}; run.first < span->count; run.first++) {
            unsigned mark = *ledger_marks(owed, run);
            bool wrong = entry->is_done ? mark & MARK_WRONG : mark == MARK_WRONG;
            flaw found = {.kind = wrong ? FLAW_VALUE : FLAW_MISSING, .space = span->space};
            if (!(wrong || (entry->is_done && !(mark & MARK_LANDED))) ||
                !outranks(&found, &entry->flaw))
                continue;
            found.address = span->address + run.first;
            found.cycle = last_write_cycle(entry, span->space, found.address);
            found.has_expected = true;
            found.expected =
                element_value(owed->expected + ledger_offset(run), span->element_bytes);
            found.has_actual = wrong;
            if (wrong)
                found.actual =
                    element_value(owed->actual.bytes + ledger_offset(run), span->element_bytes);
            entry->flaw = found;
        }
    }
}

uint64_t head_collectives(const checker *self, const slice_state *slice) {
    if (slice->head < slice->executed)
        return rob_at(&slice->rob, slice->head)->collectives;
    instruction next;
    return slice->collectives_executed +
           (slice->head < slice->rob.end && !slice->is_skipping &&
            self->isa->fetch(self->model, slice->number, &next) == STEP_DONE &&
            next.role == ROLE_COLLECTIVE);
}

void record_finding(checker *self, slice_state *slice, uint64_t index, flaw found) {
    if (slice->progress.has_finding)
        return;
    const rob_entry *entry = index < slice->executed ? rob_at(&slice->rob, index) : NULL;
    uint64_t collectives = entry                  ? entry->collectives
                           : index == slice->head ? head_collectives(self, slice)
                                                  : slice->collectives_retired;
    slice->finding = (finding){found, index, collectives, self->cycle};
    slice->progress.has_finding = self->has_findings = true;
}

static void count_compared(checker *self, const rob_entry *entry) {
    for (size_t i = 0; i < entry->ledger.span_count; i++)
        self->compared[entry->ledger.spans[i].space] += entry->ledger.spans[i].count;
}

// An audit must still pass over its writes, or one of them proves a younger instruction wrong.
static bool is_still_needed(const checker *self, const slice_state *slice, const rob_entry *entry) {
    return entry->timed.done_cycle + slice->settle_cycles >= self->cycle || entry->evidence_count;
}

static void forget_old_entries(const checker *self, slice_state *slice) {
    while (slice->head - slice->rob.first > RETIRED_KEPT &&
           !is_still_needed(self, slice, rob_at(&slice->rob, slice->rob.first))) {
        rob_drop_first(&slice->rob);
        uint64_t window_start = rob_at(&slice->rob, slice->rob.first)->issue_sequence;
        while (!event_queue_is_empty(&slice->loose) &&
               slice->loose.items[slice->loose.first].sequence < window_start &&
               slice->loose.items[slice->loose.first].event.kind != EVENT_STORED)
            event_queue_pop(&slice->loose);
    }
}

void retire_done(checker *self, slice_state *slice) {
    while (slice->head < slice->executed && !slice->progress.has_finding) {
        rob_entry *entry = rob_at(&slice->rob, slice->head);
        if (!entry->is_done && !entry->is_unfollowed)
            break;
        count_compared(self, entry);
        if (entry->flaw.kind != FLAW_NONE) {
            record_finding(self, slice, slice->head, entry->flaw);
            break;
        }
        self->out_of_order += entry->was_overtaken;
        slice->collectives_retired = entry->collectives;
        slice->progress.retired++;
        slice->head++;
        if (self->options.observer.on_retire)
            self->options.observer.on_retire(self->options.observer.context, &entry->timed);
    }
    if (!slice->progress.has_finding)
        forget_old_entries(self, slice);
}

void decide_if_first(checker *self) {
    if (self->verdict != OPEN)
        return;
    slice_state *first = NULL;
    uint64_t fewest = UINT64_MAX;
    for (slice_state *slice = self->slices; slice < slices_end(self); slice++) {
        if (!slice->progress.has_finding && slice->has_halted)
            continue;
        uint64_t collectives = slice->progress.has_finding ? slice->finding.collectives
                                                           : head_collectives(self, slice);
        if (collectives < fewest) {
            fewest = collectives;
            first = slice;
        }
    }
    if (first && first->progress.has_finding) {
        self->verdict = DIVERGED;
        self->blamed = first;
    }
}
