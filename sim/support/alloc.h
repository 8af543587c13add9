// Allocation that never returns NULL: out of memory ends the process with exit code 2.
#ifndef SIM_SUPPORT_ALLOC_H
#define SIM_SUPPORT_ALLOC_H

#include <stddef.h>
#include <stdint.h>

_Noreturn void out_of_memory(void);
__attribute__((returns_nonnull)) void *allocate_zeroed(size_t count, size_t size);
__attribute__((returns_nonnull)) char *copy_string(const char *text);
__attribute__((returns_nonnull, format(printf, 1, 2))) char *format_string(const char *format, ...);
__attribute__((returns_nonnull)) void *enlarge_array(void *items, size_t *capacity, size_t needed,
                                                     size_t size);

// Returns `items`, moved if need be, with room for `needed` of them. New room is not zeroed.
static inline void *reserve_array(void *items, size_t *capacity, size_t needed, size_t size) {
    return items && needed <= *capacity ? items : enlarge_array(items, capacity, needed, size);
}

typedef struct {
    uint8_t *bytes;
    size_t size, capacity;
} byte_buffer;

// Returns `size` new bytes at the end, valid until the buffer next grows.
static inline void *buffer_extend(byte_buffer *buffer, size_t size) {
    buffer->bytes = reserve_array(buffer->bytes, &buffer->capacity, buffer->size + size, 1);
    buffer->size += size;
    return buffer->bytes + buffer->size - size;
}

void buffer_append(byte_buffer *buffer, const void *bytes, size_t size);
// Appends text, without a NUL.
__attribute__((format(printf, 2, 3))) void buffer_print(byte_buffer *buffer, const char *format,
                                                        ...);
void buffer_free(byte_buffer *buffer);

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#endif
