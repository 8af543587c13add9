// Junk in the words that an instruction does not use.
#include "harness/isa/otpu/gen/builder.h"

static unsigned first_unused_word(uint32_t opcode) {
    switch (opcode) {
    case OTPU_NOP:
    case OTPU_HALT:
    case OTPU_BAR:
        return 1;
    case OTPU_LI:
    case OTPU_ADDI:
        return 2;
    case OTPU_LOOP:
        return 3;
    case OTPU_LD:
    case OTPU_ST:
        return 4;
    default:
        return OTPU_WORDS;
    }
}

// With one row there is no next one. A small negative stride shortens a footprint that uses it.
static void spoil_stride(builder *self, uint32_t *words, otpu_field rows, unsigned stride,
                         uint32_t multiple) {
    if (otpu_get(words, rows) == 1)
        words[stride] = (0 - between(self, 1, 32)) * multiple;
}

void gen_add_junk(builder *self, uint32_t *words) {
    uint32_t opcode = otpu_get(words, OTPU_OPCODE);
    // A CHAIN that took large junk for its count would load for hours before it went wrong.
    for (unsigned word = first_unused_word(opcode); word < OTPU_WORDS; word++)
        words[word] = opcode == OTPU_HALT ? between(self, 1, 255) : any_word(self);
    if (opcode == OTPU_QACT)
        spoil_stride(self, words, OTPU_QACT_ROWS, 3, 1);
    if (opcode == OTPU_GATHER)
        spoil_stride(self, words, OTPU_GATHER_ROWS, 4, 1);
    if (opcode == OTPU_MM)
        spoil_stride(self, words, OTPU_MM_N, 5, self->plan->config.block_size);
    for (unsigned stride = 5; opcode == OTPU_QST && stride <= 6; stride++)
        spoil_stride(self, words, OTPU_QST_ROWS, stride, 1);
}
