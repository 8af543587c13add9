#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness/design/source_order.h"
#include "harness/design/tests/scratch.h"
#include "sim/support/alloc.h"

// What `top` is built from: the flags, the include directories, then the files, an included one in
// brackets. Or else the error.
static void describe(const char *const *paths, byte_buffer *text) {
    source_set set = {0};
    source_order order = {0};
    failure why;
    bool read = true;
    while (read && *paths)
        read = sources_add(&set, *paths++, &why);
    if (!read || !sources_order(&set, "top", &order, &why))
        buffer_print(text, "%s", why.message);
    char *here = getcwd(NULL, 0);
    size_t lead = strlen(here) + 1;
    for (size_t i = 0; read && i < set.flags.count; i++)
        buffer_print(text, "%s ", set.flags.items[i]);
    for (size_t i = 0; read && i < set.include_directories.count; i++)
        buffer_print(text, "-I%s ", strrchr(set.include_directories.items[i], '/') + 1);
    for (size_t i = 0; i < order.count; i++)
        buffer_print(text, order.items[i].is_included ? "[%s] " : "%s ",
                     order.items[i].file->path + lead);
    buffer_append(text, "", 1);
    free(here);
    free(order.items);
    sources_free(&set);
}

static void expect(const char *first, const char *second, const char *wanted) {
    byte_buffer text = {0};
    describe((const char *[]){first, second, NULL}, &text);
    assert_string_equal((char *)text.bytes, wanted);
    buffer_free(&text);
}

static void expect_error(const char *path, const char *part) {
    byte_buffer text = {0};
    describe((const char *[]){path, NULL}, &text);
    assert_holds((char *)text.bytes, part);
    buffer_free(&text);
}

static void packages_come_before_their_users(void **state) {
    (void)state;
    put("rtl/a.sv", "module top import b::*; (); endmodule");
    put("rtl/b.sv", "package b; localparam X = c::Y; endpackage");
    put("rtl/c.sv", "package automatic c; /* b::X */ localparam Y = 1; // b::X\nendpackage");
    expect("rtl", NULL, "rtl/c.sv rtl/b.sv rtl/a.sv ");
    expect("rtl/a.sv", "rtl", "rtl/c.sv rtl/b.sv rtl/a.sv ");
}

static void a_directory_gives_only_what_the_top_needs(void **state) {
    (void)state;
    put("rtl/top.sv", "module top; leaf u(.vendor(1)); initial $display(\"board\"); endmodule");
    put("rtl/deep/leaf.V", "module leaf; endmodule");
    put("rtl/board.sv", "module board; top t(); ((( endmodule");
    put("rtl/vendor.sv", "module vendor; endmodule");
    put("rtl/checks.sv", "bind top board b();");
    put("rtl/types.sv", "typedef int word_t;");
    put("rtl/.hidden/leaf.sv", "module leaf; endmodule");
    assert_int_equal(symlink("..", "rtl/deep/circle"), 0);
    expect("rtl", NULL, "rtl/types.sv rtl/deep/leaf.V rtl/top.sv ");
    expect("rtl", "./rtl/../rtl/vendor.sv",
           "rtl/types.sv rtl/deep/leaf.V rtl/top.sv rtl/vendor.sv ");
}

static void one_of_several_declarations_is_chosen(void **state) {
    (void)state;
    put("rtl/top.sv", "module top; ram r(); seq s(); endmodule");
    put("rtl/asic/ram.sv", "module ram; int asic; endmodule");
    put("rtl/generic/ram.sv", "module ram; endmodule");
    put("rtl/a/old/seq.sv", "module seq; int old; endmodule");
    put("rtl/z/seq.sv", "module seq; endmodule");
    expect("rtl", NULL, "rtl/generic/ram.sv rtl/top.sv rtl/z/seq.sv ");
    expect("rtl", "rtl/asic/ram.sv", "rtl/asic/ram.sv rtl/top.sv rtl/z/seq.sv ");
}

static void includes_and_macros_are_found(void **state) {
    (void)state;
    put("rtl/a.sv", "`include \"sub/w.svh\"\nmodule top; int x = `LATE;\n`include \"body.sv\"\n"
                    "`ifdef NEVER\n`include \"absent.svh\"\n`endif\nendmodule");
    put("rtl/body.sv", "int y;");
    put("rtl/inc/sub/w.svh", "`define W 1");
    put("rtl/unused.svh", "`define UNUSED 1");
    put("rtl/z.vh", "`define LATE 2");
    expect("rtl", NULL, "-Iinc -Irtl [rtl/body.sv] [rtl/inc/sub/w.svh] rtl/z.vh rtl/a.sv ");
}

static void lists_are_read_as_simulators_read_them(void **state) {
    (void)state;
    put("p/my rtl/top.sv", "module top; cell c(); endmodule");
    put("p/lib/cell.v", "module cell; endmodule");
    put("p/lib/spare.v", "module spare; endmodule");
    put("p/inc/x.svh", "");
    put("p/lists/inner.f", "\"$(WHERE) rtl/top.sv\" \"../${WHERE} rtl/top.sv\"\n-y ../lib");
    put("p/all.f", "\xef\xbb\xbf// sources\r\n+incdir+inc+ # headers\r\n\r\n/* a\r\nb */ "
                   "+define+A=\"x y\" -DB\r\n--top-module tb main.cpp +libext+.v -F lists/inner.f");
    setenv("WHERE", "my", 1);
    expect("p/all.f", NULL, "+define+A=\"x y\" -DB -Iinc -Ilib p/my rtl/top.sv p/lib/cell.v ");
}

static void a_bad_list_names_its_line(void **state) {
    (void)state;
    static const char *const cases[][2] = {{"\n\nabsent.sv", "x.f:3: ./absent.sv: No such file"},
                                           {"$LOCKSTEP_UNSET/a.sv", "'LOCKSTEP_UNSET' is not set"},
                                           {"${OPEN", "bracket is not closed"},
                                           {"\"a.sv\n", "x.f:1: a quote is not closed"},
                                           {"\"\"", "a path is empty"},
                                           {"--threads 4", "'--threads' is not read from a list"},
                                           {"-y", "-y needs a value"},
                                           {"-f x.f", "does one include itself?"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        put("x.f", cases[i][0]);
        expect_error("x.f", cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {scratch_test(packages_come_before_their_users),
                                       scratch_test(a_directory_gives_only_what_the_top_needs),
                                       scratch_test(one_of_several_declarations_is_chosen),
                                       scratch_test(includes_and_macros_are_found),
                                       scratch_test(lists_are_read_as_simulators_read_them),
                                       scratch_test(a_bad_list_names_its_line)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
