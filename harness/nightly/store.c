#include "harness/nightly/store.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "harness/nightly/report/report.h"
#include "harness/nightly/tally.h"
#include "harness/support/files.h"
#include "harness/support/json_fields.h"

static const char state_name[] = "night.json";

static void print_json(const json_t *summary, FILE *out) {
    json_dumpf(summary, out, JSON_INDENT(1));
    fputc('\n', out);
}

static const struct {
    const char *name;
    void (*print)(const json_t *summary, FILE *out);
} reports[] = {
    {"report.json", print_json}, {"junit.xml", junit_print}, {"report.html", page_print}};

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

// A night that has just been killed holds its lock for a moment more.
static bool lock_patiently(int file) {
    enum { ATTEMPTS = 100, PAUSE_MICROSECONDS = 20000 };
    for (int attempt = 1; lockf(file, F_TLOCK, 0) != 0; attempt++) {
        if (attempt == ATTEMPTS)
            return false;
        usleep(PAUSE_MICROSECONDS);
    }
    return true;
}

// Unlike flock's, this lock is not shared with workers, so it is free the moment we are killed.
static int lock(const char *directory, failure *why) {
    char *path = format_string("%s/.lock", directory);
    int file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (file < 0) {
        fail(why, "%s: %s", path, strerror(errno));
    } else if (!lock_patiently(file)) {
        fail(why, "%s: %s", directory,
             errno == EAGAIN || errno == EACCES ? "another lockstep is running in this directory"
                                                : strerror(errno));
        close(file);
        file = -1;
    }
    free(path);
    return file;
}

int store_claim(const char *directory, failure *why) {
    const char *foreign = foreign_file(directory);
    if (foreign) {
        fail(why, "%s: holds a %s that no night made; give -o another directory", directory,
             foreign);
        return -1;
    }
    return directory_create(directory, why) ? lock(directory, why) : -1;
}

static bool is_tally(const json_t *tally) {
    size_t targets = json_array_size(json_object_get(tally, "targets"));
    uint64_t shard_count = get_number(tally, "shard_count");
    return get_number(tally, "schema") == TALLY_SCHEMA && targets &&
           targets == json_array_size(json_object_get(json_object_get(tally, "plan"), "targets")) &&
           shard_count >= 1 && shard_count <= MOST_SHARDS &&
           json_array_size(json_object_get(tally, "shards")) &&
           json_is_object(json_object_get(tally, "groups"));
}

json_t *store_load(const char *directory, failure *why) {
    char *path = format_string("%s/%s", directory, state_name);
    json_error_t error;
    json_t *tally = NULL;
    if (access(path, R_OK) != 0)
        fail(why, "%s: %s; it should be in the -o directory of a `lockstep nightly`", path,
             strerror(errno));
    else if (!(tally = json_load_file(path, 0, &error)))
        fail(why, "%s: is damaged: %s", path, error.text);
    else if (!is_tally(tally)) {
        fail(why, "%s: is damaged, or is from a newer lockstep", path);
        json_decref(tally);
        tally = NULL;
    }
    free(path);
    return tally;
}

bool store_check_replaceable(const char *directory, failure *why) {
    if (!store_has_night(directory))
        return true;
    json_t *present = store_load(directory, why);
    bool is_merge = has_field(present, "merged");
    if (present && !is_merge)
        fail(why, "%s: holds a night's own results; give -o another directory", directory);
    json_decref(present);
    return is_merge;
}

static bool write_printed(const char *directory, const char *name,
                          void (*print)(const json_t *, FILE *), const json_t *value,
                          failure *why) {
    char *text = NULL, *path = format_string("%s/%s", directory, name);
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    if (!out)
        out_of_memory();
    print(value, out);
    fclose(out);
    bool written = file_replace(path, text, size, why);
    free(text);
    free(path);
    return written;
}

static void print_compact(const json_t *tally, FILE *out) {
    json_dumpf(tally, out, JSON_COMPACT);
}

bool store_save(const char *directory, const json_t *tally, failure *why) {
    return write_printed(directory, state_name, print_compact, tally, why);
}

bool store_write_reports(const char *directory, const json_t *summary, failure *why) {
    for (size_t i = 0; i < COUNT_OF(reports); i++)
        if (!write_printed(directory, reports[i].name, reports[i].print, summary, why))
            return false;
    return true;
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

static void note_trace(json_t *names, const json_t *owner) {
    if (has_field(owner, "trace"))
        json_object_set_new(names, get_text(owner, "trace"), json_true());
}

json_t *store_trace_names(const json_t *tally) {
    json_t *names = json_object(), *group;
    const char *key;
    json_object_foreach(json_object_get(tally, "groups"), key, group) {
        const json_t *examples = json_object_get(group, "examples");
        for (size_t i = 0; i < json_array_size(examples); i++)
            note_trace(names, json_array_get(examples, i));
        note_trace(names, json_object_get(group_first(group), "shrunk"));
    }
    return names;
}

static void delete_matching(const char *directory, const char *pattern, const json_t *spared) {
    DIR *listing = opendir(directory);
    if (!listing)
        return;
    for (struct dirent *entry; (entry = readdir(listing));)
        if (fnmatch(pattern, entry->d_name, FNM_EXTMATCH) == 0 && !has_field(spared, entry->d_name))
            unlinkat(dirfd(listing), entry->d_name, 0);
    closedir(listing);
}

void store_sweep(const char *directory, const json_t *tally) {
    char *traces = store_trace_path(directory, "");
    json_t *in_use = store_trace_names(tally);
    // The names that trial_stem makes, with the endings of a night's files and their temporaries.
    delete_matching(traces,
                    "target+([0-9])-@(seed|file)+([0-9]).@(trace|shrunk.trace|log|lines)"
                    "?(.+([0-9]).tmp)",
                    in_use);
    delete_matching(directory, "night.json.+([0-9]).tmp", NULL);
    json_decref(in_use);
    free(traces);
}
