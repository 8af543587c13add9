// Spreads a plan's designs, configurations and files over its targets.
#include <stdlib.h>
#include <string.h>

#include "harness/gen/gen.h"
#include "harness/nightly/plan.h"
#include "harness/run/model_compare.h"
#include "harness/run/run.h"
#include "harness/support/paths.h"

// Returns the target that has the design and configuration of `wanted`, adding it if need be.
static target *find_or_add(plan *work, target wanted) {
    FOR_EACH (target, each, work->targets)
        if (each->planned == wanted.planned &&
            memcmp(&each->config, &wanted.config, sizeof wanted.config) == 0)
            return each;
    target *added = LIST_ADD(&work->targets);
    *added = (target){.planned = wanted.planned, .facts = wanted.facts, .config = wanted.config};
    return added;
}

static bool isa_has_key(const isa *set, const char *override) {
    char *name = format_string("%.*s", (int)strcspn(override, "="), override);
    bool has_key = config_has(set, name);
    free(name);
    return has_key;
}

// In a night of several ISAs, a key applies to those that have it.
static bool apply_overrides(const plan *work, const isa *set, isa_config *config, failure *why) {
    for (size_t i = 0; i < work->settings->overrides.count; i++) {
        config_overrides one = {(const char **)&work->settings->overrides.items[i], .count = 1};
        if (isa_has_key(set, *one.items) && !config_apply_overrides(set, config, one, why))
            return false;
    }
    return true;
}

static bool add_design(plan *work, const planned_design *planned, failure *why) {
    target wanted = {.planned = planned};
    if (!design_describe(&planned->options, &wanted.facts, why))
        return false;
    const isa *set = wanted.facts.isa;
    if (work->settings->against_builtin && !(set->reference && builtin_twin(set)))
        return fail(why,
                    "%s: --against builtin needs a --reference that stands in for a built-in model",
                    planned->name);
    isa_config defaults = gen_default_config(set);
    if (!design_apply_mutant_settings(&planned->options, &defaults, why))
        return false;
    const json_t *configs = planned->configs;
    for (size_t i = 0; i == 0 || i < json_array_size(configs); i++) {
        failure cause;
        wanted.config = defaults;
        if ((configs &&
             !config_apply_json(set, &wanted.config, json_array_get(configs, i), &cause)) ||
            !apply_overrides(work, set, &wanted.config, &cause) ||
            !isa_resolve_config(&wanted.config, &cause))
            return fail(why, "%s, configuration %zu: %s", planned->name, i + 1, cause.message);
        find_or_add(work, wanted)->has_seeds = work->night->seeds.count > 0;
    }
    return true;
}

static bool check_override_is_used(const plan *work, const char **override, failure *why) {
    FOR_EACH (target, each, work->targets)
        if (isa_has_key(each->facts.isa, *override))
            return true;
    const isa *set = work->targets.items->facts.isa;
    isa_config config = config_defaults(set);
    return config_apply_overrides(set, &config, (config_overrides){.items = override, .count = 1},
                                  why);
}

bool targets_add_designs(plan *work, failure *why) {
    const string_list *overrides = &work->settings->overrides;
    FOR_EACH (planned_design, each, work->settings->designs)
        if (!add_design(work, each, why))
            return false;
    for (size_t i = 0; i < overrides->count; i++)
        if (!check_override_is_used(work, (const char **)&overrides->items[i], why))
            return false;
    return true;
}

// The hash lets a resumed night notice that a case has been edited.
static void give_file(target *taker, const case_file *file) {
    string_list paths = {0};
    if (file->is_trace)
        strings_add(&paths, file->path);
    else
        paths_in(file->path, &paths, &(failure){0});
    for (size_t i = 0; i < paths.count; i++)
        if (path_is_file(paths.items[i]))
            digest_file(&taker->files_hash, paths.items[i], &(failure){0});
    strings_free(&paths);
    *(case_file *)LIST_ADD(&taker->files) = *file;
}

// A case that is meant for the design, but that its reference cannot read, is an error of that
// design.
static bool offer_unreadable(plan *work, target wanted, const case_file *file) {
    trace recorded;
    if (!plan_read_file(work, &(target){0}, file, &recorded, &(failure){0}))
        return false;
    bool is_taken = isa_answers_to(wanted.facts.isa, recorded.source->isa->name);
    if (is_taken)
        give_file(find_or_add(work, wanted), file);
    trace_free(&recorded);
    return is_taken;
}

static bool offer_file(plan *work, target wanted, const case_file *file) {
    trace recorded;
    if (!plan_read_file(work, &wanted, file, &recorded, &(failure){0}))
        return offer_unreadable(work, wanted, file);
    bool is_taken = recorded.source->isa == wanted.facts.isa;
    // This saves a build for a case that cannot run. A user's model runs only in the workers.
    run_result *refusal =
        is_taken && !wanted.facts.isa->reference ? preflight(recorded.source) : NULL;
    wanted.config = recorded.source->config;
    is_taken &= !refusal;
    if (is_taken)
        give_file(find_or_add(work, wanted), file);
    result_free(refusal);
    trace_free(&recorded);
    return is_taken;
}

void targets_add_file(plan *work, const case_file *file, const char *only) {
    bool is_taken = false;
    FOR_EACH (planned_design, planned, work->settings->designs) {
        const target *its = work->targets.items;
        while (its->planned != planned)
            its++;
        if (!only || same_text(only, planned->name))
            is_taken |= offer_file(work, *its, file);
    }
    if (!is_taken && !only)
        give_file(find_or_add(work, (target){0}), file);
}
