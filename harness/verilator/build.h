// Builds a design with Verilator, or finds it in the cache.
#ifndef HARNESS_VERILATOR_BUILD_H
#define HARNESS_VERILATOR_BUILD_H

#include "harness/design/design.h"
#include "harness/design/mutator.h"

// Builds on a cache miss, with a line on stderr. `why->exit_code` is EXIT_NO_BUILD if Verilator or
// the compiler failed, whose output has then gone to stderr as they printed it.
design *design_prepare(const design_options *options, const isa *set, const isa_config *config,
                       build_variant variant, failure *why);

// The user's files that make up the clean design, in the order that they are built. `rtl` starts
// as zero, and is to be freed even after a failure.
bool design_read_rtl(const design_options *options, source_texts *rtl, failure *why);

#endif
