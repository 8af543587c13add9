// An instruction may defer writes: its unit makes them at any time after its start, even after its
// done. The model gives their values only with a later instruction, the voucher, by whose done they
// must have landed. They are kept with the first until then, and judged as the voucher's.
#include "harness/checker/parts.h"

static rob_entry *first_deferring(const checked_slice *slice, const effects_write *write,
                                  uint64_t voucher) {
    for (size_t i = 0; i < slice->deferring.count; i++) {
        rob_entry *entry = slice->deferring.items[i];
        if ((entry->voucher == NO_INDEX || entry->voucher == voucher) &&
            expected_meets(&entry->deferred, write->space, write->address, write->count))
            return entry;
    }
    return NULL;
}

void deferred_open(checked_slice *slice, rob_entry *entry) {
    const effects *record = &entry->timed.effects;
    bool defers = false;
    for (size_t i = 0; i < record->write_count; i++) {
        const effects_write *write = &record->writes[i];
        defers |= write->timing == WRITE_DEFERRED && slice->observed_spaces >> write->space & 1;
        if (write->timing != WRITE_VOUCHING)
            continue;
        entry->is_voucher = true;
        rob_entry *deferring = first_deferring(slice, write, entry->timed.index);
        if (deferring)
            deferring->voucher = entry->timed.index;
    }
    if (!defers)
        return;
    expected_open(&entry->deferred, record, slice->observed_spaces, true);
    entry_list_add(&slice->deferring, entry);
}

bool deferred_match(checked_slice *slice, const pending_write *write, const rob_entry *other) {
    for (size_t i = 0; i < slice->deferring.count; i++) {
        rob_entry *entry = slice->deferring.items[i];
        span_part element =
            expected_find(&entry->deferred, write->rest.space, write->rest.address, 1);
        if (!element.count || *part_marks(&entry->deferred, element) & ~MARK_REPEATED ||
            entry->timed.unit != write->rest.unit || entry->start_sequence > write->sequence ||
            (other && other->start_sequence <= entry->start_sequence))
            continue;
        expected_land(&entry->deferred, element, write->rest.data);
        log_write(entry, write, 1, WRITE_WAS_DEFERRED);
        if (entry->voucher != NO_INDEX)
            check_order(rob_at(&slice->rob, entry->voucher), write, 1);
        return true;
    }
    return false;
}

void deferred_note_overwrite(checked_slice *slice, const rob_entry *writer,
                             const pending_write *write, uint32_t count) {
    for (size_t i = 0; i < slice->deferring.count; i++) {
        rob_entry *entry = slice->deferring.items[i];
        for (uint32_t k = 0; k < count && writer->timed.index < entry->voucher; k++) {
            span_part element =
                expected_find(&entry->deferred, write->rest.space, write->rest.address + k, 1);
            if (!element.count || !(*part_marks(&entry->deferred, element) & MARK_LANDED))
                continue;
            expected_overwrite(&entry->deferred, element,
                               (const uint8_t *)write->rest.data +
                                   (size_t)k * write->element_bytes);
            entry->overwritten_by = writer->timed.index;
            entry->overwritten_cycle = write->rest.cycle;
        }
    }
}

static void hand_over(const rob_entry *entry, rob_entry *voucher) {
    const expected_writes *deferred = &entry->deferred;
    for (const write_span *span = deferred->spans; span < deferred->spans + deferred->span_count;
         span++) {
        for (span_part from = {span, 0, 1}; from.first < span->count; from.first++) {
            span_part to =
                expected_find(&voucher->expected, span->space, span->address + from.first, 1);
            unsigned mark = *part_marks(deferred, from);
            // A write that the voucher was seen to make itself came later, and stands.
            if (!to.count || !(mark & ~(unsigned)MARK_REPEATED) ||
                *part_marks(&voucher->expected, to) & MARK_LANDED)
                continue;
            const uint8_t *value =
                (mark & MARK_RIGHT ? deferred->values : deferred->actual.bytes) + part_offset(from);
            if (mark & MARK_OVERWRITTEN) {
                expected_overwrite(&voucher->expected, to, value);
                voucher->overwritten_by = entry->overwritten_by;
                voucher->overwritten_cycle = entry->overwritten_cycle;
            } else {
                expected_land(&voucher->expected, to, value);
            }
        }
    }
}

// The deferring instruction leaves a trace's window only after its voucher has retired.
static void take_as_right(rob_entry *voucher) {
    const effects *record = &voucher->timed.effects;
    for (size_t i = 0; i < record->write_count; i++) {
        const effects_write *write = &record->writes[i];
        span_part part =
            expected_find(&voucher->expected, write->space, write->address, write->count);
        if (write->timing == WRITE_VOUCHING && part.count)
            expected_land(&voucher->expected, part, NULL);
    }
}

void deferred_collect(const checker *self, checked_slice *slice, rob_entry *voucher) {
    size_t before = slice->deferring.count;
    for (size_t i = before; i--;) {
        rob_entry *entry = slice->deferring.items[i];
        if (entry->voucher != voucher->timed.index)
            continue;
        hand_over(entry, voucher);
        entry_list_remove(&slice->deferring, entry);
    }
    if (slice->deferring.count == before && self->options.resume_from)
        take_as_right(voucher);
}

bool is_deferred(const checked_slice *slice, unsigned space, uint64_t address) {
    for (size_t i = 0; i < slice->deferring.count; i++)
        if (expected_meets(&slice->deferring.items[i]->deferred, space, address, 1))
            return true;
    return false;
}
