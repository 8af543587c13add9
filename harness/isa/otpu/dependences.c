#include "harness/isa/otpu/dependences.h"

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
    entry->done_cycle = retired->done_cycle;
    to->writes =
        reserve_array(to->writes, &to->write_capacity, from->write_count, sizeof *to->writes);
    to->reads = reserve_array(to->reads, &to->read_capacity, from->read_count, sizeof *to->reads);
    for (to->write_count = 0; to->write_count < from->write_count; to->write_count++)
        to->writes[to->write_count] = from->writes[to->write_count];
    for (to->read_count = 0; to->read_count < from->read_count; to->read_count++)
        to->reads[to->read_count] = from->reads[to->read_count];
}

void sample_dependences(lockstep_hits *hits, unsigned family, dependence_window *window,
                        const lockstep_retired *retired) {
    if (retired->unit > LOCKSTEP_COLLECTIVE)
        return;
    for (const earlier_instruction *older = window->entries;
         older < window->entries + DEPENDENCE_WINDOW; older++)
        for (unsigned kind = DEPENDENCE_RAW;
             older->done_cycle > retired->issue_cycle && kind <= DEPENDENCE_WAW; kind++) {
            lockstep_bin_at at = {kind, older->unit, retired->unit};
            if (!lockstep_was_hit(hits, family, at) &&
                depends(kind, &older->effects, retired->effects))
                lockstep_hit(hits, family, at);
        }
    remember(&window->entries[window->next++ % DEPENDENCE_WINDOW], retired);
}

void dependence_window_free(dependence_window *window) {
    for (unsigned i = 0; i < DEPENDENCE_WINDOW; i++)
        effects_free(&window->entries[i].effects);
}
