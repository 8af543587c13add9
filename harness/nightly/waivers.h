// Waivers keep known buckets from failing a night.
#ifndef HARNESS_NIGHTLY_WAIVERS_H
#define HARNESS_NIGHTLY_WAIVERS_H

#include "harness/nightly/tally.h"

bool waivers_read(const char *path, waiver_list *waivers, failure *why); // In place of its items.

// Why the bucket is waived, or NULL. Version 1 may have split its cases over several signatures,
// and waivers of that version must then cover them all.
const char *waivers_reason(const waiver_list *waivers, const bucket *found);
bool waiver_touches(const waiver *each, const bucket *found); // Covers any of its cases.

#endif
