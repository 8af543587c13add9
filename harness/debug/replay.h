// Runs a trace's case again, and says what became of its divergence.
#ifndef HARNESS_DEBUG_REPLAY_H
#define HARNESS_DEBUG_REPLAY_H

#include "harness/design/design.h"
#include "harness/trace/trace.h"

typedef struct {
    const char *trace_path; // For a new trace, or NULL.
    const char *wave_path;  // Needs BUILD_WAVES. A GTKWave save file goes beside it.
    uint64_t wave_cycles;   // How many before the divergence; 0: from the blamed one's issue.
} replay_options;

// Returns a result with "replay" and, if waves were asked for, "wave"; see docs/how-to/debug.md.
json_t *replay_live(const trace *recorded, const design *built, const replay_options *options);
// The same, from the recorded events alone.
json_t *replay_recorded_events(const trace *recorded);

void replay_print(const json_t *result, FILE *out);

#endif
