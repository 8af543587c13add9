#include "harness/mutation/mutants.h"

#include <stdlib.h>
#include <string.h>

#include "harness/support/json_fields.h"
#include "harness/support/json_keys.h"
#include "harness/support/text_file.h"

// An edit has the keys from "file" on.
enum { FIRST_EDIT_KEY = 6 };
static const field mutant_keys[] = {{"name", &text_field},
                                    {"description", &string_field},
                                    {"kind", &text_field},
                                    {"space", &text_field},
                                    {"set", &object_field},
                                    {"edits", &objects_field},
                                    {"file", &text_field},
                                    {"in", &text_field},
                                    {"from", &text_field},
                                    {"to", &string_field},
                                    {"after", &text_field},
                                    {"insert", &text_field},
                                    {0}};

static const record_member rule_members[] = {MEMBER(mutant_rule, file, MEMBER_TEXT),
                                             MEMBER(mutant_rule, in, MEMBER_TEXT),
                                             MEMBER(mutant_rule, from, MEMBER_TEXT),
                                             MEMBER(mutant_rule, to, MEMBER_TEXT),
                                             MEMBER(mutant_rule, after, MEMBER_TEXT),
                                             MEMBER(mutant_rule, insert, MEMBER_TEXT),
                                             {0}};
static const record_layout rule_layout = LAYOUT(mutant_rule, rule_members);

static const record_member mutant_members[] = {MEMBER(mutant, name, MEMBER_TEXT),
                                               MEMBER(mutant, description, MEMBER_TEXT),
                                               MEMBER(mutant, kind, MEMBER_TEXT),
                                               MEMBER(mutant, space, MEMBER_TEXT),
                                               MEMBER(mutant, set, MEMBER_JSON),
                                               MEMBER(mutant, rule, MEMBER_INLINE, &rule_layout),
                                               MEMBER(mutant, edits, MEMBER_LIST, &rule_layout),
                                               {0}};
static const record_layout mutant_layout = LAYOUT(mutant, mutant_members);

static bool check_rule(const mutant_rule *rule, const mutant *bug, failure *why) {
    if (!rule->file && !bug->rule.file)
        return fail(why, "\"file\" is missing");
    return (!rule->from != !rule->after && !rule->from == !rule->to &&
            !rule->after == !rule->insert) ||
           fail(why, "expected either \"from\" and \"to\", or \"after\" and \"insert\"");
}

static bool add_mutant(mutant_list *mutants, const json_t *object, failure *why) {
    mutant *bug = LIST_ADD(mutants);
    if (!fields_check(object, mutant_keys, why) ||
        !record_from_json(&mutant_layout, object, bug, why))
        return false;
    if (!bug->name || !*text_or_empty(bug->description))
        return fail(why, "\"name\" and \"description\" are required");
    if (mutants_find(mutants, bug->name) != bug || strcmp(bug->name, "none") == 0)
        return fail(why, "its name is taken");
    if (!bug->edits.count)
        return check_rule(&bug->rule, bug, why);
    if (bug->rule.from || bug->rule.after)
        return fail(why, "with \"edits\", every edit goes in that array");
    for (size_t i = 0; i < bug->edits.count; i++)
        if (!fields_check(json_array_get(json_object_get(object, "edits"), i),
                          mutant_keys + FIRST_EDIT_KEY, why) ||
            !check_rule(&bug->edits.items[i], bug, why))
            return false;
    return true;
}

static bool add_file(mutant_list *mutants, const char *path, failure *why) {
    json_t *array = text_file_read_json(path, USER_FILE_LIMIT, why);
    bool valid = array && (json_is_array(array) || fail(why, "%s: expected an array", path));
    for (size_t i = 0; valid && i < json_array_size(array); i++) {
        const json_t *object = json_array_get(array, i);
        valid =
            add_mutant(mutants, object, why) || fail(why, "%s: mutant %zu, '%s': %s", path, i + 1,
                                                     get_text(object, "name"), why->message);
    }
    json_decref(array);
    return valid;
}

bool mutants_read(const design_binding *binding, mutant_list *mutants, failure *why) {
    for (size_t i = 0; i < binding->mutants.count; i++)
        if (!add_file(mutants, binding->mutants.items[i], why))
            return false;
    return true;
}

const mutant *mutants_find(const mutant_list *mutants, const char *name) {
    for (size_t i = 0; i < mutants->count; i++)
        if (strcmp(mutants->items[i].name, name) == 0)
            return &mutants->items[i];
    return NULL;
}

void mutants_truncate(mutant_list *mutants, size_t count) {
    while (mutants->count > count)
        record_clear(&mutant_layout, &mutants->items[--mutants->count]);
}

void mutants_free(mutant_list *mutants) {
    mutants_truncate(mutants, 0);
    free(mutants->items);
}
