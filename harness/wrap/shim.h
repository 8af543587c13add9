// The `verilator` that a wrapped command finds on its PATH. It adds the probes to a design that
// holds their target, and passes all else on unchanged.
#ifndef HARNESS_WRAP_SHIM_H
#define HARNESS_WRAP_SHIM_H

#include "harness/design/design_options.h"
#include "harness/support/string_list.h"

#define SHIM_OPTION "--as-verilator"
#define STAMP_PREFIX "LOCKSTEP_WRAP_"
#define PROBE_PACKAGE "lockstep_pkg.sv"

typedef struct {
    char *verilator; // The real one.
    string_list flags;
    string_list modules; // Those that the probes bind to.
    char *stamp;         // A define in every probed build, which changes with the probes.
    char *results; // Where simulations, and builds that the probes broke, leave their verdicts.
} shim;

// Writes `directory`/bin/verilator, which runs `lockstep wrap SHIM_OPTION directory --
// ARGUMENT...`. Free `self` even after a failure.
bool shim_install(shim *self, const design_options *design, const char *directory, failure *why);
void shim_free(shim *self);
int shim_main(const char *directory, char **arguments);

// Runs a command with our own streams, and hands it the signals that would end us. Returns its exit
// code as a shell gives it, or -1 if it could not start.
int run_in_foreground(char **command, bool stdout_to_stderr, failure *why);

#endif
