// The checker's state. Only this folder changes it; harness/blame and harness/trace read it.
#ifndef HARNESS_CHECKER_STATE_H
#define HARNESS_CHECKER_STATE_H

#include "harness/checker/checker.h"
#include "harness/checker/inputs.h"
#include "harness/checker/location_set.h"
#include "harness/checker/reorder_buffer.h"
#include "harness/events/event_queue.h"
#include "harness/result/run_result.h"

#define NEVER UINT64_MAX

enum { MOST_LISTED_ELEMENTS = 1024 };

typedef struct {
    uint64_t cycle, sequence, address;
    uint32_t value;
    uint64_t overwritten_cycle; // When the design first wrote over it, or NEVER.
    uint64_t overwritten_sequence;
    uint8_t overwritten_bytes; // A bit each.
    uint64_t acquired_by;      // The wait that made it visible to the model, or NO_INDEX.
} seen_host_write;

// Host writes reach the model only at a wait, in order.
typedef struct {
    seen_host_write *items;
    size_t acquired, count, capacity;
    uint64_t lowest, highest; // Bounds on the addresses of those not acquired.
} host_log;

typedef struct {
    entry_list running;     // Started and not done, earliest started first.
    rob_entry *last_writer; // Among `running`, or NULL.
    uint64_t last_write_cycle;
    uint64_t last_index; // The last to finish here, or NO_INDEX.
    uint32_t beat_bytes; // Of DRAM that it rewrites whole, or 0.
    bool is_untracked;   // It started something that the model never executed.
} unit_state;

typedef struct {
    uint64_t address, expected, actual;
    uint8_t space;
} corrupt_element;

// The first thing wrong with a slice.
typedef struct {
    mismatch what;
    uint64_t index;       // NO_INDEX for DIVERGENCE_STORAGE, whose last writer is looked up later.
    uint64_t collectives; // With the slice's number, its place in program order.
    uint64_t found_cycle;
} slice_divergence;

typedef enum {
    REFERENCE_FOLLOWING, // It executes what the RTL issues, pausing at waits and collectives.
    REFERENCE_SKIPPING,  // Offline: it is on its way to the trace's window.
    REFERENCE_HALTED,    // It ended its run where the RTL did.
    REFERENCE_STOPPED    // It cannot follow the RTL past `executed`.
} reference_state;

typedef struct {
    unsigned number;
    const slice_stream *stream; // The RTL's side.
    reference_state model;
    size_t run;

    reorder_buffer rob;
    // Indexes: rob.first <= head <= executed <= rob.end.
    uint64_t head;     // The oldest that has not retired.
    uint64_t executed; // The next for the model.
    uint64_t retired, collectives_executed, collectives_retired;
    uint64_t youngest_done_on_unit;
    entry_list open;      // Executed and not done.
    entry_list deferring; // With deferred writes whose voucher is not done; oldest first.
    unit_state units[ISA_MAX_UNITS];
    event_queue backlog; // Waiting for the model to reach the instruction that the first names.
    uint64_t queued_since_done;
    event_queue other_events; // Of no one instruction; kept for the trace's window.

    host_log host;
    json_t *inputs;
    input_player skipper;

    unsigned observed_spaces, audited_spaces, settle_cycles;
    uint64_t halt_cycle;
    location_set unaudited[ISA_MAX_SPACES];
    corrupt_element *corrupt;
    size_t corrupt_count, corrupt_capacity;

    bool has_diverged;
    slice_divergence divergence;
} checked_slice;

// What a run has shown, and what it left out.
typedef struct {
    uint64_t retired, out_of_order, rewrites, audited, compared[ISA_MAX_SPACES];
    uint64_t dropped; // By a reset.
    uint64_t excused; // Unfinished at the end, under the testbench's backpressure.
    uint64_t quiet_cycles;
} run_account;

struct checker {
    const test_case *source;
    const isa *isa;
    checker_options options;
    event_protocol protocol;
    machine *model;
    checked_slice slices[ISA_MAX_SLICES];
    unsigned slice_count;

    uint64_t sequence, cycle, last_event_cycle, next_review_cycle;
    bool has_ended, has_divergences;
    char *death;       // How the simulator died, or NULL.
    char *broken_rule; // The text of the error that stopped the RTL, or NULL.
    run_account account;

    bool is_decided;
    run_verdict verdict;
    char *reason;          // Unless it passed or diverged.
    checked_slice *blamed; // For a divergence or a fault.
    uint64_t fault_index;
    uint32_t fault_pc;
};

static inline checked_slice *slices_end(const checker *self) {
    return (checked_slice *)self->slices + self->slice_count;
}

#endif
