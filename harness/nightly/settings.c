#include "harness/nightly/settings.h"

#include <libgen.h>
#include <stdlib.h>
#include <string.h>

#include "harness/design/binding.h"
#include "harness/design/mutator.h"
#include "harness/nightly/tally.h"
#include "harness/support/duration.h"
#include "harness/support/json_fields.h"
#include "harness/support/json_keys.h"
#include "harness/support/paths.h"
#include "harness/support/text_file.h"
#include "sim/support/alloc.h"

static bool is_duration(const json_t *value) {
    uint64_t seconds;
    return json_is_string(value) && parse_duration(json_string_value(value), &seconds);
}

static bool is_size(const json_t *value) {
    uint64_t bytes;
    return json_is_string(value) && parse_size(json_string_value(value), &bytes);
}

static bool is_seeds(const json_t *value) {
    seed_range seeds;
    return json_is_string(value) && parse_seeds(json_string_value(value), &seeds);
}

static bool is_kernel(const json_t *value) {
    const char *name = json_string_value(value);
    return name && (strcmp(name, "verilator") == 0 || strcmp(name, "systemc") == 0);
}

static const char *const tune_words[] = {
    [TUNE_AUTO] = "auto", [TUNE_ON] = "on", [TUNE_OFF] = "off"};

static size_t tune_of(const json_t *value) {
    size_t choice = 0;
    while (choice < COUNT_OF(tune_words) &&
           !same_text(tune_words[choice], json_string_value(value)))
        choice++;
    return choice;
}

static bool is_tune(const json_t *value) {
    return tune_of(value) < COUNT_OF(tune_words);
}

static bool is_against(const json_t *value) {
    return same_text(json_string_value(value), "builtin");
}

static bool is_percentage(const json_t *value) {
    return json_is_number(value) && json_number_value(value) >= 0 &&
           json_number_value(value) <= 100;
}

static bool is_strictness(const json_t *value) {
    return strict_read(value, &(bool){false}, (char[STRICT_PARTS_SIZE]){0}, &(failure){0});
}

static const field_type
    tune_field = {is_tune, "\"auto\", \"on\" or \"off\""},
    against_field = {is_against, "\"builtin\""},
    percentage_field = {is_percentage, "a percentage from 0 to 100"},
    strict_field = {is_strictness, "true, false or a list of parts"},
    duration_field = {is_duration, "a duration above 0, such as \"90s\", \"10m\" or \"8h\""},
    size_field = {is_size, "a size such as \"512M\" or \"8G\""},
    seeds_field = {is_seeds, "a range from low to high, such as \"1..1000\" or \"5000..\""},
    kernel_field = {is_kernel, "\"verilator\" or \"systemc\""};

static const field plan_fields[] = {
    {"designs", &objects_field},    {"set", &texts_field},
    {"seeds", &seeds_field},        {"time", &duration_field},
    {"length", &positive_field},    {"cases", &texts_field},
    {"baseline", &text_field},      {"waivers", &text_field},
    {"timeout", &duration_field},   {"memory", &size_field},
    {"line_coverage", &flag_field}, {"min_coverage", &percentage_field},
    {"tune", &tune_field},          {"against", &against_field},
    {"shrink", &flag_field},        {0}};

static const field design_fields[] = {{"name", &text_field},
                                      {"dut", &text_field},
                                      {"rtl", &texts_field},
                                      {"configs", &objects_field},
                                      {"mutant", &text_field},
                                      {"kernel", &kernel_field},
                                      {"ports_only", &flag_field},
                                      {"strict", &strict_field},
                                      {"top", &text_field},
                                      {"reference", &text_field},
                                      {"timeout", &positive_field},
                                      {"timing_seed", &number_field},
                                      {"max_cycles", &positive_field},
                                      {"hang_cycles", &positive_field},
                                      {"audit_every", &number_field},
                                      {0}};

static void anchor_path(json_t *path, const char *directory) {
    const char *text = json_string_value(path);
    if (!text)
        return;
    char *joined = path_join(directory, text);
    json_string_set(path, joined);
    free(joined);
}

static void anchor_paths(json_t *paths, const char *directory) {
    for (size_t i = 0; i < json_array_size(paths); i++)
        anchor_path(json_array_get(paths, i), directory);
}

static bool check_design(json_t *entry, const char *place, const char *directory, failure *why) {
    if (!fields_check(entry, design_fields, why))
        return fail(why, "%s: %s", place, why->message);
    if (!has_field(entry, "dut"))
        return fail(why, "%s: needs a \"dut\"", place);
    if (!binding_is_bundled(get_text(entry, "dut")))
        anchor_path(json_object_get(entry, "dut"), directory);
    anchor_paths(json_object_get(entry, "rtl"), directory);
    anchor_path(json_object_get(entry, "reference"), directory);
    return true;
}

// Also makes its paths absolute.
static bool check_plan(json_t *plan, const char *place, const char *directory, failure *why) {
    bool valid = fields_check(plan, plan_fields, why) || fail(why, "%s: %s", place, why->message);
    json_t *designs = json_object_get(plan, "designs");
    for (size_t i = 0; valid && i < json_array_size(designs); i++) {
        char *design_place = format_string("%s: design %zu", place, i + 1);
        valid = check_design(json_array_get(designs, i), design_place, directory, why);
        free(design_place);
    }
    anchor_paths(json_object_get(plan, "cases"), directory);
    anchor_path(json_object_get(plan, "baseline"), directory);
    anchor_path(json_object_get(plan, "waivers"), directory);
    return valid;
}

static json_t *read_plan(const char *path, failure *why) {
    json_t *plan = text_file_read_json(path, USER_FILE_LIMIT, why);
    char *absolute = path_absolute(path);
    if (plan && !check_plan(plan, path, dirname(absolute), why)) {
        json_decref(plan);
        plan = NULL;
    }
    free(absolute);
    return plan;
}

static json_t *default_designs(const design_options *options, failure *why) {
    if (options->dut)
        return json_pack("[{s:o}]", "dut", text_to_json(options->dut));
    if (options->rtl_count || options->top || options->reference) {
        fail(why, "--rtl, --top and --reference need --dut, to say which design they are for");
        return NULL;
    }
    // Every bundled design, or the one that has the mutant.
    const char *mutant = design_options_mutant(options);
    json_t *designs = json_array();
    for (size_t i = 0; isa_builtin_at(i); i++) {
        const char *dut = isa_builtin_at(i)->demo_design;
        if (!mutant || design_mutator->exists(dut, mutant))
            json_array_append_new(designs, json_pack("{s:s}", "dut", dut));
    }
    if (!json_array_size(designs)) // Its build will say that it lacks the mutant.
        json_array_append_new(designs, json_pack("{s:s}", "dut", isa_builtin_at(0)->demo_design));
    return designs;
}

static void override_design(json_t *entry, const design_options *options) {
    json_t *given = design_options_to_json(options), *value;
    const char *key;
    json_object_foreach(given, key, value) {
        bool is_empty = json_is_array(value) && !json_array_size(value);
        if (!json_is_null(value) && !json_is_false(value) && !is_empty)
            json_object_set(entry, key, value);
    }
    if (options->mutant)
        set_text(entry, "mutant", options->mutant); // Even "none".
    json_decref(given);
}

static const char *text_or(const json_t *object, const char *key, const char *fallback) {
    return has_field(object, key) ? get_text(object, key) : fallback;
}

// A name leaves out the sources and the mutant, so that it stays the same from night to night.
static bool add_design(night_settings *settings, const json_t *entry, failure *why) {
    const char *name = text_or(entry, "name", path_name(get_text(entry, "dut")));
    for (size_t i = 0; i < settings->designs.count; i++)
        if (same_text(settings->designs.items[i].name, name))
            return fail(why,
                        "designs %zu and %zu of the plan are both called %s; give each a \"name\"",
                        i + 1, settings->designs.count + 1, name);
    planned_design *added = LIST_ADD(&settings->designs);
    *added = (planned_design){.name = name, .configs = json_object_get(entry, "configs")};
    return design_options_inherit(&added->options, entry, why);
}

static void add_texts(string_list *list, const json_t *texts) {
    for (size_t i = 0; i < json_array_size(texts); i++)
        strings_add(list, json_string_value(json_array_get(texts, i)));
}

static bool take_values(night_settings *settings, const json_t *plan, failure *why) {
    add_texts(&settings->overrides, json_object_get(plan, "set"));
    add_texts(&settings->cases, json_object_get(plan, "cases"));
    settings->baseline = text_or(plan, "baseline", NULL);
    settings->waivers = text_or(plan, "waivers", NULL);
    if (has_field(plan, "time"))
        parse_duration(get_text(plan, "time"), &settings->budget_seconds);
    settings->has_own_seeds = has_field(plan, "seeds");
    if (settings->has_own_seeds || settings->budget_seconds || !settings->cases.count)
        parse_seeds(text_or(plan, "seeds", settings->budget_seconds ? "1.." : "1..100"),
                    &settings->seeds);
    parse_duration(text_or(plan, "timeout", "10m"), &settings->timeout_seconds);
    parse_size(text_or(plan, "memory", "16G"), &settings->memory_bytes);
    settings->length = get_number(plan, "length");
    settings->min_coverage = json_number_value(json_object_get(plan, "min_coverage"));
    settings->tune =
        has_field(plan, "tune") ? (tune_choice)tune_of(json_object_get(plan, "tune")) : TUNE_AUTO;
    settings->line_coverage = json_is_true(json_object_get(plan, "line_coverage"));
    settings->shrink = !json_is_false(json_object_get(plan, "shrink"));
    settings->against_builtin = has_field(plan, "against");
    return !settings->seeds.is_open || settings->budget_seconds ||
           fail(why, "the seeds %s have no end; give a last seed or --time",
                get_text(plan, "seeds"));
}

bool settings_read(night_settings *settings, const char *plan_path, json_t *flags,
                   const design_options *options, failure *why) {
    *settings = (night_settings){.document = plan_path ? read_plan(plan_path, why) : json_object()};
    json_t *plan = settings->document;
    char *here = path_absolute(".");
    bool valid = plan && check_plan(flags, "the command line", here, why);
    free(here);
    if (!valid)
        return false;
    json_object_update(plan, flags);
    if ((options->dut || !has_field(plan, "designs")) &&
        json_object_set_new(plan, "designs", default_designs(options, why)) != 0)
        return false;
    json_t *designs = json_object_get(plan, "designs");
    for (size_t i = 0; valid && i < json_array_size(designs); i++) {
        override_design(json_array_get(designs, i), options);
        valid = add_design(settings, json_array_get(designs, i), why);
    }
    return valid && take_values(settings, plan, why);
}

void settings_free(night_settings *settings) {
    FOR_EACH (planned_design, each, settings->designs)
        design_options_release(&each->options);
    free(settings->designs.items);
    strings_free(&settings->overrides);
    strings_free(&settings->cases);
    json_decref(settings->document);
}
