#include "harness/checker/tests/toy.h"

#include "sim/support/unit_test.h"

static lockstep_status step(lockstep_model *model) {
    for (const uint32_t *word = model->words; word < model->words + TOY_WORDS; word++)
        if (*word)
            lockstep_put_elements(model, 0, *word >> 16 & 0xff, 1, &(uint16_t){(uint16_t)*word},
                                  (effects_timing)(*word >> 24 & 3));
    return LOCKSTEP_DONE;
}

const isa *toy_isa(void) {
    static const lockstep_space spaces[] = {
        {.name = "cell", .bits = 16, .size = TOY_CELLS, .use = LOCKSTEP_MEMORY}, {0}};
    static const char *const units[TOY_UNITS + 1] = {"one", "two", "three"};
    static const lockstep_isa definition = {.version = LOCKSTEP_ISA_VERSION,
                                            .name = "toy",
                                            .spaces = spaces,
                                            .units = units,
                                            .instruction_words = TOY_WORDS,
                                            .step = step};
    static isa set;
    failure why;
    if (!set.name && !isa_complete(&set, &definition, &why))
        fail_msg("%s", why.message);
    return &set;
}
