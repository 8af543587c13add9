// What the generator's tests share.
#ifndef HARNESS_GEN_TESTS_GENERATED_H
#define HARNESS_GEN_TESTS_GENERATED_H

#include "harness/case/model_run.h"
#include "harness/gen/gen.h"
#include "sim/support/alloc.h"
#include "sim/support/unit_test.h"

// `settings` is a JSON object with single quotes, such as "{'S': 2}".
isa_config config_with(const isa *set, const char *settings);
test_case *generate(const isa *set, const char *settings, gen_options options);

// Fails the test unless the hardware can run the case to its end. Returns the instruction count.
uint64_t run_on(const test_case *source, machine *model, model_visitor visitor);
uint64_t run_legal(const test_case *source, model_visitor visitor);

size_t compressed_size(const test_case *source);

// A visitor's `after` that folds every write of the spaces in `spaces` into a checksum.
typedef struct {
    unsigned spaces;
    unsigned long checksum;
} write_digest;
bool digest_writes(void *context, const model_step *step);

#endif
