// One slice's instructions in program order: a few retired ones, then all that are in flight.
#ifndef HARNESS_CHECKER_REORDER_BUFFER_H
#define HARNESS_CHECKER_REORDER_BUFFER_H

#include "harness/checker/flaw.h"
#include "harness/checker/ledger.h"
#include "harness/checker/observer.h"

// Where and when the RTL wrote. Values that were right are in the ledger already.
typedef struct {
    uint64_t cycle, sequence, address;
    size_t data_offset; // Into the entry's `odd_values`, or AS_EXPECTED.
    uint32_t count;
    uint8_t space;
    bool is_evidence; // A stray write, or one that landed after a younger instruction's.
} logged_write;

#define AS_EXPECTED SIZE_MAX

typedef struct rob_entry rob_entry;

typedef struct {
    rob_entry **items;
    size_t count, capacity;
} entry_list;

struct rob_entry {
    timed_instruction timed;
    uint32_t issued_pc, issued_words[ISA_MAX_WORDS];
    uint64_t collectives; // Passed in program order, this one included.
    // Places in the event stream; 0 until the event arrives.
    uint64_t issue_sequence, start_sequence, done_sequence;
    bool is_done;       // Its done has been handled, which may be long after it arrived.
    bool was_overtaken; // A younger instruction finished on a unit first.
    bool is_unfollowed; // The model could not execute it, so its writes are unknown.
    flaw flaw;

    ledger ledger;
    entry_list rivals; // Younger instructions that may write the same locations.
    logged_write *writes;
    size_t write_count, write_capacity, evidence_count;
    byte_buffer odd_values;
};

// Zero is a valid empty value. It holds the indexes from `first` to `end` - 1.
typedef struct {
    rob_entry **ring;
    uint64_t first, end, mask;
    entry_list spare;
} reorder_buffer;

static inline rob_entry *rob_at(const reorder_buffer *buffer, uint64_t index) {
    return index >= buffer->first && index < buffer->end ? buffer->ring[index & buffer->mask]
                                                         : NULL;
}

__attribute__((returns_nonnull)) rob_entry *rob_push(reorder_buffer *buffer, const event *issue,
                                                     unsigned word_count, uint64_t sequence);
void rob_drop_first(reorder_buffer *buffer);
void rob_free(reorder_buffer *buffer);

static inline void entry_list_add(entry_list *list, rob_entry *entry) {
    list->items = reserve_array(list->items, &list->capacity, list->count + 1, sizeof(rob_entry *));
    list->items[list->count++] = entry;
}

void entry_list_remove(entry_list *list, const rob_entry *entry);

#endif
