#include "harness/debug/rewrite/code.h"

#include <string.h>

uint32_t *code_add(byte_buffer *code, const isa *set) {
    size_t size = set->instruction_words * sizeof(uint32_t);
    return memset(buffer_extend(code, size), 0, size);
}

size_t code_length(const byte_buffer *code, const isa *set) {
    return code->size / sizeof(uint32_t) / set->instruction_words;
}

bool code_fits(const byte_buffer *code, const test_case *target) {
    return code->size / sizeof(uint32_t) <=
           config_get(target->isa, &target->config, "IMEM_WORDS", UINT64_MAX);
}

void code_append_to_case(const byte_buffer *code, test_case *target, unsigned slice) {
    case_append_words(target, slice, (const uint32_t *)code->bytes, code->size / sizeof(uint32_t));
}

uint32_t *case_instruction(test_case *source, size_t run, unsigned slice, size_t pc) {
    return source->slices[slice].words + source->runs[run].first_word[slice] +
           pc * source->isa->instruction_words;
}

size_t case_program_length(const test_case *source, size_t run, unsigned slice) {
    size_t word_count;
    case_program(source, run, slice, &word_count);
    return word_count / source->isa->instruction_words;
}

uint64_t case_instruction_count(const test_case *source) {
    uint64_t words = 0;
    for (unsigned slice = 0; slice < source->slice_count; slice++)
        words += source->slices[slice].word_count;
    return words / source->isa->instruction_words;
}

static void note_range(spare_dram *spare, element_range range) {
    if (range.space != spare->source->isa->host_space || !range.count)
        return;
    uint64_t first = range.address / spare->block_bytes;
    uint64_t last = (range.address + range.count - 1) / spare->block_bytes;
    element_map_fill(&spare->used_blocks, (element_range){range.slice, 0, first, last - first + 1},
                     1);
}

spare_dram spare_dram_start(const test_case *source) {
    enum { SMALLEST_BLOCK = 64 };
    spare_dram spare = {.source = source,
                        .block_bytes = config_get(source->isa, &source->config, "D", 1)};
    while (spare.block_bytes < SMALLEST_BLOCK)
        spare.block_bytes *= 2;
    for (unsigned slice = 0; slice < source->slice_count; slice++)
        for (size_t i = 0; i < source->slices[slice].host_write_count; i++)
            note_range(&spare, (element_range){slice, source->isa->host_space,
                                               source->slices[slice].host_writes[i].address,
                                               sizeof(uint32_t)});
    return spare;
}

void spare_dram_note(spare_dram *spare, unsigned slice, const effects *record) {
    element_range range;
    for (range_cursor at = {0}; next_read(record, slice, &at, &range);)
        note_range(spare, range);
    for (range_cursor at = {0}; next_write(record, slice, &at, &range);)
        note_range(spare, range);
}

bool spare_dram_claim(spare_dram *spare, unsigned slice, uint64_t size, uint32_t *address) {
    const test_case *source = spare->source;
    uint64_t end = config_get(source->isa, &source->config, "DRAM_BYTES", 0) / spare->block_bytes;
    uint64_t needed = larger((size + spare->block_bytes - 1) / spare->block_bytes, 1), found = 0;
    for (uint64_t block = spare->first_unclaimed[slice]; block < end; block++) {
        found = element_map_get(&spare->used_blocks, slice, 0, block) ? 0 : found + 1;
        if (found == needed) {
            spare->first_unclaimed[slice] = block + 1;
            *address = (uint32_t)((block + 1 - needed) * spare->block_bytes);
            return true;
        }
    }
    return false;
}

void spare_dram_free(spare_dram *spare) {
    element_map_clear(&spare->used_blocks);
}
