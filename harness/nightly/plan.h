// A night's work, spelt out. It is the same for every shard and every resumption.
#ifndef HARNESS_NIGHTLY_PLAN_H
#define HARNESS_NIGHTLY_PLAN_H

#include "harness/design/design.h"
#include "harness/gen/gen.h"
#include "harness/nightly/settings.h"
#include "harness/nightly/tally.h"
#include "harness/support/digest.h"
#include "harness/trace/trace.h"

// A case directory or a trace.
typedef struct {
    char *name, *path;
    bool is_trace;
    optional_number rechecks; // The baseline's bucket whose first trace it is.
} case_file;

typedef LIST_OF(case_file) file_list;

// One design in one configuration. Its cases have positions from 0: its files, then the seeds.
typedef struct {
    const planned_design *planned; // NULL for the target of files that no design can run.
    design_facts facts;
    isa_config config;
    file_list files; // Their strings are the plan's.
    digest files_hash;
    bool has_seeds;
    json_t *holes; // What the generator leans toward, or NULL.
    design *built; // NULL until the night builds it, and if it has no cases here or did not build.
    design *tuned; // NULL until that build is ready.
} target;

typedef struct {
    const night_settings *settings;
    file_list files;
    LIST_OF(target) targets;
    tally *night; // With a target for each of ours, and no results yet. The night takes it over.
} plan;

// Builds nothing. `settings` must outlive the plan.
plan *plan_create(const night_settings *settings, const char *output_directory, shard part,
                  failure *why);
void plan_destroy(plan *work);

uint64_t target_case_count(const plan *work, const target *each);
gen_options plan_gen_options(const plan *work, case_id id); // For a seed.
// A seed or a case directory gives a trace with only a source.
bool plan_load_case(const plan *work, case_id id, trace *loaded, failure *why);
// `built` under a trace's timing, or under the timing that `run --seed` would use.
design plan_timed_design(const plan *work, case_id id, const trace *loaded, const design *built);
design_options recorded_options(const trace *loaded); // All but the sources.
// For the reader's model. A reader without a design takes the file as it is.
bool plan_read_file(const plan *work, const target *reader, const case_file *file, trace *recorded,
                    failure *why);

// ---- The steps of plan_create ----

// Adds a target for each design in each of its configurations.
bool targets_add_designs(plan *work, failure *why);
// Gives the file to every design of its ISA, or only to the one named. If none takes it and none
// was named, it goes to a target without a design, so that the night reports it.
void targets_add_file(plan *work, const case_file *file, const char *only);

// Appends each case directory and trace at or below `root`, in the same order on every machine.
// Names start with the root's last component. The directory `excluded`, which need not exist, is
// not entered. Finding nothing is an error.
bool case_search(const char *root, const char *excluded, file_list *found, failure *why);

// Takes from an earlier night its buckets, its trend, its coverage holes and where its seeds ended.
// Each bucket's first trace becomes a case: only that passing shows that the bucket is fixed.
bool baseline_apply(plan *work, const char *output_directory, failure *why);

#endif
