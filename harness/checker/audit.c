// Compares the RTL's arrays with the model, to catch what goes wrong behind the write probes.
#include <string.h>

#include "harness/checker/parts.h"
#include "harness/support/numbers.h"

enum {
    CHUNK_BYTES = 8192,
    // Behind a longer backlog, too much of the arrays has been written unchecked to judge them.
    MOST_BACKLOG = 8192
};

// The model is ahead of the array here, or the other way round.
static bool is_unsettled(const checker *self, const checked_slice *slice, const event *stored) {
    bool at_rest = stored->cycle == LOCKSTEP_AT_END && slice->model == REFERENCE_HALTED;
    uint64_t now = stored->cycle == LOCKSTEP_AT_END ? self->cycle : stored->cycle;
    for (uint64_t index = slice->rob.end; !at_rest && index-- > slice->rob.first;) {
        const rob_entry *entry = rob_at(&slice->rob, index);
        if ((!entry->is_done || entry->timed.done_cycle + slice->settle_cycles >= now) &&
            index < slice->executed &&
            expected_find(&entry->expected, stored->space, stored->address, 1).count &&
            (entry->is_done || index >= slice->head))
            return true;
    }
    for (size_t i = slice->backlog.first; i < slice->backlog.end; i++) {
        const event *write = &slice->backlog.items[i].event;
        if (write->kind == EVENT_WRITE && write->space == stored->space &&
            effects_ranges_meet(write->address, write->count, stored->address, 1))
            return true;
    }
    // A stray write that a probe did report is no fault of the array.
    for (uint64_t index = slice->head; index < slice->executed; index++) {
        const rob_entry *entry = rob_at(&slice->rob, index);
        for (size_t i = 0; entry->has_mismatch && i < entry->write_count; i++)
            if (entry->writes[i].space == stored->space &&
                effects_ranges_meet(entry->writes[i].address, entry->writes[i].count,
                                    stored->address, 1))
                return true;
    }
    return is_deferred(slice, stored->space, stored->address) ||
           (stored->space == self->isa->host_space &&
            host_write_is_pending(slice, stored->address));
}

static void audit_element(checker *self, checked_slice *slice, const event *contents, uint32_t k) {
    unsigned width = self->isa->spaces[contents->space].element_bytes;
    event stored = *contents;
    stored.address += (uint64_t)k * contents->stride;
    stored.data = (const uint8_t *)contents->data + (size_t)k * width;
    stored.count = 1;
    uint64_t held = 0;
    if (!machine_read(self->model, slice->number, stored.space, stored.address, 1, &held))
        return;
    self->account.audited++;
    if (held == element_value(stored.data, width) || slice->corrupt_count == MOST_LISTED_ELEMENTS ||
        is_unsettled(self, slice, &stored))
        return;
    stored.kind = EVENT_STORED;
    stored.cycle = self->cycle;
    self->sequence++;
    handle_stored(self, slice, &stored);
}

static bool chunk_matches(const checker *self, const event *contents, uint32_t first,
                          uint32_t count) {
    size_t stride = contents->stride;
    size_t width = self->isa->spaces[contents->space].element_bytes;
    const uint8_t *values = (const uint8_t *)contents->data + first * width;
    uint8_t held[CHUNK_BYTES];
    if (!machine_read(self->model, contents->slice, contents->space,
                      contents->address + (uint64_t)first * stride,
                      (size_t)(count - 1) * stride + 1, held))
        return false;
    if (stride == 1)
        return memcmp(held, values, count * width) == 0;
    bool same = true;
    for (size_t k = 0; k < count; k++)
        same &= width == sizeof(uint32_t) // The usual case, which compiles to one comparison.
                    ? memcmp(held + k * stride * width, values + k * width, sizeof(uint32_t)) == 0
                    : memcmp(held + k * stride * width, values + k * width, width) == 0;
    return same;
}

// Every write has reached the arrays, and no further one is to come.
static bool is_final(const checked_slice *slice, const event *contents) {
    return contents->cycle == LOCKSTEP_AT_END ||
           (slice->model == REFERENCE_HALTED &&
            contents->cycle >= slice->halt_cycle + slice->settle_cycles);
}

void handle_audit(checker *self, checked_slice *slice, const event *contents) {
    const isa_space *space = &self->isa->spaces[contents->space];
    slice_state state = slice->stream->state;
    if (!space->is_stored || !contents->stride || slice->model == REFERENCE_STOPPED ||
        slice->backlog.end - slice->backlog.first > MOST_BACKLOG ||
        (state != SLICE_RUNNING && state != SLICE_HALTED))
        return;
    uint32_t chunk = (uint32_t)larger(1, CHUNK_BYTES / space->element_bytes / contents->stride);
    for (uint32_t first = 0, count; first < contents->count; first += count) {
        count = (uint32_t)smaller(chunk, contents->count - first);
        if (chunk_matches(self, contents, first, count))
            self->account.audited += count;
        else
            for (uint32_t k = first; k < first + count; k++)
                audit_element(self, slice, contents, k);
    }
    if (is_final(slice, contents))
        locations_remove(&slice->unaudited[contents->space], contents->address, contents->stride,
                         contents->count);
}

static bool is_listed(const checked_slice *slice, const corrupt_element *found) {
    for (size_t i = 0; i < slice->corrupt_count; i++)
        if (slice->corrupt[i].space == found->space && slice->corrupt[i].address == found->address)
            return true;
    return false;
}

void handle_stored(checker *self, checked_slice *slice, const event *stored) {
    unsigned width = self->isa->spaces[stored->space].element_bytes;
    for (uint32_t k = 0; k < stored->count && slice->corrupt_count < MOST_LISTED_ELEMENTS; k++) {
        event one = *stored;
        one.address += k;
        one.count = 1;
        one.data = (const uint8_t *)stored->data + (size_t)k * width;
        corrupt_element found = {one.address, 0, element_value(one.data, width), one.space};
        if (!machine_read(self->model, slice->number, one.space, one.address, 1, &found.expected) ||
            found.expected == found.actual || is_listed(slice, &found))
            continue;
        slice->corrupt = reserve_array(slice->corrupt, &slice->corrupt_capacity,
                                       slice->corrupt_count + 1, sizeof found);
        slice->corrupt[slice->corrupt_count++] = found;
        event_queue_push(&slice->other_events, self->isa, &one, self->sequence);
        if (!held_mismatch(slice))
            record_divergence(self, slice, NO_INDEX,
                              (mismatch){.kind = DIVERGENCE_STORAGE,
                                         .space = found.space,
                                         .address = found.address,
                                         .has_expected = true,
                                         .has_actual = true,
                                         .expected = found.expected,
                                         .actual = found.actual,
                                         .cycle = stored->cycle});
    }
}
