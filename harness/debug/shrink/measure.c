#include "harness/debug/shrink/measure.h"

#include <zlib.h>

#include "harness/debug/rewrite/code.h"

typedef struct {
    const test_case *source;
    unsigned spaces;
    size_t run;
    element_map known;
    case_measure found;
} measuring;

static void count_races(measuring *self, const model_step *step) {
    const case_slice *slice = &self->source->slices[step->slice];
    unsigned space = self->source->isa->host_space;
    for (size_t i = step->host_writes_applied; i < slice->host_write_count; i++) {
        uint64_t address = slice->host_writes[i].address;
        self->found.host_races += effects_reads(step->effects, space, address, sizeof(uint32_t)) ||
                                  effects_writes(step->effects, space, address, sizeof(uint32_t));
    }
}

static void count_unwritten_reads(measuring *self, const model_step *step) {
    if (step->run != self->run)
        element_map_clear(&self->known);
    self->run = step->run;
    element_range range;
    for (range_cursor at = {0}; next_read(step->effects, step->slice, &at, &range);) {
        if (!(self->spaces >> range.space & 1))
            continue;
        for (uint64_t i = 0; i < range.count; i++)
            self->found.unwritten_reads[range.space] +=
                !element_map_get(&self->known, range.slice, range.space, range.address + i);
        element_map_fill(&self->known, range, 1);
    }
    for (range_cursor at = {0}; next_write(step->effects, step->slice, &at, &range);)
        if (self->spaces >> range.space & 1)
            element_map_fill(&self->known, range, 1);
}

static bool measure_step(void *context, const model_step *step) {
    measuring *self = context;
    self->found.weight[WEIGHT_ELEMENTS] += step->effects->data_size;
    if (step->instruction->role != ROLE_HOST_WAIT)
        count_races(self, step);
    count_unwritten_reads(self, step);
    return true;
}

static void mix(case_measure *found, uint64_t number) {
    found->fingerprint = (found->fingerprint ^ number) * 0x100000001b3 + 1;
}

static void weigh_slice(case_measure *found, const case_slice *slice) {
    for (size_t i = 0; i < slice->word_count; i++) {
        found->weight[WEIGHT_FIELDS] += slice->words[i];
        mix(found, slice->words[i]);
    }
    for (size_t i = 0; i < slice->host_write_count; i++) {
        found->weight[WEIGHT_DATA] += 1 + slice->host_writes[i].cycle;
        mix(found, slice->host_writes[i].cycle << 32 ^ slice->host_writes[i].address);
    }
    for (uint64_t at = 0; sparse_memory_next_page(slice->dram, &at); at += SPARSE_PAGE_BYTES) {
        const uint8_t *page = sparse_memory_view(slice->dram, at);
        for (size_t i = 0; i < SPARSE_PAGE_BYTES; i++)
            found->weight[WEIGHT_DATA] += page[i] != 0;
        mix(found, crc32(at, page, SPARSE_PAGE_BYTES));
    }
}

static void weigh_timing(case_measure *found, const test_case *candidate) {
    const port_timing *timing = &candidate->timing;
    mix(found, timing->profile);
    // Timing that is drawn anew for each program weighs more than any that is pinned.
    if (timing->profile != TIMING_PINNED)
        found->weight[WEIGHT_TIMING] = UINT64_MAX;
    for (size_t i = 0; i < smaller(timing->count, case_instruction_count(candidate)); i++) {
        lockstep_timing each = port_timing_get(timing, i);
        uint64_t weight = (uint64_t)each.gap + each.has_idle_word + each.tail + each.reset_cycles;
        for (uint32_t k = 0; k < each.stall_count; k++) {
            weight += each.stalls[k].cycles;
            mix(found, each.stalls[k].after);
        }
        found->weight[WEIGHT_TIMING] += weight;
        mix(found, weight ^ (uint64_t)each.gap << 32);
    }
}

case_measure measure_case(const test_case *candidate, uint64_t step_limit, unsigned spaces) {
    measuring self = {.source = candidate, .spaces = spaces};
    model_outcome outcome = model_walk(candidate, step_limit + 1, measure_step, &self);
    element_map_clear(&self.known);
    case_measure *found = &self.found;
    found->is_legal = outcome.ending == MODEL_HALTED && outcome.executed;
    found->open_points = isa_relies_on(candidate);
    weigh_timing(found, candidate);
    found->weight[WEIGHT_INSTRUCTIONS] =
        larger(outcome.executed, case_instruction_count(candidate));
    found->weight[WEIGHT_WRITTEN_OUT] = case_instruction_count(candidate) + candidate->run_count;
    for (unsigned slice = 0; slice < candidate->slice_count; slice++)
        weigh_slice(found, &candidate->slices[slice]);
    for (const case_run *run = candidate->runs; run < candidate->runs + candidate->run_count;
         run++) {
        mix(found, run->first_word[0]);
        for (size_t i = 0; i < CASE_ARGUMENTS; i++) {
            found->weight[WEIGHT_DATA] += run->arguments[i] != 0;
            mix(found, run->arguments[i]);
        }
    }
    return *found;
}

bool measure_is_lighter(const case_measure *a, const case_measure *b) {
    for (size_t i = 0; i < WEIGHT_COUNT; i++)
        if (a->weight[i] != b->weight[i])
            return a->weight[i] < b->weight[i];
    return false;
}
