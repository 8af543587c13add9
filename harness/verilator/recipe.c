#include "harness/verilator/recipe.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "harness/support/installation.h"
#include "harness/support/paths.h"
#include "sim/support/alloc.h"

bool request_digest_driver(const build_request *request, digest *hash, failure *why) {
    *hash = (digest){0};
    digest_text(hash, request->target->binding->ties);
    char *public_header = path_join(request->headers, "lockstep.h");
    bool read = digest_file(hash, request->driver, why) && digest_file(hash, public_header, why) &&
                digest_headers(hash, request->drivers, why);
    free(public_header);
    return read;
}

static bool find_driver(build_request *request, failure *why) {
    const design_options *options = &request->target->options;
    const char *kernel = options->kernel ? options->kernel : "verilator";
    const char *driver = request->target->binding->driver;
    request->is_systemc = strcmp(kernel, "systemc") == 0;
    request->drivers = installation_path(INSTALLED_RTL_BIND, "drivers", why);
    request->headers = installation_path(INSTALLED_HEADERS, "", why);
    if (!request->drivers)
        return false;
    request->driver = *driver == '/'
                          ? copy_string(driver)
                          : format_string("%s/%s_%s.cpp", request->drivers, driver, kernel);
    if (!path_is_file(request->driver))
        return fail(why, "%s has no driver for --kernel %s", options->dut, kernel);
    return request_digest_driver(request, &request->driver_hash, why);
}

bool request_gather(build_request *request, const design *target, failure *why) {
    const design_binding *binding = target->binding;
    request->target = target;
    if (!source_list_read(&request->listed, &request->relaxed, &target->options, binding, why))
        return false;
    if (target->variant == BUILD_BLACK_BOX)
        strings_add_all(&request->probes, &binding->black_box_probes);
    else if (!binding_add_probes(binding, target->options.ports_only, &request->probes, why))
        return false;
    return true;
}

// Enough for the model's arrays. Each element is a line of C++, so large memories stay out.
static uint64_t elements_to_trace(const isa_config *config) {
    enum { VERILATOR_DEFAULT = 32, MOST_TRACED = 4096 };
    uint64_t most = VERILATOR_DEFAULT;
    for (unsigned space = 0; space < isa_of(config)->space_count; space++) {
        space_extent extent = isa_extent(config, space);
        if (extent.columns <= MOST_TRACED && extent.rows * extent.columns <= MOST_TRACED)
            most = larger(most, extent.rows * extent.columns);
    }
    return most;
}

bool request_configure(build_request *request, const isa_config *config, failure *why) {
    const design_binding *binding = request->target->binding;
    request->traced_elements = elements_to_trace(config);
    return parameters_evaluate(&binding->parameters, binding->isa, config, &request->parameters,
                               why) &&
           find_driver(request, why) && verilator_find(&request->tool, why);
}

void request_free(build_request *request) {
    source_list_free(&request->listed);
    source_list_free(&request->relaxed);
    strings_free(&request->probes);
    strings_free(&request->parameters);
    source_edits_free(&request->edits);
    free(request->driver);
    free(request->drivers);
    free(request->headers);
    verilator_free(&request->tool);
}

static void add_our_flags(const build_request *request, string_list *flags) {
    const design *target = request->target;
    strings_add_words(flags, "--prefix Vdut -O3 --x-initial unique --x-assign unique -Wno-fatal "
                             "-Wno-lint -Wno-style -Werror-USERFATAL -Werror-USERERROR "
                             "--assert --output-split-cfuncs 2000");
    strings_add(flags, request->is_systemc ? "--sc" : "--cc");
    // Under our clock no time passes within a cycle. A delay in an assignment can then be left out,
    // but a process that waits would run on at once.
    strings_add_words(flags, binding_runs_testbench(target->binding)
                                 ? "--timing"
                                 : "--no-timing -Wwarn-ASSIGNDLY -Werror-STMTDLY");
    if (target->variant == BUILD_WAVES) {
        strings_add_words(flags, "--trace-fst --trace-structs --trace-max-array");
        strings_take(flags, format_string("%" PRIu64, request->traced_elements));
        strings_add(flags, "--trace-max-width"); // For the same arrays, packed.
        strings_take(flags, format_string("%" PRIu64, request->traced_elements * 64));
    }
    if (target->variant == BUILD_LINE_COVERAGE)
        strings_add(flags, "--coverage-line");
}

static void add_design_flags(const recipe *plan, string_list *flags) {
    const build_request *request = plan->request;
    const design_binding *binding = request->target->binding;
    strings_add(flags, "--top-module");
    strings_add(flags, binding->top);
    for (size_t i = 0; i < binding->defines.count; i++)
        strings_take(flags, format_string("-D%s", binding->defines.items[i]));
    for (size_t i = 0; i < request->parameters.count; i++) {
        const char *setting = request->parameters.items[i], *value = strchr(setting, '=') + 1;
        const char *size = strtoull(value, NULL, 10) > INT32_MAX ? "64'd" : "";
        strings_take(flags,
                     format_string("-G%.*s%s%s", (int)(value - setting), setting, size, value));
    }
    strings_add_all(flags, &request->edits.flags);
    const source_list *list = plan->order.list;
    strings_add_all(flags, plan->how == ARRANGE_AS_LISTED ? &list->flags : &list->quoted_flags);
    if (strings_contain(flags, "--no-timing"))
        strings_add(flags, "-Wno-STMTDLY");
    for (size_t i = 1; i < list->extensions.count; i++)
        strings_take(flags, format_string("+libext+%s", list->extensions.items[i]));
    // A Verilated module refuses to run unless its time precision is the SystemC kernel's.
    if (request->is_systemc)
        strings_add_words(flags, "--timescale-override /1ps");
}

// conda-forge's Verilator refuses --sc unless the first two are set.
static void digest_systemc(digest *sum) {
    static const char *const defaults[][2] = {{"SYSTEMC_INCLUDE", "/usr/include"},
                                              {"SYSTEMC_LIBDIR", "/usr/lib"},
                                              {"SYSTEMC_CXX_FLAGS", ""}};
    for (size_t i = 0; i < COUNT_OF(defaults); i++) {
        const char *given = getenv(defaults[i][0]);
        char *value = !given || !*given ? copy_string(defaults[i][1])
                      : *defaults[i][1] ? path_absolute(given)
                                        : copy_string(given);
        setenv(defaults[i][0], value, 1);
        digest_text(sum, value);
        free(value);
    }
}

static bool digest_tooling(recipe *plan, failure *why) {
    const build_request *request = plan->request;
    digest_text(&plan->runtime, request->tool.version);
    if (request->is_systemc)
        digest_systemc(&plan->runtime);
    char *makefile = path_join(request->drivers, "design.mk");
    bool read = digest_file(&plan->runtime, makefile, why);
    free(makefile);
    plan->tooling = plan->runtime;
    digest_strings(&plan->tooling, &plan->flags);
    return read;
}

static void digest_foreseen(const recipe *plan, digest *sum) {
    for (size_t i = 0; i < plan->order.count; i++) {
        const source_file *file = plan->order.files[i];
        digest_text(sum, file->contents.hex);
        digest_text(sum, file->included.hex);
        digest_text(sum, path_name(file->path));
        digest_bytes(sum, (bool[]){file->is_library, file->is_included}, 2);
    }
}

bool recipe_gather(recipe *plan, const build_request *request, arrangement how,
                   const recipe *earlier, failure *why) {
    *plan = (recipe){.request = request, .how = how};
    const source_list *list = how == ARRANGE_AS_LISTED ? &request->listed : &request->relaxed;
    string_list own = {0};
    bool arranged = sources_arrange(&plan->order, list, &request->probes,
                                    request->target->binding->top, how, why);
    add_our_flags(request, &plan->flags);
    if (!arranged || !digest_tooling(plan, why))
        return false;
    add_design_flags(plan, &own);
    strings_add_all(&plan->flags, &own);
    digest_strings(&plan->settings, &own);
    strings_free(&own);
    digest_text(&plan->settings, request->driver_hash.hex);
    digest_strings(&plan->settings, &request->edits.copies.texts);
    for (size_t i = 0; i < request->edits.packages.count; i++)
        if (!digest_file(&plan->settings, request->edits.packages.items[i], why))
            return false;
    digest_foreseen(plan, &plan->settings);
    digest_text(&plan->key, earlier ? earlier->key.hex : "");
    digest_text(&plan->key, plan->settings.hex);
    digest_text(&plan->key, plan->tooling.hex);
    return true;
}

bool recipes_are_alike(const recipe *a, const recipe *b) {
    const string_list *left = &a->order.search_directories, *right = &b->order.search_directories;
    bool alike = strcmp(a->settings.hex, b->settings.hex) == 0 && left->count == right->count;
    for (size_t i = 0; alike && i < left->count; i++)
        alike = strcmp(left->items[i], right->items[i]) == 0;
    return alike;
}

void recipe_free(recipe *plan) {
    source_order_free(&plan->order);
    strings_free(&plan->flags);
}
