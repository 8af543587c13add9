// A night's directory: the tally in night.json, the examples' traces, and the reports.
#ifndef HARNESS_NIGHTLY_STORE_H
#define HARNESS_NIGHTLY_STORE_H

#include "harness/nightly/report/report.h"

// Creates the directory and locks it until the returned descriptor is closed or the process ends.
// Returns -1 if another process holds it, or if a night would overwrite something not its own.
int store_claim(const char *directory, failure *why);

bool store_has_night(const char *directory);
bool store_is_same(const char *directory, const char *other);
// A merge may take the place of a merge, and a wrapped command that of a wrapped command. Nothing
// may take that of a night's own results.
bool store_check_replaceable(const char *directory, bool is_wrapped, failure *why);

tally *store_load(const char *directory, failure *why);
bool store_save(const char *directory, const tally *night, failure *why); // All or nothing.

char *store_trace_path(const char *directory, const char *name);
string_list store_trace_names(const tally *night); // Those in use.
// Deletes what a night put among its traces and no longer needs.
void store_sweep(const char *directory, const tally *night);

// Takes the tally, judges it, and writes the reports beside it.
night_summary *store_report(const char *directory, tally *night, bool is_whole_night, failure *why);
void store_remove_reports(const char *directory);

#endif
