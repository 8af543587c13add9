#include "harness/isa/accumulators.h"

#include <string.h>

const char *const accumulator_signs[2] = {"positive", "negative"};
const char *const accumulator_widths[4] = {"to24bits", "to32bits", "to36bits", "wider"};

static void sample_one(lockstep_hits *hits, unsigned family, uint64_t bits) {
    int64_t value = (int64_t)(bits << 16) >> 16;
    int64_t magnitude = value < 0 ? ~value : value;
    unsigned width = magnitude >> 35 ? 3 : magnitude >> 31 ? 2 : magnitude >> 23 != 0;
    if (value)
        lockstep_hit(hits, family, (lockstep_bin_at){value < 0, width});
}

void sample_accumulators(lockstep_hits *hits, unsigned family, const effects *record,
                         unsigned space) {
    for (size_t i = 0; i < record->write_count; i++) {
        const effects_write *write = &record->writes[i];
        for (size_t element = 0; write->space == space && element < write->count; element++) {
            uint64_t bits;
            memcpy(&bits, record->data + write->offset + element * sizeof bits, sizeof bits);
            sample_one(hits, family, bits);
        }
    }
}
