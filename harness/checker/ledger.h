// The writes that one instruction owes, and which of them the RTL has made.
#ifndef HARNESS_CHECKER_LEDGER_H
#define HARNESS_CHECKER_LEDGER_H

#include <stdbool.h>

#include "harness/isa/isa.h"
#include "sim/support/alloc.h"

enum {
    MARK_RIGHT = 1, // The last write here had the expected value.
    MARK_WRONG = 2,
    MARK_LANDED = MARK_RIGHT | MARK_WRONG,
    MARK_REPEATED = 4 // The instruction writes it more than once, so a wrong value may be interim.
};

typedef struct {
    uint64_t address;
    size_t offset;     // Of its bytes, in `expected` and `actual`.
    size_t first_mark; // Of its elements, in `marks`.
    uint32_t count;
    uint8_t space, element_bytes;
} ledger_span;

// Zero is a valid empty value.
typedef struct {
    ledger_span *spans; // Disjoint, in order of space and address.
    size_t span_count, span_capacity;
    const ledger_span *last_span; // Where the next write probably is, or NULL.
    unsigned spaces;              // A bit for each that has a span, and so bounds below.
    uint64_t lowest[ISA_MAX_SPACES], past_highest[ISA_MAX_SPACES];
    const uint8_t *expected;
    size_t expected_size;
    byte_buffer merged; // Holds `expected` if the instruction's writes overlap.
    byte_buffer actual; // Empty until a write is wrong; valid only where MARK_WRONG is set.
    byte_buffer marks;
    size_t unlanded, wrong;
    uint64_t writes_left; // Before further ones are more than any rewriting explains.
} ledger;

// A run of elements within one span.
typedef struct {
    const ledger_span *span;
    uint32_t first, count;
} ledger_run;

// Takes the writes to the spaces whose bits are set. `record` must stay unchanged meanwhile.
void ledger_open(ledger *owed, const effects *record, unsigned spaces);
void ledger_free(ledger *owed);

// As much as one span holds of `count` elements from `address`; none if it lacks the first.
ledger_run ledger_find(const ledger *owed, unsigned space, uint64_t address, uint32_t count);
// How many elements at the start of the run are still to be written.
uint32_t ledger_owed_prefix(const ledger *owed, ledger_run run);
// Notes the RTL's values, or for NULL the expected ones. True if all were right.
bool ledger_land(ledger *owed, ledger_run run, const uint8_t *values);
// The usual write in one step: it is all owed and all right. False, with nothing done, otherwise.
bool ledger_land_as_next(ledger *owed, unsigned space, uint64_t address, uint32_t count,
                         const uint8_t *values);
bool ledgers_may_overlap(const ledger *a, const ledger *b);

static inline uint8_t *ledger_marks(const ledger *owed, ledger_run run) {
    return owed->marks.bytes + run.span->first_mark + run.first;
}

static inline size_t ledger_offset(ledger_run run) {
    return run.span->offset + (size_t)run.first * run.span->element_bytes;
}

// One little-endian element.
uint64_t element_value(const void *bytes, unsigned element_bytes);

#endif
