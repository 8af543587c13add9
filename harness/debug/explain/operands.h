// What the blamed instruction of a trace read, and where each element of that came from.
#ifndef HARNESS_DEBUG_EXPLAIN_OPERANDS_H
#define HARNESS_DEBUG_EXPLAIN_OPERANDS_H

#include "harness/debug/explain/wrong_elements.h"
#include "harness/trace/trace.h"

// Other writers are the indexes of instructions.
#define WRITER_NONE UINT64_MAX
#define WRITER_HOST (UINT64_MAX - 1)

enum { OPERAND_AGES = 4, MOST_WRITERS = 64 };

typedef struct {
    uint64_t address, writer;
    uint64_t values[OPERAND_AGES]; // After that write, before it, before the one before that...
    uint8_t space;
} operand;

typedef struct {
    const trace *recorded;
    unsigned slice;
    uint64_t index;
    instruction reader;
    operand *items; // Each once, by space and then address.
    size_t count, capacity;
} operand_list;

// False if no instruction is blamed or the model does not get there. The caller frees `items`.
bool operands_find(const trace *recorded, operand_list *found);

// The cycles from when the item's writer was done to when the reader could read it: negative if
// they overlapped, null if the trace's window does not hold both.
json_t *operands_slack(const operand_list *operands, const operand *item);
// How long after its done a write may still be on its way into an array.
uint32_t operands_settle_cycles(const operand_list *operands);

// One object for each writer and space, the latest writer first: "space", "location" of the first
// element, "elements", "slack", "source" ("instruction", "host" or "initial") and the instruction's
// fields.
json_t *operands_describe(const operand_list *operands);

// The one of those `writers` that, had its write come too late, explains the RTL's wrong values,
// with "explains" and "of" added; or NULL.
json_t *operands_find_stale(const operand_list *operands, const json_t *writers,
                            const wrong_elements *wrong);

#endif
