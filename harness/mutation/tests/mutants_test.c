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
    json_t *mutants = mutants_read(&binding, &why);
    edit_list edits = {0};
    bool fit = mutants;
    for (size_t i = 0; fit && i < json_array_size(mutants); i++)
        fit = mutant_locate(json_array_get(mutants, i), i + 1, &rtl, &edits, &why);
    char *mutated = fit ? mutated_text(rtl_file_at(&rtl, 0), &edits) : copy_string(why.message);
    assert_holds(mutated, wanted);
    free(mutated);
    free(file);
    edits_free(&edits);
    json_decref(mutants);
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

static json_t *derive(const char *text, unsigned count) {
    source_texts rtl = load(text);
    json_t *mutants = mechanical_mutants(&(design_binding){.mechanical_mutants = count}, &rtl);
    source_texts_free(&rtl);
    return mutants;
}

static void expect_derived(const char *text, const char *wanted) {
    json_t *mutants = derive(text, 100);
    byte_buffer changes = {0};
    for (size_t i = 0; i < json_array_size(mutants); i++)
        buffer_print(&changes, "%s; ", get_text(json_array_get(mutants, i), "to"));
    buffer_append(&changes, "", 1);
    assert_string_equal((char *)changes.bytes, wanted);
    buffer_free(&changes);
    json_decref(mutants);
}

static void mechanical_changes_keep_widths_and_constants(void **state) {
    (void)state;
    expect_derived("assign x = a + /* - */ 8'hff;", "a - 8'hff; a + 8'hfe; ");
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
    json_t *before = derive("assign x = a & b;", 100);
    json_t *after = derive("assign w = c | d;\nassign x =\n a&b; // same\nassign x = a & b;", 100);
    const char *name = get_text(json_array_get(before, 0), "name");
    assert_string_equal(name, get_text(json_array_get(after, 1), "name"));
    assert_string_not_equal(name, get_text(json_array_get(after, 2), "name"));
    json_t *sample = derive("assign x = a & b | c ^ d;", 2);
    assert_int_equal(json_array_size(sample), 2);
    json_decref(before);
    json_decref(after);
    json_decref(sample);
}

int main(void) {
    const struct CMUnitTest tests[] = {scratch_test(edits_go_behind_the_switch),
                                       scratch_test(a_mutant_that_does_not_fit_is_an_error),
                                       scratch_test(mechanical_changes_keep_widths_and_constants),
                                       scratch_test(mechanical_names_survive_edits_elsewhere)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
