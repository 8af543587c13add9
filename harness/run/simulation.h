// The inside of a run's own process: loads the design, clocks it and sends back the result.
#ifndef HARNESS_RUN_SIMULATION_H
#define HARNESS_RUN_SIMULATION_H

#include "harness/run/run.h"

enum { DEFAULT_TIMING_SEED = 1, DEFAULT_MAX_CYCLES = 2000000000 };

typedef struct {
    const test_case *source;
    const design *built;
    const run_options *options;
    const char *case_directory; // The copy that a self-contained testbench reads, or NULL.
    int output;                 // For what the design prints.
} simulation_job;

// A child_job's `run`, for a simulation_job.
json_t *simulate(void *job);

// The design's identity, with the timing seed that is in effect.
json_t *simulation_identity(const design *built);

#endif
