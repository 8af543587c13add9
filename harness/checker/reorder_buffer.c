#include "harness/checker/reorder_buffer.h"

#include <stdlib.h>
#include <string.h>

// Entries are reused with their storage, unless that would hoard it.
enum { MOST_SPARES = 256, MOST_SPARE_BYTES = 32768 };

static void entry_free(rob_entry *entry) {
    effects_free(&entry->timed.effects);
    expected_free(&entry->expected);
    expected_free(&entry->deferred);
    buffer_free(&entry->logged_values);
    free(entry->overlapping_writers.items);
    free(entry->writes);
    free(entry);
}

static void double_ring(reorder_buffer *buffer) {
    uint64_t mask = buffer->ring ? 2 * buffer->mask + 1 : 63;
    rob_entry **ring = allocate_zeroed(mask + 1, sizeof(rob_entry *));
    for (uint64_t index = buffer->first; buffer->ring && index < buffer->end; index++)
        ring[index & mask] = buffer->ring[index & buffer->mask];
    free(buffer->ring);
    buffer->ring = ring;
    buffer->mask = mask;
}

rob_entry *rob_push(reorder_buffer *buffer, const event *issue, unsigned word_count,
                    uint64_t sequence) {
    if (!buffer->ring || buffer->end - buffer->first > buffer->mask)
        double_ring(buffer);
    rob_entry *entry = buffer->spare.count ? buffer->spare.items[--buffer->spare.count]
                                           : allocate_zeroed(1, sizeof *entry);
    entry->timed.slice = issue->slice;
    entry->timed.index = buffer->end;
    entry->timed.unit = ISA_NO_UNIT;
    entry->timed.issue_cycle = entry->timed.start_cycle = entry->timed.done_cycle = issue->cycle;
    effects_clear(&entry->timed.effects);
    entry->issued_pc = issue->pc;
    for (unsigned i = 0; i < word_count; i++)
        memcpy(&entry->issued_words[i], (const uint32_t *)issue->data + i, sizeof(uint32_t));
    entry->issue_sequence = sequence;
    entry->start_sequence = entry->done_sequence = 0;
    entry->is_done = entry->is_unexecuted = entry->was_overtaken = entry->is_voucher = false;
    entry->has_mismatch = false;
    expected_clear(&entry->expected);
    expected_clear(&entry->deferred);
    entry->voucher = NO_INDEX;
    entry->overlapping_writers.count = entry->write_count = entry->evidence_count = 0;
    entry->logged_values.size = 0;
    return buffer->ring[buffer->end++ & buffer->mask] = entry;
}

void rob_drop_first(reorder_buffer *buffer) {
    rob_entry *entry = buffer->ring[buffer->first++ & buffer->mask];
    size_t held = entry->timed.effects.data_capacity + entry->write_capacity * sizeof(logged_write);
    if (buffer->spare.count < MOST_SPARES && held <= MOST_SPARE_BYTES)
        entry_list_add(&buffer->spare, entry);
    else
        entry_free(entry);
}

void rob_free(reorder_buffer *buffer) {
    while (buffer->first < buffer->end)
        rob_drop_first(buffer);
    for (size_t i = 0; i < buffer->spare.count; i++)
        entry_free(buffer->spare.items[i]);
    free(buffer->spare.items);
    free(buffer->ring);
}

void entry_list_remove(entry_list *list, const rob_entry *entry) {
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i] != entry)
            list->items[kept++] = list->items[i];
    list->count = kept;
}
