// One design instance under check in a live simulation: what stands between probes and checker.
#ifndef HARNESS_COSIM_COSIM_H
#define HARNESS_COSIM_COSIM_H

#include "harness/checker/checker.h"
#include "harness/checker/event_queue.h"
#include "harness/events/event_log.h"

enum { DEFAULT_AUDIT_EVERY = 1000 };

typedef struct {
    unsigned observed_spaces, settle_cycles;
    uint64_t issued;
    uint64_t audit_round; // Rises when an audit is due; each probe catches up when it polls.
    uint64_t retired_at_audit;
    bool is_post_mortem_asked;

    // What a run starts from arrives in any order, and is held until it is needed.
    bool has_issued; // Since the run began.
    bool is_begin_held;
    uint64_t begin_cycle;
    size_t runs_begun;
    event_queue held_loads;
    byte_buffer held_program;
    uint32_t held_arguments[CASE_ARGUMENTS];
} cosim_slice;

// For a tool that steers audits itself. Both are called from within the simulation.
typedef struct {
    // Sees each poll's request, and returns the one to make. Probes then poll in every cycle.
    unsigned (*on_poll)(void *context, unsigned slice, uint64_t cycle, unsigned request);
    // Sees array contents first; true keeps them from the checker.
    bool (*on_audit)(void *context, const event *contents, unsigned stride);
    void (*on_write)(void *context, const event *write);
    void *context;
} cosim_hooks;

typedef struct cosim {
    const isa *isa;
    const test_case *source; // In a passive one, NULL until the first event.
    checker *checker;        // Likewise.
    checker_options options;
    uint64_t audit_every;
    uint64_t audit_each_from; // As in run_options.
    bool is_strict, runs_to_end;
    event_log_writer *log;
    cosim_hooks hooks;

    cosim_slice slices[ISA_MAX_SLICES];
    uint64_t cycle, last_event_cycle;
    uint64_t stop_cycle; // 0 until it is known.
    bool is_misused;
    failure misuse;

    // Passive only.
    char *design_name;
    isa_config config;
    test_case *learned;
    unsigned attached;
    bool is_concluded;
    struct cosim *next;
} cosim;

typedef struct {
    cosim *owner;
    uint8_t slice;
    uint64_t audit_round;
} cosim_probe;

cosim *cosim_create(const isa *set, const checker_options *options);
// Makes this the one that every probe of the process joins, checking `source`.
void cosim_drive(cosim *self, const test_case *source);
// `death` says how the simulator died, or is NULL.
json_t *cosim_finish(cosim *self, const char *death);

// The rest is for the files of this folder.
__attribute__((format(printf, 2, 3))) void cosim_misuse(cosim *self, const char *format, ...);
// Makes the checker on first use. False if there is none to be had.
bool cosim_open(cosim *self, unsigned slice);
void cosim_feed(cosim *self, event *next);

// first_state.c
void cosim_begin(cosim *self, unsigned slice, uint64_t cycle);
void cosim_release_begin(cosim *self, unsigned slice);
void cosim_hold_load(cosim *self, const event *load);
void cosim_forget_held(cosim_slice *slice);

// passive.c
cosim *passive_join(const char *isa_name, const char *design_name);
void passive_conclude(cosim *self, const char *death);

#endif
