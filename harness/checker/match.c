// Matches each write with the instruction that made it. The RTL names only the unit, in which
// several may be running, and an instruction may write a location more than once.
#include "harness/checker/parts.h"

// Past this many, an instruction's stray and late writes add nothing to its report.
enum { MOST_EVIDENCE = 2048 };

typedef struct {
    rob_entry *entry; // NULL if no instruction can have made the write.
    span_part part;
    bool is_provisional;
} match;

static logged_write *add_to_log(rob_entry *entry, const event *write, uint32_t count,
                                uint64_t sequence) {
    entry->writes = reserve_array(entry->writes, &entry->write_capacity, entry->write_count + 1,
                                  sizeof *entry->writes);
    logged_write *logged = &entry->writes[entry->write_count++];
    *logged = (logged_write){.cycle = write->cycle,
                             .sequence = sequence,
                             .address = write->address,
                             .count = count,
                             .space = write->space,
                             .role = WRITE_WAS_RIGHT};
    return logged;
}

void log_write(rob_entry *entry, const pending_write *write, uint32_t count, write_role role) {
    if ((role == WRITE_WAS_STRAY || role == WRITE_WAS_LATE) &&
        ++entry->evidence_count > MOST_EVIDENCE)
        return;
    logged_write *logged = add_to_log(entry, &write->rest, count, write->sequence);
    logged->role = (uint8_t)role;
    logged->data_offset = entry->logged_values.size;
    if (role != WRITE_WAS_RIGHT)
        buffer_append(&entry->logged_values, write->rest.data,
                      (size_t)count * write->element_bytes);
}

static bool check_order_against(rob_entry *younger, const rob_entry *older,
                                const pending_write *write, uint32_t count) {
    expected_writes *expected = &younger->expected;
    for (uint32_t k = 0; k < count && expected->unlanded < expected->marks.size; k++) {
        span_part element = expected_find(expected, write->rest.space, write->rest.address + k, 1);
        unsigned mark = element.count ? *part_marks(expected, element) : 0;
        if (!(mark & MARK_LANDED))
            continue;
        const uint8_t *late = (const uint8_t *)write->rest.data + (size_t)k * write->element_bytes;
        note_mismatch(younger, (mismatch){.kind = DIVERGENCE_ORDER,
                                          .space = write->rest.space,
                                          .address = write->rest.address + k,
                                          .has_expected = true,
                                          .has_actual = true,
                                          .expected = expected_value(expected, element),
                                          .actual = element_value(late, write->element_bytes),
                                          .cycle = write->rest.cycle,
                                          .older_index = older->timed.index});
        return true;
    }
    return false;
}

bool check_order(const rob_entry *older, const pending_write *write, uint32_t count) {
    bool is_late = false;
    for (size_t i = 0; i < older->overlapping_writers.count; i++)
        is_late |= check_order_against(older->overlapping_writers.items[i], older, write, count);
    return is_late;
}

static uint32_t land(const checker *self, checked_slice *slice, match found,
                     const pending_write *write) {
    rob_entry *entry = found.entry;
    uint32_t count = found.part.count;
    bool is_right = expected_land(&entry->expected, found.part, write->rest.data);
    if (found.is_provisional)
        *part_marks(&entry->expected, found.part) |= MARK_PROVISIONAL;
    bool has_order = write->rest.data && self->isa->spaces[write->rest.space].is_stored;
    if (has_order)
        deferred_note_overwrite(slice, entry, write, count);
    bool is_late = has_order && check_order(entry, write, count);
    log_write(entry, write, count,
              is_late    ? WRITE_WAS_LATE
              : is_right ? WRITE_WAS_RIGHT
                         : WRITE_WAS_WRONG);
    return count;
}

static span_part find_in(const rob_entry *entry, const pending_write *write, uint32_t count) {
    return expected_find(&entry->expected, write->rest.space, write->rest.address, count);
}

static bool may_rewrite(const rob_entry *entry) {
    return entry->expected.landings < entry->expected.most_landings;
}

static bool is_older(const rob_entry *entry, const rob_entry *other) {
    return entry->timed.index < other->timed.index;
}

// The instruction that must write the element next after `entry`, on any unit.
static match next_writer(const rob_entry *entry, const pending_write *write) {
    match next = {0};
    for (size_t i = 0; !next.part.count && i < entry->overlapping_writers.count; i++) {
        next.entry = entry->overlapping_writers.items[i];
        next.part = find_in(next.entry, write, 1);
    }
    return next.part.count ? next : (match){0};
}

static unsigned mark_of(match element) {
    return *part_marks(&element.entry->expected, element.part);
}

static bool fits(match element, const pending_write *write) {
    return !write->rest.data || element_value(write->rest.data, write->element_bytes) ==
                                    expected_value(&element.entry->expected, element.part);
}

// One element that several running instructions write. They must do so in program order, so it
// stays with its last writer until that has its final value there and the next one is running here.
// Passing it on that early loses nothing: the next takes any further rewrites as its own.
static match match_among_several(const unit_state *unit, const pending_write *write) {
    match last = {0}, first_pending = {0};
    for (size_t i = 0; i < unit->running.count; i++) {
        match here = {unit->running.items[i], find_in(unit->running.items[i], write, 1), false};
        if (!here.entry || !here.part.count)
            continue;
        if (mark_of(here) & MARK_LANDED) {
            if (!last.entry || is_older(last.entry, here.entry))
                last = here;
        } else if (!first_pending.entry || is_older(here.entry, first_pending.entry)) {
            first_pending = here;
        }
    }
    if (!last.entry)
        return first_pending;
    match next = next_writer(last.entry, write);
    bool is_next_here = next.entry && next.entry == first_pending.entry;
    bool can_rewrite = may_rewrite(last.entry) && !unit->is_untracked;
    if (!can_rewrite || (next.entry && mark_of(next) & MARK_LANDED))
        return first_pending.entry || !can_rewrite ? first_pending : last;
    next.is_provisional = true;
    last.is_provisional = mark_of(last) & MARK_PROVISIONAL;
    return is_next_here && mark_of(last) & MARK_RIGHT ? next : last;
}

// Should a younger instruction of the unit turn out never to make this write, which an older one
// did not want, then it made it here, too early.
static void suspect_younger(match taker, const pending_write *write) {
    match next = next_writer(taker.entry, write);
    if (!next.entry || !next.entry->start_sequence || next.entry->is_done ||
        next.entry->timed.unit != write->rest.unit || mark_of(next) & MARK_LANDED)
        return;
    if (!(mark_of(next) & MARK_OVERWRITTEN) && (fits(taker, write) || !fits(next, write)))
        return;
    expected_overwrite(&next.entry->expected, next.part, write->rest.data);
    next.entry->overwritten_by = taker.entry->timed.index;
    next.entry->overwritten_cycle = write->rest.cycle;
}

static match match_on_unit(const unit_state *unit, const pending_write *write, uint32_t count) {
    match found = {0};
    for (size_t i = 0; i < unit->running.count; i++) {
        rob_entry *entry = unit->running.items[i];
        if (!expected_meets(&entry->expected, write->rest.space, write->rest.address, count))
            continue;
        if (found.entry) {
            found = match_among_several(unit, write);
            if (found.entry && write->rest.data)
                suspect_younger(found, write);
            return found;
        }
        found.entry = entry;
    }
    if (found.entry)
        found.part = find_in(found.entry, write, count);
    if (!found.part.count)
        return (match){0};
    found.part.count = expected_pending_prefix(&found.entry->expected, found.part);
    if (!found.part.count && (unit->is_untracked || !may_rewrite(found.entry)))
        return (match){0};
    found.part.count += !found.part.count;
    return found;
}

// The instruction that a unit is working on, as far as its writes tell.
static uint64_t current_index(const checked_slice *slice, const unit_state *unit, uint64_t cycle) {
    if (unit->last_writer && unit->last_write_cycle == cycle)
        return unit->last_writer->timed.index;
    for (size_t i = 0; i < unit->running.count; i++)
        if (unit->running.items[i]->expected.unlanded)
            return unit->running.items[i]->timed.index;
    if (unit->running.count)
        return unit->running.items[0]->timed.index;
    return unit->last_index != NO_INDEX ? unit->last_index : slice->head;
}

static void blame_stray(checker *self, checked_slice *slice, uint64_t index,
                        const pending_write *write) {
    mismatch found = {.kind = DIVERGENCE_STRAY,
                      .space = write->rest.space,
                      .address = write->rest.address,
                      .has_actual = true,
                      .actual = element_value(write->rest.data, write->element_bytes),
                      .cycle = write->rest.cycle};
    rob_entry *entry = rob_at(&slice->rob, index);
    bool is_in_flight = entry && index >= slice->head && index < slice->executed;
    // A trace's window gives a logged write its entry's index and unit.
    bool names_entry = self->isa->spaces[write->rest.space].owner == OWNER_INSTRUCTION
                           ? write->rest.index == index
                           : entry && entry->timed.unit == write->rest.unit;
    if (is_in_flight && names_entry) {
        log_write(entry, write, 1, WRITE_WAS_STRAY);
    } else if (!slice->has_diverged && (!entry || entry->evidence_count++ < MOST_EVIDENCE)) {
        event one = write->rest;
        one.count = 1;
        event_queue_push(&slice->other_events, self->isa, &one, write->sequence);
    }
    if (!entry || entry->is_done)
        found.detail = "the write came when no instruction was running there";
    if (is_in_flight)
        note_mismatch(entry, found);
    else
        record_divergence(self, slice, index, found);
}

// These two return how many elements they have dealt with.
static uint32_t place_on_unit(checker *self, checked_slice *slice, const pending_write *write) {
    unit_state *unit = &slice->units[write->rest.unit];
    bool may_be_deferred = slice->deferring.count && write->rest.data;
    match found = match_on_unit(unit, write, may_be_deferred ? 1 : write->rest.count);
    if (may_be_deferred) {
        bool is_pending =
            found.entry && expected_pending_prefix(&found.entry->expected, found.part);
        if (deferred_match(slice, write, is_pending ? found.entry : NULL))
            return 1;
    }
    if (found.entry) {
        unit->last_writer = found.entry;
        unit->last_write_cycle = write->rest.cycle;
        return land(self, slice, found, write);
    }
    if (!write->rest.data)
        return write->rest.count;
    if (!unit->is_untracked)
        blame_stray(self, slice, current_index(slice, unit, write->rest.cycle), write);
    return 1;
}

static uint32_t place_on_instruction(checker *self, checked_slice *slice,
                                     const pending_write *write) {
    match found = {.entry = rob_at(&slice->rob, write->rest.index)};
    if (found.entry && !found.entry->is_done && write->rest.index >= slice->head &&
        may_rewrite(found.entry))
        found.part = find_in(found.entry, write, write->rest.count);
    if (found.part.count)
        return land(self, slice, found, write);
    if (write->rest.data)
        blame_stray(self, slice,
                    write->rest.index < slice->rob.end ? write->rest.index : slice->head, write);
    return write->rest.count;
}

void match_write(checker *self, checked_slice *slice, const event *next, uint64_t sequence) {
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
    if (slice->head < slice->executed && rob_at(&slice->rob, slice->head)->has_mismatch)
        check_overdue(self, slice);
}

bool match_plain_write(const checker *self, checked_slice *slice, const event *write) {
    unit_state *unit = &slice->units[write->unit];
    if (!unit->running.count || slice->deferring.count ||
        self->isa->spaces[write->space].owner == OWNER_INSTRUCTION)
        return false;
    rob_entry *entry = unit->running.items[0];
    for (size_t i = 1; i < unit->running.count; i++)
        if (is_older(unit->running.items[i], entry))
            return false;
    for (size_t i = 0; i < entry->overlapping_writers.count; i++)
        if (entry->overlapping_writers.items[i]->expected.landings)
            return false;
    if (entry->has_mismatch || !expected_land_as_next(&entry->expected, write->space,
                                                      write->address, write->count, write->data))
        return false;
    add_to_log(entry, write, write->count, self->sequence);
    unit->last_writer = entry;
    unit->last_write_cycle = write->cycle;
    return true;
}
