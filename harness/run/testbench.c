#include "harness/run/testbench.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "harness/case/case_files.h"
#include "harness/support/files.h"

enum { MOST_HOST_WRITES = 64 };

static bool fits_testbench(const test_case *source, failure *why) {
    if (source->run_count > 1)
        return fail(why, "%s: the case has %zu runs, but this design's testbench takes one",
                    source->name, source->run_count);
    for (unsigned slice = 0; slice < source->slice_count; slice++)
        if (source->slices[slice].host_write_count > MOST_HOST_WRITES)
            return fail(
                why, "%s: slice %u has %zu host writes, but this design's testbench takes %d",
                source->name, slice, source->slices[slice].host_write_count, MOST_HOST_WRITES);
    return true;
}

bool testbench_prepare(testbench_run *bench, const test_case *source, const char *directory,
                       failure *why) {
    if (!fits_testbench(source, why))
        return false;
    *bench = (testbench_run){.directory = directory ? copy_string(directory)
                                                    : directory_create_temporary(why),
                             .is_temporary = !directory};
    if (!bench->directory)
        return false;
    if (case_write(source, bench->directory, PROGRAM_AS_HEX, why) &&
        ((bench->printed = tmpfile()) || fail(why, "a temporary file: %s", strerror(errno))))
        return true;
    testbench_clean_up(bench);
    return false;
}

void testbench_read_ending(const testbench_run *bench, run_result *result) {
    static const char prefix[] = "RESULT cycles=";
    char *line = NULL;
    size_t capacity = 0;
    rewind(bench->printed);
    while (getline(&line, &capacity, bench->printed) > 0) {
        if (!starts_with(line, prefix))
            continue;
        bool halted = strstr(line, " halted=1") && !strstr(line, " error=1");
        result->cycles = strtoull(line + strlen(prefix), NULL, 10);
        result->verdict = halted ? VERDICT_PASS : VERDICT_INCOMPLETE;
        free(result->message);
        result->message = halted ? NULL : copy_string("the design did not halt cleanly");
    }
    free(line);
}

void testbench_pass_on(const testbench_run *bench, bool is_whole, int output) {
    char *line = NULL;
    size_t capacity = 0;
    rewind(bench->printed);
    while (getline(&line, &capacity, bench->printed) > 0)
        if (is_whole || strstr(line, "%Warning") || strstr(line, "%Error"))
            dprintf(output, "%s", line);
    free(line);
}

void testbench_clean_up(testbench_run *bench) {
    if (bench->printed)
        fclose(bench->printed);
    if (bench->is_temporary)
        directory_remove(bench->directory);
    free(bench->directory);
}
