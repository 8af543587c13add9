#include "harness/case/case_json.h"

#include <strings.h>

#include "harness/support/json_fields.h"
#include "harness/support/numbers.h"

static bool read_argument(const json_t *value, uint32_t *argument) {
    json_int_t number = json_integer_value(value);
    uint64_t parsed;
    if (json_is_string(value) && parse_number(json_string_value(value), &parsed))
        number = (json_int_t)parsed;
    else if (!json_is_integer(value))
        return false;
    *argument = (uint32_t)number;
    return number >= INT32_MIN && number <= UINT32_MAX;
}

static bool read_arguments(const json_t *object, case_run *run, failure *why) {
    const json_t *list = json_object_get(object, "args");
    if (has_field(object, "args") &&
        (!json_is_array(list) || json_array_size(list) > CASE_ARGUMENTS))
        return fail(why, "\"args\" must be a list of at most %d numbers", CASE_ARGUMENTS);
    for (size_t i = 0; i < json_array_size(list); i++)
        if (!read_argument(json_array_get(list, i), &run->arguments[i]))
            return fail(why, "args[%zu] is not a whole number of 32 bits", i);
    return true;
}

static bool read_timing_profile(const json_t *object, timing_profile *profile, failure *why) {
    for (*profile = 0; *profile < TIMING_PROFILES; ++*profile)
        if (!has_field(object, "timing") ||
            strcasecmp(get_text(object, "timing"), timing_profile_names[*profile]) == 0)
            return true;
    return fail(why, "\"timing\" must be mixed, full-speed, long-waits, per-cycle or pinned");
}

test_case *case_from_json(const json_t *object, config_overrides overrides, const char *name,
                          failure *why) {
    const isa *set = overrides.reference;
    if (!set && has_field(object, "reference") &&
        !(set = isa_from_description(json_object_get(object, "reference"), why)))
        return NULL;
    if (!(set = isa_choose(has_field(object, "isa") ? get_text(object, "isa") : NULL, set, why)))
        return NULL;
    isa_config config = config_defaults(set);
    case_run first = {0};
    timing_profile profile = TIMING_MIXED;
    if ((has_field(object, "config") &&
         !config_apply_json(set, &config, json_object_get(object, "config"), why)) ||
        !config_apply_overrides(set, &config, overrides, why) ||
        !isa_resolve_config(&config, why) || !read_arguments(object, &first, why) ||
        (set->is_streamed && !read_timing_profile(object, &profile, why)))
        return NULL;
    test_case *created = case_create(set, &config, name);
    created->runs[0] = first;
    created->timing.profile = profile;
    return created;
}

static bool add_run(test_case *source, const json_t *object, failure *why) {
    const json_t *starts = json_object_get(object, "start");
    if (json_array_size(starts) != source->slice_count)
        return fail(why, "\"start\" must list an instruction for each of %u slices",
                    source->slice_count);
    case_run *run = case_add_run(source);
    const case_run *previous = run - 1;
    size_t width = source->isa->instruction_words;
    for (unsigned slice = 0; slice < source->slice_count; slice++) {
        const json_t *start = json_array_get(starts, slice);
        size_t first = (size_t)json_integer_value(start),
               earliest = previous->first_word[slice] / width,
               latest = source->slices[slice].word_count / width;
        if (!json_is_integer(start) || first < earliest || first > latest)
            return fail(why, "start[%u] must be from %zu to %zu", slice, earliest, latest);
        run->first_word[slice] = first * width;
    }
    return read_arguments(object, run, why);
}

bool case_add_runs_from_json(test_case *source, const json_t *object, failure *why) {
    const json_t *runs = json_object_get(object, "later_runs");
    if (has_field(object, "later_runs") && !json_is_array(runs))
        return fail(why, "\"later_runs\" must be a list");
    for (size_t i = 0; i < json_array_size(runs); i++)
        if (!add_run(source, json_array_get(runs, i), why))
            return fail(why, "later_runs[%zu]: %s", i, why->message);
    return true;
}

static json_t *arguments_to_json(const case_run *run) {
    json_t *list = json_array();
    for (size_t i = 0; i < CASE_ARGUMENTS; i++)
        json_array_append_new(list, json_integer(run->arguments[i]));
    return list;
}

static json_t *run_to_json(const test_case *source, const case_run *run) {
    json_t *starts = json_array();
    for (unsigned slice = 0; slice < source->slice_count; slice++) {
        size_t first = run->first_word[slice] / source->isa->instruction_words;
        json_array_append_new(starts, json_integer((json_int_t)first));
    }
    return json_pack("{s:o, s:o}", "start", starts, "args", arguments_to_json(run));
}

json_t *case_to_json(const test_case *source) {
    json_t *later_runs = source->run_count > 1 ? json_array() : NULL;
    for (size_t run = 1; run < source->run_count; run++)
        json_array_append_new(later_runs, run_to_json(source, &source->runs[run]));
    const char *timing =
        source->isa->is_streamed ? timing_profile_names[source->timing.profile] : NULL;
    return json_pack("{s:s, s:o, s:o, s:o*, s:s*, s:o*}", "isa", source->isa->name, "config",
                     config_to_json(source->isa, &source->config), "args",
                     arguments_to_json(source->runs), "later_runs", later_runs, "timing", timing,
                     "reference", isa_describe(source->isa));
}
