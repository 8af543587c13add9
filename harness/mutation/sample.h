// Draws the mutants to grade, and builds them. Many share a build, each behind its switch.
#ifndef HARNESS_MUTATION_SAMPLE_H
#define HARNESS_MUTATION_SAMPLE_H

#include "harness/mutation/mutants.h"
#include "harness/nightly/plan.h"

typedef struct {
    uint64_t count, seed;
    bool written;         // The binding's own mutants, in place of mechanical ones.
    string_list excluded; // Patterns for the paths of files that are not to be mutated.
} sample_options;

typedef struct {
    const mutant *bug;
    size_t number;         // The value of the switch.
    const design **builds; // One for each target of the plan; NULL where the mutant cannot show.
} built_mutant;

typedef struct {
    source_texts rtl;
    mutant_list all; // That the RTL has.
    LIST_OF(built_mutant) drawn;
    LIST_OF(design *) builds;
    uint64_t unelaborated;
} sample;

// `unbuildable` names mutants that are known not to build, and gains those that turn out so. The
// plan's designs must have been built. Free `result` even after a failure.
bool sample_build(const plan *work, const sample_options *options, string_list *unbuildable,
                  sample *result, failure *why);
void sample_free(sample *result);

#endif
