#include "harness/nightly/plan.h"

#include <stdlib.h>

#include "harness/case/case_files.h"

#include "harness/nightly/waivers.h"

static bool add_files(plan *work, const char *output_directory, failure *why) {
    const string_list *roots = &work->settings->cases;
    for (size_t i = 0; i < roots->count; i++)
        if (!case_search(roots->items[i], output_directory, &work->files, why))
            return false;
    FOR_EACH (case_file, file, work->files)
        targets_add_file(work, file, NULL);
    return true;
}

// The design's name, and the keys that are not at their defaults.
static char *target_label(const target *each) {
    const isa *set = each->facts.isa;
    isa_config defaults = gen_default_config(set);
    isa_resolve_config(&defaults, &(failure){0});
    byte_buffer label = {0};
    buffer_print(&label, "%s", each->planned->name);
    for (unsigned i = 0; i < set->config_key_count; i++)
        if (each->config.values[i] != defaults.values[i])
            buffer_print(&label, " %s=%llu", set->config_keys[i].name,
                         (unsigned long long)each->config.values[i]);
    buffer_append(&label, "", 1);
    return (char *)label.bytes;
}

// The design's identity stands for the paths, and a time limit may change when a night resumes.
static json_t *lasting_options(const design_options *options) {
    static const char *const passing[] = {"dut", "rtl", "reference", "timeout"};
    json_t *kept = design_options_to_json(options);
    for (size_t i = 0; i < COUNT_OF(passing); i++)
        json_object_del(kept, passing[i]);
    return kept;
}

static void describe_target(tally *night, const target *each) {
    target_tally *entry = LIST_ADD(&night->targets);
    entry->design = copy_string(each->planned ? each->planned->name : "no design");
    entry->label = each->planned ? target_label(each) : copy_string(entry->design);
    entry->has_seeds = each->has_seeds;
    entry->files_hash = copy_string(each->files_hash.hex);
    FOR_EACH (case_file, file, each->files)
        strings_add(&entry->files, file->name);
    if (!each->planned)
        return;
    entry->isa = copy_string(each->facts.isa->name);
    entry->config = config_to_json(each->facts.isa, &each->config);
    entry->options = lasting_options(&each->planned->options);
    if (each->holes)
        json_object_set(night->weights, entry->isa, each->holes);
}

plan *plan_create(const night_settings *settings, const char *output_directory, shard part,
                  failure *why) {
    plan *work = allocate_zeroed(1, sizeof *work);
    tally *night = work->night = tally_create(part);
    work->settings = settings;
    night->seeds = settings->seeds;
    night->length = settings->length;
    night->line_coverage = settings->line_coverage;
    night->against_builtin = settings->against_builtin;
    night->min_coverage = settings->min_coverage;
    if ((settings->waivers && !waivers_read(settings->waivers, &night->waivers, why)) ||
        !targets_add_designs(work, why) || !add_files(work, output_directory, why) ||
        (settings->baseline && !baseline_apply(work, output_directory, why))) {
        plan_destroy(work);
        return NULL;
    }
    FOR_EACH (target, each, work->targets)
        describe_target(night, each);
    return work;
}

void plan_destroy(plan *work) {
    if (!work)
        return;
    FOR_EACH (target, each, work->targets) {
        free(each->files.items);
        json_decref(each->holes);
        if (each->built)
            design_destroy(each->built);
        if (each->tuned)
            design_destroy(each->tuned);
    }
    FOR_EACH (case_file, file, work->files) {
        free(file->name);
        free(file->path);
    }
    free(work->files.items);
    free(work->targets.items);
    tally_destroy(work->night);
    free(work);
}

uint64_t target_case_count(const plan *work, const target *each) {
    return each->files.count + (each->has_seeds ? work->night->seeds.count : 0);
}

bool plan_read_file(const plan *work, const target *reader, const case_file *file, trace *recorded,
                    failure *why) {
    const string_list *texts = &work->settings->overrides;
    const isa *set = reader->facts.isa;
    *recorded = (trace){0};
    if (!file->is_trace) {
        config_overrides overrides = {(const char **)texts->items, texts->count,
                                      set && set->reference ? set : NULL};
        return (recorded->source = case_read(file->path, overrides, why)) != NULL;
    }
    if (!trace_read(file->path, recorded, why))
        return false;
    if (!set || case_change_model(recorded->source, set, why))
        return true;
    trace_free(recorded);
    return fail(why, "%s: %s", file->path, why->message);
}

gen_options plan_gen_options(const plan *work, case_id id) {
    const target *its = &work->targets.items[id.target];
    return (gen_options){.seed = work->night->seeds.first + id.position - its->files.count,
                         .length = work->settings->length,
                         .portable = true,
                         .promised = its->facts.promised,
                         .holes = its->holes};
}

bool plan_load_case(const plan *work, case_id id, trace *loaded, failure *why) {
    const target *its = &work->targets.items[id.target];
    if (id.position < its->files.count)
        return plan_read_file(work, its, &its->files.items[id.position], loaded, why);
    gen_options options = plan_gen_options(work, id);
    *loaded = (trace){.source = gen_case(its->facts.isa, &its->config, &options, why)};
    return loaded->source != NULL;
}

design_options recorded_options(const trace *loaded) {
    design_options recorded = {0};
    if (loaded->result)
        design_options_inherit(&recorded, loaded->result->design, &(failure){0});
    design_options_release(&recorded);
    return recorded;
}

design plan_timed_design(const plan *work, case_id id, const trace *loaded, const design *built) {
    const file_list *files = &work->targets.items[id.target].files;
    design timed = *built;
    design_options recorded = recorded_options(loaded), *own = &timed.options;
    // A bucket is fixed only if it is gone under the very timing and audits that showed it.
    bool is_file = id.position < files->count,
         is_recheck = is_file && files->items[id.position].rechecks.given;
    if (is_recheck || !own->timing_seed.given)
        own->timing_seed =
            is_file ? recorded.timing_seed : known_number(plan_gen_options(work, id).seed);
    if (!own->hang_cycles.given)
        own->hang_cycles = recorded.hang_cycles;
    if (!own->audit_every.given || (is_recheck && recorded.audit_every.given))
        own->audit_every = recorded.audit_every;
    return timed;
}
