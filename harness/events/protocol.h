// The rules that a stream of events must keep, whatever the program computes.
// docs/reference/events.md states them.
#ifndef HARNESS_EVENTS_PROTOCOL_H
#define HARNESS_EVENTS_PROTOCOL_H

#include "harness/case/case.h"
#include "harness/events/event.h"
#include "sim/support/alloc.h"

typedef enum { SLICE_NOT_BEGUN, SLICE_RUNNING, SLICE_HALTED, SLICE_IN_RESET } slice_state;

// A slice as its events tell it.
typedef struct {
    slice_state state;
    size_t runs_begun;
    uint64_t issued, issued_before_run, in_flight;
    uint64_t queued;     // Sent and not yet issued.
    bool has_offer;      // Not yet taken.
    bool reports_offers; // So without one the design has nothing to do.
    bool has_backpressure;
    size_t next_host_write; // In the case.
    // How far each instruction has come. The last is the one issued last.
    byte_buffer stages;
} slice_stream;

typedef struct {
    const test_case *source;
    bool is_passive; // The case grows along with the stream.
    bool is_window;  // A trace's: it may start in mid-run, and may abridge.
    slice_stream slices[ISA_MAX_SLICES];
} event_protocol;

typedef enum {
    PROTOCOL_KEPT,
    PROTOCOL_BROKEN, // Faulty RTL could have caused the event.
    PROTOCOL_REFUSED // No run of this case can have.
} protocol_outcome;

// Follows the event if it keeps the rules. Otherwise `*rule` says which one it breaks.
protocol_outcome protocol_admit(event_protocol *self, const event *next, const char **rule);
// Starts a window's slice at instruction `index`.
void protocol_resume(event_protocol *self, unsigned slice, uint64_t index);
void protocol_free(event_protocol *self);

static inline uint64_t stream_waiting(const slice_stream *stream) {
    return stream->queued + stream->has_offer;
}

static inline uint64_t stream_unfinished(const slice_stream *stream) {
    return stream->in_flight + stream_waiting(stream);
}

static inline bool stream_has_issued_in_run(const slice_stream *stream) {
    return stream->issued > stream->issued_before_run;
}

#endif
