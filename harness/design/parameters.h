// A binding's rules for the top module's parameters.
#ifndef HARNESS_DESIGN_PARAMETERS_H
#define HARNESS_DESIGN_PARAMETERS_H

#include "harness/case/config.h"
#include "harness/support/string_list.h"

// `constant`, or the configuration's `key` over `divisor`.
typedef struct {
    const char *name;
    char *key; // NULL for a constant.
    uint64_t constant, divisor;
    // The rule holds only where this key equals, or is above, `bound`. NULL: everywhere.
    char *condition_key;
    bool is_above;
    uint64_t bound;
} parameter_rule;

typedef struct {
    parameter_rule *items; // Of two for one parameter, the earlier wins.
    size_t count, capacity;
} parameter_rules;

// Reads "parameters" and "parameters_if". Names are borrowed from `binding`.
bool parameters_read(parameter_rules *rules, const json_t *binding, failure *why);
void parameters_free(parameter_rules *rules);

// Adds "NAME=VALUE" for each parameter that a rule sets in this configuration.
bool parameters_evaluate(const parameter_rules *rules, const isa *set, const isa_config *config,
                         string_list *settings, failure *why);

#endif
