// Functional coverage: which of an ISA's named bins the instructions that matched have hit.
//
// Hits are a small JSON object that only these functions read; an empty object is no hits. It
// holds bit sets, so merging in any order, or twice, gives the same total.
#ifndef HARNESS_COVERAGE_COVERAGE_H
#define HARNESS_COVERAGE_COVERAGE_H

#include "harness/checker/observer.h"

typedef struct coverage_collector coverage_collector;

// Watches one run. The observer's on_result sets the result's "coverage" to the run's hits.
coverage_collector *coverage_create(const isa *set, const isa_config *config);
checker_observer coverage_observer(coverage_collector *collector);
void coverage_destroy(coverage_collector *collector);

json_t *coverage_hits(const coverage_collector *collector); // So far.

// Adds `hits`, a run's or another total, to the object `total`. NULL adds nothing. Hits of another
// set of bins, such as an earlier release's, are kept apart under their own names.
void coverage_merge(json_t *total, const json_t *hits);
// Makes the bins count in `total` that this configuration can reach, with programs that rely only
// on the `promised` open points. Call it for each one planned.
void coverage_expect(json_t *total, const isa_config *config, unsigned promised);

// The expected bins by name, in groups:
//     {"reachable": 900, "hit": 899, "groups": [{"isa": "otpu", "name": "loop", "reachable": 20,
//      "hit": 19, "covered": ["loop.depth1", ...], "holes": ["loop.depth4"]}, ...]}
json_t *coverage_summary(const json_t *total);
// A summary's holes for one ISA, as the array that gen_options.holes takes.
json_t *coverage_holes(const json_t *summary, const isa *set);

#endif
