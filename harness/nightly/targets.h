// Spreads a plan's designs, configurations and files over its targets.
#ifndef HARNESS_NIGHTLY_TARGETS_H
#define HARNESS_NIGHTLY_TARGETS_H

#include "harness/nightly/plan.h"

// Adds a target for each design in each of its configurations.
bool targets_add_designs(plan *work, failure *why);

// Gives the file to every design of its ISA, or only to the one that its "design" names.
// Returns whether some design took it.
bool targets_add_file(plan *work, json_t *file);

// Keeps a file that no design took, so that the night reports it.
void targets_add_orphan(plan *work, json_t *file);

#endif
