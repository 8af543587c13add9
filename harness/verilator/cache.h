// The build cache. A file enters it only by being renamed, whole, so a killed build spoils nothing.
#ifndef HARNESS_VERILATOR_CACHE_H
#define HARNESS_VERILATOR_CACHE_H

#include "harness/design/digest.h"

// $LOCKSTEP_CACHE, or lockstep in the XDG cache directory.
char *cache_root(failure *why);

// ROOT/SHELF/KEY+EXTENSION, with its directory made.
char *cache_path(const char *shelf, const digest *key, const char *extension, failure *why);
bool cache_store(const char *made_path, const char *cached_path, failure *why);

// The sole right to build one key, and an empty directory to do it in.
typedef struct {
    int lock;
    char *directory;
} workspace;

bool workspace_open(workspace *work, const digest *key, failure *why); // Waits for other runs.
void workspace_close(workspace *work);

#endif
