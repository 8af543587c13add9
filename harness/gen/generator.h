// What gen.c and the generator of each ISA know of each other.
#ifndef HARNESS_GEN_GENERATOR_H
#define HARNESS_GEN_GENERATOR_H

#include "harness/coverage/bins.h"
#include "harness/gen/gen.h"
#include "harness/support/rng.h"

enum { NO_KERNEL = -1 };

typedef struct {
    const gen_options *options;
    uint64_t length;  // The default is filled in.
    int kernel;       // A position in the generator's kernel_names, or NO_KERNEL.
    const bin *holes; // Those that this configuration can reach.
    uint32_t hole_count;
    rng random;
    test_case *target;
} gen_job;

typedef struct {
    const isa *isa;
    uint64_t longest;
    const char *const *kernel_names; // Ends with NULL.
    bool (*generate)(gen_job *job, failure *why);
    const char *const *optional_hardware; // Configuration flags, ending with NULL; or NULL.
} generator;

extern const generator generator_otpu, generator_npu;

// The hole that the next few instructions should fill; mostly NULL, to keep programs varied.
static inline const bin *gen_pick_hole(gen_job *job) {
    if (!job->hole_count || !rng_percent(&job->random, 35))
        return NULL;
    return &job->holes[rng_below(&job->random, job->hole_count)];
}

#endif
