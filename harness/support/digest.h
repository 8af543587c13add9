// Content hashes (XXH3, 128 bits), as keys of the build cache.
#ifndef HARNESS_SUPPORT_DIGEST_H
#define HARNESS_SUPPORT_DIGEST_H

#include <stdint.h>

#include "harness/support/failure.h"
#include "harness/support/string_list.h"

// Zero is the digest of nothing.
typedef struct {
    uint64_t high, low;
    char hex[33];
} digest;

// Each addition is a field of its own: "a", "bc" differs from "ab", "c".
void digest_bytes(digest *sum, const void *bytes, size_t size);
void digest_text(digest *sum, const char *text);
void digest_strings(digest *sum, const string_list *list);
bool digest_file(digest *sum, const char *path, failure *why);
bool digest_headers(digest *sum, const char *directory, failure *why); // Its *.h files.
// Stands for a program too large to read each time: its real path, size and date.
void digest_program(digest *sum, const char *path);

#endif
