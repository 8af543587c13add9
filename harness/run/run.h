// The ways to check one case: on a built design, on the model alone, or against recorded events.
#ifndef HARNESS_RUN_RUN_H
#define HARNESS_RUN_RUN_H

#include "harness/case/model_run.h"
#include "harness/checker/observer.h"
#include "harness/design/design.h"
#include "harness/trace/trace.h"

// Timing seed, cycle limits and audits come from the design's options. Zero is a valid value.
typedef struct {
    const char *trace_path;  // Written if the run diverges.
    const char *events_path; // The whole event log.
    const char *wave_path;   // For BUILD_WAVES.
    uint64_t wave_first, wave_last;
    const char *final_state_directory; // See lockstep_drive.
    const char *extra_plusarg;
    const char *power_up; // A plusarg that chooses flip-flops' first values, which a trace records.
    const char *output_path;   // Takes what the RTL prints; NULL: stderr.
    bool is_verbose;           // Pass on a testbench's statistics even if the run passes.
    unsigned timeout_seconds;  // Of wall time; 0: the design's --timeout, if it has one.
    uint64_t memory_limit;     // Bytes; 0: none.
    bool run_to_end;           // Keep the clock going after a divergence, for the final state.
    checker_observer observer; // Called in the run's process.
    bool locate_corruption;    // Narrow a `storage` divergence down to its cycle, with snapshots.
    uint64_t audit_each_from;  // Audit after every retirement from this one on; 0: never.
} run_options;

// The design runs in a process of its own. A run that could not be made, or that was killed by a
// limit above, has the verdict "error". With BUILD_BLACK_BOX nothing is compared: the verdict is
// "pass" if the design halted and "incomplete" if not.
run_result *run_case(const test_case *source, const design *built, const run_options *options);

// Runs the start of a case on the model alone, so that no design is built for a program that it
// must not be given. Returns an "illegal" or "unsupported" result, or NULL.
run_result *preflight(const test_case *source);
// The same result for a model run that has been made.
run_result *preflight_fault(const test_case *source, const model_outcome *outcome);

// With no simulator. Writes `trace_path`, if that is set, on a divergence.
run_result *check_event_log(const test_case *source, const char *log_path,
                            optional_number hang_cycles, const char *trace_path);
run_result *replay_offline(const trace *recorded);

#endif
