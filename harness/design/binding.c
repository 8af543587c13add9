#include "harness/design/binding.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "harness/case/config.h"
#include "harness/design/sv_tokens.h"
#include "harness/support/installation.h"
#include "harness/support/json_fields.h"
#include "harness/support/json_keys.h"
#include "harness/support/paths.h"
#include "harness/support/text_file.h"

enum { DEEPEST_EXTENSION = 8 };

static bool is_strictness(const json_t *value) {
    return json_is_boolean(value) || texts_field.accepts(value);
}

static const field_type strict_field = {is_strictness, "true, false or a list of parts"};

static const field binding_keys[] = {{"extends", &text_field},
                                     {"description", &string_field},
                                     {"isa", &text_field},
                                     {"reference", &text_field},
                                     {"top", &text_field},
                                     {"sources", &paths_field},
                                     {"checkout", &object_field},
                                     {"probes", &paths_field},
                                     {"ports_only_probes", &paths_field},
                                     {"black_box_probes", &paths_field},
                                     {"driver", &text_field},
                                     {"names", &object_field},
                                     {"ports", &object_field},
                                     {"ties", &object_field},
                                     {"parameters", &object_field},
                                     {"parameters_if", &object_field},
                                     {"plusargs", &texts_field},
                                     {"timing_plusargs", &object_field},
                                     {"verilator_flags", &texts_field},
                                     {"minimum_verilator", &object_field},
                                     {"signals", &object_field},
                                     {"strict", &strict_field},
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

static void anchor_path(json_t *entry, const char *directory) {
    char *path = path_join(directory, json_string_value(entry));
    json_string_set_nocheck(entry, path);
    free(path);
}

static void anchor_paths(json_t *binding, const char *directory) {
    for (const field *key = binding_keys; key->key; key++) {
        json_t *paths = key->type == &paths_field ? json_object_get(binding, key->key) : NULL;
        for (size_t i = 0; i < json_array_size(paths); i++)
            anchor_path(json_array_get(paths, i), directory);
    }
    if (has_field(binding, "reference"))
        anchor_path(json_object_get(binding, "reference"), directory);
    if (strpbrk(get_text(binding, "driver"), "./"))
        anchor_path(json_object_get(binding, "driver"), directory);
}

static json_t *load_extended(const char *dut, const char *from, unsigned depth, failure *why);

// The base lists every name that its probes and driver know, so any other is a slip.
static bool check_known(const json_t *own, const json_t *base, const char *table, failure *why) {
    json_t *known = json_object_get(base, table), *value;
    const char *key, *other;
    json_object_foreach(json_object_get(own, table), key, value) {
        if (!known || json_object_get(known, key) || has_field(own, "probes"))
            continue;
        fail(why, "\"%s\" has no key '%.100s'; the keys are", table, key);
        json_object_foreach(known, other, value) fail(why, "%s %s", why->message, other);
        return false;
    }
    return true;
}

static json_t *merge_with_base(json_t *own, const char *directory, unsigned depth, failure *why) {
    if (!has_field(own, "extends"))
        return json_incref(own);
    if (depth == DEEPEST_EXTENSION) {
        fail(why, "\"extends\" goes round in a circle");
        return NULL;
    }
    json_t *base = load_extended(get_text(own, "extends"), directory, depth + 1, why);
    if (base && check_known(own, base, "names", why) && check_known(own, base, "ports", why)) {
        json_object_update_recursive(base, own);
        return base;
    }
    json_decref(base);
    return NULL;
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

static bool read_parameters(design_binding *binding, failure *why) {
    isa_config config = config_defaults(binding->isa);
    string_list settings = {0};
    // A reference has keys of its own.
    bool valid = parameters_read(&binding->parameters, binding->document, why) &&
                 (binding->reference ||
                  parameters_evaluate(&binding->parameters, binding->isa, &config, &settings, why));
    strings_free(&settings);
    return valid;
}

static bool check_timing_plusargs(const design_binding *binding, failure *why) {
    const char *name;
    json_t *choices;
    json_object_foreach(binding->timing_plusargs, name, choices) {
        bool valid = json_is_string(choices) ? strcmp(json_string_value(choices), "seed") == 0
                                             : json_array_size(choices) > 0;
        for (size_t i = 0; i < json_array_size(choices); i++)
            valid &= number_field.accepts(json_array_get(choices, i));
        if (!valid)
            return fail(why, "\"timing_plusargs\": %s must be \"seed\" or a list of whole numbers",
                        name);
    }
    return true;
}

// Such as u_core.bank[0].acc, or nothing.
static bool is_signal_name(const json_t *value) {
    const char *name = json_string_value(value);
    while (name && (isalnum((unsigned char)*name) || (*name && strchr("_.[]", *name))))
        name++;
    return name && !*name;
}

static bool add_defines(design_binding *binding, const char *table, const char *prefix,
                        failure *why) {
    const char *key;
    json_t *value;
    json_object_foreach(json_object_get(binding->document, table), key, value) {
        if (!sv_is_identifier(key) || !is_signal_name(value))
            return fail(why, "\"%s\": '%s' must be given a name, such as \"u_core.acc_q\"", table,
                        key);
        if (!json_string_length(value))
            continue;
        char *define = format_string("%s%s=%s", prefix, key, json_string_value(value));
        for (char *at = define; *at != '='; at++)
            *at = (char)toupper((unsigned char)*at);
        strings_take(&binding->defines, define);
    }
    return true;
}

static bool read_ties(design_binding *binding, failure *why) {
    byte_buffer text = {0};
    const char *port;
    json_t *value;
    bool valid = true;
    json_object_foreach(json_object_get(binding->document, "ties"), port, value) {
        if (!sv_is_identifier(port) || !number_field.accepts(value))
            valid = fail(why, "\"ties\": '%s' must be a port's name, with a whole number", port);
        buffer_print(&text, "X(%s,%lld)", port, json_integer_value(value));
    }
    buffer_append(&text, "", 1);
    binding->ties = (char *)text.bytes;
    return valid;
}

// Most ports are optional, so a misspelt one would leave its pin undriven without a word.
static bool check_stream_ports(const design_binding *binding, failure *why) {
    static const char known[] = " clock reset reset_n valid ready instruction idle result_valid "
                                "result_ready result_index result_data ";
    const char *key;
    json_t *value;
    json_object_foreach(json_object_get(binding->document, "ports"), key, value) {
        char *word = format_string(" %s ", key);
        bool is_known = strcasestr(known, word);
        free(word);
        if (!is_known)
            return fail(why, "\"ports\" has no key '%.100s'; the keys are%.*s", key,
                        (int)sizeof known - 2, known);
    }
    return true;
}

static bool read_names(design_binding *binding, failure *why) {
    if (!binding_runs_testbench(binding))
        strings_take(&binding->defines, format_string("LOCKSTEP_TOP=%s", binding->top));
    if (binding->driver && strcmp(binding->driver, "stream") == 0 &&
        !check_stream_ports(binding, why))
        return false;
    return add_defines(binding, "names", "LOCKSTEP_NAME_", why) &&
           add_defines(binding, "ports", "LOCKSTEP_PORT_", why) && read_ties(binding, why);
}

static bool check_driver(const design_binding *binding, failure *why) {
    const char *driver = binding->driver, *own = binding->isa->name;
    if (*driver == '/')
        return path_is_file(driver) || fail(why, "\"driver\": there is no file %s", driver);
    // One named after an instruction set drives no other.
    char *name = format_string("drivers/%s_verilator.cpp", driver);
    char *path = installation_path(INSTALLED_RTL_BIND, name, why);
    bool fits = path && path_is_file(path) &&
                (!isa_find(driver) || binding->reference || strcmp(driver, own) == 0);
    free(path);
    free(name);
    return fits || fail(why,
                        "\"driver\" is '%s', but must be %s or testbench, another bundled driver, "
                        "or a C++ file",
                        driver, own);
}

static const char *text_of(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

static string_list texts_of(const json_t *object, const char *key) {
    string_list list = {0};
    const json_t *texts = json_object_get(object, key);
    for (size_t i = 0; i < json_array_size(texts); i++)
        strings_add(&list, json_string_value(json_array_get(texts, i)));
    return list;
}

static void override(json_t *document, const design_options *options) {
    json_t *module = json_object_get(json_object_get(document, "names"), "module");
    if (json_is_string(module) && !has_field(document, "top"))
        json_object_set(document, "top", module);
    if (options->top)
        json_object_set_new(document, "top", json_string_nocheck(options->top));
    if (options->reference) {
        char *path = path_absolute(options->reference);
        json_object_set_new(document, "reference", json_string_nocheck(path));
        free(path);
    }
}

static bool read_document(design_binding *binding, json_t *document, failure *why) {
    const json_t *minimum = json_object_get(document, "minimum_verilator");
    const json_t *checkout = json_object_get(document, "checkout");
    static const field checkout_keys[] = {
        {"sources", &texts_field}, {"last_resort", &texts_field}, {0}};
    if (checkout && !fields_check(checkout, checkout_keys, why)) {
        binding->document = document;
        return fail(why, "\"checkout\": %s", why->message);
    }
    *binding = (design_binding){.reference = text_of(document, "reference"),
                                .top = text_of(document, "top"),
                                .driver = text_of(document, "driver"),
                                .sources = texts_of(document, "sources"),
                                .checkout_sources = texts_of(checkout, "sources"),
                                .checkout_last_resort = texts_of(checkout, "last_resort"),
                                .probes = texts_of(document, "probes"),
                                .ports_only_probes = texts_of(document, "ports_only_probes"),
                                .has_ports_only_probes = has_field(document, "ports_only_probes"),
                                .black_box_probes = texts_of(document, "black_box_probes"),
                                .plusargs = texts_of(document, "plusargs"),
                                .verilator_flags = texts_of(document, "verilator_flags"),
                                .minimum_verilator = get_text(minimum, "version"),
                                .minimum_verilator_reason = get_text(minimum, "reason"),
                                .mutants = texts_of(document, "mutants"),
                                .mechanical_mutants = get_number(document, "mechanical_mutants"),
                                .signals = json_object_get(document, "signals"),
                                .waves = json_object_get(document, "waves"),
                                .timing_plusargs = json_object_get(document, "timing_plusargs"),
                                .document = document};
    static const char *const required[] = {"top", "probes", "driver"};
    if (!binding->reference && !has_field(document, "isa"))
        return fail(why, "\"isa\" is missing, and there is no \"reference\" to say it");
    for (size_t i = 0; i < COUNT_OF(required); i++)
        if (!has_field(document, required[i]))
            return fail(why, "\"%s\" is missing", required[i]);
    const isa *reference = binding->reference ? isa_load(binding->reference, why) : NULL;
    if ((binding->reference && !reference) ||
        !(binding->isa =
              isa_choose(json_string_value(json_object_get(document, "isa")), reference, why)))
        return false;
    if (!sv_is_identifier(binding->top))
        return fail(why, "the top is '%s', which is no module's name", binding->top);
    return strict_read(json_object_get(document, "strict"), &binding->strict, binding->strict_parts,
                       why) &&
           check_driver(binding, why) && read_names(binding, why) &&
           read_parameters(binding, why) && check_timing_plusargs(binding, why);
}

design_binding *binding_load(const design_options *options, failure *why) {
    json_t *document = load_extended(options->dut, ".", 0, why);
    if (!document)
        return NULL;
    override(document, options);
    design_binding *binding = allocate_zeroed(1, sizeof *binding);
    if (read_document(binding, document, why))
        return binding;
    fail(why, "%s: %s", options->dut, why->message);
    binding_free(binding);
    return NULL;
}

void binding_free(design_binding *binding) {
    if (!binding)
        return;
    string_list *lists[] = {
        &binding->sources, &binding->checkout_sources,  &binding->checkout_last_resort,
        &binding->probes,  &binding->ports_only_probes, &binding->black_box_probes,
        &binding->defines, &binding->plusargs,          &binding->verilator_flags,
        &binding->mutants};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        strings_free(lists[i]);
    parameters_free(&binding->parameters);
    free(binding->ties);
    json_decref(binding->document);
    free(binding);
}

bool binding_runs_testbench(const design_binding *binding) {
    return strcmp(binding->driver, "testbench") == 0;
}

bool binding_add_probes(const design_binding *binding, bool ports_only, string_list *files,
                        failure *why) {
    if (ports_only && !binding->has_ports_only_probes)
        return fail(why, "--ports-only: this design has no probe for its ports alone");
    char *package = installation_path(INSTALLED_RTL_BIND, "dpi/lockstep_pkg.sv", why);
    if (!package)
        return false;
    strings_take(files, package);
    strings_add_all(files, ports_only ? &binding->ports_only_probes : &binding->probes);
    return true;
}
