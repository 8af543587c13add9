// A byte memory of up to SPARSE_MOST_BYTES that costs only the pages written. Callers check bounds.
#ifndef SIM_SPARSE_MEMORY_H
#define SIM_SPARSE_MEMORY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { SPARSE_PAGE_BYTES = 4096 };

#define SPARSE_MOST_BYTES (UINT64_C(1) << 40)

typedef struct sparse_memory sparse_memory;

// Unwritten pages read as in `base`, which must outlive the result, or as zero if it is NULL.
sparse_memory *sparse_memory_create(const sparse_memory *base);
void sparse_memory_destroy(sparse_memory *memory);

void sparse_memory_read(const sparse_memory *memory, uint64_t address, void *bytes, size_t size);
void sparse_memory_write(sparse_memory *memory, uint64_t address, const void *bytes, size_t size);

// The bytes from `address` to the end of its page, valid until that page is next written.
const uint8_t *sparse_memory_view(const sparse_memory *memory, uint64_t address);

// Moves the page-aligned `*address` up to the next page written here or in the base:
//     for (uint64_t at = 0; sparse_memory_next_page(memory, &at); at += SPARSE_PAGE_BYTES)
bool sparse_memory_next_page(const sparse_memory *memory, uint64_t *address);

#endif
