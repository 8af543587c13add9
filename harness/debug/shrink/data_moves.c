// Moves that simplify what a program is given: arguments, host writes and the DRAM image.
#include <stdlib.h>
#include <string.h>

#include "harness/debug/element_map.h"
#include "harness/debug/shrink/shrinker.h"

// Zeroed operands only make a case easier to read, so they get a fixed share of the runs.
enum { MOST_OPERAND_TRIALS = 40 };

typedef struct {
    const test_case *whole;
    test_case *trimmed;
} trimming;

static bool copy_reads(void *context, const model_step *step) {
    const trimming *cases = context;
    element_range range;
    for (range_cursor at = {0}; next_read(step->effects, step->slice, &at, &range);)
        if (range.space == cases->whole->isa->host_space)
            case_copy_dram(cases->trimmed, cases->whole, range.slice, range.address, range.count);
    return true;
}

static test_case *without_unread_data(const shrinker *self) {
    trimming cases = {self->best, case_copy_without_dram(self->best)};
    model_walk(self->best, shrinker_instructions(self), copy_reads, &cases);
    return cases.trimmed;
}

static test_case *without_arguments(const test_case *source) {
    test_case *copy = case_copy(source);
    for (size_t run = 0; run < copy->run_count; run++)
        memset(copy->runs[run].arguments, 0, sizeof copy->runs[run].arguments);
    return copy;
}

static test_case *without_host_writes(const test_case *source, unsigned slice, size_t first,
                                      size_t end) {
    test_case *copy = case_copy(source);
    case_slice *from = &copy->slices[slice];
    memmove(from->host_writes + first, from->host_writes + end,
            (from->host_write_count - end) * sizeof *from->host_writes);
    from->host_write_count -= end - first;
    return copy;
}

static void drop_host_writes(shrinker *self, unsigned slice) {
    for (size_t size = self->best->slices[slice].host_write_count; size; size /= 2)
        for (size_t end = self->best->slices[slice].host_write_count, first;
             end && !shrinker_must_stop(self); end = first) {
            first = end - smaller(size, end);
            shrinker_try(self, without_host_writes(self->best, slice, first, end));
        }
}

// Keeps the gaps between the writes, so that no wait can miss a value that it saw before.
static test_case *with_earlier_host(const test_case *source, unsigned slice) {
    test_case *copy = case_copy(source);
    case_slice *to = &copy->slices[slice];
    uint64_t earliest = UINT64_MAX;
    for (size_t i = 0; i < to->host_write_count; i++)
        earliest = smaller(earliest, to->host_writes[i].cycle);
    for (size_t i = 0; i < to->host_write_count; i++)
        to->host_writes[i].cycle -= earliest / 2;
    return copy;
}

void shrink_by_clearing_inputs(shrinker *self) {
    if (self->best->isa->host_space == ISA_NO_SPACE)
        return;
    shrinker_try(self, without_unread_data(self));
    shrinker_try(self, without_arguments(self->best));
    for (unsigned slice = 0; slice < self->best->slice_count; slice++) {
        drop_host_writes(self, slice);
        while (shrinker_try(self, with_earlier_host(self->best, slice)))
            ;
    }
}

typedef struct {
    uint32_t *addresses;
    size_t count, capacity;
} word_list;

static void list_nonzero_words(const sparse_memory *dram, word_list *words) {
    words->count = 0;
    for (uint64_t page = 0; sparse_memory_next_page(dram, &page); page += SPARSE_PAGE_BYTES)
        for (uint64_t at = page; at < page + SPARSE_PAGE_BYTES; at += sizeof(uint32_t)) {
            if (memcmp(sparse_memory_view(dram, at), &(uint32_t){0}, sizeof(uint32_t)) == 0)
                continue;
            words->addresses = reserve_array(words->addresses, &words->capacity, words->count + 1,
                                             sizeof *words->addresses);
            words->addresses[words->count++] = (uint32_t)at;
        }
}

static void zero_words(shrinker *self, unsigned slice, const word_list *words, size_t size,
                       uint64_t last_trial) {
    for (size_t first = 0; first < words->count && self->trials < last_trial; first += size) {
        if (shrinker_must_stop(self))
            return;
        test_case *copy = case_copy(self->best);
        for (size_t i = first; i < smaller(first + size, words->count); i++)
            sparse_memory_write(copy->slices[slice].dram, words->addresses[i], &(uint32_t){0},
                                sizeof(uint32_t));
        shrinker_try(self, copy);
    }
}

void shrink_by_zeroing_operands(shrinker *self) {
    word_list words = {0};
    for (unsigned slice = 0; slice < self->best->slice_count; slice++) {
        uint64_t last_trial = self->trials + MOST_OPERAND_TRIALS;
        for (size_t size = SIZE_MAX; size > 1;) {
            list_nonzero_words(self->best->slices[slice].dram, &words);
            size = smaller(words.count, size - size / 2);
            zero_words(self, slice, &words, size, last_trial);
        }
    }
    free(words.addresses);
}
