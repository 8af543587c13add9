// All that a night has found so far. Its size does not grow with the night, and the order in which
// cases and shards are added makes no difference to it.
#ifndef HARNESS_NIGHTLY_TALLY_H
#define HARNESS_NIGHTLY_TALLY_H

#include "harness/nightly/pool.h"
#include "harness/nightly/quantities.h"
#include "harness/result/run_result.h"

enum { LISTED_SEEDS = 1000, KEPT_EXAMPLES = 5, TREND_NIGHTS = 13 };

// Over a LIST_OF, which must not grow meanwhile.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments declare a variable.
#define FOR_EACH(type, item, list)                                                                 \
    for (type *item = (list).items; item && item < (list).items + (list).count; item++)
// NOLINTEND(bugprone-macro-parentheses)

typedef struct {
    uint64_t value;
} listed_number;

typedef LIST_OF(listed_number) number_list;

typedef struct {
    uint64_t cases, passed, diverged, skipped, errors, retired, out_of_order, cycles;
    named_counts compared; // Elements, by space.
} night_totals;

typedef struct {
    uint64_t position;
    char *name;
    run_verdict verdict;
    char *signature, *message;
    uint64_t retired;
} listed_case;

typedef struct {
    char *trace, *program;
    char *message; // Why there is no trace.
    uint64_t instructions_before, instructions, trials;
    bool finished;
} shrunk_case;

typedef struct {
    uint64_t target, position;
    char *name, *message;
    char *trace;  // A name for store_trace_path.
    char *output; // The end of what the RTL printed.
    // Only a bucket's first example has these.
    rtl_divergence *divergence;
    shrunk_case *shrunk;
} example;

// The cases of one design with one signature. Those that could not be checked are kept in the same
// way, by their verdict and with no signature.
typedef struct {
    char *design, *signature;
    run_verdict verdict;
    string_list signatures_v1; // What version 1 called its cases, if not `signature`.
    uint64_t count;
    named_counts targets; // Cases, by the target's label.
    LIST_OF(example) examples;
} bucket;

typedef struct {
    char *design, *signature;
    bool is_fixed; // Its trace passed tonight, under probes that would have seen the bug.
} baseline_bucket;

// The cases on which the reference and the built-in model differ, and the first of them.
typedef struct {
    uint64_t count, position;
    char *name, *message;
} model_drift;

// One design in one configuration. Its cases have positions from 0: its files, then the seeds.
typedef struct {
    char *design, *label;
    char *isa; // NULL for the target of files that no design can run.
    json_t *config, *options;
    char *identity, *rtl_hash, *tool_version, *revision;
    char *problem; // Why the design could not be prepared.
    night_totals totals;
    LIST_OF(listed_case) results; // The files and the first seeds, by position.
    string_list unseen;
    instruction_timeline timeline;
    model_drift *drift;

    // The report leaves out the rest.
    string_list files, unseen_notable;
    char *files_hash;
    bool has_seeds, build_failed;
    uint64_t microseconds, tuned_cases;
    // Every case is counted, pending or at `next` and beyond: resuming loses and repeats none.
    uint64_t planned, next;
    number_list pending;
} target_tally;

// Coverage bins by name, which can be merged and shown without the model that defines them.
typedef struct {
    char *isa, *name;
    string_list covered, holes;
} bin_group;

typedef LIST_OF(bin_group) named_bins;

typedef struct {
    uint64_t started;
    char *revision;
    run_verdict verdict;
    uint64_t cases, diverged, buckets, new_buckets, bins_hit, bins;
} earlier_night;

typedef struct {
    char *signature, *reason, *design; // Only the design may be NULL.
} waiver;

typedef LIST_OF(waiver) waiver_list;

typedef struct {
    // What decides the cases and their results, free of this machine's paths.
    char *version;
    seed_range seeds;
    uint64_t length;
    bool line_coverage, against_builtin;
    LIST_OF(baseline_bucket) baseline;
    json_t *weights; // By ISA, the holes that the generator leans toward.

    // What judges them; it may change when a night resumes.
    waiver_list waivers;
    double min_coverage; // A percentage.
    string_list problems, notes;

    uint64_t started; // Seconds since 1970.
    char *command;
    LIST_OF(earlier_night) trend; // The oldest first.

    uint64_t shard_count;
    number_list shards;
    bool finished, merged;
    bool wrapped; // The cases are simulations that the user's own command ran.
    double seconds;

    LIST_OF(target_tally) targets;
    LIST_OF(bucket) buckets;
    json_t *hits, *lines; // As coverage.h and line_coverage.h keep them.
    named_bins bins;
} tally;

// What a case's result may carry in its `others`.
typedef struct {
    char *output, *drift;
    instruction_timeline timeline;
    json_t *coverage, *lines;
    optional_number fixes; // An index into the baseline.
} case_extras;

// In tally_layout.c. That of named_bins reads what coverage_summary gives.
extern const record_layout tally_layout, extras_layout, totals_layout, shown_target_layout,
    bucket_layout, example_layout, shrunk_layout, drift_layout, waiver_layout, named_bins_layout,
    bin_group_layout, earlier_night_layout;

tally *tally_create(shard part); // With no targets yet.
void tally_destroy(tally *night);

// Takes what it keeps out of `result`. Returns whether the case became an example, which needs its
// trace kept.
bool tally_add(tally *night, case_id id, run_result *result, double seconds);
void tally_merge(tally *night, tally *other); // Another shard, which it destroys.
// Takes the results out of `saved`, an earlier run of the same shard. Today's builds and settings
// stay.
void tally_resume(tally *night, tally *saved);
void tally_name_bins(tally *night); // Brings `bins` up to date with `hits`.

// Names the first thing in which two nights' plans or designs differ, or returns NULL.
const char *tally_difference(const tally *night, const tally *other);

bool tally_has_shard(const tally *night, uint64_t number);
// Targets are staggered, to spread single files over the shards.
uint64_t tally_shard_of(const tally *night, case_id id);
uint64_t tally_own_position(const tally *night, case_id from); // The first in its first shard.
char *tally_case_name(const tally *night, case_id id);
void totals_add(night_totals *total, const night_totals *part);
bool same_text(const char *a, const char *b); // Either may be NULL.
char *copy_if_any(const char *text);

#endif
