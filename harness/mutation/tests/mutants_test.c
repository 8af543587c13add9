#include <stdlib.h>
#include <string.h>

#include "harness/design/tests/scratch.h"
#include "harness/mutation/mechanical.h"
#include "harness/mutation/mutants.h"
#include "harness/support/json_fields.h"
#include "sim/support/alloc.h"

#define ON(number) "(lockstep_mutant_pkg::active == " #number ")"

static source_texts load(const char *text) {
    source_texts rtl = {0};
    strings_add(&rtl.paths, "/a.sv");
    strings_add(&rtl.texts, text);
    return rtl;
}

// Each rule is a mutant's keys, with ' for ". The outcome is the mutated text or the error.
static void expect_mutated(const char *text, const char *first, const char *second,
                           const char *wanted) {
    static const char head[] = "{'description': 'd', 'file': 'a.sv', 'name':";
    char *file = second ? format_string("[%s 'a', %s}, %s 'b', %s}]", head, first, head, second)
                        : format_string("[%s 'a', %s}]", head, first);
    for (char *at = file; (at = strchr(at, '\''));)
        *at = '"';
    put("m.json", file);
    source_texts rtl = load(text);
    failure why;
    design_binding binding = {.mutants = {.items = (char *[]){"m.json"}, .count = 1}};
    mutant_list mutants = {0};
    edit_list edits = {0};
    bool fit = mutants_read(&binding, &mutants, &why);
    for (size_t i = 0; fit && i < mutants.count; i++)
        fit = mutant_locate(&mutants.items[i], i + 1, &rtl, &edits, &why);
    char *mutated = fit ? mutated_text(rtl_file_at(&rtl, 0), &edits) : copy_string(why.message);
    assert_holds(mutated, wanted);
    free(mutated);
    free(file);
    edits_free(&edits);
    mutants_free(&mutants);
    source_texts_free(&rtl);
}

static void edits_go_behind_the_switch(void **state) {
    (void)state;
    expect_mutated("x = a\r\n + b;", "'from': 'a + b', 'to': 'a'", NULL,
                   "x = (" ON(1) " ? (a) : (a\r\n + b));");
    expect_mutated("x = a; y = a;", "'in': 'y = a', 'from': 'a', 'to': 'b'", NULL,
                   "x = a; y = (" ON(1) " ? (b) : (a));");
    expect_mutated("x = a;", "'from': 'a', 'to': 'b'", "'from': 'x = a;', 'to': ''",
                   "begin if " ON(2) " begin  end else begin x = (" ON(1) " ? (b) : (a)); end end");
    expect_mutated("x = a;y", "'edits': [{'after': 'a;', 'insert': 'if (MUTANT) z;'}]",
                   "'from': 'y', 'to': 'w'", "x = a; if (" ON(1) ") z; (" ON(2) " ? (w) : (y))");
}

static void a_mutant_that_does_not_fit_is_an_error(void **state) {
    (void)state;
    expect_mutated("a + a", "'from': 'a', 'to': 'b'", NULL, "'a' matches 2 times");
    expect_mutated("a + a", "'from': 'c', 'to': 'b'", NULL, "mutant a does not fit the RTL");
    expect_mutated("a + b + c", "'from': 'a + b', 'to': 'a'", "'from': 'b + c', 'to': 'c'",
                   "partly overlaps");
    expect_mutated("a", "'edits': [{'file': 'b.sv', 'from': 'a', 'to': 'b'}]", NULL,
                   "0 sources are named b.sv");
    expect_mutated("a", "'from': 'a'", NULL, "m.json: mutant 1, 'a': expected either");
}

static int by_place(const void *left, const void *right) {
    const mutant *a = left, *b = right;
    return a->offset != b->offset ? (a->offset > b->offset) - (a->offset < b->offset)
                                  : strcmp(a->rule.to, b->rule.to);
}

static mutant_list derive_from(const design_binding *binding, source_texts rtl) {
    mutant_list mutants = {0};
    mechanical_mutants(binding, &rtl, 0, &mutants);
    if (mutants.count)
        qsort(mutants.items, mutants.count, sizeof(mutant), by_place);
    source_texts_free(&rtl);
    return mutants;
}

static mutant_list derive(const char *text) {
    return derive_from(&(design_binding){0}, load(text));
}

static void expect_changes(mutant_list mutants, const char *wanted) {
    byte_buffer changes = {0};
    for (size_t i = 0; i < mutants.count; i++)
        buffer_print(&changes, "%s; ", mutants.items[i].rule.to);
    buffer_append(&changes, "", 1);
    assert_string_equal((char *)changes.bytes, wanted);
    buffer_free(&changes);
    mutants_free(&mutants);
}

static void expect_derived(const char *text, const char *wanted) {
    expect_changes(derive(text), wanted);
}

static void only_hardware_is_mutated(void **state) {
    (void)state;
    static const char *const others[] = {
        "initial begin x = 1; if (a) y = 2; else y = 3; end",
        "final if (a) n = 1; else n = 2;",
        "held: assert property (@(posedge c) a |-> b) else n = n + 1;",
        "property p; (a, v = b + 1) |=> c; endproperty",
        "always @(posedge c) if (a > 1) begin $fatal(1); end",
        "always @(posedge c) t <= $time + 1;",
        "`ifndef SYNTHESIS\n `ifdef A\n assign n = 1; `endif\n assign m = 1;\n`endif",
        "`ifdef SYNTHESIS\n`else\n assign n = 1;\n`endif",
        "`ifdef VERILATOR\n assign n = 1;\n`endif",
        "// synopsys translate_off\n assign n = 1;\n// synopsys translate_on",
        "/* synthesis translate_off */\n assign n = 1;\n/* synthesis translate_on */",
        "`define SET(x) \\\r\n x = 1;",
        ("function int half(int n); return n >> 1; endfunction localparam W = wide(3); "
         "function automatic logic [3:0] wide(int n); return half(n) + 1; endfunction")};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        char *text = format_string("assign x = a & b;\n%s\nassign y = c | d;", others[i]);
        expect_derived(text, "a | b; c & d; ");
        free(text);
    }
    expect_derived("`ifndef SYNTHESIS assign n = 1; `else assign n = ~a; `endif", "a; ");
}

static void the_testbench_is_left_out(void **state) {
    (void)state;
    design_binding binding = {.top = "tb", .driver = "testbench"};
    source_texts rtl =
        load("module tb; assign a = ~b; endmodule module m; assign c = ~d; endmodule");
    expect_changes(derive_from(&binding, rtl), "d; ");
    rtl = load("module m; assign c = ~d; endmodule");
    strings_add_words(&rtl.paths, "/sim/tb.sv /sim/memory.sv");
    strings_add(&rtl.texts, "module tb; assign a = ~b; endmodule");
    strings_add(&rtl.texts, "module memory; assign e = ~f; endmodule");
    expect_changes(derive_from(&binding, rtl), "d; ");
}

static void mechanical_changes_keep_widths_and_constants(void **state) {
    (void)state;
    expect_derived("assign x = a + /* - */ 8'hff;", "a + 8'hfe; a - 8'hff; ");
    expect_derived("always_ff @(posedge c) if (a <= b) x <= ~y;", "1'b0; 1'b1; a < b; y; ");
    expect_derived("assign x = {a[N-1:0], {N+1{b}}, 8'(c), (N+1)'(d), e[i+:4], f[0]};",
                   "{a[N-1:0], {N+1{b}}, 8'(c), (N+1)'(d), e[i+:4], f[1]}; ");
    expect_derived("localparam N = 1 + 2; assign s = '{a: 1}; m #(.N(N + 1)) u(.a(a));", "");
    expect_derived("always_comb begin for (int i = 0; i < 4; i++) x = y; end "
                   "if (N > 1) begin assign z = y; end",
                   "");
}

static void mechanical_names_survive_edits_elsewhere(void **state) {
    (void)state;
    mutant_list before = derive("assign x = a & b;");
    mutant_list after = derive("assign w = c | d;\nassign x =\n a&b; // same\nassign x = a & b;");
    assert_string_equal(before.items[0].name, after.items[1].name);
    assert_string_not_equal(before.items[0].name, after.items[2].name);
    assert_int_equal(after.items[1].line, 3);
    mutants_free(&before);
    mutants_free(&after);
}

int main(void) {
    const struct CMUnitTest tests[] = {scratch_test(edits_go_behind_the_switch),
                                       scratch_test(a_mutant_that_does_not_fit_is_an_error),
                                       scratch_test(mechanical_changes_keep_widths_and_constants),
                                       scratch_test(only_hardware_is_mutated),
                                       scratch_test(the_testbench_is_left_out),
                                       scratch_test(mechanical_names_survive_edits_elsewhere)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
