#include "harness/mutation/mutant_list.h"

#include <string.h>

#include "harness/mutation/mechanical.h"
#include "harness/mutation/mutants.h"
#include "harness/support/installation.h"
#include "harness/support/json_fields.h"
#include "harness/verilator/build.h"

static json_t *summarize(const json_t *mutant, const char *dut) {
    json_t *summary = json_pack(
        "{sOsosOsO?sO?s{}}", "name", json_object_get(mutant, "name"), "dut", text_to_json(dut),
        "description", json_object_get(mutant, "description"), "kind",
        json_object_get(mutant, "kind"), "space", json_object_get(mutant, "space"), "set");
    json_object_update(json_object_get(summary, "set"), json_object_get(mutant, "set"));
    return summary;
}

static json_t *list_fitting(const design_options *options, const design_binding *binding,
                            bool mechanical, failure *why) {
    source_texts rtl = {0};
    edit_list edits = {0};
    json_t *mutants = NULL, *list = json_array();
    if (design_read_rtl(options, &rtl, why))
        mutants = mechanical ? mechanical_mutants(binding, &rtl) : mutants_read(binding, why);
    bool fit = mutants;
    for (size_t i = 0; fit && i < json_array_size(mutants); i++) {
        const json_t *mutant = json_array_get(mutants, i);
        fit = mutant_locate(mutant, i + 1, &rtl, &edits, why);
        json_array_append_new(list, summarize(mutant, options->dut));
    }
    json_decref(mutants);
    edits_free(&edits);
    source_texts_free(&rtl);
    if (fit)
        return list;
    json_decref(list);
    return NULL;
}

json_t *design_list_mutants(const design_options *options, bool mechanical, failure *why) {
    design_binding *binding = binding_load(options, why);
    if (!binding)
        return NULL;
    bool has_any = mechanical ? binding->mechanical_mutants : binding->mutants.count;
    json_t *list = has_any ? list_fitting(options, binding, mechanical, why) : json_array();
    binding_free(binding);
    return list;
}

static bool exists(const char *dut, const char *name) {
    bool found = false, mechanical = starts_with(name, MECHANICAL_PREFIX);
    json_t *mutants = design_list_mutants(&(design_options){.dut = dut}, mechanical, &(failure){0});
    for (size_t i = 0; i < json_array_size(mutants); i++)
        found |= strcmp(get_text(json_array_get(mutants, i), "name"), name) == 0;
    json_decref(mutants);
    return found;
}

static bool configure(const design_options *options, isa_config *config, failure *why) {
    design_binding *binding = binding_load(options, why);
    json_t *mutants = binding ? mutants_read(binding, why) : NULL;
    bool applied = mutants;
    for (size_t i = 0; mutants && i < json_array_size(mutants); i++) {
        const json_t *mutant = json_array_get(mutants, i);
        if (strcmp(get_text(mutant, "name"), options->mutant) == 0 && has_field(mutant, "set"))
            applied =
                config_apply_json(binding->isa, config, json_object_get(mutant, "set"), why) ||
                fail(why, "mutant %s: %s", options->mutant, why->message);
    }
    json_decref(mutants);
    binding_free(binding);
    return applied;
}

// Others that no longer fit an edited design are left out; only the chosen one must. Returns its
// number, or 0.
static size_t locate_all(const design_options *options, const json_t *mutants,
                         const source_texts *rtl, edit_list *places, failure *why) {
    size_t chosen = 0;
    for (size_t number = 1; number <= json_array_size(mutants); number++) {
        const json_t *mutant = json_array_get(mutants, number - 1);
        bool fits = mutant_locate(mutant, number, rtl, places, why);
        if (strcmp(get_text(mutant, "name"), options->mutant) != 0)
            continue;
        if (!fits)
            return 0;
        chosen = number;
    }
    if (!chosen)
        fail(why, "%s has no mutant '%s'; `lockstep mutants` lists them", options->dut,
             options->mutant);
    return chosen;
}

static bool edit(const design_options *options, const design_binding *binding,
                 const source_texts *rtl, source_edits *edits, failure *why) {
    json_t *mutants = starts_with(options->mutant, MECHANICAL_PREFIX)
                          ? mechanical_mutants(binding, rtl)
                          : mutants_read(binding, why);
    edit_list places = {0};
    size_t chosen = mutants ? locate_all(options, mutants, rtl, &places, why) : 0;
    for (size_t i = 0; chosen && i < rtl->paths.count; i++) {
        char *text = mutated_text(rtl_file_at(rtl, i), &places);
        if (text) {
            strings_add(&edits->copies.paths, rtl->paths.items[i]);
            strings_take(&edits->copies.texts, text);
        }
    }
    edits_free(&places);
    json_decref(mutants);
    char *package =
        chosen ? installation_path(INSTALLED_RTL_BIND, "dpi/lockstep_mutant_pkg.sv", why) : NULL;
    if (!package)
        return false;
    strings_take(&edits->packages, package);
    // A function that is not inlined may read the switch, which never changes.
    strings_add(&edits->flags, "-Wno-IMPURE");
    strings_take(&edits->plusargs, mutant_plusarg(chosen));
    return true;
}

const mutator source_mutator = {edit, configure, exists};
