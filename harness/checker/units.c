// Follows each unit's starts and dones, and gives every write to the instruction that owes it.
#include "harness/checker/state.h"

// Past this many, an instruction's stray writes add nothing to its report.
enum { MOST_EVIDENCE = 2048 };

// The part of a write event that is still to be placed.
typedef struct {
    event rest;
    uint64_t sequence;
    unsigned element_bytes;
} pending_write;

static logged_write *add_to_log(rob_entry *entry, const event *write, uint32_t count,
                                uint64_t sequence) {
    entry->writes = reserve_array(entry->writes, &entry->write_capacity, entry->write_count + 1,
                                  sizeof *entry->writes);
    logged_write *logged = &entry->writes[entry->write_count++];
    *logged = (logged_write){.cycle = write->cycle,
                             .sequence = sequence,
                             .address = write->address,
                             .data_offset = AS_EXPECTED,
                             .count = count,
                             .space = write->space};
    return logged;
}

static void log_write(rob_entry *entry, const pending_write *write, uint32_t count,
                      bool as_expected, bool is_evidence) {
    if (is_evidence && ++entry->evidence_count > MOST_EVIDENCE)
        return;
    logged_write *logged = add_to_log(entry, &write->rest, count, write->sequence);
    logged->is_evidence = is_evidence;
    if (as_expected)
        return;
    logged->data_offset = entry->odd_values.size;
    buffer_append(&entry->odd_values, write->rest.data, (size_t)count * write->element_bytes);
}

// Blames each younger instruction that has already written one of these elements.
static bool check_order(const rob_entry *older, const pending_write *write, uint32_t count) {
    bool broken = false;
    for (size_t i = 0; i < older->rivals.count; i++) {
        rob_entry *younger = older->rivals.items[i];
        const ledger *owed = &younger->ledger;
        for (uint32_t k = 0; k < count && owed->unlanded < owed->marks.size; k++) {
            ledger_run run = ledger_find(owed, write->rest.space, write->rest.address + k, 1);
            if (!run.count || !(*ledger_marks(owed, run) & MARK_LANDED))
                continue;
            const uint8_t *late =
                (const uint8_t *)write->rest.data + (size_t)k * write->element_bytes;
            note_flaw(younger, (flaw){.kind = FLAW_ORDER,
                                      .space = write->rest.space,
                                      .address = write->rest.address + k,
                                      .has_expected = true,
                                      .has_actual = true,
                                      .expected = element_value(owed->expected + ledger_offset(run),
                                                                write->element_bytes),
                                      .actual = element_value(late, write->element_bytes),
                                      .cycle = write->rest.cycle,
                                      .older_index = older->timed.index});
            broken = true;
            break;
        }
    }
    return broken;
}

static uint32_t land(const checker *self, rob_entry *entry, ledger_run run,
                     const pending_write *write) {
    bool right = ledger_land(&entry->ledger, run, write->rest.data);
    bool late = entry->rivals.count && write->rest.data &&
                self->isa->spaces[write->rest.space].is_stored &&
                check_order(entry, write, run.count);
    log_write(entry, write, run.count, right, late);
    return run.count;
}

static ledger_run find_in(const rob_entry *entry, const pending_write *write, uint32_t count) {
    return ledger_find(&entry->ledger, write->rest.space, write->rest.address, count);
}

// The earliest started that still owes the location; failing that, the last that may rewrite it.
static rob_entry *find_claimant(const unit_state *unit, const pending_write *write,
                                ledger_run *run) {
    const entry_list *running = &unit->running;
    for (size_t i = 0; i < running->count; i++) {
        // An earlier instruction may yet claim the later elements, unless it owes nothing.
        bool has_elder = i > 0 && (i > 1 || running->items[0]->ledger.unlanded ||
                                   running->items[0]->ledger.wrong);
        *run = find_in(running->items[i], write, has_elder ? 1 : write->rest.count);
        if (run->count && (run->count = ledger_owed_prefix(&running->items[i]->ledger, *run)))
            return running->items[i];
    }
    for (size_t i = running->count; !unit->is_blind && i--;) {
        *run = find_in(running->items[i], write, 1);
        if (run->count && running->items[i]->ledger.writes_left)
            return running->items[i];
    }
    run->count = 0;
    return NULL;
}

// The instruction that a unit is working on, as far as its writes tell.
static uint64_t current_index(const slice_state *slice, const unit_state *unit, uint64_t cycle) {
    if (unit->last_writer && unit->last_write_cycle == cycle)
        return unit->last_writer->timed.index;
    for (size_t i = 0; i < unit->running.count; i++)
        if (unit->running.items[i]->ledger.unlanded)
            return unit->running.items[i]->timed.index;
    if (unit->running.count)
        return unit->running.items[0]->timed.index;
    return unit->last_index != NO_INDEX ? unit->last_index : slice->head;
}

static void blame_stray(checker *self, slice_state *slice, uint64_t index,
                        const pending_write *write) {
    flaw found = {.kind = FLAW_STRAY,
                  .space = write->rest.space,
                  .address = write->rest.address,
                  .has_actual = true,
                  .actual = element_value(write->rest.data, write->element_bytes),
                  .cycle = write->rest.cycle};
    rob_entry *entry = rob_at(&slice->rob, index);
    bool is_in_flight = entry && index >= slice->head && index < slice->executed;
    // A trace's window gives a logged write its entry's index and unit.
    bool names_another = self->isa->spaces[write->rest.space].owner == OWNER_INSTRUCTION &&
                         write->rest.index != index;
    if (is_in_flight && entry->timed.unit == write->rest.unit && !names_another) {
        log_write(entry, write, 1, false, true);
    } else if (!slice->progress.has_finding &&
               (!entry || entry->evidence_count++ < MOST_EVIDENCE)) {
        event one = write->rest;
        one.count = 1;
        event_queue_push(&slice->loose, self->isa, &one, write->sequence);
    }
    if (!entry || entry->is_done)
        found.detail = "the write came when no instruction was running there";
    if (is_in_flight)
        note_flaw(entry, found);
    else
        record_finding(self, slice, index, found);
}

static uint32_t place_on_unit(checker *self, slice_state *slice, const pending_write *write) {
    unit_state *unit = &slice->units[write->rest.unit];
    ledger_run run = {0};
    rob_entry *claimant = find_claimant(unit, write, &run);
    if (run.count) {
        unit->last_writer = claimant;
        unit->last_write_cycle = write->rest.cycle;
        return land(self, claimant, run, write);
    }
    if (!write->rest.data)
        return write->rest.count;
    if (!unit->is_blind)
        blame_stray(self, slice, current_index(slice, unit, write->rest.cycle), write);
    return 1;
}

static uint32_t place_on_instruction(checker *self, slice_state *slice,
                                     const pending_write *write) {
    rob_entry *entry = rob_at(&slice->rob, write->rest.index);
    ledger_run run = {0};
    if (entry && !entry->is_done && entry->ledger.writes_left)
        run = find_in(entry, write, write->rest.count);
    if (run.count)
        return land(self, entry, run, write);
    if (write->rest.data)
        blame_stray(self, slice,
                    write->rest.index < slice->rob.end ? write->rest.index : slice->head, write);
    return write->rest.count;
}

static void place_write(checker *self, slice_state *slice, const event *next, uint64_t sequence) {
    const isa_space *space = &self->isa->spaces[next->space];
    pending_write write = {*next, sequence, space->element_bytes};
    while (write.rest.count && slice->observed_spaces >> next->space & 1) {
        uint32_t placed = space->owner == OWNER_INSTRUCTION
                              ? place_on_instruction(self, slice, &write)
                              : place_on_unit(self, slice, &write);
        write.rest.address += placed;
        write.rest.count -= placed;
        if (write.rest.data)
            write.rest.data =
                (const uint8_t *)write.rest.data + (size_t)placed * write.element_bytes;
    }
    if (slice->head < slice->executed && rob_at(&slice->rob, slice->head)->flaw.kind != FLAW_NONE)
        check_overdue(self, slice);
}

static void finish_entry(checker *self, slice_state *slice, rob_entry *entry) {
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
    if (entry->ledger.unlanded || entry->ledger.wrong)
        note_wrong_writes(entry);
    retire_done(self, slice);
}

bool take_plain_write(const checker *self, slice_state *slice, const event *write) {
    unit_state *unit = &slice->units[write->unit];
    if (!unit->running.count || self->isa->spaces[write->space].owner == OWNER_INSTRUCTION)
        return false;
    rob_entry *entry = unit->running.items[0];
    for (size_t i = 0; i < entry->rivals.count; i++)
        if (entry->rivals.items[i]->write_count)
            return false;
    if (entry->flaw.kind != FLAW_NONE ||
        !ledger_land_as_next(&entry->ledger, write->space, write->address, write->count,
                             write->data))
        return false;
    add_to_log(entry, write, write->count, self->sequence);
    unit->last_writer = entry;
    unit->last_write_cycle = write->cycle;
    return true;
}

bool handle_unit_event(checker *self, slice_state *slice, const event *next, uint64_t sequence) {
    bool is_write = next->kind == EVENT_WRITE || next->kind == EVENT_MATCHED;
    bool names_instruction = !is_write || self->isa->spaces[next->space].owner == OWNER_INSTRUCTION;
    if (names_instruction && next->index >= slice->executed && next->index < slice->rob.end) {
        if (slice->is_derailed && next->kind == EVENT_START)
            slice->units[next->unit].is_blind = true;
        return slice->is_derailed;
    }
    rob_entry *entry = is_write ? NULL : rob_at(&slice->rob, next->index);
    if (is_write)
        place_write(self, slice, next, sequence);
    else if (entry && next->kind == EVENT_START && entry->is_unfollowed)
        slice->units[next->unit].is_blind = true;
    else if (entry && next->kind == EVENT_START)
        entry_list_add(&slice->units[next->unit].running, entry);
    else if (entry)
        finish_entry(self, slice, entry);
    return true;
}

void drain_backlog(checker *self, slice_state *slice) {
    event_queue *backlog = &slice->backlog;
    while (!event_queue_is_empty(backlog) &&
           handle_unit_event(self, slice, &backlog->items[backlog->first].event,
                             backlog->items[backlog->first].sequence))
        event_queue_pop(backlog);
}
