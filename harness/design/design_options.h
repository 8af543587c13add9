// Which design to run and how: the DESIGN part of a command line.
#ifndef HARNESS_DESIGN_DESIGN_OPTIONS_H
#define HARNESS_DESIGN_DESIGN_OPTIONS_H

#include <jansson.h>
#include <stdint.h>

#include "harness/support/failure.h"
#include "harness/support/numbers.h"
#include "harness/support/string_list.h"

enum { STRICT_PARTS_SIZE = 256 };

// Zero is a valid value: nothing given. Strings are borrowed, from argv or from JSON.
typedef struct {
    const char *dut;  // A bundled binding's name or a binding file; NULL: the ISA's demo design.
    const char **rtl; // Files, directories and .f lists.
    size_t rtl_count;
    const char *top;                 // In place of the binding's.
    const char *reference;           // Likewise: the model to check against.
    const char *mutant;              // NULL or "none": the clean RTL.
    const string_list *mutant_batch; // The mechanical mutants to build in with it; may be NULL.
    const char *kernel;              // NULL, "verilator" or "systemc".
    bool ports_only;
    bool strict; // Hold a user's RTL to the choices that the specification leaves open.
    char strict_parts[STRICT_PARTS_SIZE]; // Or only to these, between commas. The ISA names them.
    optional_number timing_seed, max_cycles, hang_cycles, audit_every;
    optional_number timeout;    // Seconds of wall time for one run.
    const char **inherited_rtl; // `rtl`, if design_options_inherit allocated it.
} design_options;

const char *design_options_mutant(const design_options *options); // NULL for the clean RTL.

// Adds names, separated by commas and in any letter case, to a list of parts.
bool strict_parts_add(char parts[STRICT_PARTS_SIZE], const char *names, failure *why);
// Adds what a JSON "strict" says, which is true, false or a list of parts.
bool strict_read(const json_t *value, bool *strict, char parts[STRICT_PARTS_SIZE], failure *why);

// Keys are the field names. Paths are made absolute, so that a trace replays from anywhere.
json_t *design_options_to_json(const design_options *options);

// Fills what `options` leaves unsaid from `recorded`, which must outlive it. Another --dut
// inherits no sources, top or mutant; other --rtl inherits no mutant.
bool design_options_inherit(design_options *options, const json_t *recorded, failure *why);
void design_options_release(design_options *options); // Frees what inheriting allocated.

#endif
