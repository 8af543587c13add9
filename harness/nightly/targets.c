#include "harness/nightly/targets.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "harness/gen/gen.h"
#include "harness/run/preflight.h"
#include "harness/support/json_fields.h"

// Returns the target that has the settings and configuration of `wanted`, adding it if need be.
static target *find_or_add(plan *work, target wanted) {
    for (size_t i = 0; i < work->target_count; i++) {
        target *each = &work->targets[i];
        if (each->settings == wanted.settings &&
            memcmp(&each->config, &wanted.config, sizeof wanted.config) == 0)
            return each;
    }
    work->targets = reserve_array(work->targets, &work->target_capacity, work->target_count + 1,
                                  sizeof *work->targets);
    target *added = &work->targets[work->target_count++];
    *added = (target){.settings = wanted.settings,
                      .options = wanted.options,
                      .facts = wanted.facts,
                      .config = wanted.config,
                      .files = json_array()};
    return added;
}

static bool isa_has_key(const isa *set, const char *override) {
    size_t length = strcspn(override, "=");
    for (unsigned i = 0; i < set->config_key_count; i++) {
        const char *name = set->config_keys[i].name;
        if (strlen(name) == length && strncasecmp(name, override, length) == 0)
            return true;
    }
    return false;
}

// In a night of several ISAs, a key applies to those that have it.
static bool apply_overrides(const plan *work, const isa *set, isa_config *config, failure *why) {
    for (size_t i = 0; i < work->overrides.count; i++) {
        config_overrides one = {.items = &work->overrides.items[i], .count = 1};
        if (isa_has_key(set, *one.items) && !config_apply_overrides(set, config, one, why))
            return false;
    }
    return true;
}

static bool add_design(plan *work, const json_t *settings, design_options *options, failure *why) {
    target wanted = {.settings = settings, .options = options};
    if (!design_options_inherit(options, settings, why) ||
        !design_describe(options, &wanted.facts, why))
        return false;
    const isa *set = wanted.facts.isa;
    isa_config defaults = gen_default_config(set);
    if (!design_apply_mutant_settings(options, &defaults, why))
        return false;
    const json_t *configs = json_object_get(settings, "configs");
    for (size_t i = 0; i == 0 || i < json_array_size(configs); i++) {
        failure cause;
        wanted.config = defaults;
        if ((configs &&
             !config_apply_json(set, &wanted.config, json_array_get(configs, i), &cause)) ||
            !apply_overrides(work, set, &wanted.config, &cause) ||
            !set->resolve_config(&wanted.config, &cause))
            return fail(why, "%s, configuration %zu: %s", get_text(settings, "name"), i + 1,
                        cause.message);
        find_or_add(work, wanted)->has_seeds = work->seeds.count > 0;
    }
    return true;
}

static bool check_override_is_used(const plan *work, const char **override, failure *why) {
    for (size_t i = 0; i < work->target_count; i++)
        if (isa_has_key(work->targets[i].facts.isa, *override))
            return true;
    const isa *set = work->targets[0].facts.isa;
    isa_config config = config_defaults(set);
    return config_apply_overrides(set, &config, (config_overrides){.items = override, .count = 1},
                                  why);
}

bool targets_add_designs(plan *work, failure *why) {
    const json_t *designs = json_object_get(work->settings, "designs");
    work->design_count = json_array_size(designs);
    work->designs = allocate_zeroed(work->design_count, sizeof *work->designs);
    for (size_t i = 0; i < work->design_count; i++)
        if (!add_design(work, json_array_get(designs, i), &work->designs[i], why))
            return false;
    for (size_t i = 0; i < work->overrides.count; i++)
        if (!check_override_is_used(work, &work->overrides.items[i], why))
            return false;
    return true;
}

static bool design_takes(const target *candidate, const json_t *file, const test_case *source) {
    return candidate->facts.isa == source->isa &&
           (!has_field(file, "design") ||
            strcmp(get_text(file, "design"), get_text(candidate->settings, "name")) == 0);
}

bool targets_add_file(plan *work, json_t *file) {
    trace recorded;
    failure why;
    if (!plan_read_file(work, file, &recorded, &why))
        return false;
    run_result *refusal = preflight(recorded.source);
    bool taken = false;
    for (size_t i = 0, count = work->target_count; !refusal && i < count; i++) {
        target wanted = work->targets[i];
        if (!design_takes(&wanted, file, recorded.source))
            continue;
        wanted.config = recorded.source->config;
        json_t *files = find_or_add(work, wanted)->files;
        // Each of a design's configurations leads here.
        if (json_array_get(files, json_array_size(files) - 1) != file)
            json_array_append(files, file);
        taken = true;
    }
    result_free(refusal);
    trace_free(&recorded);
    return taken;
}

void targets_add_orphan(plan *work, json_t *file) {
    json_array_append(find_or_add(work, (target){0})->files, file);
}
