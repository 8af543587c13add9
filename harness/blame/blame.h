// Explains what a checker found, as a result: the instruction, its elements and its culprit.
#ifndef HARNESS_BLAME_BLAME_H
#define HARNESS_BLAME_BLAME_H

#include "harness/checker/checker.h"
#include "harness/result/run_result.h"

// Concludes the check.
run_result *blame_result(checker *self);
// The instructions of a slice that are issued and not done.
instruction_timeline blame_in_flight(const checker *self, unsigned slice);

#endif
