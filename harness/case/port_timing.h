// When a driver offers each instruction of a streamed case, and when it holds up the results.
// Instructions are counted from the start of the case, through all of its runs.
#ifndef HARNESS_CASE_PORT_TIMING_H
#define HARNESS_CASE_PORT_TIMING_H

#include "harness/include/lockstep.h"
#include "harness/support/failure.h"
#include "sim/support/alloc.h"

struct test_case;

typedef enum {
    // These three draw each instruction's timing from the timing seed and its position.
    TIMING_MIXED,
    TIMING_FULL_SPEED,
    TIMING_LONG_WAITS,
    TIMING_PER_CYCLE, // That of version 1 traces: the driver draws from the seed in every cycle.
    TIMING_PINNED,    // The case holds it, and the seed has no say.
    TIMING_PROFILES
} timing_profile;

extern const char *const timing_profile_names[TIMING_PROFILES];

// How far case_record_ports has come.
typedef struct {
    bool is_running, has_taken, is_offered;
    uint64_t origin; // The cycle after the last instruction was taken, or a reset began or ended.
    size_t next, stall_capacity;
    uint32_t word;
} port_recorder;

typedef struct {
    timing_profile profile;
    lockstep_timing *pinned; // Each owns its stalls. Instructions past the last have no waits.
    size_t count, capacity;
    port_recorder recorder;
} port_timing;

void port_timing_copy(port_timing *target, const port_timing *source);
void port_timing_free(port_timing *timing);

// Pinned timing. The stalls that `get` returns last until that instruction is set or removed.
lockstep_timing port_timing_get(const port_timing *timing, size_t index);
// Copies the stalls, and makes the profile TIMING_PINNED.
void port_timing_set(port_timing *timing, size_t index, lockstep_timing value);
// Call it when instructions leave the program, so that the others keep their timing.
void port_timing_remove(port_timing *timing, size_t first, size_t count);

enum { MOST_DRAWN_STALLS = 32 };
// What a run under `timing_seed` gives the instruction, for any profile but TIMING_PER_CYCLE.
lockstep_timing case_timing(const struct test_case *source, uint64_t timing_seed, size_t index,
                            lockstep_span storage[MOST_DRAWN_STALLS]);
// Stores that for every instruction, so the run stays the same. False, with no change, if the
// case is not streamed or its timing is TIMING_PER_CYCLE.
bool case_pin_timing(struct test_case *source, uint64_t timing_seed);

// Pins the timing that a testbench gives a growing case. The arguments are those of lockstep_ports.
void case_record_ports(struct test_case *learned, uint64_t cycle, unsigned levels, uint32_t word);

// The text of timing_0.txt. A line's instruction must be in the case, and past earlier lines'.
void case_print_timing(const struct test_case *source, byte_buffer *text);
bool port_timing_read_line(void *test_case, char *line, failure *why);

#endif
