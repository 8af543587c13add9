// A reference without its code, as JSON, so that a trace can be read where the model is absent.
#include <string.h>

#include "harness/isa/table.h"
#include "harness/support/json_fields.h"
#include "sim/support/alloc.h"

typedef enum { NUMBER, FLAG, TEXT, TEXTS, ARRAY, LIST } member_kind;

// A member of a public struct. An ARRAY lies within it; a LIST is pointed to, and ends with a
// zeroed entry. In either, an entry's first member is its name.
typedef struct member {
    const char *key;
    size_t offset, size;
    member_kind kind;
    const struct member *entry;
    size_t entry_size;
} member;

#define OF(type, name, ...)                                                                        \
    { #name, offsetof(type, name), sizeof(((type *)0)->name), .kind = __VA_ARGS__ }

static const member axis_members[] = {OF(lockstep_axis, name, TEXT),
                                      OF(lockstep_axis, size, NUMBER),
                                      OF(lockstep_axis, key, TEXT),
                                      {0}};

static const member space_members[] = {
    OF(lockstep_space, name, TEXT),
    OF(lockstep_space, bits, NUMBER),
    OF(lockstep_space, size, NUMBER),
    OF(lockstep_space, format, NUMBER),
    OF(lockstep_space, use, NUMBER),
    OF(lockstep_space, axes, ARRAY, axis_members, sizeof(lockstep_axis)),
    OF(lockstep_space, has_rows, FLAG),
    OF(lockstep_space, group, TEXT),
    OF(lockstep_space, owner, NUMBER),
    OF(lockstep_space, fixed_unit, NUMBER),
    {0}};

static const member key_members[] = {OF(lockstep_key, name, TEXT),
                                     OF(lockstep_key, default_value, NUMBER),
                                     OF(lockstep_key, minimum, NUMBER),
                                     OF(lockstep_key, maximum, NUMBER),
                                     OF(lockstep_key, is_flag, FLAG),
                                     OF(lockstep_key, choices, TEXTS),
                                     {0}};

static const member operand_members[] = {OF(lockstep_operand, name, TEXT),
                                         OF(lockstep_operand, field, NUMBER),
                                         OF(lockstep_operand, kind, NUMBER),
                                         OF(lockstep_operand, base, NUMBER),
                                         OF(lockstep_operand, space, NUMBER),
                                         OF(lockstep_operand, least, NUMBER),
                                         OF(lockstep_operand, most, NUMBER),
                                         OF(lockstep_operand, step, NUMBER),
                                         OF(lockstep_operand, default_value, NUMBER),
                                         OF(lockstep_operand, choices, TEXTS),
                                         OF(lockstep_operand, is_hex, FLAG),
                                         OF(lockstep_operand, is_kept, FLAG),
                                         OF(lockstep_operand, names_variant, FLAG),
                                         OF(lockstep_operand, is_optional, FLAG),
                                         {0}};

static const member form_members[] = {
    OF(lockstep_form, mnemonic, TEXT),
    OF(lockstep_form, pattern, NUMBER),
    OF(lockstep_form, mask, NUMBER),
    OF(lockstep_form, operands, ARRAY, operand_members, sizeof(lockstep_operand)),
    OF(lockstep_form, role, NUMBER),
    OF(lockstep_form, weight, NUMBER),
    OF(lockstep_form, is_never_drawn, FLAG),
    {0}};

// NOLINTBEGIN(bugprone-sizeof-expression): a LIST is a pointer.
static const member isa_members[] = {
    OF(lockstep_isa, name, TEXT),
    OF(lockstep_isa, extends, TEXT),
    OF(lockstep_isa, instruction_words, NUMBER),
    OF(lockstep_isa, spaces, LIST, space_members, sizeof(lockstep_space)),
    OF(lockstep_isa, forms, LIST, form_members, sizeof(lockstep_form)),
    OF(lockstep_isa, keys, LIST, key_members, sizeof(lockstep_key)),
    OF(lockstep_isa, units, TEXTS),
    OF(lockstep_isa, open_points, TEXTS),
    {0}};
// NOLINTEND(bugprone-sizeof-expression)

static json_t *write_object(const member *members, const char *record);

static json_t *write_entries(const member *each, const char *entries, size_t most) {
    json_t *list = json_array();
    for (size_t i = 0; i < most && *(const char *const *)entries; i++, entries += each->entry_size)
        json_array_append_new(list, write_object(each->entry, entries));
    return list;
}

// NULL for a member that is zero.
static json_t *write_member(const member *each, const char *place) {
    if (each->kind == ARRAY)
        return write_entries(each, place, each->size / each->entry_size);
    uint64_t number = 0;
    memcpy(&number, place, each->size);
    if (!number || each->kind <= FLAG)
        return !number ? NULL : each->kind == FLAG ? json_true() : json_integer((json_int_t)number);
    const char *target = *(const char *const *)place;
    if (each->kind != TEXTS)
        return each->kind == TEXT ? text_to_json(target) : write_entries(each, target, SIZE_MAX);
    json_t *list = json_array();
    for (const char *const *text = (const char *const *)target; *text; text++)
        json_array_append_new(list, text_to_json(*text));
    return list;
}

static json_t *write_object(const member *members, const char *record) {
    json_t *object = json_object();
    for (const member *each = members; each->key; each++)
        json_object_set_new(object, each->key, write_member(each, record + each->offset));
    return object;
}

json_t *isa_describe(const isa *set) {
    if (!set->reference)
        return NULL;
    lockstep_isa shown = set->public;
    shown.forms = set->own->forms;
    json_t *description = write_object(isa_members, (const char *)&shown);
    set_text(description, "path", set->reference);
    set_text(description, "hash", set->content_hash);
    json_object_set_new(description, "is_streamed", json_boolean(set->is_streamed));
    return description;
}

// Its texts point into `source`.
typedef struct described {
    isa set;
    lockstep_isa definition;
    json_t *source;
    bool is_good;
    failure why;
    struct described *next;
} described;

static void read_object(const member *members, const json_t *object, char *record);

// A value of the wrong type reads as zero, and isa_complete judges what comes of it.
static void read_member(const member *each, const json_t *value, char *place) {
    size_t count = json_array_size(value);
    if (each->kind <= FLAG) {
        json_int_t number = each->kind == FLAG ? json_is_true(value) : json_integer_value(value);
        memcpy(place, &number, each->size);
    } else if (each->kind == TEXT) {
        *(const char **)place = json_string_value(value);
    } else if (each->kind == TEXTS && count) {
        const char **texts = *(const char ***)place = allocate_zeroed(count + 1, sizeof *texts);
        for (size_t i = 0; i < count; i++)
            texts[i] = json_string_value(json_array_get(value, i));
    } else if (count) {
        enum { MOST_ENTRIES = 2048 };
        size_t room = each->kind == ARRAY ? each->size / each->entry_size : MOST_ENTRIES;
        count = count < room ? count : room;
        if (each->kind == LIST)
            place = *(char **)place = allocate_zeroed(count + 1, each->entry_size);
        for (size_t i = 0; i < count; i++)
            read_object(each->entry, json_array_get(value, i), place + i * each->entry_size);
    }
}

static void read_object(const member *members, const json_t *object, char *record) {
    for (const member *each = members; each->key; each++)
        read_member(each, json_object_get(object, each->key), record + each->offset);
}

void isa_read_definition(const json_t *object, lockstep_isa *definition) {
    read_object(isa_members, object, (char *)definition);
}

// Never called, since a machine of a description starts out failed.
static lockstep_status absent_step(lockstep_model *model) {
    (void)model;
    return LOCKSTEP_FAILED;
}

static void fill(described *self, const json_t *description) {
    self->source = json_deep_copy(description);
    self->definition =
        (lockstep_isa){LOCKSTEP_ISA_VERSION, .replaces_model = true, .step = absent_step};
    isa_read_definition(self->source, &self->definition);
    self->set = (isa){.reference = get_text(self->source, "path"),
                      .content_hash = get_text(self->source, "hash"),
                      .is_description = true};
    self->is_good = isa_complete(&self->set, &self->definition, &self->why) ||
                    fail(&self->why, "its description of the reference: %s", self->why.message);
    self->set.is_streamed = json_is_true(json_object_get(description, "is_streamed"));
}

const isa *isa_from_description(const json_t *description, failure *why) {
    static described *all;
    described *self = all;
    while (self && !json_equal(self->source, description))
        self = self->next;
    if (!self) {
        self = allocate_zeroed(1, sizeof *self);
        self->next = all;
        fill(all = self, description);
    }
    if (!self->is_good)
        *why = self->why;
    return self->is_good ? &self->set : NULL;
}
