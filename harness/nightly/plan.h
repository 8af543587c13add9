// A night's work, spelt out. It is the same for every shard and every resumption.
#ifndef HARNESS_NIGHTLY_PLAN_H
#define HARNESS_NIGHTLY_PLAN_H

#include "harness/design/design.h"
#include "harness/nightly/quantities.h"
#include "harness/trace/trace.h"

// One design in one configuration. Its cases have positions from 0: its files, then the seeds.
typedef struct {
    const json_t *settings; // The design's; NULL for the target of files that no design can run.
    const design_options *options;
    design_facts facts;
    isa_config config;
    json_t *files; // As case_search finds them. One from the baseline names its bucket.
    bool has_seeds;
    json_t *holes; // What the generator leans toward, or NULL.
} target;

typedef struct {
    json_t *settings;
    config_overrides overrides;
    seed_range seeds;
    uint64_t length, budget_seconds, timeout_seconds, memory_bytes;
    bool line_coverage, shrink;
    json_t *waivers, *baseline; // Arrays, as in a tally; no baseline is NULL.
    design_options *designs;
    size_t design_count;
    target *targets;
    size_t target_count, target_capacity;
} plan;

// `settings` has been through settings_override. Builds nothing.
plan *plan_create(json_t *settings, const char *output_directory, failure *why);
void plan_destroy(plan *work);

// All that decides which cases run and what they give, free of this machine's paths.
json_t *plan_identity(const plan *work);

uint64_t target_case_count(const plan *work, const target *each);

// Reads one of a target's files. A case directory gives a trace with only a source.
bool plan_read_file(const plan *work, const json_t *file, trace *recorded, failure *why);

#endif
