// Where the RTL first differs from the model. It is plain data, so it can be read and printed with
// no model at hand. docs/reference/results.md describes each field.
#ifndef HARNESS_RESULT_RTL_DIVERGENCE_H
#define HARNESS_RESULT_RTL_DIVERGENCE_H

#include "harness/case/case.h"
#include "harness/support/numbers.h"
#include "harness/support/record.h"

typedef enum {
    DIVERGENCE_CONTROL,
    DIVERGENCE_ORDER,
    DIVERGENCE_VALUE,
    DIVERGENCE_STRAY,
    DIVERGENCE_MISSING,
    DIVERGENCE_STORAGE,
    DIVERGENCE_HANG,
    DIVERGENCE_PROTOCOL
} divergence_kind;

extern const char *const divergence_kind_names[];

// An executed instruction; all zero for none. The index alone may be known.
typedef struct {
    optional_number index, pc;
    char *op, *text;
} named_instruction;

// An element of a space; all zero for none.
typedef struct {
    char *space;
    json_t *location; // Its coordinates as the ISA names them, only to be shown.
    optional_number space_id, address;
} named_element;

typedef struct {
    named_instruction instruction;
    uint64_t slice;
    char *unit;
    optional_number issue, start, done;
    bool retired;
} timeline_entry;

typedef LIST_OF(timeline_entry) instruction_timeline;

typedef struct {
    uint64_t rows, columns;
    optional_number row, column;
} tile_place;

typedef struct {
    optional_number row, column;
    uint64_t address;
    hex_value expected, actual;
} differing_element;

typedef struct {
    named_element element;
    hex_value expected;
} missing_write;

typedef struct {
    named_instruction instruction;
    named_element operand;
    char *reason;
    hex_value stored; // If the operand is wrong in its array.
} divergence_culprit;

typedef struct {
    optional_number cycle;
    char *cause;
    instruction_timeline in_flight;
} array_corruption;

// It owns all that it points to, which comes from malloc.
typedef struct {
    divergence_kind kind;
    uint64_t slice;
    named_instruction blamed;
    json_t *iterations; // An array of numbers, only to be shown.
    char *unit, *detail;
    char *modes; // The settings that the instruction read, such as "precision int8".
    optional_number cycle;
    named_element element;
    hex_value expected, actual;
    char *expected_number, *actual_number;
    optional_number ulps, differing, written;
    tile_place *tile;
    LIST_OF(differing_element) elements;
    // For a write to the wrong address: the place that it should have had, and the one that it had.
    missing_write *missing;
    named_element *stray;
    divergence_culprit *culprit;
    array_corruption *corruption;
    instruction_timeline timeline;
    char *rule; // Of a `protocol` divergence: the broken rule, or the place of the assertion.
    char *signature;
    char *signature_v1; // What version 1 made of it, if that differs.
    json_t *others;     // Keys that a tool has added, or NULL.
} rtl_divergence;

extern const record_layout divergence_layout, corruption_layout, named_instruction_layout,
    named_element_layout, timeline_entry_layout;

rtl_divergence *divergence_new(divergence_kind kind, unsigned slice);
named_instruction name_instruction(const isa *set, uint64_t index, uint32_t pc,
                                   const uint32_t *words);
named_element name_element(const test_case *source, unsigned space, uint64_t address);
hex_value hex_of(const isa_space *space, const uint64_t *value); // No value for NULL.

// Sets `blamed`, which must not name an instruction yet, and `iterations`.
void divergence_blame(rtl_divergence *found, const isa *set, uint64_t index,
                      const instruction *blamed);
// Sets both values, their numbers and their distance. Either may be NULL.
void divergence_compare(rtl_divergence *found, const isa_space *space, const uint64_t *expected,
                        const uint64_t *actual);
// Once `kind`, `element` and `rule` are set. `words` is NULL if no instruction is blamed.
void divergence_seal(rtl_divergence *found, const isa *set, const uint32_t *words);

// Whether a stored signature, of any version, is this divergence's. `found` may be NULL.
bool divergence_has_signature(const rtl_divergence *found, const char *signature);
// Whether an audit found a wrong array: at the divergence itself, or in one of its operands.
bool divergence_involves_corruption(const rtl_divergence *found);
// Points `before` at the last instructions, up to `most`, that precede the blamed one in its
// slice, oldest first, and returns their number.
size_t divergence_predecessors(const rtl_divergence *found, size_t most,
                               const timeline_entry **before);

#endif
