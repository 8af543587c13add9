// Lets coverage and the debugging tools watch the checker without changing what it decides.
#ifndef HARNESS_CHECKER_OBSERVER_H
#define HARNESS_CHECKER_OBSERVER_H

#include "harness/events/event.h"
#include "harness/isa/isa.h"

typedef struct {
    unsigned slice;
    uint64_t index;
    instruction instruction;
    effects effects; // The model's.
    uint8_t unit;    // ISA_NO_UNIT if it needed none.
    uint64_t issue_cycle, start_cycle, done_cycle;
} timed_instruction;

// Any of these may be NULL.
typedef struct {
    void (*on_event)(void *context, const event *next);
    // The model is about to execute `next`, so it still holds the operands.
    void (*on_execute)(void *context, const machine *model, unsigned slice,
                       const instruction *next);
    // In each slice's program order, and only for instructions that matched.
    void (*on_retire)(void *context, const timed_instruction *retired);
    // The last call: a chance to add fields to the result.
    void (*on_result)(void *context, json_t *result);
    void *context;
} checker_observer;

#endif
