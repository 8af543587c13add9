// Notes when a run's first instructions were in which unit, for the page's timeline.
#ifndef HARNESS_NIGHTLY_SAMPLER_H
#define HARNESS_NIGHTLY_SAMPLER_H

#include "harness/checker/observer.h"

typedef struct {
    const isa *isa;
    checker_observer inner; // Goes on seeing everything.
    json_t *timeline;
} sampler;

// Sets the result's "timeline", with entries like those of a divergence's.
checker_observer sampler_observer(sampler *watching);

#endif
