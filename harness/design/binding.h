// Binding files; docs/reference/bindings.md lists their keys.
#ifndef HARNESS_DESIGN_BINDING_H
#define HARNESS_DESIGN_BINDING_H

#include "harness/design/design_options.h"
#include "harness/design/parameters.h"

// A binding with what it extends, --top and --reference. Paths are absolute; what is absent is
// NULL or empty.
typedef struct {
    const isa *isa;
    const char *reference;
    const char *top;
    const char *driver; // A bundled driver's name, or the path of a C++ file.
    string_list sources, probes, ports_only_probes, black_box_probes;
    bool has_ports_only_probes;
    string_list checkout_sources, checkout_last_resort; // Directories within a checkout.
    string_list defines; // NAME=VALUE, for the probes and the driver: "names", "ports" and the top.
    char *ties;          // "X(port,value)" for each of "ties".
    parameter_rules parameters;
    string_list plusargs, verilator_flags;
    const char *minimum_verilator, *minimum_verilator_reason;
    bool strict;
    char strict_parts[STRICT_PARTS_SIZE];
    string_list mutants;
    uint64_t mechanical_mutants;
    json_t *signals, *waves, *timing_plusargs; // Tables whose keys are the user's.
    json_t *document;                          // Holds the strings above.
} design_binding;

// `options->dut` is a bundled binding's name or a path.
design_binding *binding_load(const design_options *options, failure *why);
void binding_free(design_binding *binding);

bool binding_is_bundled(const char *dut);
bool bindings_list_bundled(string_list *names, failure *why);

bool binding_runs_testbench(const design_binding *binding);
// Adds lockstep_pkg and the probe files.
bool binding_add_probes(const design_binding *binding, bool ports_only, string_list *files,
                        failure *why);

#endif
