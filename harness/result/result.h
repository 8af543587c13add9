// The result of a run is one JSON object, as --json prints it; docs/reference/results.md lists the
// fields.
#ifndef HARNESS_RESULT_RESULT_H
#define HARNESS_RESULT_RESULT_H

#include <jansson.h>
#include <stdint.h>

#include "harness/case/case.h"

// Every field of the contract, with nothing retired or compared.
json_t *result_create(const char *verdict);
// With "isa", "case" and "config" too.
json_t *result_for_case(const char *verdict, const test_case *source);
json_t *result_from_failure(const failure *why);
// Sets the verdict "illegal" or "unsupported", and "fault".
void result_set_fault(json_t *result, const char *verdict, unsigned slice, uint64_t index,
                      uint32_t pc, const char *rule);

bool result_is(const json_t *result, const char *verdict);
const char *result_signature(const json_t *result); // NULL unless it diverged.
int result_exit_code(const json_t *result);

#endif
