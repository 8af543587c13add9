// LD, ST, BAR and GATHER.
#include "harness/isa/otpu/gen/memory.h"
#include "harness/isa/otpu/gen/snippets.h"

static placement dram_words(zone part, uint32_t words) {
    return (placement){IN_DRAM, part, .size = 4 * (uint64_t)words, .alignment = 4,
                       .may_move = true};
}

void snippet_ld(builder *self) {
    uint32_t words = gen_size(self, LD_WORDS, 40);
    operand from;
    bool is_clean = chance(self, 35);
    if (is_clean) {
        span values = gen_distribution_span(self, gen_distribution(self), words);
        words = (uint32_t)(values.size / 4);
        from = gen_operand(self, values.first);
    } else {
        from = gen_place(self, dram_words(gen_source_zone(self), words));
        is_clean = gen_is_clean(self, IN_DRAM, from.at);
    }
    operand to = gen_place(
        self, (placement){.zone = zone_for_result(is_clean), .size = words, .may_move = true});
    gen_emit(self, (draft){.opcode = OTPU_LD, .a = from, .b = to, .c = literal(words)});
}

void snippet_st(builder *self) {
    uint32_t words = gen_size(self, ST_WORDS, 40);
    operand from = gen_place(
        self, (placement){.zone = gen_source_zone(self), .size = words, .may_move = true});
    zone part = zone_for_result(gen_is_clean(self, IN_TMEM, from.at));
    operand to = gen_place(self, dram_words(part, words));
    gen_emit(self, (draft){.opcode = OTPU_ST, .a = to, .b = from, .c = literal(words)});
}

void snippet_bar(builder *slices, unsigned count) {
    for (unsigned i = 0; i < count; i++)
        gen_emit(&slices[i], (draft){.opcode = OTPU_BAR});
}

void snippet_gather(builder *slices, unsigned count) {
    builder *lead = &slices[between(slices, 0, count - 1)];
    uint32_t rows = gen_size(lead, GATHER_ROWS, 3), columns = gen_size(lead, GATHER_COLUMNS, 18);
    // The slices' parts lie side by side in each row, or one below the other.
    bool is_side_by_side = chance(lead, 50);
    uint32_t part_stride = gen_stride(lead, columns), row_stride = part_stride;
    if (is_side_by_side)
        row_stride = gen_stride(lead, count * part_stride);
    else
        part_stride = gen_stride(lead, rows * row_stride);
    uint64_t size = extent(count, part_stride, extent(rows, row_stride, columns));
    bool is_clean = chance(lead, 85);
    span target = gen_place(lead, (placement){.zone = zone_for_result(is_clean), .size = size}).at;

    for (builder *self = slices; self < slices + count; self++) {
        uint32_t source_stride = chance(self, 8) ? 0 : gen_stride(self, columns);
        operand from = gen_place(self, (placement){.zone = is_clean ? ZONE_CLEAN : ZONE_ANY,
                                                   .size = extent(rows, source_stride, columns),
                                                   .apart = {target}});
        operand to = gen_operand(self, target.first);
        gen_note_use(self, IN_TMEM, target);
        gen_emit(self, (draft){OTPU_GATHER, .a = from, .b = to, .c = literal(halves(rows, columns)),
                               .w4 = source_stride, .w5 = row_stride, .w6 = part_stride});
    }
}
