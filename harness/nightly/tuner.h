// Makes a night's tuned builds, one at a time, while its cases run on the quick ones.
#ifndef HARNESS_NIGHTLY_TUNER_H
#define HARNESS_NIGHTLY_TUNER_H

#include "harness/nightly/night.h"
#include "harness/support/child.h"

typedef struct {
    const running_night *running;
    size_t target; // Those before it are settled.
    bool is_building;
    child_process builder;
} tuner;

// Takes the tuned builds that the cache already has.
tuner tuner_create(const running_night *running);
// Takes a build that has ended, and starts the next if `seconds_left` of the night repay it.
void tuner_poll(tuner *self, double seconds_left);
// With `waits`, a build that is under way is finished, for later nights. Otherwise it is killed.
void tuner_end(tuner *self, const pool *workers, bool waits);

#endif
