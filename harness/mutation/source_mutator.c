#include "harness/mutation/source_mutator.h"

#include <string.h>

#include "harness/mutation/mechanical.h"
#include "harness/support/installation.h"
#include "harness/verilator/build.h"

static bool list_fitting(const design_options *options, const design_binding *binding,
                         bool mechanical, mutant_list *mutants, failure *why) {
    source_texts rtl = {0};
    edit_list edits = {0};
    bool fit =
        design_read_rtl(options, &rtl, why) && (mechanical || mutants_read(binding, mutants, why));
    if (fit && mechanical) {
        mechanical_mutants(binding, &rtl, 0, mutants);
        mutants_truncate(mutants, binding->mechanical_mutants);
    }
    for (size_t i = 0; fit && i < mutants->count; i++)
        fit = mutant_locate(&mutants->items[i], i + 1, &rtl, &edits, why);
    edits_free(&edits);
    source_texts_free(&rtl);
    return fit;
}

bool design_list_mutants(const design_options *options, bool mechanical, mutant_list *mutants,
                         failure *why) {
    design_binding *binding = binding_load(options, why);
    if (!binding)
        return false;
    bool has_any = mechanical ? binding->mechanical_mutants : binding->mutants.count;
    bool listed = !has_any || list_fitting(options, binding, mechanical, mutants, why);
    binding_free(binding);
    return listed;
}

static bool exists(const char *dut, const char *name) {
    mutant_list mutants = {0};
    bool found =
        design_list_mutants(&(design_options){.dut = dut}, starts_with(name, MECHANICAL_PREFIX),
                            &mutants, &(failure){0}) &&
        mutants_find(&mutants, name);
    mutants_free(&mutants);
    return found;
}

static bool configure(const design_options *options, isa_config *config, failure *why) {
    design_binding *binding = binding_load(options, why);
    mutant_list mutants = {0};
    bool applied = binding && mutants_read(binding, &mutants, why);
    const mutant *bug = applied ? mutants_find(&mutants, options->mutant) : NULL;
    if (bug && bug->set)
        applied = config_apply_json(binding->isa, config, bug->set, why) ||
                  fail(why, "mutant %s: %s", options->mutant, why->message);
    mutants_free(&mutants);
    binding_free(binding);
    return applied;
}

static void move_to(mutant_list *mutants, const char *name, size_t *count) {
    mutant *bug = (mutant *)mutants_find(mutants, name);
    if (!bug)
        return;
    mutant displaced = mutants->items[*count];
    mutants->items[(*count)++] = *bug;
    if (bug != &mutants->items[*count - 1])
        *bug = displaced;
}

// Those that share the chosen one's build: its batch, else the binding's sample, else none.
static void choose_batch(const design_options *options, const design_binding *binding,
                         mutant_list *mutants) {
    const mutant *chosen = mutants_find(mutants, options->mutant);
    size_t count = 0;
    if (options->mutant_batch)
        for (size_t i = 0; i < options->mutant_batch->count; i++)
            move_to(mutants, options->mutant_batch->items[i], &count);
    else if (chosen && (uint64_t)(chosen - mutants->items) < binding->mechanical_mutants)
        count = binding->mechanical_mutants;
    else
        move_to(mutants, options->mutant, &count);
    mutants_truncate(mutants, count);
}

// Others that no longer fit an edited design are left out; only the chosen one must. Returns its
// number, or 0.
static size_t locate_all(const design_options *options, const mutant_list *mutants,
                         const source_texts *rtl, edit_list *places, failure *why) {
    const mutant *chosen = mutants_find(mutants, options->mutant);
    if (!chosen)
        return fail(why, "%s has no mutant '%s'; `lockstep mutants` lists them", options->dut,
                    options->mutant);
    for (size_t i = 0; i < mutants->count; i++)
        if (!mutant_locate(&mutants->items[i], i + 1, rtl, places, why) &&
            &mutants->items[i] == chosen)
            return 0;
    return (size_t)(chosen - mutants->items) + 1;
}

static bool edit(const design_options *options, const design_binding *binding,
                 const source_texts *rtl, source_edits *edits, failure *why) {
    mutant_list mutants = {0};
    bool is_mechanical = starts_with(options->mutant, MECHANICAL_PREFIX);
    if (is_mechanical) {
        mechanical_mutants(binding, rtl, 0, &mutants);
        choose_batch(options, binding, &mutants);
    }
    edit_list places = {0};
    size_t chosen = is_mechanical || mutants_read(binding, &mutants, why)
                        ? locate_all(options, &mutants, rtl, &places, why)
                        : 0;
    for (size_t i = 0; chosen && i < rtl->paths.count; i++) {
        char *text = mutated_text(rtl_file_at(rtl, i), &places);
        if (text) {
            strings_add(&edits->copies.paths, rtl->paths.items[i]);
            strings_take(&edits->copies.texts, text);
        }
    }
    edits_free(&places);
    mutants_free(&mutants);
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
