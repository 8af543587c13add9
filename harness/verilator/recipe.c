#include "harness/verilator/recipe.h"

#include <stdlib.h>
#include <string.h>

#include "harness/design/binding.h"
#include "harness/support/installation.h"
#include "harness/support/json_fields.h"
#include "harness/support/paths.h"
#include "harness/verilator/compile.h"
#include "sim/support/alloc.h"

static bool add_rtl(recipe *plan, failure *why) {
    const design_options *options = &plan->target->options;
    string_list paths = {0};
    for (size_t i = 0; i < options->rtl_count; i++)
        strings_add(&paths, options->rtl[i]);
    if (!paths.count)
        strings_add_all(&paths, &plan->target->binding->sources);
    bool added =
        paths.count || fail(why, "--dut %s checks your own RTL: name it with --rtl", options->dut);
    for (size_t i = 0; added && i < paths.count; i++)
        added = sources_add(&plan->sources, paths.items[i], why);
    if (added && !plan->sources.count)
        added = fail(why, "%s: holds no Verilog source", paths.items[0]);
    strings_free(&paths);
    return added;
}

static bool add_probes(recipe *plan, failure *why) {
    const design *target = plan->target;
    string_list files = {0};
    bool added = true;
    if (target->variant == BUILD_BLACK_BOX)
        strings_add_all(&files, &target->binding->black_box_probes);
    else
        added = binding_add_probes(target->binding, target->options.ports_only, &files, why);
    for (size_t i = 0; added && i < files.count; i++)
        added = sources_add_file(&plan->sources, files.items[i], ORIGIN_PROBE, why);
    strings_free(&files);
    return added;
}

bool recipe_read_sources(recipe *plan, const design *target, failure *why) {
    plan->target = target;
    return add_rtl(plan, why) && add_probes(plan, why) &&
           sources_order(&plan->sources, target->binding->top, &plan->order, why);
}

void recipe_list_rtl(const recipe *plan, source_texts *rtl) {
    for (size_t i = 0; i < plan->order.count; i++) {
        const source_file *file = plan->order.items[i].file;
        if (file->origin != ORIGIN_PROBE && !plan->order.items[i].is_included) {
            strings_add(&rtl->paths, file->path);
            strings_add(&rtl->texts, file->text);
        }
    }
}

static bool add_mutants(recipe *plan, failure *why) {
    const design *target = plan->target;
    if (!design_options_mutant(&target->options))
        return true;
    source_texts rtl = {0};
    recipe_list_rtl(plan, &rtl);
    bool edited = design_mutator->edit(&target->options, target->binding, &rtl, &plan->edits, why);
    source_texts_free(&rtl);
    return edited;
}

static bool find_driver(recipe *plan, failure *why) {
    const design_options *options = &plan->target->options;
    const char *kernel = options->kernel ? options->kernel : "verilator";
    plan->is_systemc = strcmp(kernel, "systemc") == 0;
    const char *driver = plan->target->binding->driver;
    char *name = format_string("drivers/%s_%s.cpp", driver, kernel);
    plan->driver =
        *driver == '/' ? copy_string(driver) : installation_path(INSTALLED_RTL_BIND, name, why);
    plan->public_header = installation_path(INSTALLED_HEADERS, "lockstep.h", why);
    free(name);
    if (!plan->driver)
        return false;
    if (!path_is_file(plan->driver))
        return fail(why, "%s has no driver for --kernel %s", options->dut, kernel);
    char *directory = path_directory(plan->driver);
    bool read = digest_file(&plan->driver_hash, plan->driver, why) &&
                digest_file(&plan->driver_hash, plan->public_header, why) &&
                digest_headers(&plan->driver_hash, directory, why);
    free(directory);
    return read;
}

static void add_parameter_flags(recipe *plan) {
    for (size_t i = 0; i < plan->parameters.count; i++) {
        const char *setting = plan->parameters.items[i], *value = strchr(setting, '=') + 1;
        strings_take(&plan->flags,
                     format_string("-G%.*s%s%s", (int)(value - setting), setting,
                                   strtoull(value, NULL, 10) > INT32_MAX ? "64'd" : "", value));
    }
}

static void choose_flags(recipe *plan) {
    const design_binding *binding = plan->target->binding;
    string_list *flags = &plan->flags;
    // A Verilated module refuses to run unless its time precision is the SystemC kernel's.
    strings_add_words(flags, plan->is_systemc ? "--sc --timescale-override /1ps" : "--cc");
    strings_add_words(flags, "--prefix Vdut -O3 --x-initial unique --x-assign unique -Wno-fatal "
                             "-Wno-lint -Wno-style --output-split-cfuncs 2000 --top-module");
    strings_add(flags, binding->top);
    bool is_testbench = binding_runs_testbench(binding);
    strings_add_words(flags, is_testbench ? "--timing" : "--no-timing --assert");
    if (plan->target->variant == BUILD_WAVES)
        strings_add_words(flags, "--trace-fst --trace-structs");
    if (plan->target->variant == BUILD_LINE_COVERAGE)
        strings_add(flags, "--coverage-line");
    strings_add_all(flags, &plan->edits.flags);
    for (size_t i = 0; i < binding->defines.count; i++)
        strings_take(flags, format_string("-D%s", binding->defines.items[i]));
    add_parameter_flags(plan);
    strings_add_all(flags, &plan->sources.flags);
    strings_add_all(flags, &binding->verilator_flags);
}

static void compute_key(recipe *plan) {
    digest *key = &plan->key;
    for (size_t i = 0; i < plan->order.count; i++) {
        const source_file *file = plan->order.items[i].file;
        if (file->origin != ORIGIN_PROBE)
            digest_text(&plan->rtl_hash, file->contents.hex);
        digest_text(key, file->contents.hex);
        // A coverage report names its sources by their paths.
        bool paths_matter = plan->target->variant == BUILD_LINE_COVERAGE;
        digest_text(key, paths_matter ? file->path : path_name(file->path));
    }
    digest_strings(key, &plan->edits.copies.texts);
    plan->identity = plan->rtl_hash;
    digest_strings(&plan->identity, &plan->flags);
    digest_text(&plan->driver_hash, plan->target->binding->ties);
    digest_text(&plan->identity, plan->driver_hash.hex);
    digest_strings(key, &plan->flags);
    digest_text(key, plan->driver_hash.hex);
    digest_text(key, plan->tool.version);
    digest_compiler_flags(key);
}

bool recipe_gather(recipe *plan, const design *target, const isa_config *config, failure *why) {
    if (!recipe_read_sources(plan, target, why) || !add_mutants(plan, why) ||
        !find_driver(plan, why) || !verilator_find(&plan->tool, why))
        return false;
    const design_binding *binding = target->binding;
    if (!parameters_evaluate(&binding->parameters, binding->isa, config, &plan->parameters, why))
        return false;
    choose_flags(plan);
    compute_key(plan);
    return true;
}

void recipe_free(recipe *plan) {
    sources_free(&plan->sources);
    free(plan->order.items);
    source_edits_free(&plan->edits);
    strings_free(&plan->parameters);
    strings_free(&plan->flags);
    free(plan->driver);
    free(plan->public_header);
    verilator_free(&plan->tool);
}
