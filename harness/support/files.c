#include "harness/support/files.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool file_read(const char *path, size_t size_limit, byte_buffer *contents, failure *why) {
    struct stat status;
    if (stat(path, &status) != 0)
        return fail(why, "%s: %s", path, strerror(errno));
    if (!S_ISREG(status.st_mode))
        return fail(why, "%s: %s", path,
                    S_ISDIR(status.st_mode) ? "is a directory" : "is not a regular file");
    size_t size = (size_t)status.st_size;
    if (size > size_limit)
        return fail(why, "%s: %zu bytes is past the limit of %zu", path, size, size_limit);
    FILE *file = fopen(path, "rbe");
    if (!file)
        return fail(why, "%s: %s", path, strerror(errno));
    uint8_t *bytes = buffer_extend(contents, size + 1);
    contents->size = fread(bytes, 1, size, file);
    bytes[contents->size] = 0;
    bool whole = contents->size == size;
    fclose(file);
    if (!whole)
        buffer_free(contents);
    return whole || fail(why, "%s: could not be read to its end", path);
}

static bool write_and_close(FILE *file, const void *bytes, size_t size) {
    if (!file)
        return false;
    bool written = !size || fwrite(bytes, 1, size, file) == size;
    return fclose(file) == 0 && written;
}

bool file_replace(const char *path, const void *bytes, size_t size, failure *why) {
    // Renaming over a device or a pipe, such as /dev/null, would replace it.
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return write_and_close(fopen(path, "wbe"), bytes, size) ||
               fail(why, "%s: %s", path, strerror(errno));

    char *temporary = format_string("%s.%d.tmp", path, getpid());
    bool replaced =
        write_and_close(fopen(temporary, "wbe"), bytes, size) && rename(temporary, path) == 0;
    if (!replaced) {
        fail(why, "%s: %s", path, strerror(errno));
        unlink(temporary);
    }
    free(temporary);
    return replaced;
}

bool file_replace_with_buffer(const char *path, byte_buffer *contents, failure *why) {
    bool replaced = file_replace(path, contents->bytes, contents->size, why);
    buffer_free(contents);
    return replaced;
}

bool directory_create(const char *path, failure *why) {
    struct stat status;
    if (stat(path, &status) == 0)
        return S_ISDIR(status.st_mode) || fail(why, "%s: is not a directory", path);
    if (errno != ENOENT || !*path)
        return fail(why, "%s: %s", path, strerror(errno));
    return directory_create_for(path, why) && (mkdir(path, 0777) == 0 || errno == EEXIST ||
                                               fail(why, "%s: %s", path, strerror(errno)));
}

bool directory_create_for(const char *file_path, failure *why) {
    char *path = copy_string(file_path);
    bool created = directory_create(dirname(path), why);
    free(path);
    return created;
}

char *directory_create_temporary(failure *why) {
    const char *parent = getenv("TMPDIR");
    char *path = format_string("%s/lockstep-XXXXXX", parent && *parent ? parent : P_tmpdir);
    if (mkdtemp(path))
        return path;
    fail(why, "%s: %s", path, strerror(errno));
    free(path);
    return NULL;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
    (void)status, (void)type, (void)walk;
    remove(path);
    return 0;
}

void directory_remove(const char *path) {
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

// A process that has just been killed holds its lock for a moment more.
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
int directory_lock(const char *directory, failure *why) {
    if (!directory_create(directory, why))
        return -1;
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
