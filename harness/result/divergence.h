// Builds a result's "divergence", whoever found it.
#ifndef HARNESS_RESULT_DIVERGENCE_H
#define HARNESS_RESULT_DIVERGENCE_H

#include "harness/case/case.h"

// Every field, null but for these.
json_t *divergence_create(const char *kind, unsigned slice);
void divergence_set_instruction(json_t *divergence, const isa *set, uint64_t index,
                                const instruction *blamed);
void divergence_set_location(json_t *divergence, const test_case *source, unsigned space,
                             uint64_t address);
// Either value may be NULL.
void divergence_set_values(json_t *divergence, const isa_space *space, const uint64_t *expected,
                           const uint64_t *actual);
// Once the kind and the space are set. `words` is NULL if no instruction is blamed.
void divergence_sign(json_t *divergence, const isa *set, const uint32_t *words);

// An object with "index", "pc", "op" and "text".
json_t *describe_instruction(const isa *set, uint64_t index, uint32_t pc, const uint32_t *words);

#endif
