// Finds the user's cases and traces.
#include <errno.h>
#include <fnmatch.h>
#include <fts.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "harness/nightly/plan.h"
#include "harness/support/json_fields.h"

static int by_name(const FTSENT **a, const FTSENT **b) {
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

// A damaged case is still a case: it must be reported, not passed over.
static bool holds_a_case(FTS *walk) {
    for (FTSENT *child = fts_children(walk, FTS_NAMEONLY); child; child = child->fts_link)
        if (fnmatch("@(prog_+([0-9]).@(hex|s)|case.json)", child->fts_name,
                    FNM_EXTMATCH | FNM_CASEFOLD) == 0)
            return true;
    return false;
}

static bool is_same_file(const char *path, const struct stat *other) {
    struct stat status;
    return stat(path, &status) == 0 && status.st_dev == other->st_dev &&
           status.st_ino == other->st_ino;
}

static void add_found(file_list *found, const FTSENT *entry, size_t name_offset) {
    // Listing a directory leaves a slash after its path.
    char *path = format_string("%.*s", entry->fts_pathlen, entry->fts_path);
    json_t *name = text_to_json(path + name_offset); // As it will read when the night resumes.
    *(case_file *)LIST_ADD(found) = (case_file){.name = copy_string(json_string_value(name)),
                                                .path = path,
                                                .is_trace = entry->fts_info != FTS_D};
    json_decref(name);
}

static bool search_below(char *root, const char *excluded, file_list *found, failure *why) {
    size_t name_offset = (size_t)(strrchr(root, '/') + 1 - root);
    FTS *walk = fts_open((char *[]){root, NULL}, FTS_LOGICAL | FTS_NOCHDIR, by_name);
    if (!walk)
        return fail(why, "%s: %s", root, strerror(errno));
    bool readable = true;
    for (FTSENT *entry; readable && (entry = fts_read(walk));) {
        unsigned kind = entry->fts_info;
        if (kind == FTS_DNR || kind == FTS_ERR || kind == FTS_NS) {
            readable = fail(why, "%s: %s", entry->fts_path, strerror(entry->fts_errno));
        } else if (kind == FTS_D) {
            if (is_same_file(excluded, entry->fts_statp))
                fts_set(walk, entry, FTS_SKIP);
            else if (holds_a_case(walk))
                add_found(found, entry, name_offset);
        } else if (kind == FTS_F || kind == FTS_SLNONE) {
            if (entry->fts_level == 0 || fnmatch("*.trace", entry->fts_name, FNM_CASEFOLD) == 0)
                add_found(found, entry, name_offset);
        }
    }
    fts_close(walk);
    return readable;
}

bool case_search(const char *root, const char *excluded, file_list *found, failure *why) {
    char *resolved = realpath(root, NULL);
    if (!resolved)
        return fail(why, "%s: %s", root, strerror(errno));
    size_t before = found->count;
    bool searched =
        search_below(resolved, excluded, found, why) &&
        (found->count > before ||
         fail(why, "%s: holds no case (prog_0.hex or prog_0.s) and no .trace file", resolved));
    free(resolved);
    return searched;
}
