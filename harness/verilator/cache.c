#include "harness/verilator/cache.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "harness/support/files.h"
#include "harness/support/paths.h"

char *cache_root(failure *why) {
    const char *chosen = getenv("LOCKSTEP_CACHE"), *xdg = getenv("XDG_CACHE_HOME");
    const char *home = getenv("HOME");
    if (chosen && *chosen)
        return path_absolute(chosen);
    if (xdg && xdg[0] == '/')
        return path_join(xdg, "lockstep");
    if (home && home[0] == '/')
        return path_join(home, ".cache/lockstep");
    fail(why, "there is no place for built designs: set LOCKSTEP_CACHE or HOME");
    return NULL;
}

char *cache_path(const char *shelf, const digest *key, const char *extension, failure *why) {
    char *root = cache_root(why);
    if (!root)
        return NULL;
    char *path = format_string("%s/%s/%s%s", root, shelf, key->hex, extension);
    free(root);
    if (directory_create_for(path, why))
        return path;
    fail(why, "%s (the build cache; LOCKSTEP_CACHE moves it)", why->message);
    free(path);
    return NULL;
}

bool cache_store(const char *made_path, const char *cached_path, failure *why) {
    return rename(made_path, cached_path) == 0 || fail(why, "%s: %s", cached_path, strerror(errno));
}

// The kernel drops the lock when its holder dies, however that happens.
static int take_lock(const digest *key, failure *why) {
    char *path = cache_path("locks", key, "", why);
    if (!path)
        return -1;
    int lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (lock < 0 || flock(lock, LOCK_EX) != 0) {
        fail(why, "%s: %s", path, strerror(errno));
        if (lock >= 0)
            close(lock);
        lock = -1;
    }
    free(path);
    return lock;
}

// A new name each time, since a killed build's compilers may still be writing to the old one.
static char *fresh_directory(const digest *key, failure *why) {
    char *parent = cache_path("work", key, "", why);
    if (!parent)
        return NULL;
    directory_remove(parent);
    char *path = path_join(parent, "XXXXXX");
    bool made = directory_create(parent, why) &&
                (mkdtemp(path) || fail(why, "%s: %s", path, strerror(errno)));
    free(parent);
    if (made)
        return path;
    free(path);
    return NULL;
}

bool workspace_open(workspace *work, const digest *key, failure *why) {
    work->lock = take_lock(key, why);
    if (work->lock < 0)
        return false;
    work->directory = fresh_directory(key, why);
    if (!work->directory)
        close(work->lock);
    return work->directory;
}

void workspace_close(workspace *work) {
    char *parent = path_directory(work->directory);
    directory_remove(parent);
    free(parent);
    free(work->directory);
    close(work->lock);
}
