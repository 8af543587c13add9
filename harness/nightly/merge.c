#include "harness/nightly/merge.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness/nightly/store.h"
#include "harness/nightly/waivers.h"
#include "harness/support/files.h"

static bool check_mergeable(const tally *night, const tally *other, const char *directory,
                            failure *why) {
    const char *difference = tally_difference(night, other);
    if (!difference && night->shard_count != other->shard_count)
        difference = "the number of shards";
    if (difference)
        return fail(why,
                    "%s: is not of the same night as the directories before it: they differ in %s",
                    directory, difference);
    FOR_EACH (listed_number, number, other->shards)
        if (tally_has_shard(night, number->value))
            return fail(why, "%s: shard %u/%u is given twice, and would be counted twice",
                        directory, (unsigned)number->value, (unsigned)night->shard_count);
    return true;
}

static bool add_shard(tally **night, const char *directory, failure *why) {
    tally *other = store_load(directory, why);
    if (!other || !*night)
        return other && (*night = other);
    bool mergeable = check_mergeable(*night, other, directory, why);
    if (mergeable)
        tally_merge(*night, other);
    else
        tally_destroy(other);
    return mergeable;
}

// A shard that never started leaves a directory with no night, and should not cost us the report.
static bool load_shards(tally **night, merge_options options, failure *why) {
    const char *empty = NULL;
    for (size_t i = 0; i < options.count; i++) {
        const char *directory = options.directories[i];
        if (access(directory, X_OK) == 0 && !store_has_night(directory))
            empty = directory;
        else if (!add_shard(night, directory, why))
            return false;
    }
    bool lacks_shards = *night && (*night)->shards.count < (*night)->shard_count;
    return (!empty || lacks_shards || add_shard(night, empty, why)) && *night;
}

static bool copy_trace(const char *from, const char *to, failure *why) {
    if (strcmp(from, to) == 0 || access(from, F_OK) != 0)
        return true;
    byte_buffer bytes = {0};
    bool copied = file_read(from, SIZE_MAX / 2, &bytes, why) && directory_create_for(to, why) &&
                  file_replace(to, bytes.bytes, bytes.size, why);
    buffer_free(&bytes);
    return copied;
}

static bool save_merged(tally *night, summary_sources sources, const char *output, failure *why) {
    if (sources.count == 1 && store_is_same(sources.directories[0], output))
        return true;
    night->merged = true;
    string_list names = store_trace_names(night);
    bool saved = store_check_replaceable(output, false, why);
    for (size_t i = 0; saved && i < names.count; i++) {
        char *from = summary_find_trace(sources, names.items[i]),
             *to = store_trace_path(output, names.items[i]);
        saved = copy_trace(from, to, why);
        free(from);
        free(to);
    }
    strings_free(&names);
    if (!saved || !store_save(output, night, why))
        return false;
    store_sweep(output, night);
    return true;
}

night_summary *merge_shards(merge_options options, failure *why) {
    summary_sources sources = {options.directories, options.count, true};
    night_summary *summary = NULL;
    tally *night = NULL;
    int lock = -1;
    bool loaded = load_shards(&night, options, why) &&
                  (!options.waivers || waivers_read(options.waivers, &night->waivers, why));
    if (loaded && options.min_coverage >= 0)
        night->min_coverage = options.min_coverage;
    if (loaded && !options.output)
        return summary_create(night, sources);
    if (loaded && (lock = store_claim(options.output, why)) >= 0 &&
        save_merged(night, sources, options.output, why))
        summary = store_report(options.output, night, true, why);
    else
        tally_destroy(night);
    if (lock >= 0)
        close(lock);
    return summary;
}
