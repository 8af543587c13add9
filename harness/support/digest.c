#include "harness/support/digest.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "harness/support/files.h"
#include "harness/support/paths.h"

void digest_bytes(digest *sum, const void *bytes, size_t size) {
    XXH128_hash_t field = XXH3_128bits(bytes, size);
    uint64_t chain[] = {sum->high, sum->low, field.high64, field.low64};
    XXH128_hash_t next = XXH3_128bits(chain, sizeof chain);
    sum->high = next.high64;
    sum->low = next.low64;
    snprintf(sum->hex, sizeof sum->hex, "%016" PRIx64 "%016" PRIx64, sum->high, sum->low);
}

void digest_text(digest *sum, const char *text) {
    digest_bytes(sum, text, strlen(text));
}

void digest_strings(digest *sum, const string_list *list) {
    for (size_t i = 0; i < list->count; i++)
        digest_text(sum, list->items[i]);
}

bool digest_file(digest *sum, const char *path, failure *why) {
    byte_buffer contents = {0};
    if (!file_read(path, SIZE_MAX, &contents, why))
        return false;
    digest_bytes(sum, contents.bytes, contents.size);
    buffer_free(&contents);
    return true;
}

bool digest_headers(digest *sum, const char *directory, failure *why) {
    string_list paths = {0};
    bool read = paths_in(directory, &paths, why);
    for (size_t i = 0; read && i < paths.count; i++)
        read = !ends_with(paths.items[i], ".h") || digest_file(sum, paths.items[i], why);
    strings_free(&paths);
    return read;
}

void digest_program(digest *sum, const char *path) {
    struct stat status = {0};
    char *real = realpath(path, NULL);
    stat(path, &status);
    int64_t stamp[] = {status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
    digest_text(sum, real ? real : path);
    digest_bytes(sum, stamp, sizeof stamp);
    free(real);
}
