// All the bins of an instruction set: its own families, and then those that follow from its table.
#ifndef HARNESS_COVERAGE_BINS_H
#define HARNESS_COVERAGE_BINS_H

#include "harness/include/lockstep_stimulus.h"
#include "harness/isa/isa.h"

typedef struct {
    lockstep_bin_family family;
    unsigned first, size; // Its positions among all bins. The first axis counts fastest.
    // For a family that follows from the table. With no form, its axes are two mnemonics.
    const lockstep_form *form;
    const lockstep_operand *operands[LOCKSTEP_MAX_BIN_AXES];
} bin_family;

// It lasts as long as the process.
typedef struct bin_catalog {
    const isa *isa;
    bin_family *families;
    size_t family_count, own_count, capacity;
    unsigned size;
    json_t
        *outline; // A text for each family, "group|prefix|label,label|...", which names its bins.
    uint32_t checksum;
    struct bin_catalog *next;
} bin_catalog;

struct lockstep_hits {
    const bin_catalog *catalog;
    bool *members; // By position.
};

const bin_catalog *bin_catalog_for(const isa *set);
lockstep_bin bin_at_position(const bin_catalog *catalog, const isa_config *config,
                             unsigned position);
bool bin_is_reachable(const bin_catalog *catalog, const lockstep_scope *scope,
                      const lockstep_bin *bin);

// `previous` is the form of the slice's last instruction in this program, or NULL.
void sample_table_bins(lockstep_hits *hits, const isa_config *config, const lockstep_form *previous,
                       const uint32_t *words);

// Visits the first `most` bins of an outline, by position.
void outline_visit(const json_t *outline, size_t most,
                   void (*visit)(void *context, size_t position, const char *group,
                                 const char *name),
                   void *context);
// That of a catalog of the first release, whose hits did not carry it; NULL for any other.
json_t *outline_of_version_1(uint64_t checksum);

#endif
