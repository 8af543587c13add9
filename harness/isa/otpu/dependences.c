#include "harness/isa/otpu/bins.h"
#include "harness/support/numbers.h"

#include "sim/effects.h"
#include "sim/support/alloc.h"

// Registers are the sequencer's business, and values that only pass by have no order.
static bool is_memory(unsigned space) {
    return space != LOCKSTEP_OTPU_REG && space != LOCKSTEP_OTPU_ACC;
}

static bool depends(unsigned kind, const effects *older, const effects *younger) {
    const effects *writer = kind == DEPENDENCE_WAR ? younger : older;
    const effects *other = kind == DEPENDENCE_WAR ? older : younger;
    for (size_t i = 0; i < writer->write_count; i++) {
        const effects_write *write = &writer->writes[i];
        if (is_memory(write->space) && (kind == DEPENDENCE_WAW ? effects_writes : effects_reads)(
                                           other, write->space, write->address, write->count))
            return true;
    }
    return false;
}

static void remember(earlier_instruction *entry, const lockstep_retired *retired) {
    const effects *from = retired->effects;
    effects *to = &entry->effects;
    entry->unit = retired->unit;
    entry->start_cycle = retired->start_cycle;
    entry->done_cycle = retired->done_cycle;
    to->writes =
        reserve_array(to->writes, &to->write_capacity, from->write_count, sizeof *to->writes);
    to->reads = reserve_array(to->reads, &to->read_capacity, from->read_count, sizeof *to->reads);
    for (to->write_count = 0; to->write_count < from->write_count; to->write_count++)
        to->writes[to->write_count] = from->writes[to->write_count];
    for (to->read_count = 0; to->read_count < from->read_count; to->read_count++)
        to->reads[to->read_count] = from->reads[to->read_count];
}

// Whether the older one writes the rest of a 32-byte beat in which one of these writes ends.
static void sample_neighbours(lockstep_hits *hits, const effects *older, const effects *younger) {
    const effects_write *write =
        younger->write_count ? younger->writes + younger->write_count - 1 : NULL;
    if (!write || (write->space != LOCKSTEP_OTPU_TMEM && write->space != LOCKSTEP_OTPU_DRAM))
        return;
    uint64_t beat = 32u / write->element_bytes, end = write->address + write->count;
    if (end % beat && effects_writes(older, write->space, end, beat - end % beat))
        lockstep_hit(hits, BINS_NEIGHBOUR, (lockstep_bin_at){write->space == LOCKSTEP_OTPU_DRAM});
}

static bool sample_pair(lockstep_hits *hits, const earlier_instruction *older,
                        const lockstep_retired *retired) {
    uint64_t delay = retired->issue_cycle - smaller(retired->issue_cycle, older->start_cycle);
    unsigned bucket = delay < 16 ? 0 : delay < 64 ? 1 : delay < 256 ? 2 : 3;
    bool is_dependent = false;
    for (unsigned kind = DEPENDENCE_RAW; kind <= DEPENDENCE_WAW; kind++) {
        if (!depends(kind, &older->effects, retired->effects))
            continue;
        lockstep_hit(hits, BINS_DEPENDENCE, (lockstep_bin_at){kind, older->unit, retired->unit});
        lockstep_hit(hits, BINS_DELAY, (lockstep_bin_at){kind, bucket});
        is_dependent = true;
    }
    if (!is_dependent)
        sample_neighbours(hits, &older->effects, retired->effects);
    return is_dependent;
}

void sample_dependences(lockstep_hits *hits, dependence_window *window,
                        const lockstep_retired *retired) {
    enum { MOST_IN_A_BIN = 5, MOST_ROWS = 64 };
    // Comparing two large tiles row by row would cost more than simulating them.
    if (retired->unit > LOCKSTEP_COLLECTIVE || retired->effects->write_count > MOST_ROWS)
        return;
    unsigned awaited = 0;
    for (const earlier_instruction *older = window->entries;
         older < window->entries + DEPENDENCE_WINDOW; older++)
        awaited += older->done_cycle > retired->issue_cycle && sample_pair(hits, older, retired);
    if (awaited >= 2)
        lockstep_hit(hits, BINS_SHARING,
                     (lockstep_bin_at){(unsigned)smaller(awaited, MOST_IN_A_BIN) - 2});
    remember(&window->entries[window->next++ % DEPENDENCE_WINDOW], retired);
}

void dependence_window_free(dependence_window *window) {
    for (unsigned i = 0; i < DEPENDENCE_WINDOW; i++)
        effects_free(&window->entries[i].effects);
}
