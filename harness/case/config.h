// Configuration keys by name.
#ifndef HARNESS_CASE_CONFIG_H
#define HARNESS_CASE_CONFIG_H

#include "harness/isa/isa.h"

// What the command line changes in a case.
typedef struct {
    const char **items; // The texts given to --set, each KEY=VALUE.
    size_t count;
    const isa *reference; // Or NULL for the built-in model.
} config_overrides;

isa_config config_defaults(const isa *set);
bool config_has(const isa *set, const char *name);
uint64_t config_get(const isa *set, const isa_config *config, const char *name, uint64_t absent);

// These check each key's name and range. Call isa_resolve_config after the last of them.
bool config_set(const isa *set, isa_config *config, const char *name, uint64_t value, failure *why);
bool config_apply_overrides(const isa *set, isa_config *config, config_overrides overrides,
                            failure *why);
bool config_apply_json(const isa *set, isa_config *config, const json_t *object, failure *why);

json_t *config_to_json(const isa *set, const isa_config *config);

#endif
