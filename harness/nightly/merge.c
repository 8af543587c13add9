#include "harness/nightly/merge.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness/nightly/report/report.h"
#include "harness/nightly/store.h"
#include "harness/nightly/tally.h"
#include "harness/nightly/waivers.h"
#include "harness/support/files.h"
#include "harness/support/json_fields.h"

static bool check_mergeable(const json_t *tally, const json_t *other, const char *directory,
                            failure *why) {
    const char *difference = tally_difference(tally, other);
    if (!difference && get_number(tally, "shard_count") != get_number(other, "shard_count"))
        difference = "the number of shards";
    if (difference)
        return fail(why,
                    "%s: is not of the same night as the directories before it: they differ in %s",
                    directory, difference);
    for (unsigned number = 1; number <= get_number(tally, "shard_count"); number++)
        if (tally_has_shard(other, number) && tally_has_shard(tally, number))
            return fail(why, "%s: shard %u/%u is given twice, and would be counted twice",
                        directory, number, (unsigned)get_number(tally, "shard_count"));
    return true;
}

static bool add_shard(json_t **tally, const char *directory, failure *why) {
    json_t *other = store_load(directory, why);
    if (!other || !*tally)
        return other && (*tally = other);
    bool mergeable = check_mergeable(*tally, other, directory, why);
    if (mergeable)
        tally_merge(*tally, other);
    json_decref(other);
    return mergeable;
}

// A shard that never started leaves a directory with no night, and should not cost us the report.
static json_t *load_shards(merge_options options, failure *why) {
    json_t *tally = NULL;
    const char *empty = NULL;
    bool loaded = true;
    for (size_t i = 0; loaded && i < options.count; i++) {
        const char *directory = options.directories[i];
        if (access(directory, X_OK) == 0 && !store_has_night(directory))
            empty = directory;
        else
            loaded = add_shard(&tally, directory, why);
    }
    bool lacks_shards =
        json_array_size(json_object_get(tally, "shards")) < get_number(tally, "shard_count");
    if (loaded && (!empty || lacks_shards || add_shard(&tally, empty, why)))
        return tally;
    json_decref(tally);
    return NULL;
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

static bool gather_traces(const json_t *tally, summary_sources sources, const char *output,
                          failure *why) {
    json_t *names = store_trace_names(tally), *unused;
    const char *name;
    bool gathered = true;
    json_object_foreach(names, name, unused) {
        char *from = summary_find_trace(sources, name), *to = store_trace_path(output, name);
        gathered = gathered && copy_trace(from, to, why);
        free(from);
        free(to);
    }
    json_decref(names);
    return gathered;
}

static bool save_merged(json_t *tally, summary_sources sources, const char *output, failure *why) {
    if (sources.count == 1 && store_is_same(sources.directories[0], output))
        return true;
    json_object_set_new(tally, "merged", json_true());
    if (!store_check_replaceable(output, why) || !gather_traces(tally, sources, output, why) ||
        !store_save(output, tally, why))
        return false;
    store_sweep(output, tally);
    return true;
}

static json_t *write_merged(json_t *tally, summary_sources sources, const char *output,
                            failure *why) {
    int lock = store_claim(output, why);
    if (lock < 0)
        return NULL;
    json_t *summary = save_merged(tally, sources, output, why)
                          ? summary_create(tally, (summary_sources){&output, 1, true})
                          : NULL;
    if (summary && !store_write_reports(output, summary, why)) {
        json_decref(summary);
        summary = NULL;
    }
    close(lock);
    return summary;
}

json_t *merge_shards(merge_options options, failure *why) {
    json_t *tally = load_shards(options, why), *summary = NULL;
    summary_sources sources = {options.directories, options.count, true};
    if (tally && (!options.waivers ||
                  json_object_set_new(tally, "waivers", waivers_read(options.waivers, why)) == 0))
        summary = options.output ? write_merged(tally, sources, options.output, why)
                                 : summary_create(tally, sources);
    json_decref(tally);
    return summary;
}
