// Moves that simplify when a streamed program's instructions are offered and its results taken.
#include "harness/debug/rewrite/code.h"
#include "harness/debug/shrink/shrinker.h"

// Timing drawn from the seed goes by position, so dropping one instruction would move all the rest.
void shrink_by_pinning_timing(shrinker *self) {
    if (!self->best->isa->is_streamed || self->best->timing.profile == TIMING_PINNED)
        return;
    test_case *copy = case_copy(self->best);
    // A version 1 trace's timing cannot be pinned, but timing like it may do as well.
    if (copy->timing.profile == TIMING_PER_CYCLE)
        copy->timing.profile = TIMING_MIXED;
    case_pin_timing(copy, self->built.options.timing_seed.value);
    shrinker_try(self, copy);
}

static bool try_timing(shrinker *self, size_t index, lockstep_timing timing) {
    test_case *copy = case_copy(self->best);
    port_timing_set(&copy->timing, index, timing);
    return shrinker_try(self, copy);
}

static lockstep_timing timing_at(const shrinker *self, size_t index) {
    return port_timing_get(&self->best->timing, index);
}

// Sets each part to zero, or else halves it for as long as that fails alike.
static void shorten_parts(shrinker *self, size_t index) {
    static const size_t parts[] = {
        offsetof(lockstep_timing, gap), offsetof(lockstep_timing, has_idle_word),
        offsetof(lockstep_timing, stall_count), offsetof(lockstep_timing, tail),
        offsetof(lockstep_timing, reset_cycles)};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        for (uint32_t cut = UINT32_MAX; cut;) {
            lockstep_timing timing = timing_at(self, index);
            uint32_t *part = (uint32_t *)((char *)&timing + parts[i]);
            cut = (uint32_t)smaller(cut, *part);
            *part -= cut;
            if (cut && !try_timing(self, index, timing))
                cut /= 2;
        }
    }
    for (bool is_lighter = true; is_lighter && timing_at(self, index).stall_count > 1;) {
        lockstep_timing timing = timing_at(self, index);
        timing.stalls++;
        timing.stall_count--;
        is_lighter = try_timing(self, index, timing);
    }
}

void shrink_by_removing_waits(shrinker *self) {
    enum { LONGEST_EDITED_PROGRAM = 64 };
    if (self->best->timing.profile != TIMING_PINNED)
        return;
    size_t length = case_instruction_count(self->best);
    size_t least = length / LONGEST_EDITED_PROGRAM + 1;
    for (size_t size = length; size >= least && !shrinker_must_stop(self); size /= 2)
        for (size_t first = 0; first < length; first += size) {
            test_case *copy = case_copy(self->best);
            for (size_t i = first; i < smaller(first + size, length); i++)
                port_timing_set(&copy->timing, i, (lockstep_timing){0});
            shrinker_try(self, copy);
        }
    for (size_t i = 0; i < length && least == 1; i++)
        shorten_parts(self, i);
}
