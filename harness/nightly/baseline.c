// What a night takes from an earlier one.
#include <stdlib.h>
#include <unistd.h>

#include "harness/nightly/plan.h"
#include "harness/nightly/store.h"
#include "harness/support/paths.h"

static void lean_toward_holes(target *each, const tally *earlier) {
    FOR_EACH (bin_group, group, earlier->bins)
        for (size_t i = 0; same_text(group->isa, each->facts.isa->name) && i < group->holes.count;
             i++) {
            each->holes = each->holes ? each->holes : json_array();
            json_array_append_new(each->holes, json_string(group->holes.items[i]));
        }
}

static void continue_seeds(seed_range *seeds, const tally *earlier) {
    FOR_EACH (target_tally, each, earlier->targets) {
        // Merged shards of version 1 kept only the first one's `next`.
        uint64_t reached = larger(larger(each->next, each->totals.cases), each->files.count);
        if (each->has_seeds)
            seeds->first = larger(seeds->first, earlier->seeds.first + reached - each->files.count);
    }
}

static void continue_trend(tally *night, const night_summary *summary) {
    const tally *earlier = summary->night;
    size_t count = earlier->trend.count;
    for (size_t i = count - smaller(count, TREND_NIGHTS - 1); i <= count; i++) {
        earlier_night *row = LIST_ADD(&night->trend);
        *row = i < count ? earlier->trend.items[i] : summary_for_trend(summary);
        row->revision = copy_if_any(row->revision);
    }
}

static void add_bucket(plan *work, const bucket *found) {
    static const char prefix[] = "baseline: ";
    const example *first = found->examples.items;
    *(baseline_bucket *)LIST_ADD(&work->night->baseline) =
        (baseline_bucket){copy_string(found->design), copy_string(found->signature), false};
    if (!first->trace)
        return;
    case_file *file = LIST_ADD(&work->files);
    *file = (case_file){
        format_string("%s%s", starts_with(first->name, prefix) ? "" : prefix, first->name),
        copy_string(first->trace), true, known_number(work->night->baseline.count - 1)};
    targets_add_file(work, file, found->design);
}

// A CI job's first night has no baseline, or an empty directory in its place.
static bool is_missing(const char *directory) {
    string_list paths = {0};
    bool missing = access(directory, F_OK) != 0 ||
                   (paths_in(directory, &paths, &(failure){0}) && !paths.count);
    strings_free(&paths);
    return missing;
}

bool baseline_apply(plan *work, const char *output_directory, failure *why) {
    const char *directory = work->settings->baseline;
    char *input = path_absolute(directory), *output = path_absolute(output_directory);
    bool is_itself = same_text(input, output) || store_is_same(input, output);
    free(input);
    free(output);
    if (is_itself)
        return fail(why, "%s: a night cannot be its own baseline; give -o a new directory",
                    output_directory);
    if (is_missing(directory)) {
        strings_take(
            &work->night->notes,
            format_string("there is no baseline in %s yet, so every bucket is new", directory));
        return true;
    }
    tally *earlier = store_load(directory, why);
    if (!earlier)
        return false;
    night_summary *summary = summary_create(earlier, (summary_sources){&directory, 1, false});
    continue_trend(work->night, summary);
    if (work->night->seeds.is_open && !work->settings->has_own_seeds)
        continue_seeds(&work->night->seeds, earlier);
    FOR_EACH (target, each, work->targets)
        if (each->has_seeds)
            lean_toward_holes(each, earlier);
    FOR_EACH (judged_bucket, each, summary->buckets)
        if (each->bucket->signature)
            add_bucket(work, each->bucket);
    summary_destroy(summary);
    return true;
}
