#include "harness/design/design.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness/design/mutator.h"
#include "harness/support/json_fields.h"
#include "sim/support/alloc.h"

const mutator *design_mutator;

void source_texts_free(source_texts *files) {
    strings_free(&files->paths);
    strings_free(&files->texts);
}

void source_edits_free(source_edits *edits) {
    source_texts_free(&edits->copies);
    strings_free(&edits->packages);
    strings_free(&edits->flags);
    strings_free(&edits->plusargs);
}

bool design_apply_mutant_settings(const design_options *options, isa_config *config, failure *why) {
    return !design_options_mutant(options) || design_mutator->configure(options, config, why);
}

static bool gather_facts(const design_options *options, const design_binding *binding,
                         design_facts *facts, failure *why) {
    *facts = (design_facts){.isa = binding->isa};
    unsigned bound;
    if (!isa_parse_open_points(binding->isa, binding->strict_parts, &bound, why) ||
        !isa_parse_open_points(binding->isa, options->strict_parts, &facts->promised, why))
        return false;
    facts->promised |= options->strict || binding->strict ? ALL_PROMISED : bound;
    return true;
}

bool design_describe(const design_options *options, design_facts *facts, failure *why) {
    design_binding *binding = binding_load(options, why);
    bool described = binding && gather_facts(options, binding, facts, why);
    binding_free(binding);
    return described;
}

static bool check_isa(const design *built, const isa *set, failure *why) {
    const isa *own = built->binding->isa;
    return own == set || fail(why, "%s runs %s programs, but this case is for %s",
                              built->options.dut, own->name, set->name);
}

const char *design_name_for(const design_options *options, const isa *set, failure *why) {
    const char *dut = options->dut ? options->dut : set->demo_design;
    if (!dut)
        fail(why, "no bundled design runs %s; name your binding with --dut", set->name);
    return dut;
}

design *design_create(const design_options *options, const isa *set, build_variant variant,
                      failure *why) {
    const char *dut = design_name_for(options, set, why);
    if (!dut)
        return NULL;
    design *built = allocate_zeroed(1, sizeof *built);
    built->options = *options;
    built->options.dut = dut;
    built->variant = variant;
    built->library_pin = -1;
    built->binding = binding_load(&built->options, why);
    design_facts facts;
    if (!built->binding || !check_isa(built, set, why) ||
        !gather_facts(options, built->binding, &facts, why)) {
        design_destroy(built);
        return NULL;
    }
    built->promised = facts.promised;
    built->reads_case_directory = binding_runs_testbench(built->binding);
    return built;
}

void design_destroy(design *built) {
    if (!built)
        return;
    strings_free(&(string_list){.items = built->plusargs, .count = built->plusarg_count});
    free(built->library);
    if (built->library_pin >= 0)
        close(built->library_pin);
    free(built->tool_version);
    binding_free(built->binding);
    free(built);
}

json_t *design_identity(const design *built) {
    json_t *identity = design_options_to_json(&built->options);
    set_text(identity, "identity", built->identity);
    set_text(identity, "rtl_hash", built->rtl_hash);
    set_text(identity, "tool_version", built->tool_version);
    return identity;
}
