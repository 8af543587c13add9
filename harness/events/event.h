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
    EVENT_RESET, // If count is 1, index says how many instructions it drops.
    EVENT_STALL,
    EVENT_LOAD,    // space, address, count, data: first contents, taken from the arrays
    EVENT_STORED,  // space, address, count, data: what an audit found there
    EVENT_OBSERVE, // address has a bit for each space that the probes see; count is settle cycles
    EVENT_MATCHED, // As EVENT_WRITE, without data: a trace's short form of writes that were right.
    EVENT_OFFER,
    EVENT_WITHDRAW,
    EVENT_SEND,
    EVENT_BACKPRESSURE,
    EVENT_BEAT, // unit; count is the size of its DRAM beats

    // A log holds none of the rest.
    EVENT_TICK,       // Time has passed.
    EVENT_WILL_AUDIT, // address has a bit for each space
    EVENT_AUDIT       // space, address, stride, count, data; the cycle may be LOCKSTEP_AT_END
} event_kind;

enum { LOGGED_EVENT_KINDS = EVENT_TICK };

typedef struct {
    uint64_t cycle, index, address;
    const void *data; // Little-endian elements, not aligned; valid only during the call.
    uint32_t count, pc, stride;
    uint8_t kind, slice, unit, space;
} event;

#endif
