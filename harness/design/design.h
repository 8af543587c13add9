// A design: a binding and its RTL, as built into a shared object.
#ifndef HARNESS_DESIGN_DESIGN_H
#define HARNESS_DESIGN_DESIGN_H

#include "harness/case/config.h"
#include "harness/design/binding.h"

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
    char *library;        // Exports lockstep_design_main.
    int library_pin;      // Keeps it in the cache.
    double build_seconds; // The CPU time that it took to build, then or earlier.
    // A hash of all that can change a result: the bytes that Verilator read, defines, parameters,
    // flags, plusargs, probes and driver. Tools, paths, waves and line coverage are not in it.
    char identity[33];
    char rtl_hash[65]; // Of the RTL sources alone, as traces and nights of version 1 have it.
    char *tool_version;
    char **plusargs; // The binding's, and the mutant's switch.
    size_t plusarg_count;
    unsigned promised; // The ISA's open points that it is held to; ALL_PROMISED if it is strict.
    bool reads_case_directory; // Its testbench takes +dir=, +argN= and +max_cycles=.
    design_binding *binding;
} design;

// What can be known without building.
typedef struct {
    const isa *isa;
    unsigned promised;
} design_facts;

// `options->dut` must be set.
bool design_describe(const design_options *options, design_facts *facts, failure *why);
// The --dut that was given, or else the set's bundled design.
const char *design_name_for(const design_options *options, const isa *set, failure *why);

// Sets the keys without which the chosen mutant cannot show. For a program about to be generated;
// apply --set afterwards.
bool design_apply_mutant_settings(const design_options *options, isa_config *config, failure *why);

// A design that is yet to be built.
design *design_create(const design_options *options, const isa *set, build_variant variant,
                      failure *why);
void design_destroy(design *built);

// The options, as design_options_to_json gives them, with "identity", "rtl_hash" and
// "tool_version".
json_t *design_identity(const design *built);

#endif
