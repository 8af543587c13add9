#include "harness/case/config.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "harness/isa/table.h"
#include "harness/support/numbers.h"
#include "sim/support/alloc.h"

static const config_key *find_key(const isa *set, const char *name) {
    for (unsigned i = 0; i < set->config_key_count; i++)
        if (strcasecmp(set->config_keys[i].name, name) == 0)
            return &set->config_keys[i];
    return NULL;
}

isa_config config_defaults(const isa *set) {
    isa_config config = {.isa = &set->public};
    for (unsigned i = 0; i < set->config_key_count; i++)
        config.values[i] = set->config_keys[i].default_value;
    return config;
}

bool config_has(const isa *set, const char *name) {
    return find_key(set, name);
}

uint64_t config_get(const isa *set, const isa_config *config, const char *name, uint64_t absent) {
    const config_key *key = find_key(set, name);
    return key ? config->values[key - set->config_keys] : absent;
}

static bool fail_unknown_key(const isa *set, const char *names, failure *why) {
    fail(why, "unknown configuration key%s '%.400s'; %s has%s", strstr(names, "', '") ? "s" : "",
         names, set->reference ? set->reference : set->name, set->config_key_count ? "" : " none");
    for (unsigned i = 0; i < set->config_key_count; i++)
        fail(why, "%s %s", why->message, set->config_keys[i].name);
    return !set->reference &&
           fail(why, "%s. For a model with other keys, use --reference", why->message);
}

bool config_set(const isa *set, isa_config *config, const char *name, uint64_t value,
                failure *why) {
    const config_key *key = find_key(set, name);
    if (!key)
        return fail_unknown_key(set, name, why);
    if (value < key->minimum || value > key->maximum)
        return fail(why, "%s is %" PRIu64 ", but must be from %" PRIu64 " to %" PRIu64, key->name,
                    value, key->minimum, key->maximum);
    config->values[key - set->config_keys] = value;
    return true;
}

static bool fail_value(const config_key *key, const char *text, failure *why) {
    fail(why, "%s is '%s', which is not %s", key->name, text,
         key->choices ? "one of" : "a whole number, true or false");
    for (const char *const *choice = key->choices; choice && *choice; choice++)
        fail(why, "%s '%s'", why->message, *choice);
    return false;
}

static bool set_from_text(const isa *set, isa_config *config, const char *name, const char *text,
                          failure *why) {
    const config_key *key = find_key(set, name);
    if (!key)
        return fail_unknown_key(set, name, why);
    for (unsigned i = 0; i < word_list_length(key->choices); i++)
        if (strcasecmp(key->choices[i], text) == 0)
            return config_set(set, config, name, i, why);
    uint64_t value = strcasecmp(text, "true") == 0 || strcasecmp(text, "on") == 0;
    if (!value && strcasecmp(text, "false") != 0 && strcasecmp(text, "off") != 0 &&
        !parse_number(text, &value))
        return fail_value(key, text, why);
    return config_set(set, config, name, value, why);
}

bool config_apply_overrides(const isa *set, isa_config *config, config_overrides overrides,
                            failure *why) {
    for (size_t i = 0; i < overrides.count; i++) {
        char *name = copy_string(overrides.items[i]), *value = name;
        strsep(&value, "=");
        bool applied =
            value ? set_from_text(set, config, name, value, why) : fail(why, "expected KEY=VALUE");
        free(name);
        if (!applied)
            return fail(why, "--set %s: %s", overrides.items[i], why->message);
    }
    return true;
}

bool config_apply_json(const isa *set, isa_config *config, const json_t *object, failure *why) {
    if (!json_is_object(object))
        return fail(why, "the configuration must be an object");
    const char *name;
    json_t *value;
    failure unknown = {0};
    json_object_foreach((json_t *)object, name, value) {
        if (!find_key(set, name))
            fail(&unknown, "%s%s%s", unknown.message, unknown.exit_code ? "', '" : "", name);
    }
    if (unknown.exit_code)
        return fail_unknown_key(set, unknown.message, why);
    json_object_foreach((json_t *)object, name, value) {
        char *text = json_is_string(value) ? copy_string(json_string_value(value))
                                           : json_dumps(value, JSON_ENCODE_ANY);
        bool applied = set_from_text(set, config, name, text, why);
        free(text);
        if (!applied)
            return false;
    }
    return true;
}

static json_t *value_to_json(const config_key *key, uint64_t value) {
    if (value < word_list_length(key->choices))
        return json_string(key->choices[value]);
    return key->is_flag ? json_boolean(value) : json_integer((json_int_t)value);
}

json_t *config_to_json(const isa *set, const isa_config *config) {
    json_t *object = json_object();
    for (unsigned i = 0; i < set->config_key_count; i++)
        json_object_set_new(object, set->config_keys[i].name,
                            value_to_json(&set->config_keys[i], config->values[i]));
    return object;
}
