#include "harness/case/port_timing.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "harness/case/case.h"
#include "harness/support/numbers.h"

#define BLANKS " \t\f\v"

const char *const timing_profile_names[] = {[TIMING_MIXED] = "mixed",
                                            [TIMING_FULL_SPEED] = "full-speed",
                                            [TIMING_LONG_WAITS] = "long-waits",
                                            [TIMING_PER_CYCLE] = "per-cycle",
                                            [TIMING_PINNED] = "pinned"};

void port_timing_copy(port_timing *target, const port_timing *source) {
    port_timing_free(target);
    for (size_t i = 0; i < source->count; i++)
        port_timing_set(target, i, source->pinned[i]);
    target->profile = source->profile;
}

void port_timing_free(port_timing *timing) {
    port_timing_remove(timing, 0, timing->count);
    free(timing->pinned);
    *timing = (port_timing){0};
}

lockstep_timing port_timing_get(const port_timing *timing, size_t index) {
    return index < timing->count ? timing->pinned[index] : (lockstep_timing){0};
}

void port_timing_set(port_timing *timing, size_t index, lockstep_timing value) {
    timing->profile = TIMING_PINNED;
    timing->pinned = reserve_array(timing->pinned, &timing->capacity, index + 1, sizeof value);
    while (timing->count <= index)
        timing->pinned[timing->count++] = (lockstep_timing){0};
    size_t size = value.stall_count * sizeof *value.stalls;
    value.stalls = size ? memcpy(allocate_zeroed(1, size), value.stalls, size) : NULL;
    free((void *)timing->pinned[index].stalls);
    timing->pinned[index] = value;
}

void port_timing_remove(port_timing *timing, size_t first, size_t count) {
    if (first >= timing->count)
        return;
    size_t end = first + smaller(count, timing->count - first);
    for (size_t i = first; i < end; i++)
        free((void *)timing->pinned[i].stalls);
    memmove(timing->pinned + first, timing->pinned + end,
            (timing->count - end) * sizeof *timing->pinned);
    timing->count -= end - first;
}

static size_t length_of(const test_case *source) {
    return source->slices[0].word_count / source->isa->instruction_words;
}

void case_print_timing(const test_case *source, byte_buffer *text) {
    for (size_t i = 0; i < smaller(source->timing.count, length_of(source)); i++) {
        const lockstep_timing *each = &source->timing.pinned[i];
        if (!each->gap && !each->has_idle_word && !each->stall_count && !each->tail &&
            !each->reset_cycles)
            continue;
        buffer_print(text, "%zu", i);
        if (each->gap)
            buffer_print(text, " gap=%" PRIu32, each->gap);
        if (each->has_idle_word)
            buffer_print(text, " idle=0x%08" PRIx32, each->idle_word);
        for (uint32_t k = 0; k < each->stall_count; k++)
            buffer_print(text, "%s%" PRIu32 "+%" PRIu32, k ? "," : " stall=", each->stalls[k].after,
                         each->stalls[k].cycles);
        if (each->tail)
            buffer_print(text, " tail=%" PRIu32, each->tail);
        if (each->reset_cycles)
            buffer_print(text, " reset=%" PRIu32, each->reset_cycles);
        buffer_print(text, "\n");
    }
}

static bool read_number(const char *text, uint32_t *value, failure *why) {
    uint64_t parsed;
    if (!parse_number(text, &parsed) || parsed > UINT32_MAX)
        return fail(why, "'%.80s' is not a whole number of 32 bits", text);
    *value = (uint32_t)parsed;
    return true;
}

static bool read_stalls(char *list, byte_buffer *stalls, failure *why) {
    for (uint64_t earliest = 0; list;) {
        char *cycles = strsep(&list, ","), *after = strsep(&cycles, "+");
        lockstep_span span;
        if (!cycles)
            return fail(why, "a stall is written AFTER+CYCLES, not '%.80s'", after);
        if (!read_number(after, &span.after, why) || !read_number(cycles, &span.cycles, why))
            return false;
        if (span.after < earliest)
            return fail(why, "the stall %s+%s begins before the one in front of it has ended",
                        after, cycles);
        earliest = (uint64_t)span.after + span.cycles;
        buffer_append(stalls, &span, sizeof span);
    }
    return true;
}

static bool read_fields(char *rest, lockstep_timing *timing, byte_buffer *stalls, failure *why) {
    static const char *const keys[] = {"gap", "idle", "tail", "reset", "stall"};
    uint32_t *const numbers[] = {&timing->gap, &timing->idle_word, &timing->tail,
                                 &timing->reset_cycles, NULL};
    unsigned seen = 0;
    for (char *value; (value = strtok_r(NULL, BLANKS, &rest));) {
        const char *key = strsep(&value, "=");
        size_t k = 0;
        while (k < COUNT_OF(keys) && strcasecmp(key, keys[k]) != 0)
            k++;
        if (k == COUNT_OF(keys) || !value)
            return fail(why, "expected gap=, idle=, stall=, tail= or reset=, not '%.80s'", key);
        if (seen >> k & 1)
            return fail(why, "%s is given twice", keys[k]);
        seen |= 1U << k;
        timing->has_idle_word |= numbers[k] == &timing->idle_word;
        if (!(numbers[k] ? read_number(value, numbers[k], why) : read_stalls(value, stalls, why)))
            return false;
    }
    return true;
}

bool port_timing_read_line(void *context, char *line, failure *why) {
    test_case *source = context;
    line[strcspn(line, "#;")] = 0;
    char *rest = strstr(line, "//");
    if (rest)
        *rest = 0;
    const char *first = strtok_r(line, BLANKS, &rest);
    uint32_t index = 0;
    if (!first || !read_number(first, &index, why))
        return !first;
    size_t length = length_of(source);
    if (index >= length)
        return fail(why, "there is no instruction %s: the program's %zu count from 0", first,
                    length);
    if (index < source->timing.count)
        return fail(why, "instruction %s is out of order, or has a line already", first);
    lockstep_timing timing = {0};
    byte_buffer stalls = {0};
    bool is_good = read_fields(rest, &timing, &stalls, why);
    timing.stalls = (const void *)stalls.bytes;
    timing.stall_count = (uint32_t)(stalls.size / sizeof *timing.stalls);
    if (is_good)
        port_timing_set(&source->timing, index, timing);
    buffer_free(&stalls);
    return is_good;
}
