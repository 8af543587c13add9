// Runs a trace's case again, and says what became of its divergence.
#ifndef HARNESS_DEBUG_REPLAY_H
#define HARNESS_DEBUG_REPLAY_H

#include "harness/design/design.h"
#include "harness/trace/trace.h"

typedef struct {
    const char *trace_path; // For a new trace, or NULL.
    const char *wave_path;  // Needs BUILD_WAVES. A GTKWave save file goes beside it.
    uint64_t wave_cycles;   // How many before the divergence; 0: from the blamed one's issue.
    bool keeps_power_up;    // Otherwise others are tried if the divergence is not there.
} replay_options;

typedef enum {
    REPLAY_UNKNOWN, // The run reached no verdict on the RTL.
    REPLAY_SAME,
    REPLAY_DIFFERENT,
    REPLAY_GONE
} replay_outcome;

// Each returns a result with "replay", and says in `out` what became of the divergence.
// With waves the result has "wave" too.
run_result *replay_live(const trace *recorded, const design *built, const replay_options *options,
                        replay_outcome *outcome, FILE *out);
run_result *replay_recorded_events(const trace *recorded, FILE *out);

// The plusarg that gives flip-flops the first values of the recorded run; NULL if its seed does.
const char *power_up_of(const trace *recorded);
// A missing reset shows only from some power-up values, and a new build may draw other ones. This
// tries a few sets, and returns the plusarg of one that gives the trace's signature, or NULL.
const char *power_up_search(const trace *recorded, const design *built);

#endif
