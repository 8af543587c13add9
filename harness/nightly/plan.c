#include "harness/nightly/plan.h"

#include <stdlib.h>
#include <string.h>

#include "harness/case/case_files.h"
#include "harness/gen/gen.h"
#include "harness/nightly/baseline.h"
#include "harness/nightly/case_search.h"
#include "harness/nightly/targets.h"
#include "harness/nightly/waivers.h"
#include "harness/support/json_fields.h"

static const char *text_or(const json_t *settings, const char *key, const char *fallback) {
    return has_field(settings, key) ? get_text(settings, key) : fallback;
}

static bool read_quantities(plan *work, failure *why) {
    const json_t *settings = work->settings;
    if (has_field(settings, "time"))
        parse_duration(get_text(settings, "time"), &work->budget_seconds);
    if (has_field(settings, "seeds") || work->budget_seconds || !has_field(settings, "cases"))
        parse_seeds(text_or(settings, "seeds", work->budget_seconds ? "1.." : "1..100"),
                    &work->seeds);
    parse_duration(text_or(settings, "timeout", "10m"), &work->timeout_seconds);
    parse_size(text_or(settings, "memory", "16G"), &work->memory_bytes);
    work->length = get_number(settings, "length");
    work->line_coverage = json_is_true(json_object_get(settings, "line_coverage"));
    work->shrink = !json_is_false(json_object_get(settings, "shrink"));
    return !work->seeds.is_open || work->budget_seconds ||
           fail(why, "the seeds %s have no end; give a last seed or --time",
                get_text(settings, "seeds"));
}

static void read_overrides(plan *work) {
    const json_t *texts = json_object_get(work->settings, "set");
    work->overrides.count = json_array_size(texts);
    work->overrides.items = allocate_zeroed(work->overrides.count, sizeof(char *));
    for (size_t i = 0; i < work->overrides.count; i++)
        work->overrides.items[i] = json_string_value(json_array_get(texts, i));
}

static bool add_files(plan *work, const char *output_directory, failure *why) {
    const json_t *roots = json_object_get(work->settings, "cases");
    json_t *files = json_array();
    bool found = true;
    for (size_t i = 0; found && i < json_array_size(roots); i++)
        found =
            case_search(json_string_value(json_array_get(roots, i)), output_directory, files, why);
    for (size_t i = 0; found && i < json_array_size(files); i++)
        if (!targets_add_file(work, json_array_get(files, i)))
            targets_add_orphan(work, json_array_get(files, i));
    json_decref(files);
    return found;
}

static bool read_waivers(plan *work, failure *why) {
    work->waivers = has_field(work->settings, "waivers")
                        ? waivers_read(get_text(work->settings, "waivers"), why)
                        : json_array();
    return work->waivers != NULL;
}

plan *plan_create(json_t *settings, const char *output_directory, failure *why) {
    plan *work = allocate_zeroed(1, sizeof *work);
    work->settings = json_incref(settings);
    read_overrides(work);
    if (read_quantities(work, why) && read_waivers(work, why) && targets_add_designs(work, why) &&
        add_files(work, output_directory, why) &&
        (!has_field(settings, "baseline") ||
         baseline_apply(work, get_text(settings, "baseline"), output_directory, why)))
        return work;
    plan_destroy(work);
    return NULL;
}

void plan_destroy(plan *work) {
    if (!work)
        return;
    for (size_t i = 0; i < work->target_count; i++) {
        json_decref(work->targets[i].files);
        json_decref(work->targets[i].holes);
    }
    for (size_t i = 0; i < work->design_count; i++)
        design_options_release(&work->designs[i]);
    free(work->designs);
    free(work->targets);
    free(work->overrides.items);
    json_decref(work->waivers);
    json_decref(work->baseline);
    json_decref(work->settings);
    free(work);
}

uint64_t target_case_count(const plan *work, const target *each) {
    return json_array_size(each->files) + (each->has_seeds ? work->seeds.count : 0);
}

bool plan_read_file(const plan *work, const json_t *file, trace *recorded, failure *why) {
    *recorded = (trace){0};
    if (json_is_true(json_object_get(file, "is_trace")))
        return trace_read(get_text(file, "path"), recorded, why);
    recorded->source = case_read(get_text(file, "path"), work->overrides, why);
    return recorded->source != NULL;
}

// The design's name, and the keys that are not at their defaults.
static json_t *target_label(const target *each) {
    const isa *set = each->facts.isa;
    isa_config defaults = gen_default_config(set);
    failure why;
    set->resolve_config(&defaults, &why);
    char *label = copy_string(get_text(each->settings, "name"));
    for (unsigned i = 0; i < set->config_key_count; i++) {
        if (each->config.values[i] == defaults.values[i])
            continue;
        char *longer = format_string("%s %s=%llu", label, set->config_keys[i].name,
                                     (unsigned long long)each->config.values[i]);
        free(label);
        label = longer;
    }
    json_t *text = text_to_json(label);
    free(label);
    return text;
}

static json_t *target_identity(const target *each) {
    json_t *names = json_array();
    for (size_t i = 0; i < json_array_size(each->files); i++)
        json_array_append(names, json_object_get(json_array_get(each->files, i), "name"));
    if (!each->settings)
        return json_pack("{s:s, s:s, s:o}", "design", "no design", "label", "no design", "files",
                         names);
    return json_pack("{s:O, s:o, s:s, s:o, s:o, s:b}", "design",
                     json_object_get(each->settings, "name"), "label", target_label(each), "isa",
                     each->facts.isa->name, "config",
                     config_to_json(each->facts.isa, &each->config), "files", names, "has_seeds",
                     each->has_seeds);
}

// Hashes of the RTL stand for its paths, and the name for the binding's.
static json_t *options_identity(const target *each) {
    json_t *options = design_options_to_json(each->options);
    json_object_del(options, "rtl");
    json_object_del(options, "dut");
    return options;
}

static json_t *seeds_identity(seed_range seeds) {
    if (!seeds.count)
        return json_null();
    json_t *range = json_pack("{s:I, s:n}", "first", (json_int_t)seeds.first, "last");
    if (!seeds.is_open)
        set_number(range, "last", seeds.first + seeds.count - 1);
    return range;
}

json_t *plan_identity(const plan *work) {
    json_t *designs = json_object(), *weights = json_object(), *targets = json_array();
    for (size_t i = 0; i < work->target_count; i++) {
        const target *each = &work->targets[i];
        if (each->settings)
            json_object_set_new(designs, get_text(each->settings, "name"), options_identity(each));
        if (each->holes)
            json_object_set(weights, each->facts.isa->name, each->holes);
        json_array_append_new(targets, target_identity(each));
    }
    return json_pack("{s:s, s:o, s:o, s:I, s:b, s:O?, s:o, s:o}", "version", LOCKSTEP_VERSION,
                     "designs", designs, "seeds", seeds_identity(work->seeds), "length",
                     (json_int_t)work->length, "line_coverage", work->line_coverage, "baseline",
                     work->baseline, "weights", weights, "targets", targets);
}
