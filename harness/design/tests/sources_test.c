#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness/design/source_order.h"
#include "harness/design/tests/scratch.h"
#include "harness/support/paths.h"
#include "sim/support/alloc.h"

static arrangement how;

static void print_all(byte_buffer *text, const char *prefix, const string_list *words) {
    for (size_t i = 0; i < words->count; i++)
        buffer_print(text, "%s%s ", prefix, *prefix ? path_name(words->items[i]) : words->items[i]);
}

// What `top` is built from: the flags, the list's search directories, then the files, an included
// one in brackets. Or else the error.
static void describe(const char **paths, byte_buffer *text) {
    design_options options = {.rtl = paths, .rtl_count = paths[1] ? 2 : 1};
    source_list listed = {0}, relaxed = {0};
    const source_list *list = how == ARRANGE_AS_LISTED ? &listed : &relaxed;
    source_order order = {0};
    failure why;
    if (source_list_read(&listed, &relaxed, &options, &(design_binding){.driver = "npu"}, &why) &&
        sources_arrange(&order, list, &(string_list){0}, "top", how, &why)) {
        print_all(text, "", how == ARRANGE_AS_LISTED ? &list->flags : &list->quoted_flags);
        print_all(text, "-I", &list->search_directories);
    } else {
        buffer_print(text, "%s", why.message);
    }
    char *here = getcwd(NULL, 0);
    for (size_t i = 0; i < order.count; i++) {
        const source_file *file = order.files[i];
        buffer_print(text,
                     file->is_included  ? "[%s] "
                     : file->is_library ? "-v %s "
                                        : "%s ",
                     file->path + strlen(here) + 1);
    }
    buffer_append(text, "", 1);
    free(here);
    source_order_free(&order);
    source_list_free(&listed);
    source_list_free(&relaxed);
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
    how = ARRANGE_NEEDED;
    put("rtl/a.sv", "module top import b::*; (); endmodule");
    put("rtl/b.sv", "package b; localparam X = c::Y; endpackage");
    put("rtl/c.sv", "package automatic c; /* b::X */ localparam Y = 1; // b::X\nendpackage");
    expect("rtl", NULL, "rtl/c.sv rtl/b.sv rtl/a.sv ");
    expect("rtl/a.sv", "rtl", "rtl/c.sv rtl/b.sv rtl/a.sv ");
}

static void a_directory_gives_only_what_the_top_needs(void **state) {
    (void)state;
    how = ARRANGE_NEEDED;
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
    how = ARRANGE_WITH_BINDS;
    expect("rtl", NULL, "rtl/checks.sv rtl/types.sv rtl/board.sv rtl/deep/leaf.V rtl/top.sv ");
}

static void one_of_several_declarations_is_chosen(void **state) {
    (void)state;
    how = ARRANGE_NEEDED;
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
    how = ARRANGE_NEEDED;
    put("rtl/a.sv", "`include \"sub/w.svh\"\nmodule top; int x = `LATE;\n`include \"body.sv\"\n"
                    "`ifdef NEVER\n`include \"absent.svh\"\n`endif\nendmodule");
    put("rtl/body.sv", "int y;");
    put("rtl/inc/sub/w.svh", "`define W 1");
    put("rtl/unused.svh", "`define UNUSED 1");
    put("rtl/z.vh", "`define LATE 2");
    expect("rtl", NULL, "[rtl/body.sv] [rtl/inc/sub/w.svh] rtl/z.vh rtl/a.sv ");
}

static void lists_are_read_as_simulators_read_them(void **state) {
    (void)state;
    how = ARRANGE_NEEDED;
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

static void a_list_is_first_read_as_verilator_reads_it(void **state) {
    (void)state;
    how = ARRANGE_AS_LISTED;
    put("top.sv", "module top; p::t x; endmodule");
    put("p.sv", "package p; endpackage");
    put("sub/top.sv", "module top; endmodule");
    put("sub/flist",
        "-v p.sv top.sv/* c */ +define+A=\"x y\" -DB=\\\"s\\\" -GC='\"t u\"' -GD=4'h3 -DE=$HOME");
    expect("sub/flist", NULL,
           "+define+A=x y -DB=\"s\" -GC=\"t u\" -GD=4'h3 -DE=$HOME top.sv -v p.sv ");
    put("relative.vc", "-F sub/own.f p.sv p.sv");
    put("sub/own.f", "top.sv");
    expect("relative.vc", NULL, "sub/top.sv p.sv p.sv ");
    put("searched.f", "top.sv p +incdir+absent+sub -y $LOCKSTEP_UNSET");
    expect("searched.f", NULL, "-Isub sub/top.sv p.sv ");
    put("top.generated", "// a.sv\nmodule top; endmodule");
    expect("top.generated", NULL, "top.generated ");
}

static void other_tools_options_are_skipped_with_their_values(void **state) {
    (void)state;
    how = ARRANGE_AS_LISTED;
    put("top.sv", "module top; endmodule");
    put("inc/x.svh", "");
    put("vcs.f", "-full64 -sverilog -timescale=1ns/1ps +v2k -assert svaext -l vcs.log -cm line+tgl "
                 "-debug_access+all +lint=all,noVCDE -j8 -Mdir=csrc -o simv top.sv -pvalue+N=2");
    expect("vcs.f", NULL, "-pvalue+N=2 top.sv ");
    put("xrun.f", "-64bit -sv -access +rwc -timescale 1ns/1ps -incdir inc -define A=1 -top tb "
                  "-makelib cells top.sv -endlib -nowarn NONPRT");
    expect("xrun.f", NULL, "-sv -timescale 1ns/1ps +define+A=1 -Iinc top.sv ");
    put("core.vc", "--Mdir . --cc --exe -j 4 --threads 2 -Wall -Wno-WIDTH --trace --trace-depth 2 "
                   "--unroll-count 72 -CFLAGS \"-g -O2\" --assert top.sv tb.cpp --top-module tb");
    expect("core.vc", NULL, "-Wno-WIDTH --unroll-count 72 --assert top.sv ");
}

static void a_named_module_comes_before_a_library_that_also_has_it(void **state) {
    (void)state;
    how = ARRANGE_NEEDED;
    put("rtl/cells.v", "module buffer; endmodule module stage; endmodule");
    put("rtl/top.sv", "module top; buffer b(); stage s(); endmodule");
    put("stage.sv", "module stage; int own; endmodule");
    expect("rtl", "stage.sv", "stage.sv rtl/cells.v rtl/top.sv ");
    put("a/deep/stage.v", "module stage; int first; endmodule");
    put("b/stage.v", "module stage; int second; endmodule");
    put("x.f", "rtl/top.sv -y a/deep -y b");
    expect("x.f", NULL, "-Ideep -Ib rtl/top.sv a/deep/stage.v ");
}

static void a_bad_list_names_its_line(void **state) {
    (void)state;
    how = ARRANGE_NEEDED;
    static const char *const cases[][2] = {{"\n\nabsent.sv", "x.f:3: "},
                                           {"absent.sv", "/absent.sv: No such file"},
                                           {"$LOCKSTEP_UNSET/a.sv", "'LOCKSTEP_UNSET' is not set"},
                                           {"${OPEN", "bracket is not closed"},
                                           {"\"a.sv\n", "x.f:1: a quote is not closed"},
                                           {"\"\"", "a path is empty"},
                                           {"+v2k\r\n-f absent.f", "x.f:2: "},
                                           {"-y", "-y needs a value"},
                                           {"-f x.f", "does one include itself?"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        put("x.f", cases[i][0]);
        expect_error("x.f", cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(packages_come_before_their_users),
        scratch_test(a_directory_gives_only_what_the_top_needs),
        scratch_test(one_of_several_declarations_is_chosen),
        scratch_test(includes_and_macros_are_found),
        scratch_test(lists_are_read_as_simulators_read_them),
        scratch_test(a_list_is_first_read_as_verilator_reads_it),
        scratch_test(other_tools_options_are_skipped_with_their_values),
        scratch_test(a_named_module_comes_before_a_library_that_also_has_it),
        scratch_test(a_bad_list_names_its_line)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
