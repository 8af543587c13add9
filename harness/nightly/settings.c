#include "harness/nightly/settings.h"

#include <libgen.h>
#include <stdlib.h>
#include <string.h>

#include "harness/design/binding.h"
#include "harness/design/mutator.h"
#include "harness/nightly/quantities.h"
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

static const field_type
    duration_field = {is_duration, "a duration above 0, such as \"90s\", \"10m\" or \"8h\""},
    size_field = {is_size, "a size such as \"512M\" or \"8G\""},
    seeds_field = {is_seeds, "a range from low to high, such as \"1..1000\" or \"5000..\""},
    kernel_field = {is_kernel, "\"verilator\" or \"systemc\""};

static const field plan_fields[] = {{"designs", &objects_field},
                                    {"set", &texts_field},
                                    {"seeds", &seeds_field},
                                    {"time", &duration_field},
                                    {"length", &positive_field},
                                    {"cases", &texts_field},
                                    {"baseline", &text_field},
                                    {"waivers", &text_field},
                                    {"timeout", &duration_field},
                                    {"memory", &size_field},
                                    {"line_coverage", &flag_field},
                                    {"shrink", &flag_field},
                                    {0}};

static const field design_fields[] = {{"name", &text_field},
                                      {"dut", &text_field},
                                      {"rtl", &texts_field},
                                      {"configs", &objects_field},
                                      {"mutant", &text_field},
                                      {"kernel", &kernel_field},
                                      {"ports_only", &flag_field},
                                      {"strict", &flag_field},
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

json_t *settings_read(const char *path, failure *why) {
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
    if (options->rtl_count) {
        fail(why, "--rtl needs --dut, to say which design the sources are");
        return NULL;
    }
    const char *mutant = design_options_mutant(options);
    if (mutant)
        return json_pack(
            "[{s:s}]", "dut",
            (design_mutator->exists(isa_npu.demo_design, mutant) ? &isa_npu : &isa_otpu)
                ->demo_design);
    return json_pack("[{s:s}, {s:s}]", "dut", isa_otpu.demo_design, "dut", isa_npu.demo_design);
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

// A name leaves out the sources and the mutant, so that it stays the same from night to night.
static bool name_design(json_t *designs, size_t index, failure *why) {
    json_t *entry = json_array_get(designs, index);
    if (!has_field(entry, "name"))
        set_text(entry, "name", path_name(get_text(entry, "dut")));
    for (size_t i = 0; i < index; i++)
        if (!strcmp(get_text(json_array_get(designs, i), "name"), get_text(entry, "name")))
            return fail(why,
                        "designs %zu and %zu of the plan are both called %s; give each a \"name\"",
                        i + 1, index + 1, get_text(entry, "name"));
    return true;
}

bool settings_override(json_t *settings, json_t *flags, const design_options *options,
                       failure *why) {
    char *here = path_absolute(".");
    bool valid = check_plan(flags, "the command line", here, why);
    free(here);
    if (!valid)
        return false;
    json_object_update(settings, flags);
    if ((options->dut || !has_field(settings, "designs")) &&
        json_object_set_new(settings, "designs", default_designs(options, why)) != 0)
        return false;
    json_t *designs = json_object_get(settings, "designs");
    for (size_t i = 0; valid && i < json_array_size(designs); i++) {
        override_design(json_array_get(designs, i), options);
        valid = name_design(designs, i, why);
    }
    return valid;
}
