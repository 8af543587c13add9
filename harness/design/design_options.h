// Which design to run and how: the DESIGN part of a command line.
#ifndef HARNESS_DESIGN_DESIGN_OPTIONS_H
#define HARNESS_DESIGN_DESIGN_OPTIONS_H

#include <jansson.h>
#include <stdint.h>

#include "harness/support/failure.h"

typedef struct {
    bool given;
    uint64_t value;
} optional_number;

static inline uint64_t number_or(optional_number number, uint64_t fallback) {
    return number.given ? number.value : fallback;
}

// Zero is a valid value: nothing given. Strings are borrowed, from argv or from JSON.
typedef struct {
    const char *dut;  // A bundled binding's name or a binding file; NULL: the ISA's demo design.
    const char **rtl; // Files, directories and .f lists.
    size_t rtl_count;
    const char *mutant; // NULL or "none": the clean RTL.
    const char *kernel; // NULL, "verilator" or "systemc".
    bool ports_only;
    bool strict; // Hold a user's RTL to the choices that the specification leaves open.
    optional_number timing_seed, max_cycles, hang_cycles, audit_every;
    const char **inherited_rtl; // `rtl`, if design_options_inherit allocated it.
} design_options;

const char *design_options_mutant(const design_options *options); // NULL for the clean RTL.

// Keys are the field names. Paths are made absolute, so that a trace replays from anywhere.
json_t *design_options_to_json(const design_options *options);

// Fills what `options` leaves unsaid from `recorded`, which must outlive it. Another --dut
// inherits no sources and no mutant; other --rtl inherits no mutant.
bool design_options_inherit(design_options *options, const json_t *recorded, failure *why);
void design_options_release(design_options *options); // Frees what inheriting allocated.

#endif
