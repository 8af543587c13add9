#include "harness/coverage/dependences.h"

#include "sim/effects.h"
#include "sim/support/alloc.h"

// Registers are the sequencer's business, and values that only pass by have no order.
static bool is_memory(const isa *set, unsigned space) {
    return space != set->register_space && set->spaces[space].is_stored;
}

static bool depends(const isa *set, unsigned kind, const effects *older, const effects *younger) {
    const effects *writer = kind == DEPENDENCE_WAR ? younger : older;
    const effects *other = kind == DEPENDENCE_WAR ? older : younger;
    for (size_t i = 0; i < writer->write_count; i++) {
        const effects_write *write = &writer->writes[i];
        if (is_memory(set, write->space) &&
            (kind == DEPENDENCE_WAW ? effects_writes : effects_reads)(other, write->space,
                                                                      write->address, write->count))
            return true;
    }
    return false;
}

static void remember(timed_instruction *entry, const timed_instruction *retired) {
    const effects *from = &retired->effects;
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

void sample_dependences(bin_set *hits, unsigned family, dependence_window *window,
                        const timed_instruction *retired) {
    const isa *set = hits->catalog->isa;
    if (retired->unit >= set->unit_count)
        return;
    for (const timed_instruction *older = window->entries;
         older < window->entries + DEPENDENCE_WINDOW; older++)
        for (unsigned kind = DEPENDENCE_RAW;
             older->done_cycle > retired->issue_cycle && kind <= DEPENDENCE_WAW; kind++) {
            bin_at at = {kind, older->unit, retired->unit};
            if (!bin_set_has(hits, family, at) &&
                depends(set, kind, &older->effects, &retired->effects))
                bin_set_add(hits, family, at);
        }
    remember(&window->entries[window->next++ % DEPENDENCE_WINDOW], retired);
}

void dependence_window_free(dependence_window *window) {
    for (unsigned i = 0; i < DEPENDENCE_WINDOW; i++)
        effects_free(&window->entries[i].effects);
}
