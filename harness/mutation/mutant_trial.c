#include "harness/mutation/mutant_trial.h"

#include <stdlib.h>
#include <sys/mman.h>

#include "harness/run/run.h"

static bool load_case(const mutant_trial *trial, case_id id, trace *loaded, failure *why) {
    const target *where = &trial->work->targets.items[id.target];
    if (!trial->junk || id.position < where->files.count)
        return plan_load_case(trial->work, id, loaded, why);
    gen_options options = plan_gen_options(trial->work, id);
    options.junk = true;
    *loaded = (trace){.source = gen_case(where->facts.isa, &where->config, &options, why)};
    return loaded->source != NULL;
}

// The switch is the last plusarg of a build with mutants.
static run_result *run_switched(const mutant_trial *trial, case_id id, const trace *loaded,
                                size_t number) {
    const night_settings *settings = trial->work->settings;
    design timed = plan_timed_design(trial->work, id, loaded, trial->tried->builds[id.target]);
    string_list plusargs = {0};
    for (size_t i = 0; i + 1 < timed.plusarg_count; i++)
        strings_add(&plusargs, timed.plusargs[i]);
    strings_take(&plusargs, mutant_plusarg(number));
    timed.plusargs = plusargs.items;
    run_options options = {
        .output_path = "/dev/null",
        .timeout_seconds = (unsigned)number_or(timed.options.timeout, settings->timeout_seconds),
        .memory_limit = settings->memory_bytes};
    run_result *result = run_case(loaded->source, &timed, &options);
    strings_free(&plusargs);
    return result;
}

static run_result *try_loaded(const mutant_trial *trial, case_id id, const trace *loaded,
                              mutant_progress *progress) {
    run_result *result = run_switched(trial, id, loaded, trial->tried->number), *control = NULL;
    progress->instructions += result->retired;
    progress->cases += result->verdict == VERDICT_PASS;
    if (result->verdict != VERDICT_PASS)
        control = run_switched(trial, id, loaded, 0);
    if (control && control->verdict == VERDICT_PASS) {
        progress->caught_by = copy_string(text_or_empty(loaded->source->name));
        progress->signature = copy_string(result->divergence ? result->divergence->signature
                                                             : verdict_words[result->verdict]);
    }
    result_free(result);
    // A night skips an illegal case too.
    if (control && control->verdict != VERDICT_PASS && control->verdict != VERDICT_ILLEGAL &&
        control->verdict != VERDICT_UNSUPPORTED)
        return control;
    result_free(control);
    return NULL;
}

static run_result *try_case(const mutant_trial *trial, case_id id, mutant_progress *progress) {
    const plan *work = trial->work;
    if (!trial->tried->builds[id.target] ||
        id.position >= target_case_count(work, &work->targets.items[id.target]))
        return NULL;
    trace loaded;
    failure why;
    if (!load_case(trial, id, &loaded, &why))
        return result_of_failure(&why);
    run_result *obstacle = try_loaded(trial, id, &loaded, progress);
    trace_free(&loaded);
    return obstacle;
}

run_result *mutant_trial_run(const mutant_trial *trial, mutant_progress *progress) {
    // Each run is a process of its own.
    bool *reached = mmap(NULL, 1, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (reached == MAP_FAILED)
        out_of_memory();
    mutant_watch(trial->tried->number, reached);
    run_result *obstacle = NULL;
    do {
        for (size_t k = 0; k < trial->work->targets.count && !obstacle && !progress->caught_by; k++)
            obstacle = try_case(trial, (case_id){k, progress->next_position}, progress);
    } while (++progress->next_position < trial->end_position && !obstacle && !progress->caught_by &&
             monotonic_seconds() < trial->deadline);
    // Only a mechanical mutant tells when its line runs.
    progress->reached |=
        *reached || progress->caught_by || (!trial->tried->bug->line && progress->cases);
    mutant_watch(0, NULL);
    munmap(reached, 1);
    return obstacle;
}
