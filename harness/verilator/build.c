#include "harness/verilator/build.h"

#include <stdlib.h>
#include <string.h>

#include "harness/support/cache.h"
#include "harness/support/paths.h"
#include "harness/verilator/compile.h"
#include "harness/verilator/verilate.h"
#include "sim/support/alloc.h"

static void announce(const recipe *plan) {
    static const char *const variants[] = {[BUILD_PROBED] = "",
                                           [BUILD_BLACK_BOX] = ", without probes",
                                           [BUILD_WAVES] = ", with waves",
                                           [BUILD_LINE_COVERAGE] = ", with line coverage"};
    fprintf(stderr, "lockstep: building %s%s%s%s (once; it is cached)\n", plan->target->options.dut,
            plan->edits.copies.paths.count ? " with its mutants" : "",
            plan->is_systemc ? ", for SystemC" : "", variants[plan->target->variant]);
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
    strings_add_all(&plusargs, &built->binding->plusargs);
    strings_add_all(&plusargs, &plan->edits.plusargs);
    built->plusargs = plusargs.items;
    built->plusarg_count = plusargs.count;
    digest identity = plan->identity;
    digest_strings(&identity, &plusargs);
    char *timing = json_dumps(built->binding->timing_plusargs, JSON_SORT_KEYS);
    digest_text(&identity, timing ? timing : "");
    free(timing);
    memcpy(built->identity, identity.hex, sizeof identity.hex);
    memcpy(built->rtl_hash, plan->rtl_hash.hex, sizeof plan->rtl_hash.hex);
    built->tool_version = copy_string(plan->tool.version);
}

design *design_prepare(const design_options *options, const isa *set, const isa_config *config,
                       build_variant variant, failure *why) {
    design *built = design_create(options, set, variant, why);
    recipe plan = {0};
    bool prepared = built && recipe_gather(&plan, built, config, why) &&
                    find_or_build(&plan, &built->library, why);
    if (prepared)
        describe_build(built, &plan);
    recipe_free(&plan);
    if (prepared)
        return built;
    design_destroy(built);
    return NULL;
}

bool design_read_rtl(const design_options *options, source_texts *rtl, failure *why) {
    design target = {.options = *options, .binding = binding_load(options, why)};
    recipe plan = {0};
    bool read = target.binding && recipe_read_sources(&plan, &target, why);
    if (read)
        recipe_list_rtl(&plan, rtl);
    recipe_free(&plan);
    binding_free(target.binding);
    return read;
}
