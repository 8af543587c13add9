// Repeats on the model what a checked run did, for questions such as "who last wrote this word?".
#ifndef HARNESS_BLAME_HISTORY_H
#define HARNESS_BLAME_HISTORY_H

#include "harness/case/model_run.h"
#include "harness/checker/checker.h"

// What a model needs to repeat a concluded check: a trace's "inputs".
json_t *history_inputs(const checker *self);

// Runs `model`, fresh from the ISA's create(source), until instruction `index` is the next on
// `slice`, with the resets, host writes and waits' values in a trace's `inputs`. Other slices go as
// far as its collectives need. False if the visitor stopped it or the program does not get there.
bool history_run(const test_case *source, const json_t *inputs, machine *model, unsigned slice,
                 uint64_t index, const model_visitor *visitor);

#endif
