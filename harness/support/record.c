#include "harness/support/record.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "harness/support/json_fields.h"
#include "harness/support/numbers.h"
#include "harness/support/string_list.h"
#include "sim/support/alloc.h"

typedef LIST_OF(char) any_list;

// Lists of different items are different types, so they are reached through memcpy.
static any_list list_at(const void *list) {
    any_list copy;
    memcpy(&copy, list, sizeof copy);
    return copy;
}

static void *pointer_at(const void *member) {
    void *pointer;
    memcpy(&pointer, member, sizeof pointer);
    return pointer;
}

void *list_add(void *list, size_t item_size) {
    any_list grown = list_at(list);
    grown.items = reserve_array(grown.items, &grown.capacity, ++grown.count, item_size);
    memcpy(list, &grown, sizeof grown);
    return memset(grown.items + (grown.count - 1) * item_size, 0, item_size);
}

static named_count *find_count(const named_counts *counts, const char *name) {
    for (size_t i = 0; i < counts->count; i++)
        if (strcmp(counts->items[i].name, name) == 0)
            return &counts->items[i];
    return NULL;
}

static void append_count(named_counts *counts, const char *name, uint64_t count) {
    *(named_count *)LIST_ADD(counts) = (named_count){copy_string(name), count};
}

void counts_add(named_counts *counts, const char *name, uint64_t count) {
    named_count *known = find_count(counts, name);
    if (known)
        known->count += count;
    else
        append_count(counts, name, count);
}

uint64_t counts_get(const named_counts *counts, const char *name) {
    const named_count *known = find_count(counts, name);
    return known ? known->count : 0;
}

static json_t *collection_to_json(const record_member *member, const void *at) {
    json_t *all = member->type == MEMBER_COUNTS ? json_object() : json_array();
    any_list list = list_at(at);
    for (size_t i = 0; i < list.count; i++) {
        if (member->type == MEMBER_COUNTS) {
            const named_count *each = ((const named_counts *)at)->items + i;
            set_number(all, each->name, each->count);
        } else {
            json_array_append_new(
                all, member->type == MEMBER_TEXTS
                         ? text_to_json(((const string_list *)at)->items[i])
                         : record_to_json(member->layout, list.items + i * member->layout->size));
        }
    }
    return all;
}

// NULL stands for null.
static json_t *member_to_json(const record_member *member, const void *at) {
    const optional_number *optional = at;
    const hex_value *hex = at;
    switch (member->type) {
    case MEMBER_NUMBER:
        return json_integer((json_int_t) * (const uint64_t *)at);
    case MEMBER_OPTIONAL:
        return optional->given ? json_integer((json_int_t)optional->value) : NULL;
    case MEMBER_REAL:
        return json_real(*(const double *)at);
    case MEMBER_FLAG:
        return json_boolean(*(const bool *)at);
    case MEMBER_TEXT:
        return text_to_json(pointer_at(at));
    case MEMBER_HEX:
        return hex->digits ? json_sprintf("0x%0*" PRIx64, (int)hex->digits, hex->bits) : NULL;
    case MEMBER_CHOICE:
        return json_string(member->names[*(const unsigned *)at]);
    case MEMBER_JSON:
    case MEMBER_OTHERS:
        return json_incref(pointer_at(at));
    case MEMBER_INLINE:
        return record_to_json(member->layout, at);
    case MEMBER_RECORD:
        return pointer_at(at) ? record_to_json(member->layout, pointer_at(at)) : NULL;
    default:
        return collection_to_json(member, at);
    }
}

static bool is_empty(const json_t *value) {
    return json_is_null(value) || json_is_false(value) ||
           (json_is_array(value) && !json_array_size(value));
}

json_t *record_to_json(const record_layout *layout, const void *record) {
    json_t *whole = layout->is_tuple ? json_array() : json_object();
    for (const record_member *member = layout->members; member->key; member++) {
        json_t *value = member_to_json(member, (const char *)record + member->offset);
        value = value ? value : json_null();
        if (layout->is_tuple)
            json_array_append(whole, value);
        else if (member->type == MEMBER_INLINE || member->type == MEMBER_OTHERS)
            json_object_update_missing(whole, value);
        else if (member->null_if_empty && is_empty(value))
            json_object_set(whole, member->key, json_null());
        else if (!member->omit_empty || !is_empty(value))
            json_object_set(whole, member->key, value);
        json_decref(value);
    }
    return whole;
}

static bool read_hex(const char *text, hex_value *hex) {
    if (!text || !starts_with(text, "0x"))
        return false;
    size_t digits = strspn(text + 2, "0123456789abcdef");
    *hex = (hex_value){strtoull(text, NULL, 16), (unsigned)digits};
    return digits && digits <= 16 && !text[2 + digits];
}

static bool read_choice(const char *text, const char *const *names, unsigned *choice) {
    for (*choice = 0; text && names[*choice]; ++*choice)
        if (strcmp(names[*choice], text) == 0)
            return true;
    *choice = 0;
    return false;
}

static bool read_counts(const json_t *object, named_counts *counts) {
    const char *name;
    const json_t *count;
    json_object_foreach((json_t *)object, name, count) {
        if (!json_is_integer(count))
            return false;
        append_count(counts, name, (uint64_t)json_integer_value(count));
    }
    return json_is_object(object);
}

static bool read_texts(const json_t *array, string_list *texts) {
    for (size_t i = 0; json_is_string(json_array_get(array, i)); i++)
        strings_add(texts, json_string_value(json_array_get(array, i)));
    return json_is_array(array) && texts->count == json_array_size(array);
}

static bool read_plain(const record_member *member, const json_t *value, void *at) {
    switch (member->type) {
    case MEMBER_NUMBER:
        *(uint64_t *)at = (uint64_t)json_integer_value(value);
        return json_is_integer(value);
    case MEMBER_OPTIONAL:
        *(optional_number *)at = known_number((uint64_t)json_integer_value(value));
        return json_is_integer(value);
    case MEMBER_REAL:
        *(double *)at = json_number_value(value);
        return json_is_number(value);
    case MEMBER_FLAG:
        *(bool *)at = json_is_true(value);
        return json_is_boolean(value);
    case MEMBER_TEXT:
        *(char **)at = json_is_string(value) ? copy_string(json_string_value(value)) : NULL;
        return json_is_string(value);
    case MEMBER_TEXTS:
        return read_texts(value, at);
    case MEMBER_HEX:
        return read_hex(json_string_value(value), at);
    case MEMBER_COUNTS:
        return read_counts(value, at);
    case MEMBER_CHOICE:
        return read_choice(json_string_value(value), member->names, at);
    case MEMBER_JSON:
        *(json_t **)at = json_deep_copy(value);
        return true;
    default:
        return false;
    }
}

static bool read_member(const record_member *member, const json_t *value, void *at, failure *why) {
    // No enum has a value for null.
    if ((!value || json_is_null(value)) && member->type != MEMBER_CHOICE)
        return true;
    bool is_read = true;
    if (member->type == MEMBER_RECORD) {
        void *inner = allocate_zeroed(1, member->layout->size);
        memcpy(at, &inner, sizeof inner);
        is_read = record_from_json(member->layout, value, inner, why);
    } else if (member->type == MEMBER_LIST && json_is_array(value)) {
        for (size_t i = 0; is_read && i < json_array_size(value); i++)
            is_read = record_from_json(member->layout, json_array_get(value, i),
                                       list_add(at, member->layout->size), why);
    } else if (!read_plain(member, value, at)) {
        return fail(why, "\"%s\" has no valid value", member->key);
    }
    return is_read || fail(why, "in \"%s\": %s", member->key, why->message);
}

static void drop_known_keys(const record_layout *layout, json_t *object) {
    for (const record_member *member = layout->members; member->key; member++)
        if (member->type == MEMBER_INLINE)
            drop_known_keys(member->layout, object);
        else if (member->type != MEMBER_OTHERS)
            json_object_del(object, member->key);
}

bool record_from_json(const record_layout *layout, const json_t *object, void *record,
                      failure *why) {
    if (layout->is_tuple ? !json_is_array(object) : !json_is_object(object))
        return fail(why, "not %s", layout->is_tuple ? "a list" : "an object");
    bool is_read = true;
    for (const record_member *member = layout->members; is_read && member->key; member++) {
        void *at = (char *)record + member->offset;
        if (member->type == MEMBER_OTHERS)
            drop_known_keys(layout, *(json_t **)at = json_copy((json_t *)object));
        else if (member->type == MEMBER_INLINE)
            is_read = record_from_json(member->layout, object, at, why);
        else
            is_read = read_member(member,
                                  layout->is_tuple
                                      ? json_array_get(object, (size_t)(member - layout->members))
                                      : json_object_get(object, member->key),
                                  at, why);
    }
    return is_read;
}

static void clear_member(const record_member *member, void *at) {
    switch (member->type) {
    case MEMBER_JSON:
    case MEMBER_OTHERS:
        json_decref(pointer_at(at));
        return;
    case MEMBER_TEXTS:
        strings_free(at);
        return;
    case MEMBER_INLINE: // It may be a part of the same struct, whose other members are still to
                        // come.
        for (const record_member *inner = member->layout->members; inner->key; inner++)
            clear_member(inner, (char *)at + inner->offset);
        return;
    case MEMBER_RECORD:
        if (pointer_at(at))
            record_clear(member->layout, pointer_at(at));
        break;
    case MEMBER_COUNTS:
        for (size_t i = 0; i < list_at(at).count; i++)
            free(((named_counts *)at)->items[i].name);
        break;
    case MEMBER_LIST:
        for (size_t i = 0; i < list_at(at).count; i++)
            record_clear(member->layout, list_at(at).items + i * member->layout->size);
        break;
    case MEMBER_TEXT:
        break;
    default:
        return;
    }
    free(pointer_at(at));
}

void record_clear(const record_layout *layout, void *record) {
    for (const record_member *member = layout->members; member->key; member++)
        clear_member(member, (char *)record + member->offset);
    memset(record, 0, layout->size);
}
