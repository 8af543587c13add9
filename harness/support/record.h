// Structs that are stored as JSON objects. One table for each gives its writer, reader and
// destructor, so that a key is spelled once.
#ifndef HARNESS_SUPPORT_RECORD_H
#define HARNESS_SUPPORT_RECORD_H

#include <jansson.h>
#include <stddef.h>
#include <stdint.h>

#include "harness/support/failure.h"

// The C type of a member. A record owns all that it points to, and zero stands for null.
typedef enum {
    MEMBER_NUMBER,   // uint64_t
    MEMBER_OPTIONAL, // optional_number
    MEMBER_REAL,     // double
    MEMBER_FLAG,     // bool
    MEMBER_TEXT,     // char *
    MEMBER_TEXTS,    // string_list
    MEMBER_HEX,      // hex_value
    MEMBER_COUNTS,   // named_counts, stored as an object
    MEMBER_CHOICE,   // An enum, stored as one of `names`.
    MEMBER_JSON,     // json_t *, for what is only carried along.
    MEMBER_OTHERS,   // json_t *: an object with every key that no member has.
    MEMBER_INLINE,   // A struct of `layout`, whose keys stand among this record's own.
    MEMBER_RECORD,   // A pointer to a struct of `layout`.
    MEMBER_LIST      // LIST_OF a struct of `layout`.
} member_type;

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): tables give these by position.
typedef struct {
    const char *key;
    size_t offset;
    member_type type;
    const struct record_layout *layout;
    const char *const *names; // Ends with NULL.
    bool omit_empty;          // Leave the key out, rather than write null, false or [].
    bool null_if_empty;       // Write null for [].
} record_member;

typedef struct record_layout {
    size_t size;
    const record_member *members; // Ends with a zeroed one.
    bool is_tuple;                // Stored as an array, in the order of the members.
} record_layout;

// A row of `members` whose key is the member's name: MEMBER(shape, rows, MEMBER_NUMBER).
#define MEMBER(record, name, ...)                                                                  \
    { .key = #name, .offset = offsetof(record, name), .type = __VA_ARGS__ }

#define LAYOUT(record, rows)                                                                       \
    { .size = sizeof(record), .members = (rows) }

#define LIST_OF(item)                                                                              \
    struct {                                                                                       \
        item *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

// Returns a new zeroed item at the end of a LIST_OF, valid until the list next grows.
// NOLINTNEXTLINE(bugprone-sizeof-expression): the items may be pointers.
#define LIST_ADD(list) list_add((list), sizeof *(list)->items)
void *list_add(void *list, size_t item_size);

typedef struct {
    uint64_t bits;
    unsigned digits; // 0: no value.
} hex_value;

typedef struct {
    char *name;
    uint64_t count;
} named_count;

typedef LIST_OF(named_count) named_counts;

void counts_add(named_counts *counts, const char *name, uint64_t count); // Sums those of one name.
uint64_t counts_get(const named_counts *counts, const char *name);

json_t *record_to_json(const record_layout *layout, const void *record);
// Fills a zeroed record. An absent key is null; one of another type is an error that names it.
// Clear the record even after a failure.
bool record_from_json(const record_layout *layout, const json_t *object, void *record,
                      failure *why);
void record_clear(const record_layout *layout, void *record); // Frees the members, and zeroes it.

#endif
