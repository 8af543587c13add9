// Which case runs next. Its state is in the tally, so a saved tally has every case either counted,
// pending, or still ahead: a resumed night loses none and counts none twice.
#ifndef HARNESS_NIGHTLY_SCHEDULE_H
#define HARNESS_NIGHTLY_SCHEDULE_H

#include "harness/nightly/trial.h"

// How many of a target's cases belong to the night's shard.
uint64_t schedule_share(const running_night *night, size_t target_index);

// Takes the next case, of the target that is furthest behind, and marks it pending.
bool schedule_take(running_night *night, case_id *id);
void schedule_done(running_night *night, case_id id);

// The cases that were pending when the tally was saved and can run now. The caller frees them.
case_id *schedule_leftovers(const running_night *night, size_t *count);

#endif
