#include "harness/isa/otpu/gen/control.h"

#include <string.h>

#include "harness/isa/otpu/gen/snippets.h"

enum { MOST_ATTEMPTS = 40, LONGEST_BODY = 30, LONGEST_SKIP = 3, LONGEST_SOLO = 14 };

open_loop gen_open_loop(builder *self, uint32_t trips, uint32_t writable) {
    operand count = gen_operand(self, trips);
    gen_emit(self, (draft){OTPU_LOOP, .a = {.reg = count.reg}, .b = literal(count.offset)});
    open_loop loop = {self->now.code_size - 1, self->now.executed, trips, self->now.writable};
    // The body must also be legal after itself.
    self->now.writable &= writable;
    for (unsigned reg = 1; reg < OTPU_REGISTERS; reg++)
        if (self->now.writable >> reg & 1)
            self->now.registers[reg] = (register_facts){0};
    memset(self->now.tiles, 0, sizeof self->now.tiles);
    return loop;
}

void gen_close_loop(builder *self, open_loop loop) {
    self->code[loop.position][1] = (uint32_t)(self->now.code_size - 1 - loop.position);
    self->now.executed = loop.executed + loop.trips * (self->now.executed - loop.executed);
    self->now.writable = loop.writable;
}

static scope alone(scope where, unsigned slice) {
    return (scope){.slices = &where.slices[slice], .count = 1, .depth = where.depth};
}

// No loop may end where the one around it does, so the last instruction is in none.
static void emit_body(scope where, uint32_t length, uint32_t cursor_step) {
    where.depth++;
    gen_block(where, length - 1);
    where.goes_deeper = false;
    if (!cursor_step) {
        gen_block(where, 1);
        return;
    }
    for (builder *self = where.slices; self < where.slices + where.count; self++)
        gen_emit(self, (draft){OTPU_ADDI, .rd = self->now.cursor,
                               .a = {self->now.cursor, .offset = cursor_step}});
}

static void emit_loop(scope where, uint32_t trips, uint32_t body, uint32_t cursor_step) {
    open_loop loops[LOCKSTEP_MAX_SLICES];
    for (unsigned i = 0; i < where.count; i++) {
        builder *self = &where.slices[i];
        uint32_t frozen = cursor_step ? 1U << self->now.cursor : 0;
        loops[i] = gen_open_loop(self, trips, any_word(self) & ~frozen);
        if (cursor_step && self->now.cursor) {
            self->now.registers[self->now.cursor].step = cursor_step;
            self->now.registers[self->now.cursor].spread = cursor_step * (trips - 1);
        }
    }
    emit_body(where, body, cursor_step);
    for (unsigned i = 0; i < where.count; i++)
        gen_close_loop(&where.slices[i], loops[i]);
}

void gen_loop(scope where, uint32_t trips, uint32_t body) {
    emit_loop(where, trips, body, 0);
}

// A register steps through the iterations, and addresses in the body follow it.
static void emit_loop_with_cursor(scope where, uint32_t trips, uint32_t body) {
    const uint32_t steps[] = {1, 4, 8, where.slices->plan->config.block_size};
    uint32_t step = steps[between(where.slices, 0, COUNT_OF(steps) - 1)];
    uint8_t outer_cursors[LOCKSTEP_MAX_SLICES];
    for (unsigned i = 0; i < where.count; i++) {
        builder *self = &where.slices[i];
        outer_cursors[i] = self->now.cursor;
        self->now.cursor = gen_writable_register(self);
        gen_emit_li(self, self->now.cursor, chance(self, 50) ? any_word(self) : 0 - step);
    }
    emit_loop(where, trips, body, step);
    for (unsigned i = 0; i < where.count; i++) {
        builder *self = &where.slices[i];
        uint8_t cursor = self->now.cursor;
        gen_note_register(self, cursor, true, self->now.registers[cursor].value + step * trips);
        self->now.cursor = outer_cursors[i];
    }
}

static void emit_skipped_loop(scope where) {
    builder *self = where.slices;
    uint32_t body = between(self, 1, LONGEST_SKIP);
    if (!require(self, where.count == 1 && body <= self->now.skippable))
        return;
    slice_facts before = self->now;
    self->now.skippable = 0;
    gen_loop(where, 0, body);
    before.code_size = self->now.code_size;
    before.executed++;
    before.skippable -= body;
    self->now = before;
}

static void emit_random_loop(scope where, uint32_t budget) {
    builder *lead = where.slices;
    const lockstep_bin *aim = aim_in(lead, BINS_LOOP);
    uint32_t trips = chance(lead, 12)   ? 0
                     : chance(lead, 15) ? 1
                                        : between(lead, 2, chance(lead, 90) ? 3 : 12);
    if (aim && aim->at[0] == where.depth)
        trips = aim->at[1];
    where.goes_deeper = chance(lead, where.goes_deeper ? 85 : aim ? 90 : 25);
    if (trips == 0 || where.depth == OTPU_LOOP_DEPTH) {
        emit_skipped_loop(where);
        return;
    }
    if (where.goes_deeper && budget < 16)
        trips = 1;
    uint32_t longest = (uint32_t)smaller((budget - 2) / trips, LONGEST_BODY);
    if (!require(lead, longest > 0))
        return;
    uint32_t body = where.goes_deeper ? longest : between(lead, 1, (uint32_t)smaller(longest, 10));
    if (chance(lead, 50))
        emit_loop_with_cursor(where, trips, body);
    else
        gen_loop(where, trips, body);
}

static bool aims_at(const builder *self, uint32_t opcode) {
    return self->plan->aim && bin_opcode(self->plan->aim) == opcode;
}

static void emit_anything(scope where, uint32_t budget) {
    builder *lead = where.slices;
    bool may_meet = where.count == lead->plan->config.slices;
    uint32_t shared = where.count > 1 ? 5 : 1; // Most of a group's instructions are in solos.
    if (budget >= 2 && (where.goes_deeper || aims_at(lead, OTPU_LOOP) || chance(lead, 4 * shared)))
        emit_random_loop(where, budget);
    else if (may_meet && (aims_at(lead, OTPU_GATHER) || chance(lead, 4 * shared)))
        snippet_gather(where.slices, where.count);
    else if (may_meet && (aims_at(lead, OTPU_BAR) || chance(lead, shared)))
        snippet_bar(where.slices, where.count);
    else if (where.count == 1)
        gen_any_snippet(lead);
    else
        for (unsigned i = 0, length = between(lead, 1, (uint32_t)smaller(budget, LONGEST_SOLO));
             i < where.count; i++)
            gen_block(alone(where, i), length);
}

// Returns how many instructions it executes: 0 if it failed and was taken back.
static uint32_t attempt(scope where, uint32_t budget) {
    slice_facts before[LOCKSTEP_MAX_SLICES];
    before[0] = where.slices->now;
    for (unsigned i = 1; i < where.count; i++)
        before[i] = where.slices[i].now;
    where.slices->plan->aim =
        lockstep_pick_hole(where.slices->plan->job, &where.slices->plan->random->state);
    where.slices->plan->may_be_large = where.slices->plan->profile == PROFILE_LARGE;
    emit_anything(where, budget);

    uint64_t length = where.slices->now.executed - before[0].executed;
    bool has_failed = length > budget;
    for (unsigned i = 0; i < where.count; i++)
        has_failed |= where.slices[i].now.has_failed;
    for (unsigned i = 0; has_failed && i < where.count; i++)
        where.slices[i].now = before[i];
    return has_failed ? 0 : (uint32_t)length;
}

void gen_block(scope where, uint32_t length) {
    while (length) {
        uint32_t done = 0;
        for (int tries = 0; !done && tries < MOST_ATTEMPTS; tries++) {
            done = attempt(where, length);
            where.goes_deeper = false;
        }
        for (unsigned i = 0; !done && i < where.count; i++)
            snippet_nop(&where.slices[i]);
        length -= done ? done : 1;
    }
}
