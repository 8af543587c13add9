#include <string.h>

#include "harness/isa/isa.h"
#include "harness/support/rng.h"
#include "sim/support/alloc.h"
#include "sim/support/unit_test.h"

typedef struct {
    const isa *set;
    const char *text;
    uint32_t words[ISA_MAX_WORDS];
} example;

static void assert_assembles(const example *given) {
    uint32_t words[ISA_MAX_WORDS] = {0};
    failure why;
    if (!isa_assemble(given->set, given->text, words, &why))
        fail_msg("%s: %s\n", given->text, why.message);
    assert_memory_equal(words, given->words, sizeof words);
}

static void operands_are_decoded(void **state) {
    (void)state;
    static const example examples[] = {
        {&isa_otpu, "HALT", {0x01}},
        {&isa_otpu, "HALT chain program=r1 count=r2", {0x01002101}},
        {&isa_otpu, "ADDI rd=r3 value=r1-4", {0x00300103, 0xfffffffc}},
        {&isa_otpu, "LD dst=r2+16 src=0x1000 words=64", {0x2010, 0x1000, 16, 64}},
        {&isa_otpu, "WAITW dst=9 src=0x40 ge value=3", {0x02000007, 0x40, 9, 3, 0xffffffff}},
        {&isa_otpu,
         "MM fp4 out=7 weights=r1 scales=0x80 m=4 n=32 kb=2 ab=6 k0=8 ors=40 rs=64 srs=16 acc pair",
         {0x62000120, 0, 0x80, 7, 0x08020020, 64, 0x06040028, 16}},
        {&isa_otpu,
         "VOP MUL dst=1 a=2 b_imm imm=0.08 rows=3 cols=4 drs=5 ars=6",
         {0x30, 1, 2, 0, 0x00040003, 0x00060005, 0x03030000, 0x3da3d70a}},
        {&isa_otpu, "NOP w0|=0x100 w7|=0x5", {0x100, 0, 0, 0, 0, 0, 0, 5}},
        {&isa_otpu, "UNKNOWN opcode=0x55", {0x55}},
        {&isa_npu, "LOAD_W row=1 col=2 data=-1", {0xfffc846b}},
        {&isa_npu, "SET_PREC int16", {0x6eb}},
        {&isa_npu, "UNKNOWN w0|=0x36b", {0x36b}},
    };
    for (size_t i = 0; i < COUNT_OF(examples); i++) {
        char text[ISA_TEXT_BYTES];
        isa_disassemble(examples[i].set, examples[i].words, text);
        assert_string_equal(text, examples[i].text);
        assert_assembles(&examples[i]);
    }
}

static void text_may_be_written_loosely(void **state) {
    (void)state;
    static const example examples[] = {
        {&isa_otpu, "\tld  WORDS = 0X40, Src=4096 ,dst = R2 + 16 ", {0x2010, 0x1000, 16, 64}},
        {&isa_otpu, "li rd=r1 value = -1", {0x00100002, 0xffffffff}},
        {&isa_otpu,
         "vop function=fill bmode=3 cols=2 imm=-inf",
         {0x30, 0, 0, 0, 0x00020001, 0, 0x030d0000, 0xff800000}},
        {&isa_npu, "load_a data=255", {0x03fc00eb}},
    };
    for (size_t i = 0; i < COUNT_OF(examples); i++)
        assert_assembles(&examples[i]);
}

static void errors_name_the_cause(void **state) {
    (void)state;
    static const char *const errors[][2] = {
        {"LOAD dst=1", "unknown instruction 'LOAD'"},
        {"LD size=1", "no operand 'size'; it takes dst= src= words="},
        {"MM int7", "int8|int4|fp4|nvfp4"},
        {"MM int4 fp4", "format is given twice"},
        {"MM n=65536", "n is '65536', but must be a number from 0 to 65535"},
        {"MM n=-1", "n is '-1'"},
        {"LD dst=r16", "dst is 'r16'"},
        {"LD dst=r1+", "dst is 'r1+'"},
        {"LD dst=1.5", "dst is '1.5'"},
        {"LI rd=5", "must be a register"},
        {"VOP imm=1e50", "imm is '1e50'"},
        {"VOP imm=4294967296", "imm is '4294967296'"},
        {"NOP w8|=1", "no operand"},
        {"STREAM dst=r1 src=0", "must add the same register"},
    };
    for (size_t i = 0; i < COUNT_OF(errors); i++) {
        uint32_t words[ISA_MAX_WORDS];
        failure why;
        assert_false(isa_assemble(&isa_otpu, errors[i][0], words, &why));
        if (!strstr(why.message, errors[i][1]))
            fail_msg("%s: %s\n", errors[i][0], why.message);
    }
}

static uint32_t random_word(rng *random) {
    static const uint32_t masks[] = {0, 1, 0xffff, 0x807fffff, UINT32_MAX, UINT32_MAX};
    uint32_t word = (uint32_t)rng_next(random) & masks[rng_below(random, COUNT_OF(masks))];
    return rng_percent(random, 30) ? ~word : word;
}

static void any_words_round_trip(void **state) {
    (void)state;
    rng random = {1};
    for (uint32_t round = 0; round < 100000; round++) {
        char text[ISA_TEXT_BYTES];
        example made = {round % 8 ? &isa_otpu : &isa_npu, text, {0}};
        for (unsigned i = 0; i < made.set->instruction_words; i++)
            made.words[i] = random_word(&random);
        uint32_t opcode = made.set == &isa_npu ? 0x6b : rng_below(&random, 0x80) & 0x77;
        if (rng_percent(&random, 90))
            made.words[0] = (made.words[0] & ~0xffU) | opcode;
        isa_disassemble(made.set, made.words, text);
        assert_null(strpbrk(text, "#;/"));
        assert_assembles(&made);
    }
}

static void a_variant_names_the_function_or_format(void **state) {
    (void)state;
    char text[ISA_TEXT_BYTES];
    isa_variant(&isa_otpu, (uint32_t[ISA_MAX_WORDS]){0x30000020}, text);
    assert_string_equal(text, "MM.nvfp4");
    isa_variant(&isa_otpu, (uint32_t[ISA_MAX_WORDS]){0x30, [6] = 20 << 16}, text);
    assert_string_equal(text, "VOP.ARGMAX");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(operands_are_decoded),
        cmocka_unit_test(text_may_be_written_loosely),
        cmocka_unit_test(errors_name_the_cause),
        cmocka_unit_test(any_words_round_trip),
        cmocka_unit_test(a_variant_names_the_function_or_format),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
