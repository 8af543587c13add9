#include "harness/isa/otpu/gen/memory.h"

#include <string.h>

#include "sim/effects.h"

enum { PLACEMENT_TRIES = 8 };

bool spans_meet(span a, span b) {
    return a.size && b.size && effects_ranges_meet(a.first, a.size, b.first, b.size);
}

static bool span_holds(span outer, span inner) {
    return inner.first >= outer.first && inner.first + inner.size <= outer.first + outer.size;
}

static span zone_span(const arena *whole, zone part) {
    if (part == ZONE_ANY)
        return (span){whole->clean.first, whole->clean.size + whole->raw.size};
    return part == ZONE_CLEAN ? whole->clean : whole->raw;
}

bool gen_is_clean(const builder *self, memory_kind memory, span at) {
    const memory_layout *layout = &self->plan->layout;
    if (memory == IN_TMEM)
        return span_holds(layout->tmem.clean, at);
    return span_holds(layout->dram.clean, at) || span_holds(layout->far_dram.clean, at);
}

bool gen_is_raw(const builder *self, span tmem) {
    return span_holds(self->plan->layout.tmem.raw, tmem);
}

zone gen_source_zone(builder *self) {
    return chance(self, 8) ? ZONE_RAW : chance(self, 30) ? ZONE_ANY : ZONE_CLEAN;
}

void gen_note_use(builder *self, memory_kind memory, span used) {
    span *recent = self->now.recent[memory];
    memmove(recent + 1, recent, (RECENT_SPANS - 1) * sizeof *recent);
    recent[0] = used;
}

static span choose_room(builder *self, const placement *wanted, span near) {
    const memory_layout *layout = &self->plan->layout;
    if (wanted->memory == IN_TMEM) {
        // Clean results may go anywhere, which gives the longest strides their room.
        span room = zone_span(&layout->tmem, wanted->zone);
        bool leaves_arena = wanted->zone == ZONE_ANY && wanted->size > room.size;
        return leaves_arena ? (span){0, self->plan->config.tmem_words} : room;
    }
    span usual = zone_span(&layout->dram, wanted->zone);
    span far = zone_span(&layout->far_dram, wanted->zone);
    bool is_far = near.size ? near.first >= layout->far_dram.clean.first : chance(self, 8);
    return is_far || wanted->size > usual.size ? far : usual;
}

// An overlap of one element at either end is what a scoreboard gets wrong. A neighbour within one
// beat is what a memory's merging and bypassing get wrong.
static int64_t start_against(builder *self, span near, uint64_t size) {
    int64_t lowest = (int64_t)near.first - (int64_t)size + 1;
    int64_t highest = (int64_t)(near.first + near.size) - 1;
    uint32_t roll = between(self, 0, 99);
    if (roll < 42)
        return (int64_t)near.first;
    if (roll < 52)
        return lowest;
    if (roll < 66)
        return highest;
    if (roll < 80) {
        int64_t gap = chance(self, 50) ? 1 : between(self, 1, chance(self, 50) ? 7 : 60);
        return roll < 74 ? highest + gap : lowest - gap;
    }
    return lowest + between(self, 0, (uint32_t)(highest - lowest));
}

static bool try_span(builder *self, const placement *wanted, bool may_overlap, span *found) {
    span near = {0};
    uint32_t oldest = self->plan->profile == PROFILE_CROWDED ? 1 : RECENT_SPANS - 1;
    if (may_overlap && chance(self, self->plan->overlap_percent))
        near = self->now.recent[wanted->memory][between(self, 0, between(self, 1, oldest))];
    span room = choose_room(self, wanted, near);
    if (wanted->size > room.size)
        return false;
    uint64_t last = room.first + room.size - wanted->size;
    int64_t start = (int64_t)(chance(self, 4) ? last : room.first);
    if (spans_meet(near, room))
        start = start_against(self, near, wanted->size);
    else if (chance(self, 96))
        start += between(self, 0, (uint32_t)(last - room.first));
    uint64_t first = start < (int64_t)room.first ? room.first : smaller((uint64_t)start, last);
    // Every zone of DRAM starts at a multiple of D, so rounding down stays inside it.
    *found = (span){first - first % larger(wanted->alignment, 1), wanted->size};
    return !spans_meet(*found, wanted->apart[0]) && !spans_meet(*found, wanted->apart[1]);
}

operand gen_place(builder *self, placement wanted) {
    const register_facts *cursor = &self->now.registers[self->now.cursor];
    bool moves = wanted.may_move && cursor->step && self->plan->addresses_wrap &&
                 cursor->step % larger(wanted.alignment, 1) == 0 && chance(self, 60);
    wanted.size = larger(wanted.size, 1) + (moves ? cursor->spread : 0);
    span at = {0};
    int tries = 0;
    while (tries < PLACEMENT_TRIES && !try_span(self, &wanted, tries < PLACEMENT_TRIES / 2, &at))
        tries++;
    require(self, tries < PLACEMENT_TRIES);
    gen_note_use(self, wanted.memory, at);
    operand placed = {.reg = self->now.cursor, .offset = (uint32_t)at.first - cursor->value};
    if (!moves)
        placed = gen_operand(self, at.first);
    placed.at = at;
    return placed;
}

uint32_t gen_place_far_rows(builder *self, placement row, operand *first) {
    span low = self->plan->layout.dram.raw, high = self->plan->layout.far_dram.raw;
    uint64_t alignment = larger(row.alignment, 1);
    if (!require(self, row.size + alignment <= smaller(low.size, high.size)))
        return 0;
    uint64_t start =
        low.first + between(self, 0, (uint32_t)((low.size - row.size) / alignment)) * alignment;
    uint64_t last =
        high.first + between(self, 0, (uint32_t)((high.size - row.size) / alignment)) * alignment;
    *first = gen_operand(self, start);
    first->at = (span){start, last + row.size - start};
    gen_note_use(self, IN_DRAM, (span){last, row.size});
    return (uint32_t)(last - start);
}

value_distribution gen_distribution(builder *self) {
    if (chance(self, aim_in(self, BINS_VOP) ? 90 : 8))
        return VALUES_SPECIAL;
    if (!chance(self, self->plan->awkward_percent))
        return VALUES_ORDINARY;
    return between(self, 0, CLEAN_DISTRIBUTIONS - 1);
}

span gen_distribution_span(builder *self, value_distribution distribution, uint64_t words) {
    const memory_layout *layout = &self->plan->layout;
    span run = layout->ordinary;
    if (distribution != VALUES_ORDINARY) {
        run.size = layout->distributions.size / CLEAN_DISTRIBUTIONS;
        run.first = layout->distributions.first + distribution * run.size;
    }
    words = smaller(words, run.size / 4);
    uint64_t skipped = between(self, 0, (uint32_t)(run.size / 4 - words));
    // The groups of a row stay whole.
    if (words >= self->plan->config.block_size)
        skipped -= skipped % (self->plan->config.block_size / 4);
    return (span){run.first + 4 * skipped, 4 * words};
}

void gen_load(builder *self, span dram, uint64_t tmem) {
    operand from = gen_operand(self, dram.first), to = gen_operand(self, tmem);
    gen_emit(self, (draft){.opcode = OTPU_LD, .a = from, .b = to, .c = literal(dram.size / 4)});
}

operand gen_place_source(builder *self, placement wanted) {
    operand source = gen_place(self, wanted);
    // One NaN spoils a whole sum or a whole quantized row, so wide operands are fresh more often.
    uint32_t percent = self->plan->fresh_percent + (uint32_t)smaller(wanted.size / 2, 55);
    if (source.at.size > self->plan->layout.tmem.clean.size ||
        (!aim_in(self, BINS_VOP) && !chance(self, percent)))
        return source;
    value_distribution distribution = gen_distribution(self);
    span values = gen_distribution_span(self, distribution, source.at.size);
    if (values.size < 4 * source.at.size && !aim_in(self, BINS_VOP))
        values = gen_distribution_span(self, VALUES_ORDINARY, source.at.size);
    if (gen_is_raw(self, source.at)) {
        span raw = self->plan->layout.dram.raw;
        values.first = raw.first + 4 * (uint64_t)between(self, 0, (uint32_t)(raw.size / 8));
        values.size = smaller(values.size, raw.size / 2);
    }
    gen_load(self, values, source.at.first);
    return source;
}

uint64_t gen_constant(builder *self, const void *bytes, uint64_t size, uint32_t alignment) {
    span room = self->plan->layout.constants;
    uint64_t address = round_up(room.first + self->now.constants_used, alignment);
    if (!require(self, span_holds(room, (span){address, size})))
        return 0;
    self->now.constants_used = address + size - room.first;
    lockstep_case_fill_dram(self->plan->job->target, self->slice, address, bytes, size);
    return address;
}
