// Compares the effects that the RTL reports with the model's, and retires instructions in program
// order. It is a pure function of a case and a stream of events; docs/reference/checking.md has
// the rules.
#ifndef HARNESS_CHECKER_CHECKER_H
#define HARNESS_CHECKER_CHECKER_H

#include "harness/checker/observer.h"
#include "harness/events/protocol.h"

enum {
    DEFAULT_HANG_CYCLES = 10000,
    // How long after a divergence an audit may still look for a corrupt operand.
    POST_MORTEM_CYCLES = 3
};

typedef struct {
    uint64_t hang_cycles;
    uint64_t quiet_cycles;     // A pass needs the design watched this long after its last event.
    bool is_passive;           // The case is being learned: more host writes and runs may come.
    const json_t *resume_from; // A trace's inputs, to check its window; otherwise NULL.
    const char *stream_name;   // For errors; NULL stands for the probes.
    checker_observer observer;
} checker_options;

typedef struct checker checker;

checker *checker_create(const test_case *source, const checker_options *options);
void checker_destroy(checker *self);

// The event's slice, unit and space must exist; anything else about it may be wrong.
void checker_feed(checker *self, const event *next);
// Ends the check with a verdict. A stream without EVENT_END was cut off.
void checker_conclude(checker *self);

bool checker_has_verdict(const checker *self); // No later event can change it.
bool checker_all_halted(const checker *self);
const slice_stream *checker_stream(const checker *self, unsigned slice);
uint64_t checker_retired(const checker *self, unsigned slice);
bool checker_has_diverged(const checker *self, unsigned slice);
// What the model did for an instruction in flight, or NULL.
const effects *checker_effects(const checker *self, unsigned slice, uint64_t index);
// Steps a page-aligned `*address` up to the next DRAM page that the model wrote for an instruction
// which retired when at least `since` others had.
bool checker_next_written_page(const checker *self, unsigned slice, uint64_t since,
                               uint64_t *address);

#endif
