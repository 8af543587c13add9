// Follows each unit's starts, writes and dones, in the order in which they came.
#include "harness/checker/parts.h"

static void finish_entry(checker *self, checked_slice *slice, rob_entry *entry) {
    if (entry->is_voucher)
        deferred_collect(self, slice, entry);
    entry->is_done = true;
    entry_list_remove(&slice->open, entry);
    if (entry->start_sequence) {
        unit_state *unit = &slice->units[entry->timed.unit];
        entry_list_remove(&unit->running, entry);
        unit->last_index = entry->timed.index;
        if (unit->last_writer == entry)
            unit->last_writer = NULL;
        entry->was_overtaken = entry->timed.index < slice->youngest_done_on_unit;
        if (!entry->was_overtaken)
            slice->youngest_done_on_unit = entry->timed.index;
    }
    if (slice->host.acquired < slice->host.count)
        host_check_race(self, slice, entry);
    if (entry->expected.unlanded || entry->expected.wrong)
        note_wrong_writes(entry);
    retire_done(self, slice);
}

bool handle_unit_event(checker *self, checked_slice *slice, const event *next, uint64_t sequence) {
    bool is_write = next->kind == EVENT_WRITE || next->kind == EVENT_MATCHED;
    bool names_instruction = !is_write || self->isa->spaces[next->space].owner == OWNER_INSTRUCTION;
    if (names_instruction && next->index >= slice->executed && next->index < slice->rob.end) {
        if (slice->model == REFERENCE_STOPPED && next->kind == EVENT_START)
            slice->units[next->unit].is_untracked = true;
        return slice->model == REFERENCE_STOPPED;
    }
    rob_entry *entry = is_write ? NULL : rob_at(&slice->rob, next->index);
    if (is_write)
        match_write(self, slice, next, sequence);
    else if (entry && next->kind == EVENT_START && entry->is_unexecuted)
        slice->units[next->unit].is_untracked = true;
    else if (entry && next->kind == EVENT_START)
        entry_list_add(&slice->units[next->unit].running, entry);
    else if (entry)
        finish_entry(self, slice, entry);
    return true;
}

void drain_backlog(checker *self, checked_slice *slice) {
    event_queue *backlog = &slice->backlog;
    while (!event_queue_is_empty(backlog) &&
           handle_unit_event(self, slice, &backlog->items[backlog->first].event,
                             backlog->items[backlog->first].sequence))
        event_queue_pop(backlog);
}
