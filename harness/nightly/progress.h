// Tells standard error how a night is going: one line that is redrawn on a terminal, else a plain
// line now and then.
#ifndef HARNESS_NIGHTLY_PROGRESS_H
#define HARNESS_NIGHTLY_PROGRESS_H

#include "harness/nightly/trial.h"

typedef struct {
    const running_night *night;
    bool on_terminal;
    double shown_at;
} progress;

progress progress_begin(const running_night *night);
void progress_update(progress *shown); // Cheap unless a line is due.
void progress_new_group(const progress *shown, case_id id, const json_t *result);
void progress_end(const progress *shown);

#endif
