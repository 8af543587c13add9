// An element's value as a report shows it.
#ifndef HARNESS_RESULT_VALUE_TEXT_H
#define HARNESS_RESULT_VALUE_TEXT_H

#include "harness/isa/isa.h"

json_t *value_as_hex(const isa_space *space, uint64_t value);
json_t *value_as_number(const isa_space *space, uint64_t value);
// How many fp32 values lie from one to the other; null for a NaN or another format.
json_t *value_ulps(const isa_space *space, uint64_t a, uint64_t b);

#endif
