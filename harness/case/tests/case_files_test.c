#include "harness/case/case_files.h"

#include <sys/stat.h>

#include "harness/support/tests/scratch.h"

static test_case *read_case(const char *directory) {
    failure why;
    test_case *source = case_read(directory, (config_overrides){0}, &why);
    if (!source)
        fail_msg("%s\n", why.message);
    return source;
}

static void assert_refused(const char *cause) {
    failure why;
    assert_null(case_read(".", (config_overrides){0}, &why));
    assert_message(&why, cause);
}

static uint32_t dram_word(const test_case *source, unsigned slice, uint64_t address) {
    uint32_t word;
    sparse_memory_read(source->slices[slice].dram, address, &word, sizeof word);
    return word;
}

static void reads_what_the_runner_leaves(void **state) {
    (void)state;
    put_text("prog_0.hex", "00000001\n");
    put_text("dram_0.bin", "\x01\x02\x03\x04");
    put_text("poke_0.txt", "193c 3f00 2998f09c\n");
    put_text("dram_out_0.bin", "x");
    put_text("tmem_0.hex", "x");
    test_case *source = read_case(".");
    assert_ptr_equal(source->isa, &isa_otpu);
    assert_int_equal(source->slices[0].word_count, 8);
    assert_int_equal(dram_word(source, 0, 0), 0x01020304);
    assert_int_equal(source->slices[0].host_write_count, 1);
    assert_int_equal(source->slices[0].host_writes[0].cycle, 0x193c);
    assert_int_equal(source->slices[0].host_writes[0].address, 0x3f00 * 4);
    assert_int_equal(source->slices[0].host_writes[0].value, 0x2998f09c);
    case_destroy(source);
}

static void reads_hex_as_people_write_it(void **state) {
    (void)state;
    put_text("prog_0.hex", "\xef\xbb\xbf// one\r\n\r\nDEAD_beef\t2 /* 3\r\n4 */ 5#6\r@A 0xb @1 c");
    static const uint32_t words[16] = {0xdeadbeef, 0xc, 5, [10] = 0xb};
    test_case *source = read_case(".");
    assert_int_equal(source->slices[0].word_count, COUNT_OF(words));
    assert_memory_equal(source->slices[0].words, words, sizeof words);
    case_destroy(source);
}

static void reads_assembly_with_comments(void **state) {
    (void)state;
    put_text("prog_0.s", "# a\r\n  NOP ; b\n\n// c\nHALT // d");
    test_case *source = read_case(".");
    assert_int_equal(source->slices[0].word_count, 16);
    assert_int_equal(source->slices[0].words[8], 1);
    case_destroy(source);
    put_text("prog_0.s", "NOP\n\nJUMP\n");
    assert_refused("prog_0.s:3: ");
}

static void names_file_and_cause(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {"prog_0.hex", "1\n2\n12x4\n", "prog_0.hex:3: '12x4' is not a hex number"},
        {"prog_0.hex", "123456789", "does not fit in 32 bits"},
        {"prog_0.hex", "1 @", "is not a hex number"},
        {"prog_0.hex", "@2000000 1", "past the limit of 33554432 words"},
        {"prog_0.hex", "1 /* 2", "never closed"},
        {"prog_0.hex", "// nothing\n", "prog_0.hex: has no instruction"},
        {"prog_0.s", "HALT", "both prog_0.hex and prog_0.s"},
        {"prog_1.hex", "1", "prog_1.hex: there is no slice 1"},
        {"poke_99.txt", "", "poke_99.txt: no configuration has"},
        {"DRAM_0.bin", "", "must be named dram_0.bin"},
        {"dram_0.bin", "12345", "not a whole number of 32-bit words"},
        {"poke_0.txt", "1 2 3\n1 2\n", "poke_0.txt:2: expected three"},
        {"poke_0.txt", "1 2 3 4\n", "expected three"},
        {"poke_0.txt", "1 40000 3\n", "not to a word of DRAM"},
        {"case.json", "{\n\"isa\": ", "case.json:2: "},
        {"case.json", "[]", "must hold a JSON object"},
        {"case.json", "{\"isa\": \"gpu\"}", "not otpu or npu"},
        {"case.json", "{\"config\": {\"S\": 2}}", "has no prog_1.hex"},
        {"case.json", "{\"config\": {\"Q\": 2}}", "case.json: unknown configuration key 'Q'"},
        {"case.json", "{\"args\": [0,0,0,0,0,0,0,0,0]}", "at most 8"},
        {"case.json", "{\"args\": [0, 4294967296]}", "args[1]"},
        {"case.json", "{\"later_runs\": [{\"start\": [2]}]}", "start[0] must be from 0 to 1"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        put_text("prog_0.hex", "1\n");
        put_text(cases[i][0], cases[i][1]);
        assert_refused(cases[i][2]);
        unlink(cases[i][0]);
    }
    put_bytes("prog_0.hex", "1\0\n\0", 4);
    assert_refused("UTF-16");
}

static void keeps_an_image_within_dram(void **state) {
    (void)state;
    put_text("prog_0.hex", "1\n");
    put_text("dram_0.bin", "");
    assert_int_equal(truncate("dram_0.bin", (1 << 20) + 4), 0);
    assert_refused("DRAM_BYTES is 1048576");
    const char *larger = "DRAM_BYTES=0x200000";
    test_case *source =
        case_read(".", (config_overrides){.items = &larger, .count = 1}, &(failure){0});
    assert_non_null(source);
    assert_false(sparse_memory_next_page(source->slices[0].dram, &(uint64_t){0}));
    case_destroy(source);
    put_text("case.json", "{\"isa\": \"npu\"}");
    assert_refused("npu has no DRAM");
}

static test_case *two_slices_and_two_runs(void) {
    static const uint32_t halt[8] = {1}, value = 0x11223344;
    failure why;
    isa_config config = config_defaults(&isa_otpu);
    assert_true(config_set(&isa_otpu, &config, "S", 2, &why) &&
                config_set(&isa_otpu, &config, "DRAM_BYTES", 1ull << 32, &why) &&
                isa_resolve_config(&config, &why));
    test_case *source = case_create(&isa_otpu, &config, "test");
    for (unsigned i = 0; i < 4; i++) {
        if (i == 2)
            case_add_run(source)->arguments[7] = UINT32_MAX;
        case_append_words(source, i % 2, halt, 8);
    }
    sparse_memory_write(source->slices[1].dram, UINT32_MAX - 3, &value, sizeof value);
    case_add_host_write(source, 1, (lockstep_host_write){1ull << 40, 8, 9});
    return source;
}

static void round_trips_in_both_forms(void **state) {
    (void)state;
    test_case *source = two_slices_and_two_runs();
    for (program_form form = PROGRAM_AS_HEX; form <= PROGRAM_AS_TEXT; form++) {
        assert_true(case_write(source, "new/case", form, &(failure){0}));
        test_case *copy = read_case("new/case");
        assert_memory_equal(&copy->config, &source->config, sizeof source->config);
        assert_int_equal(copy->run_count, 2);
        assert_memory_equal(copy->runs, source->runs, 2 * sizeof *source->runs);
        assert_int_equal(copy->slices[1].word_count, 16);
        assert_memory_equal(copy->slices[1].words, source->slices[1].words, 16 * sizeof(uint32_t));
        assert_int_equal(dram_word(copy, 1, UINT32_MAX - 3), 0x11223344);
        assert_int_equal(copy->slices[1].host_writes[0].cycle, 1ull << 40);
        case_destroy(copy);
    }
    struct stat image;
    assert_int_equal(stat("new/case/dram_1.bin", &image), 0);
    assert_in_range(image.st_blocks, 0, 2048);
    case_destroy(source);
}

static void replaces_a_case_and_nothing_else(void **state) {
    (void)state;
    test_case *source = two_slices_and_two_runs();
    failure why;
    put_text("notes.txt", "mine");
    assert_false(case_write(source, ".", PROGRAM_AS_HEX, &why));
    assert_message(&why, "neither empty nor a case");
    put_text("prog_0.s", "HALT");
    put_text("poke_0.txt", "1 2 3");
    put_text("dram_5.bin", "");
    assert_true(case_write(source, ".", PROGRAM_AS_HEX, &why));
    test_case *copy = read_case(".");
    assert_int_equal(copy->slices[0].host_write_count, 0);
    assert_int_equal(access("notes.txt", F_OK), 0);
    case_destroy(copy);
    case_destroy(source);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(reads_what_the_runner_leaves),     SCRATCH_TEST(reads_hex_as_people_write_it),
        SCRATCH_TEST(reads_assembly_with_comments),     SCRATCH_TEST(names_file_and_cause),
        SCRATCH_TEST(keeps_an_image_within_dram),       SCRATCH_TEST(round_trips_in_both_forms),
        SCRATCH_TEST(replaces_a_case_and_nothing_else),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
