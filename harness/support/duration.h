// Durations and sizes as people type them, and the clock that time limits are measured on.
#ifndef HARNESS_SUPPORT_DURATION_H
#define HARNESS_SUPPORT_DURATION_H

#include <stdbool.h>
#include <stdint.h>

bool parse_duration(const char *text, uint64_t *seconds); // 90, 90s, 1.5h, 1h30m, 2d; above 0.
bool parse_size(const char *text, uint64_t *bytes);       // 512M, 8G, 8GiB; above 0.

double monotonic_seconds(void);

#endif
