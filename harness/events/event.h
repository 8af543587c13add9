// One thing that the RTL did. The checker is a pure function of a case and a stream of these.
#ifndef HARNESS_EVENTS_EVENT_H
#define HARNESS_EVENTS_EVENT_H

#include <stdint.h>

typedef enum {
    EVENT_BEGIN,
    EVENT_ISSUE, // index, pc; data is the instruction's words
    EVENT_START, // index, unit
    EVENT_DONE,  // index
    EVENT_WRITE, // space, address, count, data; unit, or index if the space is OWNER_INSTRUCTION
    EVENT_HOST,  // address; data is one 32-bit word
    EVENT_HALT,
    EVENT_ERROR, // data is a string, perhaps empty, and count its length
    EVENT_END,   // As EVENT_ERROR: a string that is not empty says how the simulator died.
    EVENT_RESET,
    EVENT_STALL,
    EVENT_LOAD,    // space, address, count, data: first contents, taken from the arrays
    EVENT_STORED,  // space, address, count, data: what an audit found there
    EVENT_OBSERVE, // address has a bit for each space that the probes see; count is settle cycles
    EVENT_MATCHED  // As EVENT_WRITE, without data: a trace's short form of writes that were right.
} event_kind;

typedef struct {
    uint64_t cycle, index, address;
    const void *data; // Little-endian elements, not aligned; valid only during the call.
    uint32_t count, pc;
    uint8_t kind, slice, unit, space;
} event;

#endif
