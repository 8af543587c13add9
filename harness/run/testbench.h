// The run directory of a testbench that reads its case from files, as openTPU's own does.
#ifndef HARNESS_RUN_TESTBENCH_H
#define HARNESS_RUN_TESTBENCH_H

#include "harness/case/case.h"
#include "harness/design/binding.h"
#include "harness/result/run_result.h"

typedef struct {
    char *directory; // It writes here too, so this is never the user's case.
    bool is_temporary;
    FILE *printed;
} testbench_run;

// Uses `directory`, or a temporary one if that is NULL.
bool testbench_prepare(testbench_run *bench, const test_case *source, const design_binding *binding,
                       const char *directory, failure *why);
// With no probes, the RESULT line in `printed` is the only word on how the run ended.
void testbench_read_ending(const testbench_run *bench, run_result *result);
// Copies `printed` to `output`: all of it, or only the lines that Verilator marks as warnings.
void testbench_pass_on(const testbench_run *bench, bool is_whole, int output);
void testbench_clean_up(testbench_run *bench);

#endif
