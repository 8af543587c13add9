// Port timing from a testbench. The case is brought up to date in every cycle, since a trace may be
// saved in any.
#include <stdlib.h>

#include "harness/case/case.h"
#include "harness/support/numbers.h"

static uint32_t clamped(uint64_t cycles) {
    return (uint32_t)smaller(cycles, UINT32_MAX);
}

static lockstep_timing *entry(port_timing *timing, size_t index) {
    if (index >= timing->count)
        port_timing_set(timing, index, (lockstep_timing){0});
    return &timing->pinned[index];
}

static void add_stalled_cycle(lockstep_timing *last, size_t *capacity, uint32_t elapsed) {
    lockstep_span *stalls = (lockstep_span *)last->stalls;
    uint32_t count = last->stall_count;
    if (count && stalls[count - 1].after + stalls[count - 1].cycles == elapsed) {
        stalls[count - 1].cycles++;
        return;
    }
    if (count == *capacity || !stalls) {
        *capacity = 2 * (size_t)count + 1;
        if (!(stalls = reallocarray(stalls, *capacity, sizeof *stalls)))
            out_of_memory();
    }
    stalls[last->stall_count++] = (lockstep_span){elapsed, 1};
    last->stalls = stalls;
}

void case_record_ports(test_case *learned, uint64_t cycle, unsigned levels, uint32_t word) {
    port_timing *timing = &learned->timing;
    port_recorder *self = &timing->recorder;
    timing->profile = TIMING_PINNED;
    lockstep_timing *last = self->has_taken ? entry(timing, self->next - 1) : NULL;
    if (levels & LOCKSTEP_PORT_IN_RESET) {
        if (self->is_running && last)
            last->tail = clamped(cycle - self->origin + 1);
        if (self->is_running)
            self->origin = cycle;
        self->is_running = false;
        return;
    }
    if (!self->is_running) {
        if (last)
            last->reset_cycles = clamped(larger(cycle - self->origin, 1));
        last = NULL;
        *self = (port_recorder){.is_running = true,
                                .origin = cycle,
                                .next = learned->slices[0].word_count /
                                        learned->isa->instruction_words};
    }
    uint32_t elapsed = clamped(cycle - self->origin);
    bool is_offered = levels & LOCKSTEP_PORT_IS_VALID,
         is_taken = is_offered && levels & LOCKSTEP_PORT_IS_READY;
    if (last && elapsed < UINT32_MAX) {
        last->tail = is_taken ? 0 : elapsed + 1;
        if (!(levels & LOCKSTEP_PORT_TAKES_RESULT))
            add_stalled_cycle(last, &self->stall_capacity, elapsed);
        if (!is_offered && word != self->word) {
            last->has_idle_word = true;
            last->idle_word = word;
        }
    }
    if (is_offered && !self->is_offered)
        entry(timing, self->next)->gap = elapsed;
    self->is_offered = is_offered && !is_taken;
    if (is_taken)
        *self = (port_recorder){.is_running = true,
                                .has_taken = true,
                                .origin = cycle + 1,
                                .next = self->next + 1,
                                .word = word};
}
