// Everything that decides a build, gathered before any tool is run.
#ifndef HARNESS_VERILATOR_RECIPE_H
#define HARNESS_VERILATOR_RECIPE_H

#include "harness/design/design.h"
#include "harness/design/mutator.h"
#include "harness/design/source_order.h"
#include "harness/verilator/toolchain.h"

typedef struct {
    const design *target;
    bool is_systemc;
    source_set sources;
    source_order order;
    source_edits edits;     // Empty for the clean RTL.
    string_list parameters; // NAME=VALUE
    string_list flags;      // For Verilator. None is a path of ours, so a key is the same anywhere.
    char *driver, *public_header;
    verilator tool;
    digest rtl_hash, identity, driver_hash, key;
} recipe;

// `plan` starts as zero, and is to be freed even after a failure.
bool recipe_gather(recipe *plan, const design *target, const isa_config *config, failure *why);
// The first step of that: the RTL, the probes and their order.
bool recipe_read_sources(recipe *plan, const design *target, failure *why);
void recipe_list_rtl(const recipe *plan, source_texts *rtl);
void recipe_free(recipe *plan);

#endif
