#include "harness/nightly/store.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "harness/nightly/night_upgrade.h"
#include "harness/support/files.h"
#include "harness/support/json_fields.h"

static const char state_name[] = "night.json";

static void print_json(const night_summary *summary, FILE *out) {
    json_t *document = summary_to_json(summary);
    json_dumpf(document, out, JSON_INDENT(1));
    fputc('\n', out);
    json_decref(document);
}

static void print_lcov(const night_summary *summary, FILE *out) {
    line_report_print_lcov(&summary->lines, out);
}

// One that comes out empty is not written.
static const struct {
    const char *name;
    void (*print)(const night_summary *summary, FILE *out);
} reports[] = {{"report.json", print_json},
               {"junit.xml", junit_print},
               {"report.html", page_print},
               {"coverage.info", print_lcov}};

static bool holds(const char *directory, const char *name) {
    char *path = format_string("%s/%s", directory, name);
    bool exists = access(path, F_OK) == 0;
    free(path);
    return exists;
}

bool store_has_night(const char *directory) {
    return holds(directory, state_name);
}

bool store_is_same(const char *directory, const char *other) {
    struct stat a, b;
    return stat(directory, &a) == 0 && stat(other, &b) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

static const char *foreign_file(const char *directory) {
    for (size_t i = 0; i < COUNT_OF(reports); i++)
        if (holds(directory, reports[i].name))
            return store_has_night(directory) ? NULL : reports[i].name;
    return NULL;
}

int store_claim(const char *directory, failure *why) {
    const char *foreign = foreign_file(directory);
    if (foreign) {
        fail(why, "%s: holds a %s that no night made; give -o another directory", directory,
             foreign);
        return -1;
    }
    return directory_lock(directory, why);
}

// What the rest of the code takes for granted.
static bool is_sound(const tally *night) {
    bool sound = night->targets.count && night->shard_count >= 1 &&
                 night->shard_count <= MOST_SHARDS && night->shards.count &&
                 json_is_object(night->hits) && json_is_object(night->lines);
    FOR_EACH (target_tally, each, night->targets)
        sound &= each->design && each->label;
    FOR_EACH (baseline_bucket, each, night->baseline)
        sound &= each->design && each->signature;
    FOR_EACH (waiver, each, night->waivers)
        sound &= each->signature != NULL;
    FOR_EACH (bucket, found, night->buckets) {
        sound &= found->design && found->examples.count >= 1 &&
                 found->examples.count <= KEPT_EXAMPLES &&
                 (found->verdict == VERDICT_DIVERGED
                      ? found->signature && found->examples.items->divergence
                      : !found->signature);
        FOR_EACH (example, each, found->examples)
            sound &= each->name && each->target < night->targets.count;
    }
    return sound;
}

static json_t *load_document(const char *directory, const char *path, failure *why) {
    json_error_t error;
    json_t *document = NULL;
    if (access(path, R_OK) != 0) {
        fail(why, "%s: %s; it should be in the -o directory of a `lockstep nightly`", path,
             strerror(errno));
    } else if (!(document = json_load_file(path, 0, &error))) {
        fail(why, "%s: is damaged: %s", path, error.text);
    } else if (get_number(document, "schema") < NIGHT_SCHEMA) {
        char *report_path = format_string("%s/%s", directory, reports[0].name);
        json_t *report = json_load_file(report_path, 0, NULL);
        night_upgrade(document, report);
        json_decref(report);
        free(report_path);
    }
    return document;
}

tally *store_load(const char *directory, failure *why) {
    char *path = format_string("%s/%s", directory, state_name);
    json_t *document = load_document(directory, path, why);
    tally *night = document ? allocate_zeroed(1, sizeof *night) : NULL;
    if (night && (get_number(document, "schema") != NIGHT_SCHEMA ||
                  !record_from_json(&tally_layout, document, night, why) || !is_sound(night))) {
        fail(why, "%s: is damaged, or is from a newer lockstep", path);
        tally_destroy(night);
        night = NULL;
    }
    json_decref(document);
    free(path);
    return night;
}

bool store_check_replaceable(const char *directory, bool is_wrapped, failure *why) {
    if (!store_has_night(directory))
        return true;
    tally *present = store_load(directory, why);
    bool replaceable =
        present &&
        ((is_wrapped ? present->wrapped : present->merged) ||
         fail(why, "%s: holds a night's own results; give -o another directory", directory));
    tally_destroy(present);
    return replaceable;
}

// Frees `text`.
static bool write_text(const char *directory, const char *name, char *text, failure *why) {
    char *path = format_string("%s/%s", directory, name);
    if (!text)
        out_of_memory();
    bool written = *text ? file_replace(path, text, strlen(text), why) : (unlink(path), true);
    free(text);
    free(path);
    return written;
}

bool store_save(const char *directory, const tally *night, failure *why) {
    json_t *document = record_to_json(&tally_layout, night);
    set_number(document, "schema", NIGHT_SCHEMA);
    char *text = json_dumps(document, JSON_COMPACT);
    json_decref(document);
    return write_text(directory, state_name, text, why);
}

night_summary *store_report(const char *directory, tally *night, bool is_whole_night,
                            failure *why) {
    night_summary *summary =
        summary_create(night, (summary_sources){&directory, 1, is_whole_night});
    for (size_t i = 0; i < COUNT_OF(reports); i++) {
        char *text = NULL;
        size_t size;
        FILE *out = open_memstream(&text, &size);
        if (!out)
            out_of_memory();
        reports[i].print(summary, out);
        fclose(out);
        if (!write_text(directory, reports[i].name, text, why)) {
            summary_destroy(summary);
            return NULL;
        }
    }
    return summary;
}

void store_remove_reports(const char *directory) {
    for (size_t i = 0; i < COUNT_OF(reports); i++) {
        char *path = format_string("%s/%s", directory, reports[i].name);
        unlink(path);
        free(path);
    }
}

char *store_trace_path(const char *directory, const char *name) {
    return format_string("%s/traces/%s", directory, basename(name));
}

string_list store_trace_names(const tally *night) {
    string_list names = {0};
    FOR_EACH (bucket, found, night->buckets)
        FOR_EACH (example, each, found->examples) {
            if (each->trace)
                strings_add(&names, each->trace);
            if (each->shrunk && each->shrunk->trace)
                strings_add(&names, each->shrunk->trace);
        }
    return names;
}

static void delete_matching(const char *directory, const char *pattern, const string_list *spared) {
    DIR *listing = opendir(directory);
    if (!listing)
        return;
    for (struct dirent *entry; (entry = readdir(listing));)
        if (fnmatch(pattern, entry->d_name, FNM_EXTMATCH) == 0 &&
            !strings_contain(spared, entry->d_name))
            unlinkat(dirfd(listing), entry->d_name, 0);
    closedir(listing);
}

void store_sweep(const char *directory, const tally *night) {
    char *traces = store_trace_path(directory, "");
    string_list in_use = store_trace_names(night);
    // The names that trial.c makes, with the endings of a night's files and their temporaries.
    delete_matching(traces,
                    "target+([0-9])-@(seed|file)+([0-9]).@(trace|shrunk.trace|log|lines)"
                    "?(.+([0-9]).tmp)",
                    &in_use);
    delete_matching(directory, "night.json.+([0-9]).tmp", &in_use);
    strings_free(&in_use);
    free(traces);
}
