#include "harness/support/cache.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "harness/support/files.h"
#include "harness/support/numbers.h"
#include "harness/support/paths.h"

enum { DEFAULT_MEGABYTES = 5000, CHECKSUM_SIZE = 32, ABANDONED_SECONDS = 2 * 24 * 3600 };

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

char *cache_path(const char *kind, const digest *key, const char *extension, failure *why) {
    char *root = cache_root(why);
    if (!root)
        return NULL;
    char *path = format_string("%s/%s/%s%s", root, kind, key->hex, extension);
    free(root);
    if (directory_create_for(path, why))
        return path;
    fail(why, "%s (the build cache; LOCKSTEP_CACHE moves it)", why->message);
    free(path);
    return NULL;
}

bool cache_write(const char *cached_path, const void *bytes, size_t size, failure *why) {
    digest sum = {0};
    digest_bytes(&sum, bytes, size);
    // Two machines may share a process number, so the temporary name is not made from one.
    uint32_t suffix = 0;
    if (getentropy(&suffix, sizeof suffix) != 0)
        suffix = (uint32_t)getpid();
    char *temporary = format_string("%s.%08x", cached_path, suffix);
    FILE *file = fopen(temporary, "wxe");
    bool written = file && fwrite(bytes, 1, size, file) == size && fputs(sum.hex, file) >= 0;
    written = file && fclose(file) == 0 && written && rename(temporary, cached_path) == 0;
    if (!written) {
        fail(why, "%s: %s", cached_path, strerror(errno));
        unlink(temporary);
    }
    free(temporary);
    return written;
}

bool cache_store(const char *made_path, const char *cached_path, failure *why) {
    byte_buffer contents = {0};
    bool stored = file_read(made_path, SIZE_MAX, &contents, why) &&
                  cache_write(cached_path, contents.bytes, contents.size, why);
    buffer_free(&contents);
    return stored;
}

bool cache_read(const char *cached_path, byte_buffer *contents) {
    if (!file_read(cached_path, SIZE_MAX, contents, &(failure){0}))
        return false;
    bool is_whole = contents->size >= CHECKSUM_SIZE;
    if (is_whole) {
        digest sum = {0};
        contents->size -= CHECKSUM_SIZE;
        digest_bytes(&sum, contents->bytes, contents->size);
        is_whole = memcmp(sum.hex, contents->bytes + contents->size, CHECKSUM_SIZE) == 0;
        contents->bytes[contents->size] = 0;
    }
    if (is_whole)
        utimensat(AT_FDCWD, cached_path, NULL, 0);
    else
        buffer_free(contents);
    return is_whole;
}

bool cache_holds(const char *cached_path) {
    byte_buffer contents = {0};
    bool held = cache_read(cached_path, &contents);
    buffer_free(&contents);
    return held;
}

int cache_pin(const char *cached_path) {
    int pin = open(cached_path, O_RDONLY | O_CLOEXEC);
    if (pin < 0)
        return -1;
    flock(pin, LOCK_SH);
    if (cache_holds(cached_path))
        return pin;
    close(pin);
    return -1;
}

static bool is_pinned(const char *path) {
    int file = open(path, O_RDWR | O_CLOEXEC); // NFS locks a file only if it is open for writing.
    bool pinned = file < 0 || (flock(file, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK);
    if (file >= 0)
        close(file);
    return pinned;
}

typedef struct {
    const char *path;
    struct stat status;
} cached_file;

static int newest_first(const void *left, const void *right) {
    struct timespec a = ((const cached_file *)left)->status.st_mtim;
    struct timespec b = ((const cached_file *)right)->status.st_mtim;
    return a.tv_sec != b.tv_sec ? (a.tv_sec < b.tv_sec) - (a.tv_sec > b.tv_sec)
                                : (a.tv_nsec < b.tv_nsec) - (a.tv_nsec > b.tv_nsec);
}

// Only files named by a key are ours to remove.
static void evict(const char *root, uint64_t megabytes) {
    string_list kinds = {0}, paths = {0};
    paths_in(root, &kinds, &(failure){0});
    for (size_t i = 0; i < kinds.count; i++)
        paths_in(kinds.items[i], &paths, &(failure){0});
    cached_file *files = allocate_zeroed(paths.count + 1, sizeof *files);
    size_t count = 0;
    for (size_t i = 0; i < paths.count; i++) {
        files[count].path = paths.items[i];
        count += strspn(path_name(paths.items[i]), "0123456789abcdef") == CHECKSUM_SIZE &&
                 lstat(paths.items[i], &files[count].status) == 0 &&
                 S_ISREG(files[count].status.st_mode);
    }
    qsort(files, count, sizeof *files, newest_first);
    uint64_t bytes = 0;
    for (size_t i = 0; i < count; i++) {
        bytes += (uint64_t)files[i].status.st_size;
        if (bytes / 1000000 >= megabytes && !is_pinned(files[i].path))
            unlink(files[i].path);
    }
    free(files);
    strings_free(&paths);
    strings_free(&kinds);
}

static bool read_size_limit(uint64_t *megabytes, failure *why) {
    const char *text = getenv("LOCKSTEP_CACHE_MB");
    *megabytes = DEFAULT_MEGABYTES;
    return !text || !*text || (parse_number(text, megabytes) && *megabytes) ||
           fail(why, "LOCKSTEP_CACHE_MB is '%s', not a whole number above 0", text);
}

// Stands for the set of processes among which a process number means something.
static digest process_space(void) {
    char text[128] = "";
    FILE *boot = fopen("/proc/sys/kernel/random/boot_id", "re");
    size_t size = boot ? fread(text, 1, sizeof text / 2, boot) : 0;
    if (boot)
        fclose(boot);
    if (readlink("/proc/self/ns/pid", text + size, sizeof text / 2) < 0)
        gethostname(text + size, sizeof text / 2);
    digest space = {0};
    digest_bytes(&space, text, sizeof text);
    return space;
}

// A lock may be local to one node of a shared disk, so it cannot say that a build is over. A
// directory goes when its maker, on this machine, has died, or when it is days old.
static void remove_abandoned(const char *own_prefix) {
    char *parent = path_directory(own_prefix);
    string_list paths = {0};
    paths_in(parent, &paths, &(failure){0});
    for (size_t i = 0; i < paths.count; i++) {
        const char *path = paths.items[i];
        struct stat status;
        bool is_dead = starts_with(path, own_prefix) &&
                       kill((pid_t)strtol(path + strlen(own_prefix), NULL, 10), 0) != 0 &&
                       errno == ESRCH;
        bool is_old = strspn(path_name(path), "0123456789abcdef") == CHECKSUM_SIZE &&
                      stat(path, &status) == 0 && time(NULL) - status.st_mtime > ABANDONED_SECONDS;
        if (is_dead || is_old)
            directory_remove(path);
    }
    strings_free(&paths);
    free(parent);
}

static char *fresh_directory(failure *why) {
    digest space = process_space();
    char *prefix = cache_path("work", &space, "-", why);
    if (!prefix)
        return NULL;
    remove_abandoned(prefix);
    char *path = format_string("%s%d-XXXXXX", prefix, getpid());
    free(prefix);
    if (mkdtemp(path))
        return path;
    fail(why, "%s: %s", path, strerror(errno));
    free(path);
    return NULL;
}

// The lock only saves work, so a disk without locks will do. The kernel drops it when its holder
// dies, however that happens.
bool workspace_open(workspace *work, const digest *key, failure *why) {
    char *path = read_size_limit(&(uint64_t){0}, why) ? cache_path("locks", key, "", why) : NULL;
    if (!path)
        return false;
    work->lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    free(path);
    flock(work->lock, LOCK_EX);
    work->directory = fresh_directory(why);
    if (!work->directory && work->lock >= 0)
        close(work->lock);
    return work->directory;
}

void workspace_close(workspace *work) {
    directory_remove(work->directory);
    free(work->directory);
    if (work->lock >= 0)
        close(work->lock);
    failure ignored;
    char *root = cache_root(&ignored);
    uint64_t megabytes;
    if (root && read_size_limit(&megabytes, &ignored))
        evict(root, megabytes);
    free(root);
}
