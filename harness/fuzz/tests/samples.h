// Valid input for the fuzzer to start from.
#ifndef HARNESS_FUZZ_TESTS_SAMPLES_H
#define HARNESS_FUZZ_TESTS_SAMPLES_H

#include "harness/case/case.h"
#include "harness/support/rng.h"
#include "sim/support/alloc.h"

test_case *sample_case(rng *random);
// What hardware would report that ran one instruction at a time, and all of them right.
byte_buffer sample_log(const test_case *source);
// One of the cases in `directory`, and its events.txt.gz.
test_case *sample_recording(rng *random, const char *directory, byte_buffer *log);

#endif
