#include "harness/case/config.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "harness/support/numbers.h"
#include "sim/support/alloc.h"

static const config_key *find_key(const isa *set, const char *name) {
    for (unsigned i = 0; i < set->config_key_count; i++)
        if (strcasecmp(set->config_keys[i].name, name) == 0)
            return &set->config_keys[i];
    return NULL;
}

isa_config config_defaults(const isa *set) {
    isa_config config = {0};
    for (unsigned i = 0; i < set->config_key_count; i++)
        config.values[i] = set->config_keys[i].default_value;
    return config;
}

uint64_t config_get(const isa *set, const isa_config *config, const char *name, uint64_t absent) {
    const config_key *key = find_key(set, name);
    return key ? config->values[key - set->config_keys] : absent;
}

static bool fail_unknown_key(const isa *set, const char *name, failure *why) {
    fail(why, "unknown configuration key '%s'; %s has%s", name, set->name,
         set->config_key_count ? "" : " none");
    for (unsigned i = 0; i < set->config_key_count; i++)
        fail(why, "%s %s", why->message, set->config_keys[i].name);
    return false;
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

static bool set_from_text(const isa *set, isa_config *config, const char *name, const char *text,
                          failure *why) {
    uint64_t value = strcasecmp(text, "true") == 0 || strcasecmp(text, "on") == 0;
    if (!value && strcasecmp(text, "false") != 0 && strcasecmp(text, "off") != 0 &&
        !parse_number(text, &value))
        return fail(why, "%s is '%s', which is not a whole number, true or false", name, text);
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

json_t *config_to_json(const isa *set, const isa_config *config) {
    json_t *object = json_object();
    for (unsigned i = 0; i < set->config_key_count; i++)
        json_object_set_new(object, set->config_keys[i].name,
                            set->config_keys[i].is_flag
                                ? json_boolean(config->values[i])
                                : json_integer((json_int_t)config->values[i]));
    return object;
}
