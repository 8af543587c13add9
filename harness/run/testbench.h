// The run directory of a testbench that reads its case from files, as openTPU's own does.
#ifndef HARNESS_RUN_TESTBENCH_H
#define HARNESS_RUN_TESTBENCH_H

#include "harness/case/case.h"

typedef struct {
    char *directory; // It writes here too, so this is never the user's case.
    bool is_temporary;
    FILE *printed;
} testbench_run;

// Uses `directory`, or a temporary one if that is NULL.
bool testbench_prepare(testbench_run *bench, const test_case *source, const char *directory,
                       failure *why);
// Copies what went to `printed` to `output`, and sets the result from its RESULT line.
void testbench_read_ending(const testbench_run *bench, int output, json_t *result);
void testbench_clean_up(testbench_run *bench);

#endif
