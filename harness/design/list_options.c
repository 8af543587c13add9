#include "harness/design/list_options.h"

#include <string.h>

#include "harness/support/string_list.h"
#include "sim/support/alloc.h"

// Verilator takes one dash or two. A name that ends in * is a prefix, and one that ends in = takes
// the next word. The first match counts.
static const struct {
    option_kind kind;
    const char *names;
} options[] = {
    {OPTION_LIST, "-f= -file="},
    {OPTION_RELATIVE_LIST, "-F="},
    {OPTION_LIBRARY, "-v="},
    {OPTION_MODULE_DIRECTORY, "-y="},
    {OPTION_INCLUDE_DIRECTORY, "+incdir+* -incdir= -INCDIR= -I*"},
    {OPTION_EXTENSIONS, "+libext+* -libext="},
    {OPTION_DEFINE, "-define= -DEFINE="},
    {OPTION_C_FLAGS, "-CFLAGS="},
    {OPTION_LINK_FLAGS, "-LDFLAGS="},
    {OPTION_OBJECT_DIRECTORY, "-Mdir="},
    {OPTION_TIMING, "-timing"},
    {OPTION_PASSED,
     "-assert-unroll-limit= -clk= -compiler-include= -constraint-array-limit= -converge-limit= "
     "-coverage-expr-max= -coverage-max-width= -default-language= -error-limit= -expand-limit= "
     "-FI= "
     "-func-recursion-depth= -future0= -future1= -gate-stmts= -if-depth= -inline-cfuncs= "
     "-inline-cfuncs-product= -inline-mult= -instr-count-dpi= -language= -libmap= "
     "-localize-max-size= -max-num-width= -no-clk= -pipe-filter= -preproc-token-limit= "
     "-public-depth= -reloop-limit= -replication-limit= -timescale= -timescale-override= "
     "-trace-max-array= -trace-max-width= -unroll-count= -unroll-limit= -unroll-stmts= "
     "-unused-regexp= -x-assign= -x-initial= -Wno-*"},
    {OPTION_OURS,
     "-top= -top-module= -prefix= -mod-prefix= -l2-name= -main-top-name= -o= -make= -MAKEFLAGS= "
     "-build-jobs= -verilate-jobs= -build-dep-bin= -compiler= -lib-create= -protect-lib= "
     "-protect-key= -output-groups= -output-split= -output-split-cfuncs= -output-split-ctrace= "
     "-pins-bv= -trace-depth= -trace-threads= -waiver-output= -xml-output= -json-only-output= "
     "-json-only-meta-output= -diagnostics-sarif-output= -decorations= -debugi= -dumpi-tree= "
     "-cc -sc -exe -main -binary -build -j -lint-only -E -P -MMD -MP -no-MMD -O* -W* -trace* "
     "-no-trace* -coverage* -prof-* -pins-* -no-pins64 -stats* -quiet* -debug -debug-check -dump-* "
     "-savable -hierarchical -protect-ids -xml-only -json-only -dpi-hdr-only -no-verilate "
     "-skip-identical -no-skip-identical -no-stop-fail -diagnostics-sarif -runtime-debug"},
    {OPTION_SKIPPED,
     "-threads= -threads-dpi= -threads-max-mtasks= -hierarchical-threads= "
     // VCS
     "-l= -cm= -cm_dir= -cm_name= -cm_hier= -ntb_opts= -work= -sverilog -full64 -kdb* -lca -notice "
     "-q "
     "-R -nc -Mupdate -Mdir* -timescale* -override_timescale* -unit_timescale* -debug_* -error* "
     "-suppress* -licqueue -fsdb -j* +v2k +vcs+* +lint* +warn* +error+* +acc* +vpi +memcbk +cli* "
     "+nospecify +notimingcheck +no_notifier +neg_tchk +delay_mode_* +liborder +libverbose "
     // Xcelium and Questa
     "-access= -ACCESS= -nowarn= -logfile= -makelib= -xmlibdirname= -nclibdirname= -errormax= "
     "-snapshot= -endlib -64 -64bit -SV -v93 -v200x -messages -nocopyright -nolog -status "
     "-linedebug "
     "-elaborate -compile -clean -nospecify -notimingchecks -disable_sem2009 -mfcu -sfcu -incr "
     "+access+* +nc64bit +sv"}};

static bool matches(const char *name, size_t length, const char *word, const char *next,
                    list_option *found) {
    char form = name[length - 1];
    length -= form == '*' || form == '=';
    if (strncmp(word, name, length) != 0 || (word[length] && form != '*'))
        return false;
    found->takes_next = form == '=';
    found->value = found->takes_next ? next : word + length;
    return true;
}

list_option list_option_classify(const char *word, const char *next) {
    // Verilator's -assert stands alone, and VCS's is followed by a setting.
    static const char *const settings[] = {"svaext", "enable_", "disable", "dve", "nopostproc"};
    for (size_t i = 0; next && strcmp(word, "-assert") == 0 && i < COUNT_OF(settings); i++)
        if (starts_with(next, settings[i]) && !strpbrk(next, "./"))
            return (list_option){OPTION_SKIPPED, next, true};
    if (next && strcmp(word, "-j") == 0 && !next[strspn(next, "0123456789")])
        return (list_option){OPTION_OURS, next, true};
    word += starts_with(word, "--");
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        list_option found = {.kind = options[i].kind};
        for (const char *name = options[i].names; *name; name += strspn(name, " ")) {
            size_t length = strcspn(name, " ");
            if (matches(name, length, word, next, &found))
                return found;
            name += length;
        }
    }
    return (list_option){OPTION_PASSED, "", false};
}
