// How a driver reads its case.
#include "harness/case/case.h"

static const test_case *case_of(const lockstep_drive *drive) {
    return drive->test_case;
}

const uint32_t *lockstep_drive_program(const lockstep_drive *drive, size_t run, unsigned slice,
                                       size_t *word_count) {
    return case_program(case_of(drive), run, slice, word_count);
}

const uint32_t *lockstep_drive_arguments(const lockstep_drive *drive, size_t run) {
    return case_of(drive)->runs[run].arguments;
}

uint64_t lockstep_drive_parameter(const lockstep_drive *drive, const char *name) {
    return config_get(case_of(drive)->isa, &case_of(drive)->config, name, 0);
}

int lockstep_drive_timing(const lockstep_drive *drive, size_t run, size_t index,
                          lockstep_timing *timing) {
    static lockstep_span drawn_stalls[MOST_DRAWN_STALLS];
    const test_case *source = case_of(drive);
    if (source->timing.profile == TIMING_PER_CYCLE)
        return 0;
    index += source->runs[run].first_word[0] / source->isa->instruction_words;
    *timing = index < source->slices[0].word_count / source->isa->instruction_words
                  ? case_timing(source, drive->timing_seed, index, drawn_stalls)
                  : (lockstep_timing){0};
    return 1;
}

unsigned lockstep_drive_instruction_words(const lockstep_drive *drive) {
    return case_of(drive)->isa->instruction_words;
}

const char *lockstep_drive_isa(const lockstep_drive *drive) {
    return case_of(drive)->isa->name;
}

const lockstep_host_write *lockstep_drive_host_writes(const lockstep_drive *drive, unsigned slice,
                                                      size_t *count) {
    *count = case_of(drive)->slices[slice].host_write_count;
    return case_of(drive)->slices[slice].host_writes;
}

const uint8_t *lockstep_drive_dram_page(const lockstep_drive *drive, unsigned slice,
                                        uint64_t address) {
    // A faulty design may ask for any address.
    return sparse_memory_view(case_of(drive)->slices[slice].dram,
                              (uint64_t)((uint32_t)address / SPARSE_PAGE_BYTES) *
                                  SPARSE_PAGE_BYTES);
}

int lockstep_drive_next_dram_page(const lockstep_drive *drive, unsigned slice, uint64_t *address) {
    return sparse_memory_next_page(case_of(drive)->slices[slice].dram, address);
}
