// Retires instructions in program order, and holds a mismatch until all before it have retired.
#include "harness/checker/parts.h"

// Retired instructions that stay for the report and the trace's window.
enum { RETIRED_KEPT = 16 };

// Of two mismatches in one space, the earlier kind is the likelier cause of the other.
static bool outranks(const mismatch *found, const rob_entry *entry) {
    const mismatch *held = &entry->mismatch;
    return !entry->has_mismatch ||
           (found->space != held->space ? found->space < held->space : found->kind < held->kind);
}

void note_mismatch(rob_entry *entry, mismatch found) {
    if (entry->is_unexecuted || !outranks(&found, entry))
        return;
    entry->mismatch = found;
    entry->has_mismatch = true;
}

const mismatch *held_mismatch(const checked_slice *slice) {
    for (uint64_t index = slice->head; index < slice->executed; index++)
        if (rob_at(&slice->rob, index)->has_mismatch)
            return &rob_at(&slice->rob, index)->mismatch;
    return NULL;
}

static uint64_t last_write_cycle(const rob_entry *entry, unsigned space, uint64_t address) {
    for (size_t i = entry->write_count; i--;) {
        const logged_write *write = &entry->writes[i];
        if (write->space == space && effects_ranges_meet(write->address, write->count, address, 1))
            return write->cycle;
    }
    return entry->timed.done_cycle;
}

static divergence_kind kind_of_mark(unsigned mark) {
    return mark & MARK_WRONG         ? DIVERGENCE_VALUE
           : mark & MARK_OVERWRITTEN ? DIVERGENCE_ORDER
                                     : DIVERGENCE_MISSING;
}

void note_wrong_writes(rob_entry *entry) {
    const expected_writes *expected = &entry->expected;
    for (const write_span *span = expected->spans;
         span && span < expected->spans + expected->span_count; span++) {
        for (span_part element = {span, 0, 1}; element.first < span->count; element.first++) {
            unsigned mark = *part_marks(expected, element);
            // Until an instruction is done, it may yet make a write or repeat one.
            bool is_wrong = entry->is_done ? !(mark & MARK_RIGHT) : mark == MARK_WRONG;
            mismatch found = {.kind = kind_of_mark(mark), .space = span->space};
            if (!is_wrong || !outranks(&found, entry))
                continue;
            found.address = span->address + element.first;
            found.cycle = found.kind == DIVERGENCE_ORDER
                              ? entry->overwritten_cycle
                              : last_write_cycle(entry, span->space, found.address);
            found.older_index = entry->overwritten_by;
            found.has_expected = true;
            found.expected = expected_value(expected, element);
            found.has_actual = found.kind != DIVERGENCE_MISSING;
            found.actual = found.has_actual ? actual_value(expected, element) : 0;
            note_mismatch(entry, found);
        }
    }
}

uint64_t head_collectives(const checker *self, const checked_slice *slice) {
    if (slice->head < slice->executed)
        return rob_at(&slice->rob, slice->head)->collectives;
    instruction next;
    return slice->collectives_executed +
           (slice->head < slice->rob.end && slice->model != REFERENCE_SKIPPING &&
            machine_fetch(self->model, slice->number, &next) == STEP_DONE &&
            next.role == ROLE_COLLECTIVE);
}

void record_divergence(checker *self, checked_slice *slice, uint64_t index, mismatch found) {
    if (slice->has_diverged)
        return;
    const rob_entry *entry = index < slice->executed ? rob_at(&slice->rob, index) : NULL;
    uint64_t collectives = entry                  ? entry->collectives
                           : index == slice->head ? head_collectives(self, slice)
                                                  : slice->collectives_retired;
    slice->divergence = (slice_divergence){found, index, collectives, self->cycle};
    slice->has_diverged = self->has_divergences = true;
}

bool adopt_held_mismatch(checker *self, checked_slice *slice) {
    stop_model(slice);
    drain_backlog(self, slice);
    for (uint64_t index = slice->head; index < slice->executed && !slice->has_diverged; index++) {
        rob_entry *entry = rob_at(&slice->rob, index);
        if (!entry->is_done && entry->expected.wrong)
            note_wrong_writes(entry);
        if (entry->has_mismatch)
            record_divergence(self, slice, index, entry->mismatch);
    }
    return slice->has_diverged;
}

static void count_writes(checker *self, checked_slice *slice, const expected_writes *expected) {
    for (const write_span *span = expected->spans;
         span && span < expected->spans + expected->span_count; span++) {
        self->account.compared[span->space] += span->count;
        if (slice->audited_spaces >> span->space & 1 || span->space == self->isa->host_space)
            locations_add(&slice->unaudited[span->space], span->address, span->count,
                          slice->retired);
    }
    self->account.rewrites += expected->landings - (expected->marks.size - expected->unlanded);
}

// An audit must still pass over its writes, or one of them may prove a younger instruction wrong.
static bool is_still_needed(const checker *self, const checked_slice *slice,
                            const rob_entry *entry) {
    return entry->timed.done_cycle + slice->settle_cycles >= self->cycle || entry->evidence_count ||
           (entry->deferred.span_count && entry->voucher >= slice->head);
}

static void forget_old_entries(const checker *self, checked_slice *slice) {
    while (slice->head - slice->rob.first > RETIRED_KEPT &&
           !is_still_needed(self, slice, rob_at(&slice->rob, slice->rob.first))) {
        rob_drop_first(&slice->rob);
        uint64_t window_start = rob_at(&slice->rob, slice->rob.first)->issue_sequence;
        while (!event_queue_is_empty(&slice->other_events) &&
               slice->other_events.items[slice->other_events.first].sequence < window_start &&
               slice->other_events.items[slice->other_events.first].event.kind != EVENT_STORED)
            event_queue_pop(&slice->other_events);
    }
}

void retire_done(checker *self, checked_slice *slice) {
    while (slice->head < slice->executed && !slice->has_diverged) {
        rob_entry *entry = rob_at(&slice->rob, slice->head);
        if (!entry->is_done && !entry->is_unexecuted)
            break;
        count_writes(self, slice, &entry->expected);
        if (entry->has_mismatch) {
            record_divergence(self, slice, slice->head, entry->mismatch);
            break;
        }
        self->account.out_of_order += entry->was_overtaken;
        slice->collectives_retired = entry->collectives;
        slice->retired++;
        slice->head++;
        if (self->options.observer.on_retire)
            self->options.observer.on_retire(self->options.observer.context, &entry->timed);
    }
    if (!slice->has_diverged)
        forget_old_entries(self, slice);
}
