// An ISA's coverage bins. A family has one bin for each combination of its axes' labels, named by
// its prefix and those labels that are not empty: "MM.acc.int4".
#ifndef HARNESS_COVERAGE_BINS_H
#define HARNESS_COVERAGE_BINS_H

#include "harness/checker/observer.h"

enum { BIN_MAX_AXES = 8, BIN_MAX_FAMILIES = 24, BIN_NAME_BYTES = 96 };

typedef unsigned bin_at[BIN_MAX_AXES]; // A coordinate on each axis.

typedef struct {
    unsigned family;
    unsigned index; // In the family, the first axis counting fastest: flag axes spell the flags.
    bin_at at;
} bin;

typedef struct {
    const char *const *labels;
    unsigned count;
} bin_axis;

#define AXIS(labels)                                                                               \
    { labels, sizeof(labels) / sizeof((labels)[0]) }

typedef struct {
    const char *group, *prefix;
    bin_axis axes[BIN_MAX_AXES];
    bool (*is_reachable)(const isa_config *config, const bin *candidate); // NULL: all are.
} bin_family;

typedef struct bin_set bin_set;

typedef struct {
    const isa *isa;
    const bin_family *families;
    unsigned family_count;
    // The observer adds to `hits`. Its on_result is unused, and destroy_sampler frees its context.
    checker_observer (*create_sampler)(const isa_config *config, bin_set *hits);
    void (*destroy_sampler)(void *context);
} bin_catalog;

struct bin_set {
    const bin_catalog *catalog;
    unsigned first[BIN_MAX_FAMILIES + 1]; // Where each family starts in `members`.
    unsigned size;
    bool *members;
};

const bin_catalog *bin_catalog_at(size_t position); // NULL past the last.
const bin_catalog *bin_catalog_for(const isa *set);

bin_set bin_set_create(const bin_catalog *catalog);
void bin_set_free(bin_set *set);
void bin_set_add_reachable(bin_set *set, const isa_config *config);

// The bin that members[position] stands for.
bin bin_set_bin(const bin_set *set, unsigned position);
bool bin_set_has(const bin_set *set, unsigned family, const bin_at at);
void bin_set_add(bin_set *set, unsigned family, const bin_at at);
// Does nothing for an index past the family's last.
void bin_set_add_index(bin_set *set, unsigned family, unsigned index);

void bin_name(const bin_catalog *catalog, const bin *named, char name[BIN_NAME_BYTES]);

#endif
