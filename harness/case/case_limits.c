#include "harness/case/case_limits.h"

#include <inttypes.h>

uint64_t case_dram_bytes(const test_case *source) {
    unsigned space = source->isa->host_space;
    return space == ISA_NO_SPACE ? 0 : isa_extent(&source->config, space).columns;
}

bool case_accepts_words(const test_case *source, uint64_t count, failure *why) {
    for (unsigned slice = 0; slice < source->slice_count; slice++)
        count += source->slices[slice].word_count;
    return count <= CASE_MOST_WORDS ||
           fail(why, "the programs are past the limit of %d words", CASE_MOST_WORDS);
}

bool case_accepts_host_write(const test_case *source, lockstep_host_write write, failure *why) {
    size_t count = 1;
    for (unsigned slice = 0; slice < source->slice_count; slice++)
        count += source->slices[slice].host_write_count;
    if (count > CASE_MOST_HOST_WRITES)
        return fail(why, "past the limit of %d host writes", CASE_MOST_HOST_WRITES);
    if (write.cycle > INT64_MAX)
        return fail(why, "the cycle of a host write must be below 2^63");
    if (write.address % sizeof write.value || write.address >= case_dram_bytes(source))
        return fail(why,
                    "a host write to byte 0x%" PRIx64 " is not to a word of DRAM, which has "
                    "0x%" PRIx64 " bytes",
                    write.address, case_dram_bytes(source));
    return true;
}
