// Finds the cycle at which an array went wrong, from snapshots taken while the run was still clean.
// Audits only read, so the run's timing is the same in every copy.
#ifndef HARNESS_RUN_CORRUPTION_H
#define HARNESS_RUN_CORRUPTION_H

#include "harness/cosim/cosim.h"
#include "harness/result/rtl_divergence.h"

typedef struct corruption_search corruption_search;

// Takes over the co-simulation's hooks.
corruption_search *corruption_watch(cosim *watched);
// Call when the simulation ends, however it does. In a woken snapshot it does not return.
void corruption_simulation_ended(corruption_search *search);
// Adds "corruption" to a `storage` divergence, or to one whose operand was wrong in its array.
void corruption_locate(corruption_search *search, rtl_divergence *found);

#endif
