// A night's directory: the tally in night.json, the examples' traces, and the reports.
#ifndef HARNESS_NIGHTLY_STORE_H
#define HARNESS_NIGHTLY_STORE_H

#include <jansson.h>

#include "harness/support/failure.h"

// Creates the directory and locks it until the returned descriptor is closed or the process ends.
// Returns -1 if another process holds it, or if a night would overwrite something not its own.
int store_claim(const char *directory, failure *why);

bool store_has_night(const char *directory);
bool store_is_same(const char *directory, const char *other);
// Whether merged shards may be put here. A merge can be made again; a night's results cannot.
bool store_check_replaceable(const char *directory, failure *why);

json_t *store_load(const char *directory, failure *why);
bool store_save(const char *directory, const json_t *tally, failure *why); // All or nothing.

char *store_trace_path(const char *directory, const char *name);
json_t *store_trace_names(const json_t *tally); // A new object whose keys are the traces in use.
// Deletes what a night put among its traces and no longer needs.
void store_sweep(const char *directory, const json_t *tally);

bool store_write_reports(const char *directory, const json_t *summary, failure *why);
void store_remove_reports(const char *directory);

#endif
