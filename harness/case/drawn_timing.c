// Port timing from a seed. An instruction's depends only on its position, so a prefix of a program
// runs as it did in the whole.
#include "harness/case/case.h"
#include "harness/support/numbers.h"
#include "harness/support/rng.h"

enum {
    SPELL_LENGTH = 48,  // Instructions that share their rates of gaps and stalls.
    RESULT_CYCLES = 36, // Stalls are spread over this many ready cycles after an instruction.
    COMMON_WAIT_BITS = 11,
    LONGEST_WAIT_BITS = 17
};

static rng stream_of(uint64_t seed, uint64_t position) {
    rng outer = {seed}, inner = {rng_next(&outer) ^ position};
    return (rng){rng_next(&inner)};
}

// Some bugs need transfers back to back, and others a full queue.
static uint32_t draw_rate(rng *spell) {
    static const uint32_t percentages[] = {0, 0, 0, 10, 10, 25, 25, 60};
    return percentages[rng_below(spell, COUNT_OF(percentages))];
}

// Takes a counter of any width to its limit. Past 2^10 cycles, each width gets an equal share of
// the time. Some waits end just where a counter wraps, give or take an instruction's own cycles.
static uint32_t long_wait(rng *random) {
    unsigned bits = rng_between(random, 5, COMMON_WAIT_BITS);
    while (bits >= COMMON_WAIT_BITS && bits < LONGEST_WAIT_BITS && rng_percent(random, 50))
        bits++;
    uint32_t least = 1U << (bits - 1);
    if (rng_percent(random, 30))
        return least - 2 + rng_below(random, rng_percent(random, 70) ? 6 : 24);
    return least + rng_below(random, least);
}

static uint32_t short_wait(rng *random, uint32_t rate) {
    if (rate && rng_below(random, 256) == 0)
        return rng_between(random, 4, 64);
    uint32_t cycles = 0;
    while (rng_percent(random, rate))
        cycles++;
    return cycles;
}

static uint32_t draw_gap(rng *random, uint32_t rate, bool waits_long) {
    if (waits_long && rng_percent(random, 6))
        return long_wait(random);
    // A gap counts from the last instruction's start, so only one this long outlasts its results.
    if (rate && rng_percent(random, 6))
        return rng_between(random, 1, RESULT_CYCLES);
    return short_wait(random, rate);
}

static uint32_t draw_stalls(rng *random, uint32_t rate, bool waits_long, lockstep_span *stalls) {
    uint32_t long_one = RESULT_CYCLES, count = 0;
    if (waits_long && rng_percent(random, 60))
        long_one = rng_below(random, rng_percent(random, 80) ? RESULT_CYCLES / 2 : RESULT_CYCLES);
    for (uint32_t k = 0, at = 0; (rate || waits_long) && k < RESULT_CYCLES; k++, at++) {
        uint32_t cycles = k == long_one ? long_wait(random) : short_wait(random, rate);
        if (cycles && count < MOST_DRAWN_STALLS) {
            stalls[count++] = (lockstep_span){at, cycles};
            at += cycles;
        }
    }
    return count;
}

static bool is_before_reset(const test_case *source, size_t index) {
    size_t next_word = (index + 1) * source->isa->instruction_words, low = 1;
    for (size_t high = source->run_count; low < high;) {
        size_t middle = (low + high) / 2;
        if (source->runs[middle].first_word[0] < next_word)
            low = middle + 1;
        else
            high = middle;
    }
    return low < source->run_count && source->runs[low].first_word[0] == next_word;
}

// A design that ignores `valid` shows it soonest on a word that means something.
static uint32_t draw_idle_word(rng *random, const test_case *source, size_t index) {
    size_t recent = index - rng_below(random, (uint32_t)smaller(index + 1, 8));
    return rng_percent(random, 40)
               ? (uint32_t)rng_next(random)
               : source->slices[0].words[recent * source->isa->instruction_words];
}

lockstep_timing case_timing(const test_case *source, uint64_t timing_seed, size_t index,
                            lockstep_span storage[MOST_DRAWN_STALLS]) {
    timing_profile profile = source->timing.profile;
    if (profile == TIMING_PINNED || profile == TIMING_FULL_SPEED)
        return port_timing_get(&source->timing, index);
    rng spell = stream_of(~timing_seed, index / SPELL_LENGTH),
        random = stream_of(timing_seed, index);
    bool waits_long = profile == TIMING_LONG_WAITS;
    lockstep_timing timing = {.stalls = storage};
    timing.gap = draw_gap(&random, draw_rate(&spell), waits_long);
    timing.stall_count = draw_stalls(&random, draw_rate(&spell), waits_long, storage);
    timing.has_idle_word = rng_percent(&random, 70);
    if (timing.has_idle_word)
        timing.idle_word = draw_idle_word(&random, source, index);
    // Half of the resets do not wait for the design to finish.
    if (is_before_reset(source, index) && rng_percent(&random, 50))
        timing.tail = rng_between(&random, 1, RESULT_CYCLES / 2);
    return timing;
}

bool case_pin_timing(test_case *source, uint64_t timing_seed) {
    if (!source->isa->is_streamed || source->timing.profile == TIMING_PER_CYCLE)
        return false;
    port_timing pinned = {.profile = TIMING_PINNED};
    for (size_t i = 0; i < source->slices[0].word_count / source->isa->instruction_words; i++) {
        lockstep_span storage[MOST_DRAWN_STALLS];
        port_timing_set(&pinned, i, case_timing(source, timing_seed, i, storage));
    }
    port_timing_free(&source->timing);
    source->timing = pinned;
    return true;
}
