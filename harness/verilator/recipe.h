// Everything that decides a build, gathered before any tool is run.
#ifndef HARNESS_VERILATOR_RECIPE_H
#define HARNESS_VERILATOR_RECIPE_H

#include "harness/design/design.h"
#include "harness/design/mutator.h"
#include "harness/design/source_order.h"
#include "harness/verilator/toolchain.h"

// What is to be built.
typedef struct {
    const design *target;
    bool is_systemc;
    source_list listed, relaxed;
    string_list probes;
    string_list parameters;           // NAME=VALUE
    source_edits edits;               // Empty for the clean RTL.
    char *driver, *drivers, *headers; // A file, and the directories that it includes from.
    digest driver_hash;
    verilator tool;
    uint64_t traced_elements; // Waves leave out the arrays that have more.
} build_request;

// `request` starts as zero, and is to be freed even after a failure. The first step reads
// the lists, and the second finds the parameters, the driver and Verilator.
bool request_gather(build_request *request, const design *target, failure *why);
bool request_configure(build_request *request, const isa_config *config, failure *why);
bool request_digest_driver(const build_request *request, digest *hash, failure *why);
void request_free(build_request *request);

// One way to give the request to Verilator.
typedef struct {
    const build_request *request;
    arrangement how;
    source_order order;
    string_list flags; // Ours, then the design's. None is a path, so a key is the same anywhere.
    digest settings;   // The part of the design's identity that is known beforehand.
    digest runtime;    // What the objects of Verilator's runtime depend on, but for the compiler.
    digest tooling;    // What the build depends on, and the identity does not.
    digest key;        // Of its manifest.
} recipe;

// Likewise to be freed. `earlier` is the recipe that is tried before this one, or NULL.
bool recipe_gather(recipe *plan, const build_request *request, arrangement how,
                   const recipe *earlier, failure *why);
bool recipes_are_alike(const recipe *a, const recipe *b);
void recipe_free(recipe *plan);

#endif
