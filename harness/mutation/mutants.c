#include "harness/mutation/mutants.h"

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

static bool check_edit(const json_t *edit, const json_t *mutant, failure *why) {
    if (!has_field(edit, "file") && !has_field(mutant, "file"))
        return fail(why, "\"file\" is missing");
    bool replaces = has_field(edit, "from"), inserts = has_field(edit, "after");
    return (replaces != inserts && replaces == has_field(edit, "to") &&
            inserts == has_field(edit, "insert")) ||
           fail(why, "expected either \"from\" and \"to\", or \"after\" and \"insert\"");
}

static bool check_mutant(const json_t *mutant, json_t *names, failure *why) {
    if (!fields_check(mutant, mutant_keys, why))
        return false;
    const char *name = get_text(mutant, "name");
    if (!*name || !*get_text(mutant, "description"))
        return fail(why, "\"name\" and \"description\" are required");
    if (json_object_get(names, name) || strcmp(name, "none") == 0)
        return fail(why, "its name is taken");
    json_object_set(names, name, json_true());
    const json_t *edits = json_object_get(mutant, "edits");
    if (!json_array_size(edits))
        return check_edit(mutant, mutant, why);
    if (has_field(mutant, "from") || has_field(mutant, "after"))
        return fail(why, "with \"edits\", every edit goes in that array");
    for (size_t i = 0; i < json_array_size(edits); i++) {
        const json_t *edit = json_array_get(edits, i);
        if (!fields_check(edit, mutant_keys + FIRST_EDIT_KEY, why) ||
            !check_edit(edit, mutant, why))
            return false;
    }
    return true;
}

static bool add_file(json_t *mutants, json_t *names, const char *path, failure *why) {
    json_t *array = text_file_read_json(path, USER_FILE_LIMIT, why);
    bool valid = array && (json_is_array(array) || fail(why, "%s: expected an array", path));
    for (size_t i = 0; valid && i < json_array_size(array); i++) {
        json_t *mutant = json_array_get(array, i);
        valid =
            check_mutant(mutant, names, why) || fail(why, "%s: mutant %zu, '%s': %s", path, i + 1,
                                                     get_text(mutant, "name"), why->message);
        json_array_append(mutants, mutant);
    }
    json_decref(array);
    return valid;
}

json_t *mutants_read(const design_binding *binding, failure *why) {
    json_t *mutants = json_array(), *names = json_object();
    bool valid = true;
    for (size_t i = 0; valid && i < binding->mutants.count; i++)
        valid = add_file(mutants, names, binding->mutants.items[i], why);
    json_decref(names);
    if (valid)
        return mutants;
    json_decref(mutants);
    return NULL;
}
