// Makes legal programs from a seed.
#ifndef HARNESS_GEN_GEN_H
#define HARNESS_GEN_GEN_H

#include "harness/case/case.h"

typedef struct {
    uint64_t seed;
    uint64_t length;        // How many instructions each slice executes; 0: the seed decides.
    bool portable;          // Depend on nothing that the specification leaves open,
    unsigned promised;      // but for these open points.
    bool known_divergences; // Also make what the real design is known to get wrong.
    bool junk;              // Fill the words that an instruction does not use.
    bool no_zero_counts;    // As for a model that has_no_zero_counts.
    const char *workload;   // A realistic program's name, or NULL for a random one.
    const json_t *holes;    // An array of names of coverage bins to lean toward, or NULL.
} gen_options;

// False for a set with neither a generator nor a table.
bool gen_is_possible(const isa *set);
// The kind of program that a seed gives when there is no length, such as "long"; or NULL.
const char *gen_profile_name(const isa *set, uint64_t seed);

// The ISA's defaults with all optional hardware on: what to apply --set to before generating.
isa_config gen_default_config(const isa *set);

// The same arguments give the same case. `config` is resolved.
test_case *gen_case(const isa *set, const isa_config *config, const gen_options *options,
                    failure *why);

#endif
