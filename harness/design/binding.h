// Binding files; docs/reference/bindings.md lists their keys.
#ifndef HARNESS_DESIGN_BINDING_H
#define HARNESS_DESIGN_BINDING_H

#include "harness/isa/isa.h"
#include "harness/support/string_list.h"

// `dut` is a bundled binding's name or a path. The result is checked, holds what it extends, and
// has absolute paths.
json_t *binding_load(const char *dut, failure *why);

bool binding_is_bundled(const char *dut);
bool bindings_list_bundled(string_list *names, failure *why);

const isa *binding_isa(const json_t *binding);
void binding_add_texts(const json_t *binding, const char *key, string_list *list);
// The top module's parameters, as an object of numbers.
json_t *binding_parameters(const json_t *binding, const isa_config *config);
// Adds lockstep_pkg and the probe files.
bool binding_add_probes(const json_t *binding, bool ports_only, string_list *files, failure *why);

#endif
