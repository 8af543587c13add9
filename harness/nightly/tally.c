#include "harness/nightly/tally.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "harness/coverage/coverage.h"
#include "harness/nightly/line_coverage.h"

bool same_text(const char *a, const char *b) {
    return a && b ? strcmp(a, b) == 0 : a == b;
}

char *copy_if_any(const char *text) {
    return text ? copy_string(text) : NULL;
}

// To take something, leaving what it replaces for the other owner to free.
static void exchange(void *into, void *from, size_t size) {
    for (uint8_t *a = into, *b = from; size--; a++, b++) {
        uint8_t byte = *a;
        *a = *b;
        *b = byte;
    }
}

static void take_if_missing(char **into, char **from) {
    if (!*into)
        exchange(into, from, sizeof *into);
}

tally *tally_create(shard part) {
    tally *night = allocate_zeroed(1, sizeof *night);
    *night = (tally){.version = copy_string(LOCKSTEP_VERSION),
                     .weights = json_object(),
                     .started = (uint64_t)time(NULL),
                     .shard_count = part.count,
                     .hits = json_object(),
                     .lines = json_object()};
    *(listed_number *)LIST_ADD(&night->shards) = (listed_number){part.number};
    return night;
}

void tally_destroy(tally *night) {
    if (night)
        record_clear(&tally_layout, night);
    free(night);
}

bool tally_has_shard(const tally *night, uint64_t number) {
    FOR_EACH (listed_number, each, night->shards)
        if (each->value == number)
            return true;
    return false;
}

uint64_t tally_shard_of(const tally *night, case_id id) {
    return (id.position + id.target) % night->shard_count + 1;
}

uint64_t tally_own_position(const tally *night, case_id from) {
    uint64_t count = night->shard_count;
    return from.position +
           (night->shards.items->value + count - tally_shard_of(night, from)) % count;
}

char *tally_case_name(const tally *night, case_id id) {
    const string_list *files = &night->targets.items[id.target].files;
    unsigned long long seed = night->seeds.first + id.position - files->count;
    return id.position < files->count ? copy_string(files->items[id.position])
                                      : format_string("seed %llu", seed);
}

void totals_add(night_totals *total, const night_totals *part) {
    total->cases += part->cases;
    total->passed += part->passed;
    total->diverged += part->diverged;
    total->skipped += part->skipped;
    total->errors += part->errors;
    total->retired += part->retired;
    total->out_of_order += part->out_of_order;
    total->cycles += part->cycles;
    FOR_EACH (named_count, space, part->compared)
        counts_add(&total->compared, space->name, space->count);
}

static void add_sorted(string_list *list, const char *text) {
    strings_add_once(list, text);
    for (size_t i = list->count - 1; i && strcmp(list->items[i - 1], list->items[i]) > 0; i--)
        exchange(&list->items[i - 1], &list->items[i], sizeof(char *));
}

// Files come before seeds, then lower seeds, then earlier targets.
static bool comes_before(const tally *night, const example *a, const example *b) {
    int64_t order = (int64_t)(a->position - night->targets.items[a->target].files.count) -
                    (int64_t)(b->position - night->targets.items[b->target].files.count);
    return order ? order < 0 : a->target < b->target;
}

// Takes `candidate` if it is among the first few.
static bool offer_example(const tally *night, bucket *found, example *candidate) {
    if (found->examples.count < KEPT_EXAMPLES)
        LIST_ADD(&found->examples);
    else if (!comes_before(night, candidate, &found->examples.items[KEPT_EXAMPLES - 1]))
        return false;
    example *first = found->examples.items, *place = first + found->examples.count - 1;
    exchange(place, candidate, sizeof *place);
    for (; place > first && comes_before(night, place, place - 1); place--)
        exchange(place, place - 1, sizeof *place);
    for (example *later = first + 1; later < first + found->examples.count; later++) {
        record_clear(&example_layout,
                     &(example){.divergence = later->divergence, .shrunk = later->shrunk});
        later->divergence = NULL;
        later->shrunk = NULL;
    }
    return true;
}

static bucket *bucket_for(tally *night, const char *design, run_verdict verdict,
                          const char *signature) {
    FOR_EACH (bucket, each, night->buckets)
        if (same_text(each->design, design) && each->verdict == verdict &&
            same_text(each->signature, signature))
            return each;
    bucket *added = LIST_ADD(&night->buckets);
    *added = (bucket){
        .design = copy_string(design), .verdict = verdict, .signature = copy_if_any(signature)};
    return added;
}

static bool add_to_bucket(tally *night, case_id id, const listed_case *listed, run_result *result,
                          const case_extras *extras) {
    const target_tally *target = &night->targets.items[id.target];
    bucket *found = bucket_for(night, target->design, listed->verdict, listed->signature);
    found->count++;
    counts_add(&found->targets, target->label, 1);
    if (listed->signature && result->divergence->signature_v1)
        add_sorted(&found->signatures_v1, result->divergence->signature_v1);
    example candidate = {.target = id.target,
                         .position = id.position,
                         .name = copy_string(listed->name),
                         .message = copy_if_any(listed->message),
                         .trace = copy_if_any(result->trace),
                         .output = copy_if_any(extras->output),
                         .divergence = result->divergence};
    result->divergence = NULL;
    bool is_kept = offer_example(night, found, &candidate);
    record_clear(&example_layout, &candidate);
    return is_kept;
}

static void add_drift(target_tally *target, model_drift *part) {
    if (!target->drift)
        target->drift = allocate_zeroed(1, sizeof *target->drift);
    if (!target->drift->count || part->position < target->drift->position)
        exchange(target->drift, part, sizeof *part);
    target->drift->count += part->count;
    record_clear(&drift_layout, part);
}

static int by_position(const void *a, const void *b) {
    uint64_t first = ((const listed_case *)a)->position,
             second = ((const listed_case *)b)->position;
    return (first > second) - (first < second);
}

static void add_observations(target_tally *target, const string_list *unseen,
                             const string_list *notable, instruction_timeline *timeline) {
    for (size_t i = 0; i < unseen->count; i++)
        add_sorted(&target->unseen, unseen->items[i]);
    for (size_t i = 0; i < notable->count; i++)
        add_sorted(&target->unseen_notable, notable->items[i]);
    if (!target->timeline.count)
        exchange(&target->timeline, timeline, sizeof *timeline);
}

static void list_case(target_tally *target, listed_case listed) {
    if (listed.position >= target->files.count + LISTED_SEEDS) {
        free(listed.name);
        free(listed.signature);
        free(listed.message);
        return;
    }
    listed_case *place = LIST_ADD(&target->results);
    for (; place > target->results.items && by_position(place - 1, &listed) > 0; place--)
        *place = place[-1];
    *place = listed;
}

bool tally_add(tally *night, case_id id, run_result *result, double seconds) {
    target_tally *target = &night->targets.items[id.target];
    case_extras extras = {0};
    record_from_json(&extras_layout, result->others, &extras, &(failure){0});
    night_totals counts = {.cases = 1,
                           .passed = result->verdict == VERDICT_PASS,
                           .diverged = result->verdict == VERDICT_DIVERGED,
                           .skipped = result->verdict == VERDICT_UNSUPPORTED,
                           .retired = result->retired,
                           .out_of_order = result->out_of_order,
                           .cycles = result->cycles,
                           .compared = result->compared};
    counts.errors = !counts.passed && !counts.diverged && !counts.skipped;
    totals_add(&target->totals, &counts);
    target->microseconds += (uint64_t)(seconds * 1e6);
    add_observations(target, &result->unseen, &result->unseen_notable, &extras.timeline);
    if (extras.drift)
        add_drift(target, &(model_drift){1, id.position, tally_case_name(night, id),
                                         copy_string(extras.drift)});
    if (extras.fixes.given && extras.fixes.value < night->baseline.count)
        night->baseline.items[extras.fixes.value].is_fixed = true;
    coverage_merge(night->hits, extras.coverage);
    line_coverage_merge(night->lines, extras.lines);
    listed_case listed = {
        .position = id.position,
        .name = tally_case_name(night, id),
        .verdict = result->verdict,
        .signature = counts.diverged ? copy_string(result->divergence->signature) : NULL,
        .message = copy_if_any(result->fault ? result->fault->rule : result->message),
        .retired = result->retired};
    bool is_kept = !counts.passed && add_to_bucket(night, id, &listed, result, &extras);
    list_case(target, listed);
    record_clear(&extras_layout, &extras);
    return is_kept;
}

static void merge_target(target_tally *target, target_tally *other) {
    take_if_missing(&target->identity, &other->identity);
    take_if_missing(&target->rtl_hash, &other->rtl_hash);
    take_if_missing(&target->tool_version, &other->tool_version);
    take_if_missing(&target->revision, &other->revision);

    target->next = larger(target->next, other->next);
    target->microseconds += other->microseconds;
    target->tuned_cases += other->tuned_cases;
    totals_add(&target->totals, &other->totals);
    add_observations(target, &other->unseen, &other->unseen_notable, &other->timeline);
    if (other->drift)
        add_drift(target, other->drift);
    FOR_EACH (listed_case, each, other->results)
        exchange(LIST_ADD(&target->results), each, sizeof *each);
    if (target->results.count)
        qsort(target->results.items, target->results.count, sizeof(listed_case), by_position);
}

static void merge_bucket(tally *night, bucket *other) {
    bucket *found = bucket_for(night, other->design, other->verdict, other->signature);
    found->count += other->count;
    FOR_EACH (named_count, label, other->targets)
        counts_add(&found->targets, label->name, label->count);
    for (size_t i = 0; i < other->signatures_v1.count; i++)
        add_sorted(&found->signatures_v1, other->signatures_v1.items[i]);
    FOR_EACH (example, each, other->examples)
        offer_example(night, found, each);
}

static void merge_bins(named_bins *bins, bin_group *other) {
    FOR_EACH (bin_group, group, *bins) {
        if (!same_text(group->isa, other->isa) || !same_text(group->name, other->name))
            continue;
        string_list holes = {0};
        for (size_t i = 0; i < group->holes.count; i++) {
            const char *hole = group->holes.items[i];
            strings_add(strings_contain(&other->covered, hole) ? &group->covered : &holes, hole);
        }
        strings_free(&group->holes);
        group->holes = holes;
        return;
    }
    exchange(LIST_ADD(bins), other, sizeof *other);
}

static void merge_results(tally *night, tally *other) {
    for (size_t i = 0; i < night->targets.count; i++)
        merge_target(&night->targets.items[i], &other->targets.items[i]);
    for (size_t i = 0; i < night->baseline.count; i++)
        night->baseline.items[i].is_fixed |= other->baseline.items[i].is_fixed;
    FOR_EACH (bucket, each, other->buckets)
        merge_bucket(night, each);
    line_coverage_merge(night->lines, other->lines);
    night->started = smaller(night->started, other->started);
    night->seconds = fmax(night->seconds, other->seconds); // Shards run side by side.
}

void tally_resume(tally *night, tally *saved) {
    merge_results(night, saved);
    coverage_merge(night->hits, saved->hits);
    for (size_t i = 0; i < night->targets.count; i++)
        exchange(&night->targets.items[i].pending, &saved->targets.items[i].pending,
                 sizeof(number_list));
}

void tally_merge(tally *night, tally *other) {
    merge_results(night, other);
    for (size_t i = 0; i < night->targets.count; i++) {
        target_tally *target = &night->targets.items[i], *part = &other->targets.items[i];
        take_if_missing(&target->problem, &part->problem);
        target->build_failed |= part->build_failed;
        target->planned += part->planned;
    }
    FOR_EACH (bin_group, each, other->bins)
        merge_bins(&night->bins, each);
    FOR_EACH (listed_number, each, other->shards)
        *(listed_number *)LIST_ADD(&night->shards) = *each;
    for (size_t i = 0; i < other->notes.count; i++)
        strings_add_once(&night->notes, other->notes.items[i]);
    night->finished &= other->finished;
    night->min_coverage = fmax(night->min_coverage, other->min_coverage);
    tally_destroy(other);
}

void tally_name_bins(tally *night) {
    json_t *summary = coverage_summary(night->hits);
    record_clear(&named_bins_layout, &night->bins);
    record_from_json(&named_bins_layout, summary, &night->bins, &(failure){0});
    json_decref(summary);
}

static bool same_json(const json_t *a, const json_t *b) {
    return a == b || json_equal(a, b);
}

static const char *target_difference(const target_tally *a, const target_tally *b) {
    if (!same_text(a->design, b->design) || !same_json(a->options, b->options))
        return "the designs or their options";
    bool same_files = a->files.count == b->files.count && a->has_seeds == b->has_seeds;
    for (size_t i = 0; same_files && i < a->files.count; i++)
        same_files = same_text(a->files.items[i], b->files.items[i]);
    if (!same_files || !same_json(a->config, b->config))
        return "the configurations or the cases";
    if (!same_text(a->files_hash, b->files_hash))
        return "the contents of the cases";
    if (!a->rtl_hash || !b->rtl_hash) // One of them has not built it.
        return NULL;
    if (!same_text(a->rtl_hash, b->rtl_hash))
        return "the RTL";
    return same_text(a->identity, b->identity)
               ? NULL
               : "the design's defines, parameters, flags, plusargs, probes or reference";
}

static bool same_baseline(const tally *night, const tally *other) {
    bool same = night->baseline.count == other->baseline.count;
    for (size_t i = 0; same && i < night->baseline.count; i++)
        same = same_text(night->baseline.items[i].design, other->baseline.items[i].design) &&
               same_text(night->baseline.items[i].signature, other->baseline.items[i].signature);
    return same && same_json(night->weights, other->weights);
}

const char *tally_difference(const tally *night, const tally *other) {
    const char *difference =
        !same_text(night->version, other->version) ? "the release of lockstep"
        : night->wrapped || other->wrapped         ? "the command that made them"
        : !same_baseline(night, other)             ? "the baseline"
        : night->seeds.first != other->seeds.first || night->seeds.count != other->seeds.count
            ? "the seeds"
        : night->length != other->length                   ? "the length of programs"
        : night->line_coverage != other->line_coverage     ? "line coverage"
        : night->against_builtin != other->against_builtin ? "--against"
        : night->targets.count != other->targets.count     ? "the designs, configurations or cases"
                                                           : NULL;
    for (size_t i = 0; !difference && i < night->targets.count; i++)
        difference = target_difference(&night->targets.items[i], &other->targets.items[i]);
    return difference;
}
