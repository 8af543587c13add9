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
