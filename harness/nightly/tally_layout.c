// The form of night.json, and of the parts that report.json shares with it.
#include "harness/nightly/tally.h"

#define RENAMED(record, name, text, ...)                                                           \
    { .key = text, .offset = offsetof(record, name), .type = __VA_ARGS__ }

static const record_member number_members[] = {MEMBER(listed_number, value, MEMBER_NUMBER), {0}};
static const record_layout number_layout = LAYOUT(listed_number, number_members);

static const record_member totals_members[] = {
    MEMBER(night_totals, cases, MEMBER_NUMBER),        MEMBER(night_totals, passed, MEMBER_NUMBER),
    MEMBER(night_totals, diverged, MEMBER_NUMBER),     MEMBER(night_totals, skipped, MEMBER_NUMBER),
    MEMBER(night_totals, errors, MEMBER_NUMBER),       MEMBER(night_totals, retired, MEMBER_NUMBER),
    MEMBER(night_totals, out_of_order, MEMBER_NUMBER), MEMBER(night_totals, cycles, MEMBER_NUMBER),
    MEMBER(night_totals, compared, MEMBER_COUNTS),     {0}};
const record_layout totals_layout = LAYOUT(night_totals, totals_members);

static const record_member listed_members[] = {
    MEMBER(listed_case, position, MEMBER_NUMBER),
    RENAMED(listed_case, name, "case", MEMBER_TEXT),
    MEMBER(listed_case, verdict, MEMBER_CHOICE, .names = verdict_words),
    MEMBER(listed_case, signature, MEMBER_TEXT, .omit_empty = true),
    MEMBER(listed_case, message, MEMBER_TEXT, .omit_empty = true),
    MEMBER(listed_case, retired, MEMBER_NUMBER),
    {0}};
static const record_layout listed_layout = LAYOUT(listed_case, listed_members);

static const record_member shrunk_members[] = {
    MEMBER(shrunk_case, trace, MEMBER_TEXT, .omit_empty = true),
    MEMBER(shrunk_case, program, MEMBER_TEXT, .omit_empty = true),
    MEMBER(shrunk_case, message, MEMBER_TEXT, .omit_empty = true),
    MEMBER(shrunk_case, instructions_before, MEMBER_NUMBER),
    MEMBER(shrunk_case, instructions, MEMBER_NUMBER),
    MEMBER(shrunk_case, trials, MEMBER_NUMBER),
    MEMBER(shrunk_case, finished, MEMBER_FLAG),
    {0}};
const record_layout shrunk_layout = LAYOUT(shrunk_case, shrunk_members);

static const record_member example_members[] = {
    MEMBER(example, target, MEMBER_NUMBER),
    MEMBER(example, position, MEMBER_NUMBER),
    RENAMED(example, name, "case", MEMBER_TEXT),
    MEMBER(example, message, MEMBER_TEXT),
    MEMBER(example, trace, MEMBER_TEXT),
    MEMBER(example, output, MEMBER_TEXT),
    MEMBER(example, divergence, MEMBER_RECORD, .layout = &divergence_layout),
    MEMBER(example, shrunk, MEMBER_RECORD, .layout = &shrunk_layout),
    {0}};
const record_layout example_layout = LAYOUT(example, example_members);

static const record_member bucket_members[] = {
    MEMBER(bucket, design, MEMBER_TEXT),
    MEMBER(bucket, verdict, MEMBER_CHOICE, .names = verdict_words),
    MEMBER(bucket, signature, MEMBER_TEXT),
    MEMBER(bucket, signatures_v1, MEMBER_TEXTS, .omit_empty = true),
    MEMBER(bucket, count, MEMBER_NUMBER),
    MEMBER(bucket, targets, MEMBER_COUNTS),
    MEMBER(bucket, examples, MEMBER_LIST, .layout = &example_layout),
    {0}};
const record_layout bucket_layout = LAYOUT(bucket, bucket_members);

static const record_member baseline_members[] = {MEMBER(baseline_bucket, design, MEMBER_TEXT),
                                                 MEMBER(baseline_bucket, signature, MEMBER_TEXT),
                                                 MEMBER(baseline_bucket, is_fixed, MEMBER_FLAG),
                                                 {0}};
static const record_layout baseline_layout = LAYOUT(baseline_bucket, baseline_members);

static const record_member drift_members[] = {MEMBER(model_drift, count, MEMBER_NUMBER),
                                              MEMBER(model_drift, position, MEMBER_NUMBER),
                                              RENAMED(model_drift, name, "case", MEMBER_TEXT),
                                              MEMBER(model_drift, message, MEMBER_TEXT),
                                              {0}};
const record_layout drift_layout = LAYOUT(model_drift, drift_members);

static const record_member shown_target_members[] = {
    MEMBER(target_tally, design, MEMBER_TEXT),
    MEMBER(target_tally, label, MEMBER_TEXT),
    MEMBER(target_tally, isa, MEMBER_TEXT, .omit_empty = true),
    MEMBER(target_tally, config, MEMBER_JSON, .omit_empty = true),
    MEMBER(target_tally, options, MEMBER_JSON, .omit_empty = true),
    MEMBER(target_tally, identity, MEMBER_TEXT, .omit_empty = true),
    MEMBER(target_tally, rtl_hash, MEMBER_TEXT, .omit_empty = true),
    MEMBER(target_tally, tool_version, MEMBER_TEXT, .omit_empty = true),
    MEMBER(target_tally, revision, MEMBER_TEXT, .omit_empty = true),
    MEMBER(target_tally, problem, MEMBER_TEXT, .omit_empty = true),

    MEMBER(target_tally, results, MEMBER_LIST, .layout = &listed_layout),
    MEMBER(target_tally, unseen, MEMBER_TEXTS, .omit_empty = true),
    MEMBER(target_tally, timeline, MEMBER_LIST, .layout = &timeline_entry_layout,
           .omit_empty = true),
    MEMBER(target_tally, drift, MEMBER_RECORD, .layout = &drift_layout, .omit_empty = true),
    {0}};
const record_layout shown_target_layout = LAYOUT(target_tally, shown_target_members);

static const record_member target_members[] = {
    {.key = "", .type = MEMBER_INLINE, .layout = &shown_target_layout},
    MEMBER(target_tally, totals, MEMBER_INLINE, .layout = &totals_layout),
    MEMBER(target_tally, files, MEMBER_TEXTS),
    MEMBER(target_tally, unseen_notable, MEMBER_TEXTS),
    MEMBER(target_tally, files_hash, MEMBER_TEXT),
    MEMBER(target_tally, has_seeds, MEMBER_FLAG),
    MEMBER(target_tally, build_failed, MEMBER_FLAG),
    MEMBER(target_tally, microseconds, MEMBER_NUMBER),
    MEMBER(target_tally, tuned_cases, MEMBER_NUMBER),
    MEMBER(target_tally, planned, MEMBER_NUMBER),
    MEMBER(target_tally, next, MEMBER_NUMBER),
    MEMBER(target_tally, pending, MEMBER_LIST, .layout = &number_layout),
    {0}};
static const record_layout target_layout = LAYOUT(target_tally, target_members);

static const record_member bin_group_members[] = {MEMBER(bin_group, isa, MEMBER_TEXT),
                                                  MEMBER(bin_group, name, MEMBER_TEXT),
                                                  MEMBER(bin_group, covered, MEMBER_TEXTS),
                                                  MEMBER(bin_group, holes, MEMBER_TEXTS),
                                                  {0}};
const record_layout bin_group_layout = LAYOUT(bin_group, bin_group_members);

static const record_member named_bins_members[] = {
    {.key = "groups", .type = MEMBER_LIST, .layout = &bin_group_layout}, {0}};
const record_layout named_bins_layout = LAYOUT(named_bins, named_bins_members);

static const record_member earlier_night_members[] = {
    MEMBER(earlier_night, started, MEMBER_NUMBER),
    MEMBER(earlier_night, revision, MEMBER_TEXT),
    MEMBER(earlier_night, verdict, MEMBER_CHOICE, .names = verdict_words),
    MEMBER(earlier_night, cases, MEMBER_NUMBER),
    MEMBER(earlier_night, diverged, MEMBER_NUMBER),
    MEMBER(earlier_night, buckets, MEMBER_NUMBER),
    MEMBER(earlier_night, new_buckets, MEMBER_NUMBER),
    MEMBER(earlier_night, bins_hit, MEMBER_NUMBER),
    MEMBER(earlier_night, bins, MEMBER_NUMBER),
    {0}};
const record_layout earlier_night_layout = LAYOUT(earlier_night, earlier_night_members);

static const record_member waiver_members[] = {
    MEMBER(waiver, signature, MEMBER_TEXT),
    MEMBER(waiver, reason, MEMBER_TEXT),
    MEMBER(waiver, design, MEMBER_TEXT, .omit_empty = true),
    {0}};
const record_layout waiver_layout = LAYOUT(waiver, waiver_members);

static const record_member tally_members[] = {
    MEMBER(tally, version, MEMBER_TEXT),
    RENAMED(tally, seeds.first, "first_seed", MEMBER_NUMBER),
    RENAMED(tally, seeds.count, "seed_count", MEMBER_NUMBER),
    RENAMED(tally, seeds.is_open, "seeds_are_open", MEMBER_FLAG),
    MEMBER(tally, length, MEMBER_NUMBER),
    MEMBER(tally, line_coverage, MEMBER_FLAG),
    MEMBER(tally, against_builtin, MEMBER_FLAG),
    MEMBER(tally, baseline, MEMBER_LIST, .layout = &baseline_layout),
    MEMBER(tally, weights, MEMBER_JSON),
    MEMBER(tally, waivers, MEMBER_LIST, .layout = &waiver_layout),
    MEMBER(tally, min_coverage, MEMBER_REAL),
    MEMBER(tally, problems, MEMBER_TEXTS),
    MEMBER(tally, notes, MEMBER_TEXTS),
    MEMBER(tally, started, MEMBER_NUMBER),
    MEMBER(tally, command, MEMBER_TEXT),
    MEMBER(tally, trend, MEMBER_LIST, .layout = &earlier_night_layout),
    MEMBER(tally, shard_count, MEMBER_NUMBER),
    MEMBER(tally, shards, MEMBER_LIST, .layout = &number_layout),
    MEMBER(tally, finished, MEMBER_FLAG),
    MEMBER(tally, merged, MEMBER_FLAG),
    MEMBER(tally, wrapped, MEMBER_FLAG),
    MEMBER(tally, seconds, MEMBER_REAL),
    MEMBER(tally, targets, MEMBER_LIST, .layout = &target_layout),
    MEMBER(tally, buckets, MEMBER_LIST, .layout = &bucket_layout),
    MEMBER(tally, hits, MEMBER_JSON),
    MEMBER(tally, lines, MEMBER_JSON),
    MEMBER(tally, bins, MEMBER_LIST, .layout = &bin_group_layout),
    {0}};
const record_layout tally_layout = LAYOUT(tally, tally_members);

static const record_member extras_members[] = {
    MEMBER(case_extras, output, MEMBER_TEXT, .omit_empty = true),
    MEMBER(case_extras, drift, MEMBER_TEXT, .omit_empty = true),
    MEMBER(case_extras, timeline, MEMBER_LIST, .layout = &timeline_entry_layout,
           .omit_empty = true),
    MEMBER(case_extras, coverage, MEMBER_JSON, .omit_empty = true),
    MEMBER(case_extras, lines, MEMBER_JSON, .omit_empty = true),
    MEMBER(case_extras, fixes, MEMBER_OPTIONAL, .omit_empty = true),
    {0}};
const record_layout extras_layout = LAYOUT(case_extras, extras_members);
