// The checker's state, and the calls between its parts. Only files of this folder include it.
#ifndef HARNESS_CHECKER_STATE_H
#define HARNESS_CHECKER_STATE_H

#include "harness/checker/checker.h"
#include "harness/checker/event_queue.h"
#include "harness/checker/inputs.h"
#include "harness/checker/reorder_buffer.h"
#include "harness/result/divergence.h"

#define NEVER UINT64_MAX
#define NO_INDEX UINT64_MAX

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
    bool is_blind;       // It started something that the model never executed.
} unit_state;

typedef struct {
    uint64_t address, expected, actual;
    uint8_t space;
} corrupt_element;

// The first thing wrong with a slice.
typedef struct {
    flaw flaw;
    uint64_t index;       // NO_INDEX for FLAW_STORAGE, whose last writer is looked up later.
    uint64_t collectives; // With the slice's number, its place in program order.
    uint64_t found_cycle;
} finding;

typedef struct {
    unsigned number;
    slice_progress progress;
    bool has_begun, has_halted;
    bool is_halt_waiting; // The RTL has halted, but the model is still paused for another slice.
    size_t run;

    reorder_buffer rob;
    // Indexes: rob.first <= head <= executed <= rob.end.
    uint64_t head;     // The oldest that has not retired.
    uint64_t executed; // The next for the model.
    bool is_derailed;  // The model cannot follow the RTL past `executed`.
    uint64_t collectives_executed, collectives_retired;
    uint64_t youngest_done_on_unit;
    entry_list open; // Executed and not done.
    unit_state units[ISA_MAX_UNITS];
    event_queue backlog; // Waiting for the model to reach the instruction that the first names.
    uint64_t queued_since_done;
    event_queue loose; // Of no one instruction; kept for the trace's window.

    host_log host;
    json_t *inputs;
    input_player skipper; // Offline: runs the model up to the window.
    bool is_skipping;

    unsigned observed_spaces, settle_cycles;
    finding finding;
    corrupt_element *corrupt;
    size_t corrupt_count, corrupt_capacity;
} slice_state;

typedef enum { OPEN, DIVERGED, ILLEGAL, UNSUPPORTED, INCOMPLETE, PASSED } verdict_kind;

struct checker {
    const test_case *source;
    const isa *isa;
    checker_options options;
    machine *model;
    slice_state slices[ISA_MAX_SLICES];
    unsigned slice_count;

    uint64_t sequence, cycle, last_event_cycle;
    bool has_ended, has_findings;
    verdict_kind verdict;
    slice_state *blamed; // For DIVERGED, ILLEGAL and UNSUPPORTED.
    uint64_t fault_index;
    uint32_t fault_pc;
    char reason[ISA_TEXT_BYTES];
    bool died; // `reason` says how.

    uint64_t out_of_order, audited, compared[ISA_MAX_SPACES];
};

static inline slice_state *slices_end(const checker *self) {
    return (slice_state *)self->slices + self->slice_count;
}

// A slice is followed a little past a wrong value, so that an audit can still find its cause.
static inline bool is_followed(const checker *self, const slice_state *slice) {
    if (!slice->progress.has_finding)
        return self->verdict == OPEN;
    flaw_kind kind = slice->finding.flaw.kind;
    return (kind == FLAW_VALUE || kind == FLAW_STORAGE) &&
           self->cycle - slice->finding.found_cycle <= POST_MORTEM_CYCLES;
}

// execute.c: runs the model as far as the RTL has issued.
void execute_issued(checker *self, slice_state *slice);
void execute_every_slice(checker *self);
void declare_fault(checker *self, slice_state *slice, verdict_kind verdict, uint64_t index,
                   uint32_t pc, const char *rule);
void declare_model_fault(checker *self, slice_state *slice, uint64_t index, uint32_t pc);

// host_writes.c
typedef enum { WAIT_PENDING, WAIT_SATISFIED, WAIT_ENDED_EARLY } wait_outcome;
void host_note_write(slice_state *slice, const event *write, uint64_t sequence);
void host_note_overwrite(slice_state *slice, const event *write, uint64_t sequence);
// A reset orders all that the host wrote before it.
void host_acquire_all(checker *self, slice_state *slice);
bool host_write_is_pending(const slice_state *slice, uint64_t address);
// If the RTL has finished the wait `entry`, gives the model the host's writes and picks `value`.
wait_outcome host_resolve_wait(checker *self, slice_state *slice, rob_entry *entry,
                               const host_wait *wait, uint32_t *value);
// True if the model is paused at a wait that nothing so far satisfies.
bool host_wait_is_unsatisfied(const checker *self, const slice_state *slice, host_wait *wait);
void host_check_race(checker *self, slice_state *slice, const rob_entry *entry);

// units.c: starts, writes and dones. False, with nothing done, if the model is not there yet.
bool handle_unit_event(checker *self, slice_state *slice, const event *next, uint64_t sequence);
// Nearly every write is right, and from the first instruction of its unit. False for any other.
bool take_plain_write(const checker *self, slice_state *slice, const event *write);
void drain_backlog(checker *self, slice_state *slice);

// retire.c
void note_flaw(rob_entry *entry, flaw found);
bool holds_flaw(const slice_state *slice); // In an instruction that has not retired.
void note_wrong_writes(rob_entry *entry);
void retire_done(checker *self, slice_state *slice);
void record_finding(checker *self, slice_state *slice, uint64_t index, flaw found);
// The collectives that the oldest unretired instruction has passed.
uint64_t head_collectives(const checker *self, const slice_state *slice);
void decide_if_first(checker *self);

// endings.c
bool adopt_held_flaw(checker *self, slice_state *slice);
void check_silence(checker *self, uint64_t cycle, bool is_last_word);
void check_overdue(checker *self, slice_state *slice);
void check_runaway(checker *self, slice_state *slice);
void handle_halt(checker *self, slice_state *slice);
void handle_broken_protocol(checker *self, slice_state *slice, const char *rule, size_t length);
void conclude(checker *self);

// runs.c
void handle_begin(checker *self, slice_state *slice);
void handle_reset(checker *self, slice_state *slice);
void handle_load(checker *self, slice_state *slice, const event *load);

// audit.c
void handle_stored(checker *self, slice_state *slice, const event *stored);

// divergence.c and timeline.c
json_t *describe_divergence(const checker *self);
json_t *describe_timeline(const checker *self, const slice_state *slice, uint64_t around);

#endif
