#include "harness/design/mutant_list.h"

#include <string.h>

#include "harness/design/binding.h"
#include "harness/design/mechanical.h"
#include "harness/design/recipe.h"
#include "harness/support/json_fields.h"

static json_t *summarize(const json_t *mutant, const char *dut) {
    json_t *summary = json_pack(
        "{sOsosOsO?sO?s{}}", "name", json_object_get(mutant, "name"), "dut", text_to_json(dut),
        "description", json_object_get(mutant, "description"), "kind",
        json_object_get(mutant, "kind"), "space", json_object_get(mutant, "space"), "set");
    json_object_update(json_object_get(summary, "set"), json_object_get(mutant, "set"));
    return summary;
}

static json_t *list_fitting(const design *target, bool mechanical, failure *why) {
    recipe plan = {0};
    json_t *mutants = NULL, *list = json_array();
    if (recipe_read_sources(&plan, target, why))
        mutants = mechanical ? mechanical_mutants(target->binding, &plan.order)
                             : mutants_read(target->binding, why);
    bool fit = mutants;
    for (size_t i = 0; fit && i < json_array_size(mutants); i++) {
        const json_t *mutant = json_array_get(mutants, i);
        fit = mutant_locate(mutant, i + 1, &plan.order, &plan.edits, why);
        json_array_append_new(list, summarize(mutant, target->options.dut));
    }
    json_decref(mutants);
    recipe_free(&plan);
    if (fit)
        return list;
    json_decref(list);
    return NULL;
}

json_t *design_list_mutants(const design_options *options, bool mechanical, failure *why) {
    design target = {.options = *options, .binding = binding_load(options->dut, why)};
    if (!target.binding)
        return NULL;
    json_t *list = has_field(target.binding, mechanical ? "mechanical_mutants" : "mutants")
                       ? list_fitting(&target, mechanical, why)
                       : json_array();
    json_decref(target.binding);
    return list;
}

bool design_apply_mutant_settings(const design_options *options, isa_config *config, failure *why) {
    const char *chosen = design_options_mutant(options);
    if (!chosen)
        return true;
    json_t *binding = binding_load(options->dut, why);
    json_t *mutants = binding ? mutants_read(binding, why) : NULL;
    bool applied = mutants;
    for (size_t i = 0; i < json_array_size(mutants); i++) {
        const json_t *mutant = json_array_get(mutants, i);
        if (strcmp(get_text(mutant, "name"), chosen) == 0 && has_field(mutant, "set"))
            applied = config_apply_json(binding_isa(binding), config,
                                        json_object_get(mutant, "set"), why) ||
                      fail(why, "mutant %s: %s", chosen, why->message);
    }
    json_decref(mutants);
    json_decref(binding);
    return applied;
}
