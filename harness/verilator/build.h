// Builds a design with Verilator, or finds it in the cache.
#ifndef HARNESS_VERILATOR_BUILD_H
#define HARNESS_VERILATOR_BUILD_H

#include "harness/design/design.h"
#include "harness/design/mutator.h"

// Builds on a cache miss, with a line on stderr. `why->exit_code` is EXIT_NO_BUILD if Verilator or
// the compiler failed, whose output has then gone to stderr as they printed it.
design *design_prepare(const design_options *options, const isa *set, const isa_config *config,
                       build_variant variant, failure *why);

// Runs one short program on a design that gathers a profile. Its verdict does not matter.
typedef bool (*design_trainer)(const design *profiling, void *context, failure *why);

// The same design as `quick`, built for this kind of CPU and with a profile, which takes several
// times as long. Runs that share a cache build it once. With no `train`, only looks in the cache.
design *design_tune(const design *quick, const isa_config *config, design_trainer train,
                    void *context, failure *why);

// The user's Verilog files that make up the clean design, includes too. `rtl` starts as zero, and
// is to be freed even after a failure.
bool design_read_rtl(const design_options *options, source_texts *rtl, failure *why);

#endif
