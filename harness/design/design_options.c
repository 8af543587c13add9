#include "harness/design/design_options.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harness/design/binding.h"
#include "harness/support/json_fields.h"
#include "harness/support/paths.h"
#include "sim/support/alloc.h"

static char *portable_dut(const char *dut) {
    return binding_is_bundled(dut) ? copy_string(dut) : path_absolute(dut);
}

static void set_optional(json_t *object, const char *key, optional_number number) {
    if (number.given)
        set_number(object, key, number.value);
    else
        json_object_set_new(object, key, json_null());
}

static bool has_part(const char *parts, const char *name) {
    for (size_t length; *parts; parts += length + (parts[length] == ',')) {
        length = strcspn(parts, ",");
        if (strncmp(parts, name, length) == 0 && !name[length])
            return true;
    }
    return false;
}

bool strict_parts_add(char parts[STRICT_PARTS_SIZE], const char *names, failure *why) {
    char *copy = copy_string(names), *rest = copy;
    for (char *at = copy; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    bool fits = true;
    for (char *name; fits && (name = strsep(&rest, ", "));) {
        size_t used = strlen(parts), room = STRICT_PARTS_SIZE - used;
        if (*name && !has_part(parts, name))
            fits = (size_t)snprintf(parts + used, room, "%s%s", used ? "," : "", name) < room;
    }
    free(copy);
    return fits ||
           fail(why, "the strict parts take more than %d characters", STRICT_PARTS_SIZE - 1);
}

bool strict_read(const json_t *value, bool *strict, char parts[STRICT_PARTS_SIZE], failure *why) {
    *strict |= json_is_true(value);
    for (size_t i = 0; i < json_array_size(value); i++) {
        const char *name = json_string_value(json_array_get(value, i));
        if (!name)
            return fail(why, "\"strict\" must be true, false or a list of names");
        if (!strict_parts_add(parts, name, why))
            return false;
    }
    return true;
}

static json_t *strict_to_json(const design_options *options) {
    if (options->strict || !*options->strict_parts)
        return json_boolean(options->strict);
    json_t *names = json_array();
    char *copy = copy_string(options->strict_parts), *rest = copy;
    for (char *name; (name = strsep(&rest, ","));)
        json_array_append_new(names, text_to_json(name));
    free(copy);
    return names;
}

// These are left out unless given, so that a night begun by an earlier release resumes.
static void set_rare_options(json_t *object, const design_options *options) {
    if (options->top)
        set_text(object, "top", options->top);
    if (options->reference) {
        char *path = path_absolute(options->reference);
        set_text(object, "reference", path);
        free(path);
    }
    if (options->timeout.given)
        set_number(object, "timeout", options->timeout.value);
}

json_t *design_options_to_json(const design_options *options) {
    json_t *object = json_object(), *rtl = json_array();
    char *dut = options->dut ? portable_dut(options->dut) : NULL;
    set_text(object, "dut", dut);
    free(dut);
    for (size_t i = 0; i < options->rtl_count; i++) {
        char *path = path_absolute(options->rtl[i]);
        json_array_append_new(rtl, text_to_json(path));
        free(path);
    }
    json_object_set_new(object, "rtl", rtl);
    set_text(object, "mutant", design_options_mutant(options));
    set_text(object, "kernel", options->kernel);
    json_object_set_new(object, "ports_only", json_boolean(options->ports_only));
    json_object_set_new(object, "strict", strict_to_json(options));
    set_optional(object, "timing_seed", options->timing_seed);
    set_optional(object, "max_cycles", options->max_cycles);
    set_optional(object, "hang_cycles", options->hang_cycles);
    set_optional(object, "audit_every", options->audit_every);
    set_rare_options(object, options);
    return object;
}

const char *design_options_mutant(const design_options *options) {
    return options->mutant && strcmp(options->mutant, "none") != 0 ? options->mutant : NULL;
}

static bool inherit_text(const char **text, const json_t *recorded, const char *key, failure *why) {
    if (*text || !has_field(recorded, key))
        return true;
    *text = json_string_value(json_object_get(recorded, key));
    return *text || fail(why, "the recorded design's \"%s\" is not a string", key);
}

static bool inherit_number(optional_number *number, const json_t *recorded, const char *key,
                           failure *why) {
    if (number->given || !has_field(recorded, key))
        return true;
    const json_t *value = json_object_get(recorded, key);
    if (!json_is_integer(value) || json_integer_value(value) < 0)
        return fail(why, "the recorded design's \"%s\" is not a whole number", key);
    *number = (optional_number){true, get_number(recorded, key)};
    return true;
}

static bool inherit_rtl(design_options *options, const json_t *paths, failure *why) {
    size_t count = json_array_size(paths);
    for (size_t i = 0; i < count; i++)
        if (!json_is_string(json_array_get(paths, i)))
            return fail(why, "the recorded design's \"rtl\" is not a list of paths");
    if (!count)
        return true;
    options->rtl = options->inherited_rtl = allocate_zeroed(count, sizeof(char *));
    options->rtl_count = count;
    for (size_t i = 0; i < count; i++)
        options->rtl[i] = json_string_value(json_array_get(paths, i));
    return true;
}

static bool inherit_sources(design_options *options, const json_t *recorded, failure *why) {
    json_t *given = design_options_to_json(options), *rtl = json_object_get(recorded, "rtl");
    bool same_dut = !options->dut || strcmp(get_text(given, "dut"), get_text(recorded, "dut")) == 0;
    bool same_rtl = !options->rtl_count || json_equal(json_object_get(given, "rtl"), rtl);
    json_decref(given);
    if (!same_dut)
        return true;
    options->ports_only |= json_is_true(json_object_get(recorded, "ports_only"));
    return inherit_text(&options->dut, recorded, "dut", why) &&
           inherit_text(&options->top, recorded, "top", why) &&
           inherit_text(&options->kernel, recorded, "kernel", why) &&
           (!same_rtl || inherit_text(&options->mutant, recorded, "mutant", why)) &&
           (options->rtl_count || inherit_rtl(options, rtl, why));
}

bool design_options_inherit(design_options *options, const json_t *recorded, failure *why) {
    bool names_parts = *options->strict_parts;
    return (names_parts || strict_read(json_object_get(recorded, "strict"), &options->strict,
                                       options->strict_parts, why)) &&
           inherit_text(&options->reference, recorded, "reference", why) &&
           inherit_number(&options->timeout, recorded, "timeout", why) &&
           inherit_number(&options->timing_seed, recorded, "timing_seed", why) &&
           inherit_number(&options->max_cycles, recorded, "max_cycles", why) &&
           inherit_number(&options->hang_cycles, recorded, "hang_cycles", why) &&
           inherit_number(&options->audit_every, recorded, "audit_every", why) &&
           inherit_sources(options, recorded, why);
}

void design_options_release(design_options *options) {
    free((void *)options->inherited_rtl);
    options->inherited_rtl = NULL;
}
