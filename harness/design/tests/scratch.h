// A temporary working directory for each test.
#ifndef HARNESS_DESIGN_TESTS_SCRATCH_H
#define HARNESS_DESIGN_TESTS_SCRATCH_H

#include "sim/support/unit_test.h"

#define scratch_test(name) cmocka_unit_test_setup_teardown(name, scratch_enter, scratch_leave)
int scratch_enter(void **state);
int scratch_leave(void **state);

void put(const char *path, const char *text);
void assert_holds(const char *text, const char *part);

#endif
