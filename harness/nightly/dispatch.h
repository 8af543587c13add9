// Keeps the workers busy, and the tally up to date and saved.
#ifndef HARNESS_NIGHTLY_DISPATCH_H
#define HARNESS_NIGHTLY_DISPATCH_H

#include "harness/nightly/trial.h"

// Each goes on until its work is done or the pool is interrupted. False: the machine let it down.
bool dispatch_cases(running_night *night, pool *workers, failure *why);
bool dispatch_shrinking(running_night *night, pool *workers, failure *why);

#endif
