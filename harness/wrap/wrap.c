#include "harness/wrap/wrap.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness/design/binding.h"
#include "harness/nightly/provenance.h"
#include "harness/nightly/store.h"
#include "harness/nightly/waivers.h"
#include "harness/support/files.h"
#include "harness/support/json_fields.h"
#include "harness/support/paths.h"
#include "harness/support/tool_process.h"
#include "harness/wrap/stale_builds.h"

// What one instance of the design left in one simulation.
typedef struct {
    char *name, *path;
    run_result *result;
} simulation;

typedef LIST_OF(simulation) simulation_list;

// Its pytest test, or else its command line.
static char *name_of(const json_t *facts) {
    byte_buffer name = {0};
    const char *test = get_text(facts, "test"), *phase = strrchr(test, '(');
    const json_t *words = json_object_get(facts, "command_line");
    buffer_print(
        &name, "%.*s",
        (int)(phase && ends_with(test, " (call)") ? (size_t)(phase - 1 - test) : strlen(test)),
        test);
    for (size_t i = 0; !*test && i < json_array_size(words); i++)
        buffer_print(&name, i ? " %s" : "%s", json_string_value(json_array_get(words, i)));
    buffer_append(&name, "", 1);
    return (char *)name.bytes;
}

static int by_name_then_time(const void *first, const void *second) {
    const simulation *a = first, *b = second;
    int order = strcmp(a->name, b->name);
    return order ? order : strcmp(a->path, b->path);
}

// An instance that its testbench gave nothing to do has no verdict.
static bool read_simulations(const char *directory, simulation_list *found, failure *why) {
    string_list paths = {0};
    bool listed = paths_in(directory, &paths, why);
    for (size_t i = 0; i < paths.count; i++) {
        if (!ends_with(paths.items[i], ".json"))
            continue;
        failure cause;
        fail(&cause, "a simulation's verdict could not be read");
        run_result *result = result_from_reply(json_load_file(paths.items[i], 0, NULL), &cause);
        if (result->verdict == VERDICT_INCOMPLETE &&
            json_is_true(json_object_get(result->others, "unused")))
            result_free(result);
        else
            *(simulation *)LIST_ADD(found) =
                (simulation){name_of(result->others), copy_string(paths.items[i]), result};
    }
    strings_free(&paths);
    if (found->count)
        qsort(found->items, found->count, sizeof *found->items, by_name_then_time);
    return listed;
}

// A test with several simulations or instances numbers them.
static void name_cases(target_tally *target, const simulation_list *found) {
    for (size_t i = 0, number = 0; i < found->count; i++) {
        const simulation *each = &found->items[i];
        const char *instance = get_text(each->result->others, "instance");
        number = i && same_text(each->name, each[-1].name) ? number + 1 : 1;
        bool is_shared =
            number > 1 || (i + 1 < found->count && same_text(each->name, each[1].name));
        strings_take(&target->files, is_shared
                                         ? format_string("%s #%zu %s", each->name, number, instance)
                                         : copy_string(each->name));
    }
}

static void keep_trace(run_result *result, size_t position, const char *directory) {
    char *name = format_string("target1-file%zu.trace", position + 1),
         *path = store_trace_path(directory, name);
    bool is_kept = directory_create_for(path, &(failure){0}) && rename(result->trace, path) == 0;
    free(result->trace);
    result->trace = is_kept ? copy_string(name) : NULL;
    free(path);
    free(name);
}

static bool gather(tally *night, const shim *probes, const char *directory, failure *why) {
    simulation_list found = {0};
    bool is_read = read_simulations(probes->results, &found, why);
    name_cases(night->targets.items, &found);
    night->targets.items->planned = found.count;
    for (size_t i = 0; i < found.count; i++) {
        run_result *result = found.items[i].result;
        if (result->trace)
            keep_trace(result, i, directory);
        tally_add(night, (case_id){0, i}, result, 0);
        result_free(result);
        free(found.items[i].name);
        free(found.items[i].path);
    }
    free(found.items);
    if (!found.count)
        strings_take(
            &night->problems,
            format_string("no simulation was checked: the command must build a design that holds "
                          "the module %s with the `verilator` on its PATH, and run it with "
                          "LOCKSTEP_RESULTS_DIR still set",
                          probes->modules.items[0]));
    return is_read;
}

static bool describe_design(tally *night, const design_options *options, failure *why) {
    design_binding *binding = binding_load(options, why);
    if (!binding)
        return false;
    const char *name = path_name(options->dut);
    *(target_tally *)LIST_ADD(&night->targets) =
        (target_tally){.design = copy_string(name),
                       .label = copy_string(name),
                       .isa = copy_string(binding->isa->name),
                       .revision = git_revision(".")};
    if (binding->reference)
        setenv("LOCKSTEP_REFERENCE", binding->reference, 1);
    binding_free(binding);
    return true;
}

static void note_verilator(target_tally *target, const shim *probes) {
    char *text = NULL;
    if (tool_run(
            &(string_list){.items = (char *[]){probes->verilator, "--version", NULL}, .count = 2},
            &text, &(failure){0}))
        target->tool_version = format_string("%.*s", (int)strcspn(text, "\n"), text);
    free(text);
}

static void lead_to_shim(const shim *probes, const char *workspace) {
    char *path = format_string("%s/bin:%s", workspace,
                               getenv("PATH") ? getenv("PATH") : "/usr/bin:/bin"),
         *verilator = path_join(workspace, "bin/verilator");
    setenv("PATH", path, 1);
    if (getenv("VERILATOR"))
        setenv("VERILATOR", verilator, 1);
    setenv("LOCKSTEP_RESULTS_DIR", probes->results, 1);
    // If a pytest has started us, its test is not one of the command's.
    unsetenv("PYTEST_CURRENT_TEST");
    free(verilator);
    free(path);
}

static bool run_command(tally *night, const wrap_options *options, const shim *probes,
                        failure *why) {
    double began = monotonic_seconds();
    string_list stale = stale_builds_set_aside(probes, options->command);
    int exit_code = run_in_foreground(options->command, options->keeps_stdout_clear, why);
    size_t unused = stale_builds_restore(&stale);
    night->seconds = monotonic_seconds() - began;
    if (exit_code > 0)
        strings_take(&night->problems,
                     format_string("the command failed, with exit code %d", exit_code));
    if (exit_code > 0 && unused)
        strings_add(&night->notes,
                    "simulators that were built without the probes were set aside meanwhile; if "
                    "the command does not build them again by itself, clean them first");
    return exit_code >= 0;
}

// What an earlier run left would be mistaken for this one's if we were killed.
static bool clear_directory(tally *night, const char *directory, const char *workspace,
                            failure *why) {
    if (!store_check_replaceable(directory, true, why) || !store_save(directory, night, why))
        return false;
    store_remove_reports(directory);
    store_sweep(directory, night);
    directory_remove(workspace);
    return true;
}

night_summary *wrap_run(const wrap_options *options, failure *why) {
    const char *directory = options->directory;
    char *workspace = path_join(directory, ".wrap");
    tally *night = tally_create((shard){1, 1});
    night->wrapped = true;
    night->command = own_command_line();
    shim probes = {0};
    night_summary *summary = NULL;
    int lock = -1;
    if ((!strchr(directory, ':') ||
         fail(why, "%s: a directory with a colon cannot go on the PATH", directory)) &&
        (!options->waivers || waivers_read(options->waivers, &night->waivers, why)) &&
        describe_design(night, &options->design, why) &&
        (lock = store_claim(directory, why)) >= 0 &&
        clear_directory(night, directory, workspace, why)) {
        if (shim_install(&probes, &options->design, workspace, why)) {
            note_verilator(night->targets.items, &probes);
            lead_to_shim(&probes, workspace);
            night->finished =
                run_command(night, options, &probes, why) && gather(night, &probes, directory, why);
        }
        directory_remove(workspace);
    }
    if (night->finished && store_save(directory, night, why)) {
        store_sweep(directory, night);
        summary = store_report(directory, night, true, why);
    } else {
        tally_destroy(night);
    }
    if (lock >= 0)
        close(lock);
    shim_free(&probes);
    free(workspace);
    return summary;
}
