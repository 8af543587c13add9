// A loop around two dependent instructions, with one more NOP between them in each iteration.
#include <string.h>

#include "harness/isa/otpu/gen/control.h"
#include "harness/isa/otpu/gen/memory.h"
#include "harness/isa/otpu/gen/snippets.h"

enum { DELAYS = 300, MOST_ATTEMPTS = 40, LONGEST_BODY = 24 };

// Without fresh values, a stale operand would be the same as the right one. The RLD holds the pair
// back until they are there.
static void reload_arena(builder *self) {
    span target = self->plan->layout.tmem.clean;
    span values = gen_distribution_span(self, VALUES_ORDINARY, target.size);
    gen_load(self, values, target.first);
    gen_emit(self, (draft){OTPU_RLD, OTPU_RLD_RAW, .a = literal(target.first)});
}

static void emit_sweep(builder *self) {
    uint8_t delay = (uint8_t)between(self, 1, OTPU_REGISTERS - 1);
    gen_emit_li(self, delay, 0);
    gen_note_register(self, delay, false, 0);
    open_loop loop = gen_open_loop(self, DELAYS, any_word(self) & ~(1U << delay));
    reload_arena(self);
    memset(self->now.recent, 0, sizeof self->now.recent);
    gen_on_unit(self, chance(self, 30) ? LOCKSTEP_MXU : between(self, LOCKSTEP_DMA, LOCKSTEP_VPU));
    gen_emit(self, (draft){OTPU_LOOP, .a = {delay, .offset = 1}});
    gen_emit(self, (draft){.opcode = OTPU_NOP});
    if (chance(self, 50))
        gen_touch(self, self->now.recent[IN_DRAM][0].size && chance(self, 50) ? IN_DRAM : IN_TMEM);
    else
        gen_on_unit(self, between(self, LOCKSTEP_DMA, LOCKSTEP_VPU));
    gen_emit(self, (draft){OTPU_ADDI, .rd = delay, .a = {delay, .offset = 1}});
    gen_close_loop(self, loop);
    require(self, self->now.code_size - loop.position <= LONGEST_BODY);
}

void gen_delay_sweep(builder *self) {
    for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
        slice_facts before = self->now;
        emit_sweep(self);
        if (!self->now.has_failed)
            return;
        self->now = before;
    }
}
