// A quick instruction on the last or first word of an operand just used. If the scoreboard has that
// operand a little short, it overtakes the slow instruction and the result shows it.
#include <string.h>

#include "harness/isa/otpu/gen/memory.h"
#include "harness/isa/otpu/gen/snippets.h"
#include "harness/isa/otpu/gen/vector.h"

static void touch_tmem(builder *self, span word) {
    uint32_t roll = between(self, 0, 9);
    if (roll < 4) {
        gen_fill(self, word, gen_value(self->plan->random, VALUES_ORDINARY));
    } else if (roll < 7) {
        gen_load(self, gen_distribution_span(self, VALUES_ORDINARY, 1), word.first);
    } else {
        operand copy = gen_place(self, (placement){.zone = ZONE_RAW, .size = 1, .apart = {word}});
        gen_emit_vop(self, &(vop_draft){OTPU_VOP_COPY, .rows = 1, .columns = 1, .target = copy,
                                        .a = literal(word.first)});
    }
}

// TMEM as far from the arena as can be, since a footprint there might hold the touch back.
static operand remote(builder *self, uint64_t size) {
    const arena *busy = &self->plan->layout.tmem;
    uint64_t words = self->plan->config.tmem_words, first = (busy->clean.first + words / 2) % words;
    if (first + size > words || spans_meet((span){first, size}, busy->raw))
        return gen_place(self, (placement){.zone = ZONE_CLEAN, .size = size});
    return literal(first);
}

// Through the quantizer's scale word or the MXU's weights, since the DMA is mostly the busy unit.
static void touch_dram(builder *self, span word) {
    uint32_t block = self->plan->config.block_size;
    if (chance(self, 55)) {
        operand row = remote(self, block);
        operand bytes = literal(self->plan->layout.sink.first);
        gen_emit(self, (draft){OTPU_QST, OTPU_QST_ROW | OTPU_QST_HALF, .a = row, .b = bytes,
                               .c = literal(word.first), .w4 = halves(1, 1), .w7 = 1});
        return;
    }
    act_tile tile = self->now.tiles[0];
    operand output = remote(self, 1);
    gen_emit(self, (draft){OTPU_MM, OTPU_MM_UNIT, .a = literal(word.first - word.first % block),
                           .c = output, .w4 = halves(1, 1), .w6 = halves(1, 1 | tile.first << 8)});
}

void gen_touch(builder *self, memory_kind memory) {
    span used = self->now.recent[memory][between(self, 0, memory == IN_TMEM ? 3 : 1)];
    if (!used.size || self->now.has_failed)
        return;
    uint64_t edge = chance(self, 80) ? used.first + used.size - 1 : used.first;
    // With nothing recent, its other operands are unlikely to make it wait.
    memset(self->now.recent, 0, sizeof self->now.recent);
    if (memory == IN_TMEM)
        touch_tmem(self, (span){edge, 1});
    else
        touch_dram(self, (span){edge - edge % 4, 4});
}
