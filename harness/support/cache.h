// The build cache. A file enters it only by being renamed, whole, so a killed build spoils nothing,
// and it ends with a checksum, so a damaged one counts as absent.
#ifndef HARNESS_SUPPORT_CACHE_H
#define HARNESS_SUPPORT_CACHE_H

#include "harness/support/digest.h"
#include "sim/support/alloc.h"

// $LOCKSTEP_CACHE, or lockstep in the XDG cache directory.
char *cache_root(failure *why);

// ROOT/KIND/KEY+EXTENSION, with its directory made.
char *cache_path(const char *kind, const digest *key, const char *extension, failure *why);

bool cache_write(const char *cached_path, const void *bytes, size_t size, failure *why);
// Copies a file in. A shared object can be loaded from where it then lies.
bool cache_store(const char *made_path, const char *cached_path, failure *why);

// Each is false if the file is absent or damaged, and otherwise marks it as used.
bool cache_read(const char *cached_path, byte_buffer *contents); // A NUL follows the contents.
bool cache_holds(const char *cached_path);

// Keeps the file from eviction until the descriptor is closed. -1 if it is not there, whole.
int cache_pin(const char *cached_path);

// An empty directory to build one key in. Other runs on this machine wait their turn.
typedef struct {
    int lock;
    char *directory;
} workspace;

bool workspace_open(workspace *work, const digest *key, failure *why);
// Also evicts the least recently used files until the cache is within $LOCKSTEP_CACHE_MB.
void workspace_close(workspace *work);

#endif
