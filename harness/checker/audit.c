// Compares the RTL's arrays with the model, to catch what goes wrong behind the write probes.
#include <string.h>

#include "harness/checker/footprint.h"
#include "harness/checker/state.h"
#include "harness/support/numbers.h"

enum {
    CHUNK_BYTES = 8192,
    // Behind a longer backlog, too much of the arrays has been written unchecked to judge them.
    MOST_BACKLOG = 8192
};

// The model is ahead of the array here, or the other way round.
static bool is_unsettled(const checker *self, const slice_state *slice, const event *stored) {
    bool at_rest = stored->cycle == LOCKSTEP_AT_END && slice->has_halted;
    uint64_t now = stored->cycle == LOCKSTEP_AT_END ? self->cycle : stored->cycle;
    for (uint64_t index = slice->rob.end; !at_rest && index-- > slice->rob.first;) {
        const rob_entry *entry = rob_at(&slice->rob, index);
        if ((!entry->is_done || entry->timed.done_cycle + slice->settle_cycles >= now) &&
            index < slice->executed &&
            ledger_find(&entry->ledger, stored->space, stored->address, 1).count &&
            (entry->is_done || index >= slice->head))
            return true;
    }
    for (size_t i = slice->backlog.first; i < slice->backlog.end; i++) {
        const event *write = &slice->backlog.items[i].event;
        if (write->kind == EVENT_WRITE && write->space == stored->space &&
            ranges_meet(write->address, write->count, stored->address, 1))
            return true;
    }
    // A stray write that a probe did report is no fault of the array.
    for (uint64_t index = slice->head; index < slice->executed; index++) {
        const rob_entry *entry = rob_at(&slice->rob, index);
        for (size_t i = 0; entry->flaw.kind != FLAW_NONE && i < entry->write_count; i++)
            if (entry->writes[i].space == stored->space &&
                ranges_meet(entry->writes[i].address, entry->writes[i].count, stored->address, 1))
                return true;
    }
    return stored->space == self->isa->host_space && host_write_is_pending(slice, stored->address);
}

static void audit_element(checker *self, slice_state *slice, const event *contents, unsigned stride,
                          uint32_t k) {
    unsigned width = self->isa->spaces[contents->space].element_bytes;
    event stored = *contents;
    stored.address += (uint64_t)k * stride;
    stored.data = (const uint8_t *)contents->data + (size_t)k * width;
    stored.count = 1;
    uint64_t held = 0;
    if (!self->isa->read(self->model, slice->number, stored.space, stored.address, 1, &held))
        return;
    self->audited++;
    if (held == element_value(stored.data, width) || slice->corrupt_count == MOST_LISTED_ELEMENTS ||
        is_unsettled(self, slice, &stored))
        return;
    stored.kind = EVENT_STORED;
    stored.cycle = self->cycle;
    checker_feed(self, &stored);
}

static bool chunk_matches(const checker *self, const event *contents, unsigned stride,
                          uint32_t first, uint32_t count) {
    size_t width = self->isa->spaces[contents->space].element_bytes;
    const uint8_t *values = (const uint8_t *)contents->data + first * width;
    uint8_t held[CHUNK_BYTES];
    if (!self->isa->read(self->model, contents->slice, contents->space,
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

void checker_audit(checker *self, const event *contents, unsigned stride) {
    slice_state *slice = &self->slices[contents->slice];
    const isa_space *space = &self->isa->spaces[contents->space];
    if (contents->cycle != LOCKSTEP_AT_END)
        self->cycle = larger(self->cycle, contents->cycle);
    if (!is_followed(self, slice) || !space->is_stored || !stride || slice->is_derailed ||
        slice->backlog.end - slice->backlog.first > MOST_BACKLOG ||
        !(slice->progress.is_running || slice->has_halted))
        return;
    uint32_t chunk = (uint32_t)larger(1, CHUNK_BYTES / space->element_bytes / stride);
    for (uint32_t first = 0, count; first < contents->count; first += count) {
        count = (uint32_t)smaller(chunk, contents->count - first);
        if (chunk_matches(self, contents, stride, first, count))
            self->audited += count;
        else
            for (uint32_t k = first; k < first + count; k++)
                audit_element(self, slice, contents, stride, k);
    }
}

static bool is_listed(const slice_state *slice, const corrupt_element *found) {
    for (size_t i = 0; i < slice->corrupt_count; i++)
        if (slice->corrupt[i].space == found->space && slice->corrupt[i].address == found->address)
            return true;
    return false;
}

void handle_stored(checker *self, slice_state *slice, const event *stored) {
    unsigned width = self->isa->spaces[stored->space].element_bytes;
    for (uint32_t k = 0; k < stored->count && slice->corrupt_count < MOST_LISTED_ELEMENTS; k++) {
        event one = *stored;
        one.address += k;
        one.count = 1;
        one.data = (const uint8_t *)stored->data + (size_t)k * width;
        corrupt_element found = {one.address, 0, element_value(one.data, width), one.space};
        if (!self->isa->read(self->model, slice->number, one.space, one.address, 1,
                             &found.expected) ||
            found.expected == found.actual || is_listed(slice, &found))
            continue;
        slice->corrupt = reserve_array(slice->corrupt, &slice->corrupt_capacity,
                                       slice->corrupt_count + 1, sizeof found);
        slice->corrupt[slice->corrupt_count++] = found;
        event_queue_push(&slice->loose, self->isa, &one, self->sequence);
        if (!holds_flaw(slice))
            record_finding(self, slice, NO_INDEX,
                           (flaw){.kind = FLAW_STORAGE,
                                  .space = found.space,
                                  .address = found.address,
                                  .has_expected = true,
                                  .has_actual = true,
                                  .expected = found.expected,
                                  .actual = found.actual,
                                  .cycle = stored->cycle});
    }
}
