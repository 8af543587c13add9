// Finds the bins that openTPU's instructions hit.
#ifndef HARNESS_COVERAGE_OTPU_SAMPLER_H
#define HARNESS_COVERAGE_OTPU_SAMPLER_H

#include "harness/coverage/bins.h"

checker_observer sampler_create(const isa_config *config, bin_set *hits);
void sampler_destroy(void *context);

#endif
