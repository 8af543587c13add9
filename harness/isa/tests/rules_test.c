// Every rule of openTPU's specification, as a program that breaks it; and legal ones at the edge.
#include <stdlib.h>
#include <string.h>

#include "harness/case/model_run.h"
#include "sim/support/alloc.h"
#include "sim/support/unit_test.h"

// Instructions end with ';', and slices with '/'. Each slice gets a HALT at its end.
typedef struct {
    const char *program;
    uint64_t index;
    const char *rule;
} offence;

static test_case *assemble_case(const char *program, const char *setting) {
    const char *settings[] = {strchr(program, '/') ? "S=2" : "S=1", "ACT_ROWS=16", setting};
    isa_config config = config_defaults(&isa_otpu);
    failure why;
    assert_true(config_apply_overrides(
        &isa_otpu, &config, (config_overrides){.items = settings, .count = setting ? 3 : 2}, &why));
    assert_true(isa_resolve_config(&config, &why));
    test_case *source = case_create(&isa_otpu, &config, program);
    char *copy = copy_string(program), *slices = copy;
    for (unsigned slice = 0; slices; slice++) {
        for (char *lines = strsep(&slices, "/"); lines;) {
            uint32_t words[ISA_MAX_WORDS];
            if (!isa_assemble(&isa_otpu, strsep(&lines, ";"), words, &why))
                fail_msg("%s: %s\n", program, why.message);
            case_append_words(source, slice, words, ISA_MAX_WORDS);
        }
        case_append_words(source, slice, (uint32_t[ISA_MAX_WORDS]){1}, ISA_MAX_WORDS);
    }
    free(copy);
    return source;
}

static model_outcome expect(offence given, model_ending ending, const char *setting) {
    test_case *source = assemble_case(given.program, setting);
    machine *model = machine_create(source);
    model_outcome outcome = model_run(source, model, &(model_run_options){.for_hardware = setting});
    machine_destroy(model);
    case_destroy(source);
    if (outcome.ending != ending || outcome.index != given.index ||
        !strstr(outcome.rule, given.rule))
        fail_msg("%s: ending %d at %d: %s\n", given.program, outcome.ending, (int)outcome.index,
                 outcome.rule);
    return outcome;
}

static void each_rule_faults_at_its_instruction(void **state) {
    (void)state;
    static const offence offences[] = {
        {"NOP; UNKNOWN opcode=8", 1, "opcode 0x08 is unknown"},
        {"LOOP count=0 body=0xffffffff", 1, "past the end"},
        {"LD w0|=0x100000", 0, "rd must be 0"},
        {"ST w0|=0x100000", 0, "rd must be 0"},
        {"DSTEP w0|=0x100000", 0, "rd must be 0"},
        {"WAITW w0|=0x100000", 0, "rd must be 0"},
        {"MM w0|=0x100000", 0, "rd must be 0"},
        {"QST w0|=0x100000", 0, "rd must be 0"},
        {"STREAM w0|=0x10000000", 0, "flags 7:4"},
        {"HALT chain", 0, "1 to 8192 instructions"},
        {"LI rd=r1 value=8193; HALT chain count=r1", 1, "1 to 8192 instructions"},
        {"LI rd=r1 value=4; HALT chain program=r1 count=r1", 1, "multiple of 32"},
        {"LI rd=r1 value=0x100000; LI rd=r2 value=1; HALT chain program=r1 count=r2", 2, "DRAM"},
        {"LI rd=r1 value=1; HALT chain count=r1", 3, "past the end"},
        {"LOOP count=1", 0, "must not be empty"},
        {"LOOP count=1 body=2; LOOP count=0 body=1; NOP", 1, "enclosing"},
        {"LOOP count=1 body=9; LOOP count=1 body=7; LOOP count=1 body=5; LOOP count=1 body=3;"
         "LOOP count=1 body=1",
         4, "4 deep"},
        {"RLD src=65536", 0, "inside TMEM"},
        {"RLD bound min=1 max=2", 0, "bounds"},
        {"WAITW src=2", 0, "multiple of 4"},
        {"WAITW src=0x100000", 0, "inside DRAM"},
        {"WAITW dst=65536", 0, "inside TMEM"},
        {"WAITW ge value=1", 0, "timeout"},
        {"LD src=2 words=1", 0, "multiple of 4"},
        {"LD src=0xfffffffc words=2", 0, "inside DRAM"},
        {"LD words=0x40000001", 0, "inside DRAM"},
        {"ST dst=2 words=1", 0, "multiple of 4"},
        {"ST src=65535 words=2", 0, "inside TMEM"},
        {"BAR / NOP", 0, "slice 1 has halted"},
        {"NOP; BAR / GATHER", 1, "slice 1 is at GATHER"},
        {"GATHER dst=8 cols=1 / GATHER dst=9 cols=1", 0, "must agree"},
        {"GATHER dst=8 cols=1 drs=1 / GATHER dst=8 cols=1", 0, "must agree"},
        {"GATHER dst=8 cols=1 slice_stride=4 / NOP; GATHER src=12 dst=8 cols=1 slice_stride=4", 1,
         "must not meet"},
        {"GATHER dst=65535 cols=1 slice_stride=1 / GATHER dst=65535 cols=1 slice_stride=1", 0,
         "inside TMEM"},
        {"MM n=1", 0, "must not be 0"},
        {"MM n=1 kb=1 m=17", 0, "ACT_ROWS"},
        {"MM n=1 kb=2 ab=63", 0, "ACT_BLOCKS"},
        {"MM n=1 kb=1 m=9 rmax", 0, "MCOLS"},
        {"MM n=1 kb=1 m=9 unit acc ascale", 0, "MCOLS"},
        {"MM fp4 n=1 kb=1 m=5 pair", 0, "MCOLS"},
        {"MM n=1 kb=1 pair", 0, "4-bit"},
        {"MM fp4 n=1 kb=1 k0=1 pair", 0, "even k0"},
        {"MM nvfp4 n=1 kb=1 rsc", 0, "RSC"},
        {"MM n=1 kb=1 acc ascale", 0, "UNIT and ACC"},
        {"MM n=1 kb=1 weights=16", 0, "multiple of 32"},
        {"MM n=1 kb=1 rs=16", 0, "multiple of 32"},
        {"MM int4 n=1 kb=1 scales=4", 0, "multiple of 8"},
        {"MM nvfp4 n=1 kb=1 srs=8", 0, "multiple of 16"},
        {"MM n=2 kb=1 rs=0x100000", 0, "weights must lie inside DRAM"},
        {"MM n=1 kb=1 scales=0xffffc", 0, "offsets must lie inside DRAM"},
        {"MM n=1 kb=1 out=65535 ors=1 rmax", 0, "maxima must lie inside TMEM"},
        {"VOP FILL cols=32 b_imm imm=1.0; QACT kb=1; MM n=1 kb=2", 2, "one scale"},
        {"VOP FILL cols=32 b_imm imm=1.0; QACT kb=1; MM fp4 n=1 kb=1 pair", 2, "one scale"},
        {"VOP FILL cols=1 b_imm imm=-1.0; ST dst=20 words=1; MM nvfp4 n=1 kb=1", 2, "negative"},
        {"QACT rows=17 kb=1", 0, "ACT_ROWS"},
        {"QACT rows=5 kb=1 dup", 0, "MCOLS"},
        {"QACT ab=64 kb=1", 0, "ACT_BLOCKS"},
        {"QACT kb=1 cscale cscale_at=65505", 0, "column scales must lie inside"},
        {"QACT kb=1 rscale rscale_at=65536", 0, "row scales must lie inside"},
        {"QST kb=1 scales=64 half", 0, "HALF needs ROW"},
        {"QST kb=1 scales=66", 0, "multiple of 4"},
        {"QST kb=1 dst=7 scales=0", 0, "must not meet"},
        {"QST kb=1 step=0x80000000 scales=64", 0, "inside DRAM"},
        {"VOP function=7 cols=1", 0, "unknown"},
        {"VOP function=21 cols=1", 0, "unknown"},
        {"VOP OUTER cols=1", 0, "bmode"},
        {"VOP OUTER b_row cols=257", 0, "256 columns"},
        {"VOP ARGMAX rows=2 cols=1 drs=1", 0, "drs"},
        {"VOP ARGMAX dst=65535 cols=1", 0, "inside TMEM"},
        {"VOP COPY dst=1 cols=2", 0, "hazard"},
        {"VOP COPY rows=2 cols=2 drs=1 ars=1", 0, "hazard"},
        {"VOP ADD a=9 cols=2 b_row", 0, "hazard"},
        {"VOP ADD a=9 rows=2 cols=2 drs=2 b_col", 0, "hazard"},
        {"VOP RSUM dst=4 rows=2 cols=4 ars=4", 0, "hazard"},
        {"VOP OUTER b=9 b_row rows=2 cols=2 drs=1", 0, "hazard"},
        {"DSTEP rows=257 cols=64", 0, "256 rows"},
        {"DSTEP cols=96", 0, "columns"},
        {"DSTEP cols=64 state=16", 0, "multiple of 32"},
        {"DSTEP cols=64 e=1 beta_offset=0xffffffff", 0, "beta must lie inside"},
        {"STREAM", 0, "exponent field"},
        {"STREAM desc=65532", 0, "inside TMEM"},
    };
    for (size_t i = 0; i < COUNT_OF(offences); i++)
        expect(offences[i], MODEL_FAULTED, NULL);
    expect((offence){"NOP", 0, "must fit IMEM"}, MODEL_FAULTED, "IMEM_WORDS=8");
}

// The generator's tests show that programs hold every form of the table.
static void the_model_knows_just_the_opcodes_of_the_table(void **state) {
    (void)state;
    for (uint32_t opcode = 0; opcode <= UINT8_MAX; opcode++) {
        test_case *source = assemble_case("NOP", NULL);
        source->slices->words[0] = opcode;
        model_outcome outcome = model_run(source, NULL, &(model_run_options){0});
        bool is_unknown = outcome.ending == MODEL_FAULTED && strstr(outcome.rule, "is unknown");
        if (is_unknown != !isa_form(&isa_otpu, source->slices->words)->mask)
            fail_msg("only one of the model and the table has opcode %#x\n", opcode);
        case_destroy(source);
    }
}

static void programs_at_the_edge_are_legal(void **state) {
    (void)state;
    static const char *const programs[] = {
        "LD src=3 dst=-1; ST dst=3 src=-1; VOP dst=-1; QACT src=-1; QST scales=3; GATHER src=-1",
        "LI rd=r1 value=-4; LD src=r1+8 dst=r1+65539 words=1",
        "MM nvfp4 n=1 kb=1 scales=-1 srs=1 unit; MM fp4 n=1 kb=1 scales=0xffffc rsc",
        "VOP FILL a=-1 b_imm cols=1; VOP EXP2 b=-1 cols=1",
        "VOP OUTER a=-1 b=9 b_row cols=1 unit_gate",
        "VOP COPY a=1 cols=8; VOP COPY dst=1 rows=4 cols=1 drs=2 ars=2; VOP RSUM dst=2 cols=4",
        "VOP ADD a=9 dst=0 b=1 b_row cols=2",
        "QST kb=1 step=16 scales=4; QST kb=1 scales=16 row half",
        "GATHER dst=1 rows=4 cols=1 srs=2 drs=2",
        "WAITW ge value=0x80000001; WAITW ne value=1",
    };
    for (size_t i = 0; i < COUNT_OF(programs); i++)
        expect((offence){programs[i], 0, ""}, MODEL_HALTED, NULL);
}

static void an_inner_loop_that_overruns_leaves_the_outer_edge_untaken(void **state) {
    (void)state;
    offence overrun = {"LOOP count=5 body=2; LOOP count=2 body=2; NOP; NOP", 0, ""};
    assert_int_equal(expect(overrun, MODEL_HALTED, NULL).executed, 7);
}

// Runs a STREAM whose descriptor has these payloads in words 0, 1, 2 and 5.
static void expect_stream(const uint32_t payloads[4], const char *operands, model_ending ending,
                          const char *rule) {
    byte_buffer text = {0};
    buffer_print(&text, "VOP FILL cols=6 b_imm imm=2.0;");
    for (unsigned i = 0; i < 4; i++)
        buffer_print(&text, "VOP FILL dst=%u cols=1 b_imm imm=%#x;", i < 3 ? i : 5,
                     0x40000000 | payloads[i]);
    buffer_print(&text, "STREAM %s%c", operands, 0);
    expect((offence){(char *)text.bytes, ending == MODEL_HALTED ? 0 : 5, rule}, ending,
           "STREAM=on");
    buffer_free(&text);
}

static void stream_descriptors_are_checked(void **state) {
    (void)state;
    // s = s * 1.0 + r2 * (slot 1), with r2 = X * K1.
    enum { SHAPE = 64 << 12 | 1, UPDATE = 1 << 5 | 3 << 7 | 1 << 14 | 2 << 17 };
    enum { OP = 2 | 2 << 4 | 9 << 7 | 11 << 11, Q_EN = 1 << 20, O_REG_EN = 1 << 13 };
    static const struct {
        uint32_t payloads[4];
        const char *operands;
        model_ending ending;
        const char *rule;
    } streams[] = {
        {{SHAPE, UPDATE, 1, OP}, "", MODEL_HALTED, ""},
        {{SHAPE - 1, UPDATE, 1, OP}, "", MODEL_FAULTED, "must not be 0"},
        {{SHAPE, UPDATE | Q_EN, 1 | O_REG_EN, OP}, "", MODEL_FAULTED, "o_reg_en"},
        {{SHAPE, UPDATE, 1, 11}, "", MODEL_FAULTED, "0 to 10"},
        {{SHAPE, UPDATE | 4 << 14, 1, OP}, "", MODEL_FAULTED, "0 to 3"},
        {{SHAPE, UPDATE | 3 << 12, 1, OP}, "", MODEL_FAULTED, "b_src"},
        {{SHAPE, UPDATE, 1, OP}, "src=4", MODEL_FAULTED, "multiple of 32"},
        {{SHAPE, UPDATE, 1, OP}, "k=65535 ks=1", MODEL_FAULTED, "inside TMEM"},
        {{SHAPE, UPDATE, 1, OP}, "src=4 zero k=-1", MODEL_FAULTED, "constant"},
        {{SHAPE, 3 << 12, 0, 0}, "k=-1 x=-1 slots=-1", MODEL_UNSUPPORTED, "update"},
        {{SHAPE, UPDATE, 1, OP}, "dst=4 discard", MODEL_UNSUPPORTED, "DRAM to DRAM"},
        {{SHAPE / 2 + 1, UPDATE, 1, OP}, "", MODEL_UNSUPPORTED, "columns"},
        {{SHAPE, UPDATE ^ 3 << 7, 1, OP}, "", MODEL_UNSUPPORTED, "as G"},
        {{SHAPE, UPDATE, 1 | O_REG_EN, OP}, "", MODEL_UNSUPPORTED, "output"},
        {{SHAPE, UPDATE, 1 | 1 << 4, OP}, "", MODEL_UNSUPPORTED, "rinit"},
        {{SHAPE, UPDATE, 1, OP - 1}, "", MODEL_UNSUPPORTED, "scalar programs"},
        {{SHAPE, UPDATE | 1, 1, OP}, "", MODEL_UNSUPPORTED, "a_en"},
        {{SHAPE, UPDATE | 1, 1, OP ^ 1 << 7}, "", MODEL_UNSUPPORTED, "as A"},
    };
    for (size_t i = 0; i < COUNT_OF(streams); i++)
        expect_stream(streams[i].payloads, streams[i].operands, streams[i].ending, streams[i].rule);
}

static void absent_hardware_and_absurd_work_are_unsupported(void **state) {
    (void)state;
    expect((offence){"NOP; MM fp4 n=1 kb=1 pair", 1, "PAIR on"}, MODEL_UNSUPPORTED, "DSTEP=on");
    expect((offence){"DSTEP cols=64", 0, "DSTEP on"}, MODEL_UNSUPPORTED, "PAIR=on");
    expect((offence){"VOP FILL b_imm rows=65535 cols=65535", 0, "limit"}, MODEL_UNSUPPORTED, NULL);
    expect((offence){"QST rows=65535 kb=2048 step=0 row scales=4", 0, "limit"}, MODEL_UNSUPPORTED,
           NULL);
    expect((offence){"MM m=16 n=65535 kb=64", 0, "limit"}, MODEL_UNSUPPORTED, "D=128");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_rule_faults_at_its_instruction),
        cmocka_unit_test(the_model_knows_just_the_opcodes_of_the_table),
        cmocka_unit_test(programs_at_the_edge_are_legal),
        cmocka_unit_test(an_inner_loop_that_overruns_leaves_the_outer_edge_untaken),
        cmocka_unit_test(stream_descriptors_are_checked),
        cmocka_unit_test(absent_hardware_and_absurd_work_are_unsupported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
