// Checks recorded events, with no simulator. Each returns a result.
#ifndef HARNESS_RUN_OFFLINE_H
#define HARNESS_RUN_OFFLINE_H

#include "harness/design/design_options.h"
#include "harness/trace/trace.h"

// Writes `trace_path`, if that is set, on a divergence.
run_result *check_event_log(const test_case *source, const char *log_path,
                            optional_number hang_cycles, const char *trace_path);

run_result *replay_offline(const trace *recorded);

#endif
