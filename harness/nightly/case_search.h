#ifndef HARNESS_NIGHTLY_CASE_SEARCH_H
#define HARNESS_NIGHTLY_CASE_SEARCH_H

#include <jansson.h>

#include "harness/support/failure.h"

// Appends {"name", "path", "is_trace"} to `found` for each case directory and trace at or below
// `root`, in the same order on every machine. Names start with the root's last component.
// The directory `excluded`, which need not exist, is not entered. Finding nothing is an error.
bool case_search(const char *root, const char *excluded, json_t *found, failure *why);

#endif
