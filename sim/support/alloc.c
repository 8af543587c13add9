#include "sim/support/alloc.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

_Noreturn void out_of_memory(void) {
    fputs("lockstep: out of memory\n", stderr);
    _Exit(2);
}

static void *required(void *allocation) {
    if (!allocation)
        out_of_memory();
    return allocation;
}

void *allocate_zeroed(size_t count, size_t size) {
    return required(calloc(count ? count : 1, size ? size : 1));
}

char *copy_string(const char *text) {
    return required(strdup(text));
}

char *format_string(const char *format, ...) {
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return required(length < 0 ? NULL : text);
}

void *enlarge_array(void *items, size_t *capacity, size_t needed, size_t size) {
    size_t doubled = *capacity ? 2 * *capacity : 8;
    *capacity = needed > doubled ? needed : doubled;
    return required(reallocarray(items, *capacity, size));
}

void buffer_append(byte_buffer *buffer, const void *bytes, size_t size) {
    if (size)
        memcpy(buffer_extend(buffer, size), bytes, size);
}

void buffer_print(byte_buffer *buffer, const char *format, ...) {
    for (size_t room = 64;;) {
        va_list arguments;
        va_start(arguments, format);
        int length = vsnprintf(buffer_extend(buffer, room), room, format, arguments);
        va_end(arguments);
        if (length < 0)
            out_of_memory();
        buffer->size -= room;
        if ((size_t)length < room) {
            buffer->size += (size_t)length;
            return;
        }
        room = (size_t)length + 1;
    }
}

void buffer_free(byte_buffer *buffer) {
    free(buffer->bytes);
    *buffer = (byte_buffer){0};
}
