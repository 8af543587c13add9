// Small hand-written runs: a program for each slice and the events that some RTL gave for it.
#ifndef HARNESS_CHECKER_TESTS_SCENARIO_H
#define HARNESS_CHECKER_TESTS_SCENARIO_H

#include "harness/checker/checker.h"
#include "harness/support/json_fields.h"
#include "sim/support/unit_test.h"

// Instructions. FILL writes `value` to `count` TMEM words; COPY moves one.
#define WORDS(...)                                                                                 \
    { __VA_ARGS__ }
#define HALT WORDS(0x01)
#define LI(rd, value) WORDS(0x02 | (rd) << 20, value)
#define LOOP(length, count) WORDS(0x04, length, count)
#define BAR WORDS(0x05)
#define WAIT_NOT_ZERO(dram, tmem) WORDS(0x01000007, dram, tmem, 0, 0xffffffff, 16)
#define LD(dram, tmem, count) WORDS(0x10, dram, tmem, count)
#define ST(dram, tmem, count) WORDS(0x11, dram, tmem, count)
#define FILL(tmem, count, value) WORDS(0x30, tmem, 0, 0, 1 | (count) << 16, 0, 0x030d0000, value)
#define COPY(to, from) WORDS(0x30, to, from, 0, 0x00010001, 0, 0x00080000)

enum { SCENARIO_LENGTH = 8 };

typedef struct {
    uint32_t programs[2][SCENARIO_LENGTH][ISA_MAX_WORDS]; // Slice 1 exists if it has a program.
    lockstep_host_write host_writes[2];                   // Slice 0's; cycle 0 means none.
    // Log lines, each ended by ';'. "issue INDEX PC" gets that instruction's words added, and
    // "audit ADDRESS VALUE" stands for an audit of one TMEM word. The begins are implied.
    const char *events;
} scenario;

// Both also assert that the trace's window gives the same divergence offline.
json_t *concluded_result(checker *judge, test_case *source);
json_t *scenario_result(const scenario *run);

void assert_verdict(const scenario *run, const char *verdict);
// Returns the result's divergence, which the caller releases.
json_t *assert_blamed(const scenario *run, const char *kind, unsigned slice, uint64_t index);

#endif
