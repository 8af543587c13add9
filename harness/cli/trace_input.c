#include "harness/cli/trace_input.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "harness/support/json_fields.h"
#include "harness/support/project.h"
#include "harness/verilator/build.h"

static bool override_config(test_case *source, config_overrides overrides, failure *why) {
    if (!config_apply_overrides(source->isa, &source->config, overrides, why) ||
        !isa_resolve_config(&source->config, why))
        return false;
    if (config_get(source->isa, &source->config, "S", 1) != source->slice_count)
        return fail(why, "--set: S must stay %u, since the trace has a program for each slice",
                    source->slice_count);
    return true;
}

typedef struct {
    const char *recorded;
    char *present;
    bool stays_here; // `git bisect` must not judge a commit by another checkout's files.
} projects;

// The path in the present project, unless only the recorded one has it.
static void move_path(json_t *path, const projects *both) {
    const char *old = json_string_value(path);
    char *moved = old && *old == '/' && *both->recorded
                      ? project_move_path(old, both->recorded, both->present)
                      : NULL;
    if (moved && (both->stays_here || access(moved, F_OK) == 0 || access(old, F_OK) != 0))
        json_string_set(path, moved);
    free(moved);
}

static void move_design(run_result *recorded, const isa *set) {
    json_t *identity = recorded->design = recorded->design ? recorded->design : json_object();
    projects both = {get_text(identity, "project"), project_of(NULL), false};
    both.stays_here = cli_serves_git_bisect() && project_is_checkout(both.present);
    move_path(json_object_get(identity, "dut"), &both);
    for (size_t i = 0; i < json_array_size(json_object_get(identity, "rtl")); i++)
        move_path(json_array_get(json_object_get(identity, "rtl"), i), &both);
    if (set->reference)
        set_text(identity, "reference", set->reference);
    move_path(json_object_get(identity, "reference"), &both);
    free(both.present);
}

// A trace describes the user's model, but holds none of its code.
static bool load_model(cli_arguments *given, test_case *source, failure *why) {
    const isa *before = source->isa, *set = given->overrides.reference;
    if (!set && !given->design.reference)
        return true;
    if (!set && !(set = isa_load(given->design.reference, why)))
        return fail(why, "%s; the trace needs this model, and --reference says where it is now",
                    why->message);
    given->design.reference = set->reference;
    if (before->content_hash && strcmp(before->content_hash, set->content_hash) != 0)
        fprintf(stderr, "lockstep: %s has changed since the trace was recorded\n", set->reference);
    return case_change_model(source, set, why);
}

bool cli_read_trace(cli_arguments *given, trace *recorded, failure *why) {
    if (!trace_read(given->operands[0], recorded, why))
        return false;
    move_design(recorded->result, recorded->source->isa);
    if (design_options_inherit(&given->design, recorded->result->design, why) &&
        load_model(given, recorded->source, why) &&
        override_config(recorded->source, given->overrides, why))
        return true;
    cli_release_trace(given, recorded);
    return false;
}

void cli_release_trace(cli_arguments *given, trace *recorded) {
    design_options_release(&given->design);
    trace_free(recorded);
}

static bool has_recorded_files(const design_options *wanted, const json_t *recorded, failure *why) {
    for (size_t i = 0; wanted->inherited_rtl && i < wanted->rtl_count; i++)
        if (access(wanted->rtl[i], F_OK) != 0)
            return fail(why, "%s: the trace's RTL is not there; --rtl says where it is now",
                        wanted->rtl[i]);
    return wanted->dut != get_text(recorded, "dut") || binding_is_bundled(wanted->dut) ||
           access(wanted->dut, F_OK) == 0 ||
           fail(why,
                "%s: the trace's binding is not there; --dut and --rtl say where the design is now",
                wanted->dut);
}

design *cli_prepare_design(const cli_arguments *given, const trace *recorded, build_variant variant,
                           failure *why) {
    const test_case *source = recorded->source;
    if (recorded->result && !has_recorded_files(&given->design, recorded->result->design, why))
        return NULL;
    if (recorded->result && !given->design.dut && source->isa->demo_design)
        fprintf(
            stderr,
            "lockstep: the trace names no design, so this uses %s; --dut and --rtl name yours\n",
            source->isa->demo_design);
    return design_prepare(&given->design, source->isa, &source->config, variant, why);
}

void cli_protect_input(const cli_arguments *given, const char *option, const char *output) {
    struct stat input, written;
    if (output && stat(given->operands[0], &input) == 0 && stat(output, &written) == 0 &&
        input.st_dev == written.st_dev && input.st_ino == written.st_ino)
        cli_usage_error("%s: %s is being read; name another file", option, output);
}
