// Tells standard error how long work is going: one line that is redrawn on a terminal, else a plain
// line now and then.
#ifndef HARNESS_NIGHTLY_PROGRESS_H
#define HARNESS_NIGHTLY_PROGRESS_H

#include <stdbool.h>

typedef struct {
    double shown_at;
} progress;

bool progress_is_due(const progress *shown);
// `seconds_left` becomes an ETA if it is finite.
void progress_show(progress *shown, const char *line, double seconds_left);
void progress_remark(
    const char *line); // One that stays, such as the last. It may hold users' text.

#endif
