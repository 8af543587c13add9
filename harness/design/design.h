// A design, built by Verilator into a shared object and cached.
#ifndef HARNESS_DESIGN_DESIGN_H
#define HARNESS_DESIGN_DESIGN_H

#include "harness/case/config.h"
#include "harness/design/design_options.h"

typedef enum {
    BUILD_PROBED,
    BUILD_BLACK_BOX,    // No probes; the driver leaves the final TMEM and DRAM in files.
    BUILD_WAVES,        // Probed, and able to write an FST.
    BUILD_LINE_COVERAGE // Probed; the driver writes Verilator's coverage to
                        // +lockstep_coverage=FILE.
} build_variant;

typedef struct {
    design_options options; // As given, with `dut` filled in.
    build_variant variant;
    char *library;     // Exports lockstep_design_main.
    char rtl_hash[65]; // Of the RTL sources alone.
    char *tool_version;
    char **plusargs; // The binding's, and the mutant's switch.
    size_t plusarg_count;
    bool strict;               // A bundled design, or --strict.
    bool reads_case_directory; // Its testbench takes +dir=, +argN= and +max_cycles=.
    json_t *binding;
} design;

// What can be known without building.
typedef struct {
    const isa *isa;
    bool strict;
} design_facts;

// `options->dut` must be set.
bool design_describe(const design_options *options, design_facts *facts, failure *why);

// Builds on a cache miss, with a line on stderr. `why->exit_code` is EXIT_NO_BUILD if Verilator or
// the compiler failed, whose output has then gone to stderr as they printed it.
design *design_prepare(const design_options *options, const isa *set, const isa_config *config,
                       build_variant variant, failure *why);
void design_destroy(design *built);

// The options, as design_options_to_json gives them, with "rtl_hash" and "tool_version".
json_t *design_identity(const design *built);

#endif
