#include "harness/fuzz/tests/mutate.h"

#include <ctype.h>
#include <inttypes.h>

#include "harness/support/numbers.h"
#include "harness/support/tests/scratch.h"

static const char *const tokens[] = {
    "\n", "\r", " ",   "/*",   "*/",    "//",    "#",   "@",     "_",     "-",     "\"",   "=",
    "+",  "$",  "${",  "0x",   "r15",   "nan",   "%s",  "\xff",  "`",     "-f ",   "\\",   ",",
    "..", "/",  "end", "halt", "begin", "reset", "npu", "error", "stall", "value", "tmem", "run"};

static size_t index_below(rng *random, size_t count) {
    return rng_below(random, (uint32_t)count);
}

static const char *any_token(rng *random) {
    return tokens[index_below(random, COUNT_OF(tokens))];
}

// Small, or beside a power of two.
static uint64_t edge_number(rng *random) {
    static const unsigned powers[] = {5, 8, 12, 16, 20, 24, 31, 32, 48, 63};
    if (rng_percent(random, 50))
        return rng_below(random, 20) - (uint64_t)1;
    uint64_t power = 1ull << powers[index_below(random, COUNT_OF(powers))];
    return power + rng_below(random, 3) - 1;
}

static void splice(byte_buffer *bytes, size_t at, size_t removed, const void *added, size_t size) {
    byte_buffer spliced = {0};
    buffer_append(&spliced, bytes->bytes, at);
    buffer_append(&spliced, added, size);
    buffer_append(&spliced, bytes->bytes + at + removed, bytes->size - at - removed);
    buffer_free(bytes);
    *bytes = spliced;
}

typedef struct {
    size_t at, size;
} stretch;

static int is_in_line(int character) {
    return character != '\n';
}

// A run of characters that belong, with the one after it if `with_end`.
static stretch any_stretch(rng *random, const byte_buffer *bytes, int (*belongs)(int),
                           bool with_end) {
    size_t first = index_below(random, bytes->size), end = first;
    while (first && belongs(bytes->bytes[first - 1]))
        first--;
    while (end < bytes->size && belongs(bytes->bytes[end]))
        end++;
    return (stretch){first, smaller(end + with_end, bytes->size) - first};
}

// A copy under the other's first field, which keeps a log's cycles in order.
static void copy_line(rng *random, byte_buffer *bytes, stretch line) {
    stretch other = any_stretch(random, bytes, is_in_line, true);
    byte_buffer copy = {0};
    for (size_t i = 0; i < other.size && isdigit(bytes->bytes[other.at + i]); i++)
        buffer_append(&copy, &bytes->bytes[other.at + i], 1);
    for (; line.size && isdigit(bytes->bytes[line.at]); line.size--)
        line.at++;
    buffer_append(&copy, bytes->bytes + line.at, line.size);
    splice(bytes, other.at, 0, copy.bytes, copy.size);
    buffer_free(&copy);
}

static void mutate_once(rng *random, byte_buffer *bytes) {
    stretch word = any_stretch(random, bytes, isalnum, false);
    stretch line = any_stretch(random, bytes, is_in_line, true);
    size_t at = index_below(random, bytes->size);
    const char *token = any_token(random);
    char number[24];
    snprintf(number, sizeof number, "%" PRIu64, edge_number(random));
    uint32_t choice = rng_below(random, 100);
    if (choice < 35)
        splice(bytes, word.at, word.size, number, strlen(number));
    else if (choice < 50)
        splice(bytes, line.at, line.size, NULL, 0);
    else if (choice < 70)
        copy_line(random, bytes, line);
    else if (choice < 85)
        bytes->bytes[at] ^= (uint8_t)(1u << rng_below(random, 8));
    else if (choice < 97)
        splice(bytes, word.at, rng_percent(random, 50) ? word.size : 0, token, strlen(token));
    else
        bytes->size = at;
}

void mutate_bytes(rng *random, byte_buffer *bytes) {
    for (bool again = true; again && bytes->size; again = rng_percent(random, 50))
        mutate_once(random, bytes);
}

void mutate_file(rng *random, const char *path) {
    failure why;
    byte_buffer bytes = {0};
    if (!file_read(path, SIZE_MAX, &bytes, &why))
        return;
    mutate_bytes(random, &bytes);
    assert_true(file_replace_with_buffer(path, &bytes, &why));
}

void mutate_words(rng *random, uint32_t *words, size_t count) {
    for (bool again = true; again && count; again = rng_percent(random, 70)) {
        uint32_t *word = &words[index_below(random, count)], choice = rng_below(random, 3);
        if (choice == 0)
            *word ^= 1u << rng_below(random, 32);
        else
            *word = (uint32_t)(choice == 1 ? edge_number(random) : rng_next(random));
    }
}

static json_t *any_value(rng *random) {
    json_t *(*const plain[])(void) = {json_null, json_true, json_array, json_object};
    if (rng_percent(random, 60))
        return json_integer((json_int_t)edge_number(random));
    json_t *text = rng_percent(random, 40) ? json_string(any_token(random)) : NULL;
    return text ? text : plain[index_below(random, COUNT_OF(plain))]();
}

static void mutate_member(rng *random, json_t *container) {
    size_t count = json_object_size(container) + json_array_size(container);
    size_t position = index_below(random, count);
    void *member = json_object_iter(container);
    for (size_t i = 0; member && i < position; i++)
        member = json_object_iter_next(container, member);
    json_t *child = member ? json_object_iter_value(member) : json_array_get(container, position);
    if (json_object_size(child) + json_array_size(child) && rng_percent(random, 85))
        mutate_member(random, child);
    else if (member)
        json_object_iter_set_new(container, member, any_value(random));
    else
        json_array_set_new(container, position, any_value(random));
}

void mutate_json(rng *random, json_t *container) {
    do
        mutate_member(random, container);
    while (rng_percent(random, 60));
}

void mutate_json_file(rng *random, const char *path) {
    json_t *value = json_load_file(path, 0, NULL);
    assert_non_null(value);
    mutate_json(random, value);
    assert_int_equal(json_dump_file(value, path, JSON_INDENT(1)), 0);
    json_decref(value);
    if (rng_percent(random, 20))
        mutate_file(random, path);
}
