// One design instance under check in a live simulation: what stands between probes and checker.
#ifndef HARNESS_COSIM_COSIM_H
#define HARNESS_COSIM_COSIM_H

#include "harness/blame/blame.h"
#include "harness/events/event_log.h"
#include "harness/events/event_queue.h"

enum { DEFAULT_AUDIT_EVERY = 1000 };

// What a run starts from arrives in any order, and is held until it is needed.
typedef struct {
    bool has_begin;
    uint64_t begin_cycle;
    event_queue loads;
    byte_buffer program;
    uint32_t arguments[CASE_ARGUMENTS];
} held_start;

typedef struct {
    unsigned observed_spaces, audited_spaces, settle_cycles;
    uint32_t beat_bytes[ISA_MAX_UNITS];
    bool has_sent;
    held_start held;

    uint64_t audit_round; // Rises when an audit is due; each probe catches up when it polls.
    uint64_t retired_at_audit, retired_at_audit_before;
    bool is_audit_routine; // So it may leave out the DRAM that the last one covered.
    bool is_post_mortem_asked;
} cosim_slice;

// For a tool that steers audits itself. All are called from within the simulation.
typedef struct {
    // Sees each poll's request, and returns the one to make. Probes then poll in every cycle.
    unsigned (*on_poll)(void *context, unsigned slice, uint64_t cycle, unsigned request);
    // Sees array contents first; true keeps them from the checker.
    bool (*on_audit)(void *context, const event *contents, unsigned stride);
    void (*on_write)(void *context, const event *write);
    void *context;
} cosim_hooks;

typedef struct cosim {
    const isa *isa;          // NULL only if `has_failed`.
    const test_case *source; // In a passive one, NULL until the first event.
    checker *checker;        // Likewise.
    checker_options options;
    uint64_t audit_every;
    uint64_t audit_each_from; // As in run_options.
    unsigned promised;        // The ISA's open points that the design is held to.
    bool runs_to_end;
    event_log_writer *log;
    cosim_hooks hooks;
    char *instance; // The design's place in the hierarchy, if a probe has given it.

    cosim_slice slices[ISA_MAX_SLICES];
    uint64_t cycle, last_event_cycle;
    uint64_t stop_cycle; // 0 until it is known.
    bool is_concluded, has_failed;
    failure error;

    // Passive only.
    char *design_name;
    isa_config config;
    test_case *learned;
    unsigned attached;
    bool keeps_going;     // After a divergence, a new check starts at the next reset.
    bool is_reset_since;  // It has been reset since it was concluded.
    unsigned divergences; // That it has gone on from.
    char *result_stem;    // Its files in LOCKSTEP_RESULTS_DIR, less their suffixes; or NULL.
    struct cosim *next;
} cosim;

typedef struct {
    cosim *owner;
    uint8_t slice;
    uint64_t audit_round;
    unsigned divergences; // That it has been told of.
} cosim_probe;

cosim *cosim_create(const isa *set, const checker_options *options);
// Makes this the one that every probe of the process joins, checking `source`.
void cosim_drive(cosim *self, const test_case *source);
// `death` says how the simulator died, or is NULL.
run_result *cosim_finish(cosim *self, const char *death);

// The rest is for the files of this folder.
// Makes the run's verdict an error; the first one stands.
__attribute__((format(printf, 2, 3))) void cosim_fail(cosim *self, const char *format, ...);
// Makes the checker on first use. False if there is none to be had.
bool cosim_open(cosim *self, unsigned slice);
void cosim_feed(cosim *self, event *next);
// The result of the events so far, whether or not they have ended.
run_result *cosim_conclude(cosim *self);
// Forgets a concluded check, so that the next event starts another.
void cosim_start_over(cosim *self);

// first_state.c
void cosim_release_begin(cosim *self, unsigned slice);
// A design that stays silent after its begin has still begun.
void cosim_release_old_begins(cosim *self, uint64_t age);
void cosim_hold_load(cosim *self, const event *load);
void cosim_forget_held(cosim_slice *slice);

// passive.c
cosim *passive_join(const char *isa_name, const char *design_name);
// Once there is a verdict: reports it, and returns whether the simulation must stop.
bool passive_must_stop(cosim *self);
void passive_note_reset(cosim *self);
// A run is about to start, which may be the first after a divergence.
void passive_resume(cosim *self);
void passive_end(cosim *self);

#endif
