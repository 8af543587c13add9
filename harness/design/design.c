#include "harness/design/design.h"

#include <stdlib.h>
#include <string.h>

#include "harness/design/binding.h"
#include "harness/design/cache.h"
#include "harness/design/compile.h"
#include "harness/design/verilate.h"
#include "harness/support/json_fields.h"
#include "harness/support/paths.h"
#include "sim/support/alloc.h"

static bool is_strict(const design_options *options, const json_t *binding) {
    return options->strict || json_is_true(json_object_get(binding, "strict"));
}

bool design_describe(const design_options *options, design_facts *facts, failure *why) {
    json_t *binding = binding_load(options->dut, why);
    if (!binding)
        return false;
    *facts = (design_facts){binding_isa(binding), is_strict(options, binding)};
    json_decref(binding);
    return true;
}

static void announce(const recipe *plan) {
    static const char *const variants[] = {[BUILD_PROBED] = "",
                                           [BUILD_BLACK_BOX] = ", without probes",
                                           [BUILD_WAVES] = ", with waves",
                                           [BUILD_LINE_COVERAGE] = ", with line coverage"};
    fprintf(stderr, "lockstep: building %s%s%s%s (once; it is cached)\n", plan->target->options.dut,
            plan->edits.count ? " with its mutants" : "", plan->is_systemc ? ", for SystemC" : "",
            variants[plan->target->variant]);
}

// If Verilator read a file that the recipe missed, the library goes under a key that covers it.
// Such a design is Verilated on every run, and never stale.
static bool build(const recipe *plan, const char *directory, char **library, failure *why) {
    announce(plan);
    digest key = plan->key;
    if (!verilate(plan, directory, &key, why))
        return false;
    free(*library);
    *library = cache_path("designs", &key, ".so", why);
    if (!*library || path_is_file(*library))
        return *library;
    char *made = path_join(directory, "design.so");
    bool built = compile_design(plan, directory, made, why) && cache_store(made, *library, why);
    free(made);
    return built;
}

static bool find_or_build(const recipe *plan, char **library, failure *why) {
    *library = cache_path("designs", &plan->key, ".so", why);
    if (!*library || path_is_file(*library))
        return *library;
    workspace work;
    if (!workspace_open(&work, &plan->key, why))
        return false;
    // Another run may have built it while this one waited.
    bool built = path_is_file(*library) || build(plan, work.directory, library, why);
    workspace_close(&work);
    return built;
}

static void describe_build(design *built, const recipe *plan) {
    string_list plusargs = {0};
    binding_add_texts(built->binding, "plusargs", &plusargs);
    if (plan->mutant_number)
        strings_take(&plusargs, mutant_plusarg(plan->mutant_number));
    built->plusargs = plusargs.items;
    built->plusarg_count = plusargs.count;
    memcpy(built->rtl_hash, plan->rtl_hash.hex, sizeof plan->rtl_hash.hex);
    built->tool_version = copy_string(plan->tool.version);
    built->strict = is_strict(&built->options, built->binding);
    built->reads_case_directory = strcmp(get_text(built->binding, "driver"), "testbench") == 0;
}

static bool check_isa(const design *built, const isa *set, failure *why) {
    const isa *own = binding_isa(built->binding);
    return own == set || fail(why, "%s runs %s programs, but this case is for %s",
                              built->options.dut, own->name, set->name);
}

design *design_prepare(const design_options *options, const isa *set, const isa_config *config,
                       build_variant variant, failure *why) {
    design *built = allocate_zeroed(1, sizeof *built);
    built->options = *options;
    built->options.dut = options->dut ? options->dut : set->demo_design;
    built->variant = variant;
    built->binding = binding_load(built->options.dut, why);
    recipe plan = {0};
    bool prepared = built->binding && check_isa(built, set, why) &&
                    recipe_gather(&plan, built, config, why) &&
                    find_or_build(&plan, &built->library, why);
    if (prepared)
        describe_build(built, &plan);
    recipe_free(&plan);
    if (prepared)
        return built;
    design_destroy(built);
    return NULL;
}

void design_destroy(design *built) {
    if (!built)
        return;
    strings_free(&(string_list){.items = built->plusargs, .count = built->plusarg_count});
    free(built->library);
    free(built->tool_version);
    json_decref(built->binding);
    free(built);
}

json_t *design_identity(const design *built) {
    json_t *identity = design_options_to_json(&built->options);
    set_text(identity, "rtl_hash", built->rtl_hash);
    set_text(identity, "tool_version", built->tool_version);
    return identity;
}
