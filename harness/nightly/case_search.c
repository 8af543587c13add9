#include "harness/nightly/case_search.h"

#include <errno.h>
#include <fnmatch.h>
#include <fts.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "harness/support/json_fields.h"
#include "sim/support/alloc.h"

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

static void add_found(json_t *found, const FTSENT *entry, size_t name_offset) {
    json_t *file = json_pack("{s:b}", "is_trace", entry->fts_info != FTS_D);
    // Listing a directory leaves a slash after its path.
    char *path = format_string("%.*s", entry->fts_pathlen, entry->fts_path);
    set_text(file, "name", path + name_offset);
    // A path need not be UTF-8, and this one is never written out.
    json_object_set_new(file, "path", json_string_nocheck(path));
    free(path);
    json_array_append_new(found, file);
}

static bool search_below(char *root, const char *excluded, json_t *found, failure *why) {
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

bool case_search(const char *root, const char *excluded, json_t *found, failure *why) {
    char *resolved = realpath(root, NULL);
    if (!resolved)
        return fail(why, "%s: %s", root, strerror(errno));
    size_t before = json_array_size(found);
    bool searched =
        search_below(resolved, excluded, found, why) &&
        (json_array_size(found) > before ||
         fail(why, "%s: holds no case (prog_0.hex or prog_0.s) and no .trace file", resolved));
    free(resolved);
    return searched;
}
