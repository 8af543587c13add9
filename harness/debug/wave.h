// Waves of only the cycles around a divergence.
#ifndef HARNESS_DEBUG_WAVE_H
#define HARNESS_DEBUG_WAVE_H

#include "harness/debug/replay.h"
#include "harness/run/run.h"

typedef struct {
    uint64_t first, marked, last;
} cycle_window;

// Runs the trace's case, and adds "wave" to the result. If the divergence is gone, the waves are of
// the cycles at which it was.
run_result *wave_run(const trace *recorded, const design *built, const replay_options *options,
                     run_options how, cycle_window *window);
void wave_print(const char *wave_path, cycle_window window, FILE *out);

#endif
