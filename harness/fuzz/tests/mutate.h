// Seeded damage to valid input: small enough that most of it gets past the first checks.
#ifndef HARNESS_FUZZ_TESTS_MUTATE_H
#define HARNESS_FUZZ_TESTS_MUTATE_H

#include <jansson.h>

#include "harness/support/rng.h"
#include "sim/support/alloc.h"

void mutate_bytes(rng *random, byte_buffer *bytes);
void mutate_file(rng *random, const char *path);
void mutate_words(rng *random, uint32_t *words, size_t count);
void mutate_json(rng *random, json_t *container);
// Damages the values of a JSON file, and now and then its syntax.
void mutate_json_file(rng *random, const char *path);

#endif
