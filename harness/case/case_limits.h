// What a case may hold, whether it comes from a directory or a trace. docs/reference/formats.md
// lists these.
#ifndef HARNESS_CASE_CASE_LIMITS_H
#define HARNESS_CASE_CASE_LIMITS_H

#include "harness/case/case.h"

enum {
    CASE_MOST_WORDS = 1 << 25, // Over all slices, as are host writes.
    CASE_MOST_HOST_WRITES = 1 << 20,
    CASE_MOST_TEXT_BYTES = 512 << 20,
    CASE_MOST_JSON_BYTES = 16 << 20
};

uint64_t case_dram_bytes(const test_case *source); // 0 for an ISA without DRAM.

// These say whether the case can take more. `why` gets just the cause.
bool case_accepts_words(const test_case *source, uint64_t count, failure *why);
bool case_accepts_host_write(const test_case *source, lockstep_host_write write, failure *why);

#endif
