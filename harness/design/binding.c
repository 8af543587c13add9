#include "harness/design/binding.h"

#include <stdlib.h>
#include <string.h>

#include "harness/case/config.h"
#include "harness/design/installation.h"
#include "harness/design/sv_tokens.h"
#include "harness/support/json_fields.h"
#include "harness/support/json_keys.h"
#include "harness/support/numbers.h"
#include "harness/support/paths.h"
#include "harness/support/text_file.h"

enum { DEEPEST_EXTENSION = 8 };

static const field binding_keys[] = {{"extends", &text_field},
                                     {"description", &string_field},
                                     {"isa", &text_field},
                                     {"top", &text_field},
                                     {"sources", &paths_field},
                                     {"probes", &paths_field},
                                     {"ports_only_probes", &paths_field},
                                     {"black_box_probes", &paths_field},
                                     {"driver", &text_field},
                                     {"parameters", &object_field},
                                     {"plusargs", &texts_field},
                                     {"verilator_flags", &texts_field},
                                     {"minimum_verilator", &object_field},
                                     {"signals", &object_field},
                                     {"strict", &flag_field},
                                     {"mutants", &paths_field},
                                     {"mechanical_mutants", &number_field},
                                     {"waves", &object_field},
                                     {0}};

static void replace_characters(char *text, char from, char to) {
    for (char *at = text; (at = strchr(at, from));)
        *at = to;
}

// demo-otpu is rtl_bind/demo_otpu/binding.json. NULL for any other name.
static char *bundled_path(const char *dut) {
    if (strpbrk(dut, "/._"))
        return NULL;
    char *name = format_string("%s/binding.json", dut);
    replace_characters(name, '-', '_');
    char *path = installation_path(INSTALLED_RTL_BIND, name, &(failure){0});
    free(name);
    if (path && path_is_file(path))
        return path;
    free(path);
    return NULL;
}

bool binding_is_bundled(const char *dut) {
    char *path = bundled_path(dut);
    bool found = path;
    free(path);
    return found;
}

bool bindings_list_bundled(string_list *names, failure *why) {
    char *directory = installation_path(INSTALLED_RTL_BIND, "", why);
    if (!directory)
        return false;
    string_list paths = {0};
    bool listed = paths_in(directory, &paths, why);
    for (size_t i = 0; i < paths.count; i++) {
        replace_characters(paths.items[i], '_', '-');
        if (binding_is_bundled(path_name(paths.items[i])))
            strings_add(names, path_name(paths.items[i]));
    }
    strings_free(&paths);
    free(directory);
    return listed;
}

static char *locate(const char *dut, const char *directory, failure *why) {
    char *path = bundled_path(dut);
    if (path)
        return path;
    char *joined = path_join(directory, dut);
    path = path_absolute(joined);
    free(joined);
    if (path_is_file(path))
        return path;
    free(path);
    string_list names = {0};
    if (bindings_list_bundled(&names, why))
        fail(why, "'%s' is neither a binding file nor a bundled design:", dut);
    for (size_t i = 0; i < names.count; i++)
        fail(why, "%s %s", why->message, names.items[i]);
    strings_free(&names);
    return NULL;
}

static void anchor_paths(json_t *binding, const char *directory) {
    for (const field *key = binding_keys; key->key; key++) {
        json_t *paths = key->type == &paths_field ? json_object_get(binding, key->key) : NULL;
        for (size_t i = 0; i < json_array_size(paths); i++) {
            json_t *entry = json_array_get(paths, i);
            char *path = path_join(directory, json_string_value(entry));
            json_string_set_nocheck(entry, path);
            free(path);
        }
    }
}

static json_t *load_extended(const char *dut, const char *from, unsigned depth, failure *why);

static json_t *merge_with_base(json_t *own, const char *directory, unsigned depth, failure *why) {
    if (!has_field(own, "extends"))
        return json_incref(own);
    if (depth == DEEPEST_EXTENSION) {
        fail(why, "\"extends\" goes round in a circle");
        return NULL;
    }
    json_t *base = load_extended(get_text(own, "extends"), directory, depth + 1, why);
    if (base)
        json_object_update_recursive(base, own);
    return base;
}

static json_t *load_extended(const char *dut, const char *from, unsigned depth, failure *why) {
    char *path = locate(dut, from, why);
    json_t *own = path ? text_file_read_json(path, USER_FILE_LIMIT, why) : NULL, *binding = NULL;
    if (own && fields_check(own, binding_keys, why)) {
        char *directory = path_directory(path);
        anchor_paths(own, directory);
        binding = merge_with_base(own, directory, depth, why);
        free(directory);
    }
    if (own && !binding && !starts_with(why->message, path))
        fail(why, "%s: %s", path, why->message);
    json_decref(own);
    free(path);
    return binding;
}

// A number, "KEY" or "KEY/DIVISOR".
static bool evaluate(const json_t *rule, const isa *set, const isa_config *config,
                     uint64_t *value) {
    if (!json_is_string(rule)) {
        *value = (uint64_t)json_integer_value(rule);
        return json_is_integer(rule) && json_integer_value(rule) >= 0;
    }
    char *key = copy_string(json_string_value(rule)), *divisor_text = key;
    strsep(&divisor_text, "/");
    uint64_t divisor = 1, whole = config_get(set, config, key, UINT64_MAX);
    bool valid =
        whole != UINT64_MAX && (!divisor_text || parse_number(divisor_text, &divisor)) && divisor;
    *value = valid ? whole / divisor : 0;
    free(key);
    return valid;
}

static bool check_parameters(const json_t *binding, failure *why) {
    const isa *set = binding_isa(binding);
    isa_config config = config_defaults(set);
    const char *name;
    json_t *rule;
    json_object_foreach(json_object_get(binding, "parameters"), name, rule) {
        if (!sv_is_identifier(name))
            return fail(why, "'%s' cannot be a parameter's name", name);
        if (!evaluate(rule, set, &config, &(uint64_t){0}))
            return fail(why,
                        "parameter %s must be a whole number, a configuration key of %s, or "
                        "KEY/NUMBER",
                        name, set->name);
    }
    return true;
}

static bool check_driver(const json_t *binding, failure *why) {
    const char *driver = get_text(binding, "driver"), *own = binding_isa(binding)->name;
    return strcmp(driver, own) == 0 || strcmp(driver, "testbench") == 0 ||
           fail(why, "\"driver\" is '%s', but must be %s or testbench", driver, own);
}

static bool check_whole(const json_t *binding, failure *why) {
    static const char *const required[] = {"isa", "top", "probes", "driver"};
    for (size_t i = 0; i < COUNT_OF(required); i++)
        if (!has_field(binding, required[i]))
            return fail(why, "\"%s\" is missing", required[i]);
    if (!binding_isa(binding))
        return fail(why, "\"isa\" is '%s', which is no known ISA", get_text(binding, "isa"));
    if (!sv_is_identifier(get_text(binding, "top")))
        return fail(why, "\"top\" is '%s', which is no module's name", get_text(binding, "top"));
    return check_driver(binding, why) && check_parameters(binding, why);
}

json_t *binding_load(const char *dut, failure *why) {
    json_t *binding = load_extended(dut, ".", 0, why);
    if (!binding || check_whole(binding, why))
        return binding;
    fail(why, "%s: %s", dut, why->message);
    json_decref(binding);
    return NULL;
}

const isa *binding_isa(const json_t *binding) {
    return isa_find(get_text(binding, "isa"));
}

void binding_add_texts(const json_t *binding, const char *key, string_list *list) {
    const json_t *texts = json_object_get(binding, key);
    for (size_t i = 0; i < json_array_size(texts); i++)
        strings_add(list, json_string_value(json_array_get(texts, i)));
}

json_t *binding_parameters(const json_t *binding, const isa_config *config) {
    json_t *values = json_object(), *rule;
    const char *name;
    json_object_foreach(json_object_get(binding, "parameters"), name, rule) {
        uint64_t value;
        evaluate(rule, binding_isa(binding), config, &value);
        set_number(values, name, value);
    }
    return values;
}

bool binding_add_probes(const json_t *binding, bool ports_only, string_list *files, failure *why) {
    const char *key = ports_only ? "ports_only_probes" : "probes";
    if (!has_field(binding, key))
        return fail(why, "--ports-only: this design has no probe for its ports alone");
    char *package = installation_path(INSTALLED_RTL_BIND, "dpi/lockstep_pkg.sv", why);
    if (!package)
        return false;
    strings_take(files, package);
    binding_add_texts(binding, key, files);
    return true;
}
