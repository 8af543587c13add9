#include "sim/sparse_memory.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "sim/support/alloc.h"

enum { FANOUT = 1024, TABLE_BYTES = FANOUT * SPARSE_PAGE_BYTES };
enum { SMALL_SLAB_BYTES = 64 << 10, SMALL_SLABS = 4, HUGE_SLAB_BYTES = 2 << 20 };

struct sparse_memory {
    const sparse_memory *base;
    uint8_t ***tables;
    size_t table_count;
    uint8_t **slabs; // Pages are cut from these, in order.
    size_t slab_count, slab_capacity;
    uint8_t *free_page, *slab_end;
};

static const uint8_t zero_page[SPARSE_PAGE_BYTES];

sparse_memory *sparse_memory_create(const sparse_memory *base) {
    sparse_memory *memory = allocate_zeroed(1, sizeof *memory);
    memory->base = base;
    return memory;
}

void sparse_memory_destroy(sparse_memory *memory) {
    if (!memory)
        return;
    for (size_t table = 0; table < memory->table_count; table++)
        free(memory->tables[table]);
    free(memory->tables);
    for (size_t slab = 0; slab < memory->slab_count; slab++)
        free(memory->slabs[slab]);
    free(memory->slabs);
    free(memory);
}

static uint8_t **own_table(const sparse_memory *memory, uint64_t address) {
    return address / TABLE_BYTES < memory->table_count ? memory->tables[address / TABLE_BYTES]
                                                       : NULL;
}

static const uint8_t *find_page(const sparse_memory *memory, uint64_t address) {
    for (; memory; memory = memory->base) {
        uint8_t **table = own_table(memory, address);
        if (table && table[address / SPARSE_PAGE_BYTES % FANOUT])
            return table[address / SPARSE_PAGE_BYTES % FANOUT];
    }
    return zero_page;
}

// A memory that keeps growing asks for huge pages, since page faults would dominate filling it.
static void add_slab(sparse_memory *memory) {
    bool is_huge = memory->slab_count >= SMALL_SLABS;
    size_t size = is_huge ? HUGE_SLAB_BYTES : SMALL_SLAB_BYTES;
    uint8_t *slab = aligned_alloc(is_huge ? size : SPARSE_PAGE_BYTES, size);
    if (!slab)
        out_of_memory();
    if (is_huge)
        madvise(slab, size, MADV_HUGEPAGE);
    memory->slabs = reserve_array(memory->slabs, &memory->slab_capacity, memory->slab_count + 1,
                                  sizeof *memory->slabs);
    memory->slabs[memory->slab_count++] = memory->free_page = slab;
    memory->slab_end = slab + size;
}

static uint8_t *allocate_page(sparse_memory *memory) {
    if (memory->free_page == memory->slab_end)
        add_slab(memory);
    memory->free_page += SPARSE_PAGE_BYTES;
    return memory->free_page - SPARSE_PAGE_BYTES;
}

static uint8_t *own_page(sparse_memory *memory, uint64_t address) {
    size_t had = memory->table_count;
    if (address / TABLE_BYTES >= had) {
        memory->tables = reserve_array(memory->tables, &memory->table_count,
                                       address / TABLE_BYTES + 1, sizeof *memory->tables);
        memset(memory->tables + had, 0, (memory->table_count - had) * sizeof *memory->tables);
    }
    uint8_t ***table = &memory->tables[address / TABLE_BYTES];
    if (!*table)
        *table = allocate_zeroed(FANOUT, sizeof **table);
    uint8_t **page = &(*table)[address / SPARSE_PAGE_BYTES % FANOUT];
    if (!*page)
        *page = memcpy(allocate_page(memory), find_page(memory->base, address), SPARSE_PAGE_BYTES);
    return *page;
}

static size_t within_page(uint64_t address, size_t size) {
    size_t room = SPARSE_PAGE_BYTES - address % SPARSE_PAGE_BYTES;
    return size < room ? size : room;
}

const uint8_t *sparse_memory_view(const sparse_memory *memory, uint64_t address) {
    return find_page(memory, address) + address % SPARSE_PAGE_BYTES;
}

// GCC would turn a memcpy of at most a page into `rep movs`, several times slower on AMD.
void sparse_memory_read(const sparse_memory *memory, uint64_t address, void *bytes, size_t size) {
    for (size_t done = 0, part; done < size; done += part, address += part) {
        part = within_page(address, size - done);
        memmove((uint8_t *)bytes + done, sparse_memory_view(memory, address), part);
    }
}

void sparse_memory_write(sparse_memory *memory, uint64_t address, const void *bytes, size_t size) {
    for (size_t done = 0, part; done < size; done += part, address += part) {
        part = within_page(address, size - done);
        memmove(own_page(memory, address) + address % SPARSE_PAGE_BYTES,
                (const uint8_t *)bytes + done, part);
    }
}

static bool has_table(const sparse_memory *memory, uint64_t address) {
    while (memory && !own_table(memory, address))
        memory = memory->base;
    return memory != NULL;
}

bool sparse_memory_next_page(const sparse_memory *memory, uint64_t *address) {
    size_t table_count = 0;
    for (const sparse_memory *layer = memory; layer; layer = layer->base)
        table_count = layer->table_count > table_count ? layer->table_count : table_count;
    while (*address / TABLE_BYTES < table_count) {
        if (!has_table(memory, *address))
            *address += TABLE_BYTES - *address % TABLE_BYTES;
        else if (find_page(memory, *address) == zero_page)
            *address += SPARSE_PAGE_BYTES;
        else
            return true;
    }
    return false;
}
