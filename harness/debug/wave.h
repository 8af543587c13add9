// Waves of only the cycles around a divergence.
#ifndef HARNESS_DEBUG_WAVE_H
#define HARNESS_DEBUG_WAVE_H

#include "harness/debug/replay.h"

// Runs the trace's case, and adds "wave" to the result. If the divergence is gone, the waves are of
// the cycles at which it was.
json_t *wave_run(const trace *recorded, const design *built, const replay_options *options);
void wave_print(const json_t *wave, FILE *out);

#endif
