#include "harness/design/recipe.h"

#include <stdlib.h>
#include <string.h>

#include "harness/design/binding.h"
#include "harness/design/compile.h"
#include "harness/design/installation.h"
#include "harness/design/mechanical.h"
#include "harness/support/json_fields.h"
#include "harness/support/paths.h"
#include "sim/support/alloc.h"

static bool add_rtl(recipe *plan, failure *why) {
    const design_options *options = &plan->target->options;
    string_list paths = {0};
    for (size_t i = 0; i < options->rtl_count; i++)
        strings_add(&paths, options->rtl[i]);
    if (!paths.count)
        binding_add_texts(plan->target->binding, "sources", &paths);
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
        binding_add_texts(target->binding, "black_box_probes", &files);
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
           sources_order(&plan->sources, get_text(target->binding, "top"), &plan->order, why);
}

// Others that no longer fit an edited design are left out; only the chosen one must.
static bool locate_mutants(recipe *plan, const json_t *mutants, const char *chosen, failure *why) {
    for (size_t number = 1; number <= json_array_size(mutants); number++) {
        const json_t *mutant = json_array_get(mutants, number - 1);
        bool fits = mutant_locate(mutant, number, &plan->order, &plan->edits, why);
        if (strcmp(get_text(mutant, "name"), chosen) != 0)
            continue;
        if (!fits)
            return false;
        plan->mutant_number = number;
    }
    return plan->mutant_number || fail(why, "%s has no mutant '%s'; `lockstep mutants` lists them",
                                       plan->target->options.dut, chosen);
}

static bool add_mutants(recipe *plan, failure *why) {
    const json_t *binding = plan->target->binding;
    const char *chosen = design_options_mutant(&plan->target->options);
    if (!chosen)
        return true;
    json_t *mutants = starts_with(chosen, MECHANICAL_PREFIX)
                          ? mechanical_mutants(binding, &plan->order)
                          : mutants_read(binding, why);
    bool located = mutants && locate_mutants(plan, mutants, chosen, why);
    json_decref(mutants);
    return located;
}

static bool find_driver(recipe *plan, failure *why) {
    const design_options *options = &plan->target->options;
    const char *kernel = options->kernel ? options->kernel : "verilator";
    plan->is_systemc = strcmp(kernel, "systemc") == 0;
    char *name =
        format_string("drivers/%s_%s.cpp", get_text(plan->target->binding, "driver"), kernel);
    plan->driver = installation_path(INSTALLED_RTL_BIND, name, why);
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
    const char *name;
    json_t *number;
    json_object_foreach(plan->parameters, name, number) {
        json_int_t value = json_integer_value(number);
        strings_take(&plan->flags,
                     format_string("-G%s=%s%lld", name, value > INT32_MAX ? "64'd" : "", value));
    }
}

static void choose_flags(recipe *plan) {
    const json_t *binding = plan->target->binding;
    string_list *flags = &plan->flags;
    // A Verilated module refuses to run unless its time precision is the SystemC kernel's.
    strings_add_words(flags, plan->is_systemc ? "--sc --timescale-override /1ps" : "--cc");
    strings_add_words(flags, "--prefix Vdut -O3 --x-initial unique --x-assign unique -Wno-fatal "
                             "-Wno-lint -Wno-style --output-split-cfuncs 2000 --top-module");
    strings_add(flags, get_text(binding, "top"));
    // Under our clock, flip-flops are random until reset, when a `unique case` would stop the run.
    bool is_testbench = strcmp(get_text(binding, "driver"), "testbench") == 0;
    strings_add_words(flags, is_testbench ? "--timing" : "--no-timing --no-assert");
    if (plan->target->variant == BUILD_WAVES)
        strings_add_words(flags, "--trace-fst --trace-structs");
    if (plan->target->variant == BUILD_LINE_COVERAGE)
        strings_add(flags, "--coverage-line");
    // A function that is not inlined may read the mutant switch, which never changes.
    if (plan->edits.count)
        strings_add(flags, "-Wno-IMPURE");
    add_parameter_flags(plan);
    strings_add_all(flags, &plan->sources.flags);
    binding_add_texts(binding, "verilator_flags", flags);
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
    for (size_t i = 0; i < plan->edits.count; i++) {
        const source_edit *edit = &plan->edits.items[i];
        digest_text(key, edit->file->contents.hex);
        digest_bytes(key, (size_t[]){edit->start, edit->end}, 2 * sizeof(size_t));
        digest_text(key, edit->before);
    }
    digest_strings(key, &plan->flags);
    digest_text(key, plan->driver_hash.hex);
    digest_text(key, plan->tool.version);
    digest_compiler_flags(key);
}

bool recipe_gather(recipe *plan, const design *target, const isa_config *config, failure *why) {
    if (!recipe_read_sources(plan, target, why) || !add_mutants(plan, why) ||
        !find_driver(plan, why) || !verilator_find(&plan->tool, why))
        return false;
    plan->parameters = binding_parameters(target->binding, config);
    choose_flags(plan);
    compute_key(plan);
    return true;
}

void recipe_free(recipe *plan) {
    sources_free(&plan->sources);
    free(plan->order.items);
    edits_free(&plan->edits);
    json_decref(plan->parameters);
    strings_free(&plan->flags);
    free(plan->driver);
    free(plan->public_header);
    verilator_free(&plan->tool);
}
