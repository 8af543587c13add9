// Seed ranges and shards as people type them, and numbers as they read them.
#ifndef HARNESS_NIGHTLY_QUANTITIES_H
#define HARNESS_NIGHTLY_QUANTITIES_H

#include <stdbool.h>
#include <stdint.h>

#include "harness/support/duration.h"

enum { MOST_SHARDS = 10000 };
// No night gets further, and sums of counts stay far from overflow.
#define OPEN_SEEDS (UINT64_C(1) << 48)

typedef struct {
    uint64_t first, count;
    bool is_open; // No last seed: the time budget ends it.
} seed_range;

typedef struct {
    unsigned number, count; // The number counts from 1.
} shard;

bool parse_seeds(const char *text, seed_range *seeds); // 7, 1..100 (both ends), 1..
bool parse_shard(const char *text, shard *part);       // 1/4; 0/4 is 4/4.

typedef struct {
    char text[48];
} short_text;

short_text duration_text(double seconds);             // "0.4 s", "12 s", "3 min 05 s", "8 h 00 min"
short_text count_text(uint64_t count);                // "1,234,567"
short_text counted(uint64_t count, const char *noun); // "1 case", "2 cases"
short_text percent_text(uint64_t part, uint64_t whole); // Never rounds up to 100%.

#endif
