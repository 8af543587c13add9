#ifndef HARNESS_DEBUG_TESTS_FIXTURES_H
#define HARNESS_DEBUG_TESTS_FIXTURES_H

#include "harness/case/case.h"
#include "sim/support/unit_test.h"

// One slice's program, from instructions that each end in ';'. `setting` is KEY=VALUE or NULL.
test_case *assembled_case(const isa *set, const char *setting, const char *program);
test_case *generated_case(const isa *set, const char *setting, uint64_t seed, uint64_t length);

#endif
