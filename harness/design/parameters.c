#include "harness/design/parameters.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "harness/design/sv_tokens.h"
#include "harness/support/json_keys.h"
#include "harness/support/numbers.h"
#include "sim/support/alloc.h"

#define NO_SUCH_KEY UINT64_MAX

// A number, "KEY" or "KEY/DIVISOR".
static bool read_value(parameter_rule *rule, const json_t *value) {
    if (!json_is_string(value)) {
        rule->constant = (uint64_t)json_integer_value(value);
        return number_field.accepts(value);
    }
    char *divisor = rule->key = copy_string(json_string_value(value));
    strsep(&divisor, "/");
    return (!divisor || parse_number(divisor, &rule->divisor)) && rule->divisor;
}

// "KEY=NUMBER" or "KEY>NUMBER".
static bool read_condition(parameter_rule *rule, const char *condition) {
    size_t length = strcspn(condition, "=>");
    rule->condition_key = format_string("%.*s", (int)length, condition);
    rule->is_above = condition[length] == '>';
    return sv_is_identifier(rule->condition_key) && condition[length] &&
           parse_number(condition + length + 1, &rule->bound);
}

static bool read_group(parameter_rules *rules, json_t *group, const char *condition, failure *why) {
    const char *name;
    json_t *value;
    json_object_foreach(group, name, value) {
        rules->items =
            reserve_array(rules->items, &rules->capacity, rules->count + 1, sizeof *rules->items);
        parameter_rule *rule = &rules->items[rules->count++];
        *rule = (parameter_rule){.name = name, .divisor = 1};
        if (!sv_is_identifier(name))
            return fail(why, "'%s' cannot be a parameter's name", name);
        if (!read_value(rule, value))
            return fail(why,
                        "parameter %s must be a whole number, a configuration key or KEY/NUMBER",
                        name);
        if (condition && !read_condition(rule, condition))
            return fail(why, "the condition '%s' must be KEY=NUMBER or KEY>NUMBER", condition);
    }
    return true;
}

bool parameters_read(parameter_rules *rules, const json_t *binding, failure *why) {
    if (!read_group(rules, json_object_get(binding, "parameters"), NULL, why))
        return false;
    const char *condition;
    json_t *group;
    json_object_foreach(json_object_get(binding, "parameters_if"), condition, group) {
        if (!json_is_object(group))
            return fail(why, "\"parameters_if\": '%s' must hold an object of parameters",
                        condition);
        if (!read_group(rules, group, condition, why))
            return false;
    }
    return true;
}

void parameters_free(parameter_rules *rules) {
    for (size_t i = 0; i < rules->count; i++) {
        free(rules->items[i].key);
        free(rules->items[i].condition_key);
    }
    free(rules->items);
}

static bool holds(const parameter_rule *rule, const isa *set, const isa_config *config) {
    if (!rule->condition_key)
        return true;
    uint64_t value = config_get(set, config, rule->condition_key, NO_SUCH_KEY);
    return value != NO_SUCH_KEY && (rule->is_above ? value > rule->bound : value == rule->bound);
}

static bool is_set(const string_list *settings, const char *name) {
    for (size_t i = 0; i < settings->count; i++)
        if (starts_with(settings->items[i], name) && settings->items[i][strlen(name)] == '=')
            return true;
    return false;
}

bool parameters_evaluate(const parameter_rules *rules, const isa *set, const isa_config *config,
                         string_list *settings, failure *why) {
    for (size_t i = 0; i < rules->count; i++) {
        const parameter_rule *rule = &rules->items[i];
        if (!holds(rule, set, config) || is_set(settings, rule->name))
            continue;
        uint64_t value =
            rule->key ? config_get(set, config, rule->key, NO_SUCH_KEY) : rule->constant;
        if (value == NO_SUCH_KEY)
            return fail(why,
                        "parameter %s must be set from a configuration key of %s, and '%s' is none",
                        rule->name, set->name, rule->key);
        strings_take(settings, format_string("%s=%" PRIu64, rule->name, value / rule->divisor));
    }
    return true;
}
