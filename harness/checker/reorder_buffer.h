// One slice's instructions in program order: a few retired ones, then all that are in flight.
#ifndef HARNESS_CHECKER_REORDER_BUFFER_H
#define HARNESS_CHECKER_REORDER_BUFFER_H

#include "harness/checker/expected_writes.h"
#include "harness/checker/observer.h"
#include "harness/result/rtl_divergence.h"

#define NO_INDEX UINT64_MAX

// What is wrong with one instruction. The first in program order becomes the run's divergence.
typedef struct {
    divergence_kind kind;
    uint8_t space; // Or ISA_NO_SPACE, and then there is no address.
    bool has_expected, has_actual;
    uint64_t address, expected, actual, cycle;
    uint64_t older_index; // DIVERGENCE_ORDER: whose write came too late.
    const char *detail;   // A literal or a text that the checker owns; may be NULL.
} mismatch;

typedef enum {
    WRITE_WAS_RIGHT, // Its values are among the expected ones already.
    WRITE_WAS_WRONG,
    WRITE_WAS_STRAY, // From here on, the marks do not tell of it.
    WRITE_WAS_LATE,  // It landed after a younger instruction's.
    WRITE_WAS_DEFERRED
} write_role;

// Where and when the RTL wrote.
typedef struct {
    uint64_t cycle, sequence, address;
    size_t data_offset; // Into the entry's `logged_values`.
    uint32_t count;
    uint8_t space, role;
} logged_write;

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
    bool is_unexecuted; // The model could not execute it, so its writes are unknown.
    bool has_mismatch;
    mismatch mismatch;

    expected_writes expected;
    // The last older instruction that wrote over one of its writes.
    uint64_t overwritten_by, overwritten_cycle;
    expected_writes deferred;
    uint64_t voucher; // Of the deferred writes, or NO_INDEX.
    bool is_voucher;
    entry_list overlapping_writers; // Younger instructions that may write the same locations.
    logged_write *writes;
    size_t write_count, write_capacity;
    size_t evidence_count; // Its stray and late writes.
    byte_buffer logged_values;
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
