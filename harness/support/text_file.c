#include "harness/support/text_file.h"

#include <string.h>

#include "harness/support/files.h"

char *skip_byte_order_mark(char *text) {
    static const char mark[] = "\xef\xbb\xbf";
    return strncmp(text, mark, strlen(mark)) == 0 ? text + strlen(mark) : text;
}

char *text_file_read(const char *path, size_t size_limit, byte_buffer *storage, failure *why) {
    if (!file_read(path, size_limit, storage, why))
        return NULL;
    if (!memchr(storage->bytes, 0, storage->size))
        return skip_byte_order_mark((char *)storage->bytes);
    fail(why, "%s: holds a NUL byte, so it is binary or UTF-16; save it as UTF-8 text", path);
    return NULL;
}

bool text_file_read_lines(const char *path, size_t size_limit, line_reader read_line, void *context,
                          failure *why) {
    byte_buffer storage = {0};
    char *rest = text_file_read(path, size_limit, &storage, why);
    bool is_good = rest != NULL;
    for (size_t number = 1; is_good && *rest; number++) {
        char *line = rest, *end = line + strcspn(line, "\r\n");
        rest = end + (*end != 0) + (end[0] == '\r' && end[1] == '\n');
        *end = 0;
        is_good =
            read_line(context, line, why) || fail(why, "%s:%zu: %s", path, number, why->message);
    }
    buffer_free(&storage);
    return is_good;
}

json_t *text_file_read_json(const char *path, size_t size_limit, failure *why) {
    byte_buffer storage = {0};
    const char *text = text_file_read(path, size_limit, &storage, why);
    json_error_t error;
    json_t *value = text ? json_loads(text, JSON_REJECT_DUPLICATES, &error) : NULL;
    if (text && !value)
        fail(why, "%s:%d: %s", path, error.line, error.text);
    buffer_free(&storage);
    return value;
}

json_t *text_file_read_object(const char *path, size_t size_limit, failure *why) {
    json_t *object = text_file_read_json(path, size_limit, why);
    if (!object || json_is_object(object))
        return object;
    json_decref(object);
    fail(why, "%s: must hold a JSON object", path);
    return NULL;
}
