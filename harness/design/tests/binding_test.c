#include "harness/design/binding.h"

#include "harness/case/config.h"
#include "harness/design/design_options.h"
#include "harness/design/tests/scratch.h"
#include "harness/support/json_fields.h"
#include "sim/support/alloc.h"

static void a_binding_extends_another(void **state) {
    (void)state;
    put("base/b.json", "\xef\xbb\xbf{\"extends\": \"demo-otpu\",\r\n\"sources\": [\"rtl\"]}");
    put("b.json", "{\"extends\": \"base/b.json\", \"top\": \"chip\", "
                  "\"parameters\": {\"WORDS\": \"DRAM_BYTES/4\", \"D\": 7}, \"parameters_if\": {"
                  "\"S>1\": {\"LINKS\": \"S/2\", \"D\": 8}, \"S=1\": {\"ALONE\": 1}, "
                  "\"NEW>0\": {\"NEW\": \"NEW\"}}}");
    failure why;
    design_binding *binding = binding_load(&(design_options){.dut = "b.json"}, &why);
    assert_non_null(binding);
    assert_string_equal(binding->top, "chip");
    const char *source = binding->sources.items[0];
    assert_true(*source == '/' && ends_with(source, "/base/rtl"));

    isa_config config = config_defaults(binding->isa);
    assert_true(config_set(binding->isa, &config, "DRAM_BYTES", 1 << 20, &why));
    assert_true(config_set(binding->isa, &config, "S", 2, &why));
    string_list settings = {0};
    assert_true(parameters_evaluate(&binding->parameters, binding->isa, &config, &settings, &why));
    assert_true(strings_contain(&settings, "WORDS=262144") && strings_contain(&settings, "D=7"));
    assert_true(strings_contain(&settings, "S=2") && strings_contain(&settings, "LINKS=1"));
    assert_int_equal(settings.count, 10);
    strings_free(&settings);
    binding_free(binding);
}

static void a_bad_binding_names_the_cause(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"{\n,}", "b.json:2:"},
        {"[]", "must be an object"},
        {"{}", "\"isa\" is missing"},
        {"{\"extends\": \"b.json\"}", "circle"},
        {"{\"extends\": \"gpu\"}",
         "'gpu' is neither a binding file nor a bundled design: demo-npu"},
        {"{\"extends\": \"npu\", \"probe\": []}", "unknown key \"probe\""},
        {"{\"extends\": \"npu\", \"probes\": \"a.sv\"}", "\"probes\" must be a list of paths"},
        {"{\"extends\": \"npu\", \"isa\": \"x86\"}", "not otpu or npu"},
        {"{\"extends\": \"npu\", \"top\": \"a b\"}", "no module's name"},
        {"{\"extends\": \"npu\", \"driver\": \"otpu\"}", "must be npu or testbench"},
        {"{\"extends\": \"npu\", \"parameters\": {\"N\": \"S\"}}", "parameter N must be"},
        {"{\"extends\": \"npu\", \"parameters\": {\"N\": -1}}", "parameter N must be"},
        {"{\"extends\": \"npu\", \"parameters\": {\"-x\": 1}}", "cannot be a parameter's name"},
        {"{\"extends\": \"demo-otpu\", \"parameters\": {\"N\": \"S/0\"}}", "parameter N must be"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        put("b.json", cases[i][0]);
        failure why;
        assert_null(binding_load(&(design_options){.dut = "b.json"}, &why));
        assert_holds(why.message, "b.json");
        assert_holds(why.message, cases[i][1]);
        assert_int_equal(why.exit_code, EXIT_BAD_INPUT);
    }
}

static void expect_inherited(design_options given, const char *wanted) {
    design_options earlier = {.dut = "demo-npu",
                              .rtl = (const char *[]){"/old"},
                              .rtl_count = 1,
                              .mutant = "bug",
                              .timing_seed = {true, 7}};
    json_t *recorded = design_options_to_json(&earlier);
    assert_true(design_options_inherit(&given, recorded, &(failure){0}));
    const char *mutant = design_options_mutant(&given);
    byte_buffer text = {0};
    buffer_print(&text, "%s %s %s %d%c", given.dut, given.rtl_count ? given.rtl[0] : "-",
                 mutant ? mutant : "-", (int)given.timing_seed.value, 0);
    assert_string_equal((char *)text.bytes, wanted);
    assert_false(given.max_cycles.given);
    buffer_free(&text);
    design_options_release(&given);
    json_decref(recorded);
}

static void options_are_inherited_from_a_trace(void **state) {
    (void)state;
    expect_inherited((design_options){0}, "demo-npu /old bug 7");
    expect_inherited((design_options){.dut = "demo-npu"}, "demo-npu /old bug 7");
    expect_inherited((design_options){.dut = "npu"}, "npu - - 7");
    expect_inherited((design_options){.mutant = "none", .timing_seed = {true, 0}},
                     "demo-npu /old - 0");
    expect_inherited((design_options){.rtl = (const char *[]){"/new"}, .rtl_count = 1},
                     "demo-npu /new - 7");
}

int main(void) {
    const struct CMUnitTest tests[] = {scratch_test(a_binding_extends_another),
                                       scratch_test(a_bad_binding_names_the_cause),
                                       scratch_test(options_are_inherited_from_a_trace)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
