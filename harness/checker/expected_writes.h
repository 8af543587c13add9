// The writes that the model expects of one instruction, and which of them the RTL has made.
#ifndef HARNESS_CHECKER_EXPECTED_WRITES_H
#define HARNESS_CHECKER_EXPECTED_WRITES_H

#include <stdbool.h>

#include "harness/isa/isa.h"
#include "sim/support/alloc.h"

enum {
    MARK_RIGHT = 1, // The last write here had the expected value.
    MARK_WRONG = 2,
    MARK_LANDED = MARK_RIGHT | MARK_WRONG,
    MARK_REPEATED = 4, // The model writes it more than once, so a wrong value may be interim.
    // The last write here may have been one by an older instruction in the same unit.
    MARK_PROVISIONAL = 8,
    MARK_OVERWRITTEN = 16 // Pending, unless an older instruction wrote over its early write.
};

typedef struct {
    uint64_t address;
    size_t offset;     // Of its bytes, in `values` and `actual`.
    size_t first_mark; // Of its elements, in `marks`.
    uint32_t count;
    uint8_t space, element_bytes;
} write_span;

// Zero is a valid empty value.
typedef struct {
    write_span *spans; // Disjoint, in order of space and address.
    size_t span_count, span_capacity;
    const write_span *last_span; // Where the next write probably is, or NULL.
    unsigned spaces;             // A bit for each that has a span, and so bounds below.
    uint64_t lowest[ISA_MAX_SPACES], past_highest[ISA_MAX_SPACES];
    const uint8_t *values;
    size_t values_size;
    byte_buffer merged; // Holds `values` if the instruction's writes overlap.
    byte_buffer actual; // Valid only where MARK_WRONG or MARK_OVERWRITTEN is set.
    byte_buffer marks;
    size_t unlanded, wrong;
    uint64_t landings, most_landings; // Beyond the most, no rewriting explains a write.
} expected_writes;

// A run of elements within one span.
typedef struct {
    const write_span *span;
    uint32_t first, count;
} span_part;

// Takes the record's deferred writes, or all its others, in the spaces whose bits are set. `record`
// must stay unchanged meanwhile.
void expected_open(expected_writes *expected, const effects *record, unsigned spaces,
                   bool is_deferred);
void expected_clear(expected_writes *expected);
void expected_free(expected_writes *expected);

// As much as one span holds of `count` elements from `address`; none if it lacks the first.
span_part expected_find(const expected_writes *expected, unsigned space, uint64_t address,
                        uint32_t count);
bool expected_meets(const expected_writes *expected, unsigned space, uint64_t address,
                    uint32_t count);
bool expected_may_overlap(const expected_writes *a, const expected_writes *b);
// How many elements at the start of the part are still to be written.
uint32_t expected_pending_prefix(const expected_writes *expected, span_part part);

// Notes the RTL's values, or for NULL the expected ones. True if all were right.
bool expected_land(expected_writes *expected, span_part part, const uint8_t *values);
// The usual write in one step: it is all pending and all right. Otherwise false, with nothing done.
bool expected_land_as_next(expected_writes *expected, unsigned space, uint64_t address,
                           uint32_t count, const uint8_t *values);
// Notes that `value` may have been written over a pending element's early write.
void expected_overwrite(expected_writes *expected, span_part element, const uint8_t *value);

// One little-endian element.
uint64_t element_value(const void *bytes, unsigned element_bytes);

static inline uint8_t *part_marks(const expected_writes *expected, span_part part) {
    return expected->marks.bytes + part.span->first_mark + part.first;
}

static inline size_t part_offset(span_part part) {
    return part.span->offset + (size_t)part.first * part.span->element_bytes;
}

// These two give the part's first element.
static inline uint64_t expected_value(const expected_writes *expected, span_part part) {
    return element_value(expected->values + part_offset(part), part.span->element_bytes);
}

static inline uint64_t actual_value(const expected_writes *expected, span_part part) {
    return element_value(expected->actual.bytes + part_offset(part), part.span->element_bytes);
}

#endif
