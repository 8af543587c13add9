// What this machine has of what lockstep uses.
#ifndef HARNESS_VERILATOR_PREREQUISITES_H
#define HARNESS_VERILATOR_PREREQUISITES_H

#include <jansson.h>

// An array of objects: "name", "purpose", "required", "found", and as "detail" either what was
// found or how to get it.
json_t *prerequisites_check(void);

#endif
