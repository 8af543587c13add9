// Makes legal programs from a seed.
#ifndef HARNESS_GEN_GEN_H
#define HARNESS_GEN_GEN_H

#include "harness/case/case.h"

enum { GEN_DEFAULT_LENGTH = 200 };

typedef struct {
    uint64_t seed;
    uint64_t length;        // About how many instructions each slice executes; 0: the default.
    bool portable;          // Depend on nothing that the specification leaves open.
    bool known_divergences; // Also make what the real openTPU is known to get wrong.
    bool junk;              // openTPU: fill the words that an instruction does not use.
    const char *kernel;     // A realistic kernel's name, or NULL for a random program.
    const json_t *holes;    // An array of names of coverage bins to lean toward, or NULL.
} gen_options;

// The ISA's defaults with all optional hardware on: what to apply --set to before generating.
isa_config gen_default_config(const isa *set);

// The same arguments give the same case. `config` is resolved.
test_case *gen_case(const isa *set, const isa_config *config, const gen_options *options,
                    failure *why);

#endif
