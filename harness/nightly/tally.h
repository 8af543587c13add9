// All that a night has found so far, as one JSON object whose size does not grow with the night.
// The order in which results and shards are added makes no difference to it.
//
//   plan                 plan_identity
//   shard_count, shards  which shards it holds
//   finished             false while it runs, and after an interruption
//   targets[]            totals, rtl_hash, problem, timeline, `listed` results by position, and the
//                        schedule's `next` and `pending`
//   groups{}             what did not pass, by design and signature, or design and verdict:
//                        count, and the first few examples
//   cleared{}            the baseline's buckets whose trace now passes
//   coverage, lines      functional and line coverage
#ifndef HARNESS_NIGHTLY_TALLY_H
#define HARNESS_NIGHTLY_TALLY_H

#include "harness/nightly/pool.h"
#include "harness/nightly/quantities.h"

enum { TALLY_SCHEMA = 1, LISTED_SEEDS = 1000, KEPT_EXAMPLES = 5 };

json_t *tally_create(json_t *identity, shard part); // Takes the reference.

// `result` is from trial_run. Returns whether it became an example, which needs its trace kept.
bool tally_add(json_t *tally, case_id id, json_t *result, double seconds);
// Adds another shard of the same plan.
void tally_merge(json_t *tally, const json_t *other);

// Names the first thing in which two tallies' plans or RTL differ, or returns NULL.
const char *tally_difference(const json_t *tally, const json_t *other);

json_t *tally_target(const json_t *tally, size_t index);
json_t *tally_planned_target(const json_t *tally, size_t index);
json_t *tally_case_name(const json_t *tally, case_id id); // A new string.
json_t *tally_groups(const json_t *tally);                // A new array, by design and signature.
bool tally_has_shard(const json_t *tally, unsigned number);
bool tally_is_cleared(const json_t *tally, const json_t *bucket);
json_t *group_first(const json_t *group);

// Adds each number in `part`, at any depth, to its place in `total`.
void add_totals(json_t *total, const json_t *part);
// "passed", "diverged", "skipped" or "errors": which total a verdict counts in.
const char *verdict_total(const char *verdict);

#endif
