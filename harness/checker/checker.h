// Compares the effects that the RTL reports with the model's, and retires instructions in program
// order. It is a pure function of a case and a stream of events; docs/concepts.md has the
// rules.
#ifndef HARNESS_CHECKER_CHECKER_H
#define HARNESS_CHECKER_CHECKER_H

#include "harness/case/case.h"
#include "harness/checker/observer.h"
#include "sim/support/alloc.h"

enum {
    DEFAULT_HANG_CYCLES = 10000,
    // How long after a finding an audit may still look for a corrupt operand.
    POST_MORTEM_CYCLES = 3
};

typedef struct {
    uint64_t hang_cycles;
    bool is_passive;           // The case is being learned: more host writes and runs may come.
    const json_t *resume_from; // A trace's inputs, to check its window; otherwise NULL.
    checker_observer observer;
} checker_options;

typedef struct checker checker;

checker *checker_create(const test_case *source, const checker_options *options);
void checker_destroy(checker *self);

// The event's slice, unit and space must exist; anything else about it may be wrong.
void checker_feed(checker *self, const event *next);
// Lets time pass with no event, so that a hang is noticed.
void checker_tick(checker *self, uint64_t cycle);
// Compares array contents, `stride` elements apart, with the model. `values` has the form of event
// data. Locations that an instruction may still be writing are passed over.
void checker_audit(checker *self, const event *contents, unsigned stride);

typedef struct {
    uint64_t issued, retired;
    bool is_running;  // Between a begin and the halt or reset.
    bool has_finding; // Its first divergence is known.
} slice_progress;

const slice_progress *checker_progress(const checker *self, unsigned slice);
uint64_t checker_unfinished(const checker *self, unsigned slice);
// What the model did for an instruction in flight, or NULL.
const effects *checker_effects(const checker *self, unsigned slice, uint64_t index);
bool checker_has_verdict(const checker *self); // No later event can change it.
bool checker_all_halted(const checker *self);
// The instructions of a slice that are issued and not done, as in a result's timeline.
json_t *checker_in_flight(const checker *self, unsigned slice);

// Ends the check. A stream without EVENT_END was cut off.
json_t *checker_finish(checker *self);
// After checker_finish: what a trace needs to reach the same verdict offline.
json_t *checker_inputs(const checker *self);
void checker_write_window(const checker *self, byte_buffer *log);

#endif
