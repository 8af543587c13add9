// Any eight words, on any state. The recorded writes must be the whole change, and the recorded
// reads all that matters; a refused step must leave no trace.
#include <string.h>

#include "sim/otpu/otpu.h"
#include "sim/otpu/tests/awkward.h"
#include "sim/support/unit_test.h"

enum { ROUNDS = 40000, ROWS = 4, BLOCKS = 4, D = 16, TMEM_WORDS = 512, DRAM_BYTES = 2048 };
enum { DESCRIPTOR_WORDS = 8, FEWEST_SUCCESSES = 20, LARGEST_ROW_BYTES = 4 * TMEM_WORDS };

static const struct {
    otpu_space space;
    uint32_t rows, count, element_bytes;
} arrays[] = {{OTPU_SPACE_REG, 1, OTPU_REGISTERS, 4},
              {OTPU_SPACE_TMEM, 1, TMEM_WORDS, 4},
              {OTPU_SPACE_DRAM, 1, DRAM_BYTES, 1},
              {OTPU_SPACE_ACT, ROWS, BLOCKS *D, 1},
              {OTPU_SPACE_SCALE, ROWS, BLOCKS, 8}};

static const uint8_t opcodes[] = {OTPU_HALT,  OTPU_LI,   OTPU_ADDI, OTPU_LOOP,  OTPU_RLD,
                                  OTPU_WAITW, OTPU_LD,   OTPU_ST,   OTPU_DSTEP, OTPU_STREAM,
                                  OTPU_MM,    OTPU_QACT, OTPU_QST,  OTPU_VOP,   OTPU_GATHER};

static otpu_model *create(bool plain_kernels) {
    otpu_config config = {1,  D,          ROWS,  ROWS,  BLOCKS, TMEM_WORDS,
                          64, DRAM_BYTES, false, false, false,  plain_kernels};
    return otpu_create(&config, NULL);
}

// Mostly small fields, so that a fair share of instructions is legal.
static uint32_t random_word(rng *random) {
    static const uint32_t masks[] = {0,       3,        0x1f0,     0x1f0,    0xff,
                                     0x30003, 0x400003, 0x3030003, 0x31f001f};
    uint32_t bits = (uint32_t)rng_next(random);
    return rng_percent(random, 3) ? bits : bits & masks[rng_below(random, COUNT_OF(masks))];
}

// Chance alone would seldom make these legal.
static void favour_legal_fields(rng *random, uint32_t *words) {
    unsigned opcode = otpu_get(words, OTPU_OPCODE);
    if (opcode == OTPU_STREAM) {
        otpu_set(words, OTPU_STREAM_DESCRIPTOR, 0);
        for (size_t i = 2; i < OTPU_WORDS; i++)
            words[i] &= 0x1f0;
    } else if (opcode == OTPU_DSTEP) {
        words[4] = 64 << 16 | rng_below(random, 3);
    } else if (opcode == OTPU_QACT) {
        words[2] = (uint32_t)rng_next(random) & 0x30303;
    } else if (opcode == OTPU_QST) {
        words[4] = (uint32_t)rng_next(random) & 0x30003;
        words[7] &= 3;
    } else if (opcode == OTPU_VOP) {
        words[4] = (uint32_t)rng_next(random) & 0x1f0003;
        words[5] &= 0x3f003f;
        otpu_set(words, OTPU_VOP_FUNCTION, rng_below(random, OTPU_VOP_FUNCTIONS));
        otpu_set(words, OTPU_VOP_BMODE, rng_below(random, 4));
    } else if (opcode == OTPU_MM) {
        for (size_t i = 1; i < OTPU_WORDS; i++)
            words[i] &= 0x1f0;
        otpu_set(words, OTPU_MM_N, rng_below(random, 12));
        otpu_set(words, OTPU_MM_KB, 1 + rng_below(random, 4));
        otpu_set(words, OTPU_MM_K0, rng_below(random, 3));
        otpu_set(words, OTPU_MM_M, 1 + rng_below(random, 4));
    }
}

static void random_instruction(rng *random, uint32_t *words) {
    for (size_t i = 0; i < OTPU_WORDS; i++)
        words[i] = random_word(random);
    words[0] = (uint32_t)rng_next(random);
    if (rng_percent(random, 5))
        return;
    words[0] &= rng_percent(random, 50) ? 0x0f111100 : 0xff011100;
    words[0] |= opcodes[rng_below(random, COUNT_OF(opcodes))];
    if (rng_percent(random, 80))
        favour_legal_fields(random, words);
}

static void randomize(rng *random, otpu_model *model) {
    uint32_t words[TMEM_WORDS];
    for (size_t i = 0; i < TMEM_WORDS; i++)
        words[i] = awkward_fp32(random) & (i % 2 ? 0xffffffff : 0xff7f7f7f);
    otpu_write(model, 0, OTPU_SPACE_DRAM, 0, DRAM_BYTES, words);
    for (uint32_t row = 0; row < ROWS; row++) {
        otpu_write(model, 0, OTPU_SPACE_ACT, effects_address(row, 0), (size_t)BLOCKS * D,
                   words + row);
        for (uint32_t block = 0; block < BLOCKS; block++)
            otpu_write(model, 0, OTPU_SPACE_SCALE, effects_address(row, block), 1,
                       &(otpu_scale){0x3c000000, {0, 1, (uint8_t)row, (uint8_t)block}});
    }
    otpu_write(model, 0, OTPU_SPACE_TMEM, 0, TMEM_WORDS, words);
}

static void prepare_step(rng *random, otpu_model *model) {
    static const uint32_t payload_masks[DESCRIPTOR_WORDS] = {0x00f003, 0xffffff, 0x01fff3, 0,
                                                             0x01f01f, 0x7fff,   0x7fff,   0x7fff};
    uint32_t descriptor[DESCRIPTOR_WORDS];
    for (size_t i = 0; i < DESCRIPTOR_WORDS; i++) {
        uint32_t payload = (uint32_t)rng_next(random) & payload_masks[i];
        descriptor[i] = 0x40000000 | payload >> 23 << 31 | (payload & 0x7fffff);
    }
    otpu_write(model, 0, OTPU_SPACE_TMEM, 0, DESCRIPTOR_WORDS, descriptor);
    otpu_write(model, 0, OTPU_SPACE_REG, 1, 1, &(uint32_t){16 * rng_below(random, 4)});
}

static void copy_region(const otpu_model *from, otpu_model *to, effects_region region) {
    uint8_t bytes[LARGEST_ROW_BYTES];
    for (uint64_t r = 0; r < region.rows; r++) {
        uint64_t address = region.address + r * region.stride;
        assert_true(otpu_read(from, 0, region.space, address, region.count, bytes));
        otpu_write(to, 0, region.space, address, region.count, bytes);
    }
}

static void copy_state(const otpu_model *from, otpu_model *to) {
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        copy_region(from, to,
                    (effects_region){0, effects_address(1, 0), arrays[i].count, arrays[i].rows,
                                     (uint8_t)arrays[i].space});
}

static void assert_same_state(const otpu_model *a, const otpu_model *b, bool with_registers) {
    uint8_t first[LARGEST_ROW_BYTES], second[LARGEST_ROW_BYTES];
    for (size_t i = !with_registers; i < COUNT_OF(arrays); i++) {
        for (uint32_t row = 0; row < arrays[i].rows; row++) {
            otpu_read(a, 0, arrays[i].space, effects_address(row, 0), arrays[i].count, first);
            otpu_read(b, 0, arrays[i].space, effects_address(row, 0), arrays[i].count, second);
            assert_true(memcmp(first, second, (size_t)arrays[i].count * arrays[i].element_bytes) ==
                        0);
        }
    }
}

typedef struct {
    otpu_model *fast, *replayed; // The second only takes the first's recorded writes.
    otpu_model *plain;           // Shares nothing with them but the recorded reads.
    effects record, plain_record;
} trio;

static void check_reads_suffice(trio *models, const uint32_t *words) {
    const effects *record = &models->record, *again = &models->plain_record;
    otpu_start(models->plain, 0, words, OTPU_WORDS, NULL);
    for (size_t i = 0; i < record->read_count; i++)
        copy_region(models->replayed, models->plain, record->reads[i]);
    effects_clear(&models->plain_record);
    assert_int_equal(otpu_step(models->plain, 0, &models->plain_record), OTPU_OK);
    assert_int_equal(again->data_size, record->data_size);
    assert_memory_equal(again->data, record->data, record->data_size);
    assert_int_equal(again->write_count, record->write_count);
    for (size_t i = 0; i < record->write_count; i++)
        assert_int_equal(again->writes[i].address, record->writes[i].address);
}

static bool check_step(rng *random, trio *models, const uint32_t *words) {
    effects *record = &models->record;
    otpu_start(models->fast, 0, words, OTPU_WORDS, NULL);
    prepare_step(random, models->fast);
    copy_state(models->fast, models->replayed);
    otpu_unsupported(models->fast, 0);
    effects_clear(record);
    bool is_done = otpu_step(models->fast, 0, record) == OTPU_OK;
    unsigned opcode = otpu_get(words, OTPU_OPCODE);
    if (!is_done)
        assert_true(!record->read_count && !record->write_count);
    else
        check_reads_suffice(models, words);
    for (size_t i = 0; i < record->write_count; i++) {
        const effects_write *write = &record->writes[i];
        otpu_write(models->replayed, 0, write->space, write->address, write->count,
                   record->data + write->offset);
    }
    assert_same_state(models->fast, models->replayed, opcode != OTPU_HALT);
    return is_done;
}

static void effects_are_the_whole_story(void **state) {
    (void)state;
    rng random = {1};
    trio models = {.fast = create(false), .replayed = create(true), .plain = create(true)};
    unsigned successes[256] = {0};
    for (int round = 0; round < ROUNDS; round++) {
        if (round % 50 == 0) {
            randomize(&random, models.fast);
            randomize(&random, models.plain);
        }
        uint32_t words[OTPU_WORDS];
        random_instruction(&random, words);
        bool is_done = check_step(&random, &models, words);
        successes[otpu_get(words, OTPU_OPCODE)] += is_done && models.record.read_count;
    }
    for (size_t i = 0; i < COUNT_OF(opcodes); i++)
        if (opcodes[i] > OTPU_LI)
            assert_in_range(successes[opcodes[i]], FEWEST_SUCCESSES, ROUNDS);
    otpu_destroy(models.fast);
    otpu_destroy(models.replayed);
    otpu_destroy(models.plain);
    effects_free(&models.record);
    effects_free(&models.plain_record);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(effects_are_the_whole_story)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
