#include "harness/run/simulation.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "harness/cosim/cosim.h"
#include "harness/isa/guard.h"
#include "harness/result/run_result.h"
#include "harness/run/corruption.h"
#include "harness/support/child.h"
#include "harness/support/death_watch.h"
#include "harness/support/json_fields.h"
#include "harness/support/project.h"
#include "harness/support/rng.h"
#include "harness/trace/recording.h"

// One run a process, which must still find its state from a signal handler.
static struct {
    const simulation_job *job;
    lockstep_drive drive;
    cosim *cosim; // NULL for a black box.
    corruption_search *search;
} running;

json_t *simulation_identity(const design *built) {
    json_t *identity = design_identity(built);
    set_number(identity, "timing_seed", number_or(built->options.timing_seed, DEFAULT_TIMING_SEED));
    char *project = project_of(built->options.rtl_count                 ? built->options.rtl[0]
                               : binding_is_bundled(built->options.dut) ? NULL
                                                                        : built->options.dut);
    set_text(identity, "project", project);
    free(project);
    return identity;
}

static _Noreturn void send_result(const run_result *result) {
    child_reply(result_to_json(result));
}

static run_result *black_box_result(const char *death) {
    bool halted = running.drive.halted && !death;
    run_result *result =
        result_new(halted ? VERDICT_PASS : VERDICT_INCOMPLETE, running.job->source);
    result->cycles = running.drive.cycles;
    if (!halted)
        result_explain(result, "%s", death ? death : "the design did not halt");
    return result;
}

static _Noreturn void finish(const char *death) {
    const simulation_job *job = running.job;
    if (running.search)
        corruption_simulation_ended(running.search);
    if (running.cosim && running.cosim->cycle < running.drive.cycles)
        running.cosim->cycle = running.drive.cycles;
    run_result *result =
        running.cosim ? cosim_finish(running.cosim, death) : black_box_result(death);
    result->design = simulation_identity(job->built);
    if (job->options->power_up)
        set_text(result->design, "power_up", job->options->power_up);
    result->instance = running.cosim ? running.cosim->instance : NULL;
    result->halted = job->options->run_to_end && running.drive.halted && !death;
    if (result->verdict == VERDICT_INCOMPLETE && result->cycles + 1 >= running.drive.max_cycles)
        result_explain(result, "the limit of %" PRIu64 " cycles was reached; see --max-cycles",
                       running.drive.max_cycles);
    if (running.search && result->divergence)
        corruption_locate(running.search, result->divergence);
    if (running.cosim && job->options->trace_path && result->verdict == VERDICT_DIVERGED)
        recording_save(running.cosim->checker, job->source, result, job->options->trace_path);
    send_result(result);
}

void lockstep_drive_failed(const char *message) {
    if (running.search)
        corruption_simulation_ended(running.search);
    run_result *result = result_new(VERDICT_ERROR, running.job->source);
    result_explain(result, "%s: %s", running.job->source->name, message);
    send_result(result);
}

static void finish_at_death(const char *cause, bool is_rtl_fault) {
    if (!is_rtl_fault)
        lockstep_drive_failed(cause);
    finish(cause);
}

void lockstep_drive_died(const char *message) {
    if (!message)
        death_watch_report_printed();
    finish(message && *message ? message : "the simulator died");
}

static void finish_at_exit(int status, void *unused) {
    (void)unused;
    if (!death_watch_design_was_running())
        lockstep_drive_failed("the model or lockstep called exit()");
    finish(status ? "the simulator exited with a failure" : NULL);
}

static void add_argument(const char *argument) {
    running.drive.argv[running.drive.argc++] = argument;
}

static bool has_plusarg(const char *name) {
    for (int i = 1; i < running.drive.argc; i++) {
        const char *rest = running.drive.argv[i] + 1;
        if (starts_with(rest, name) && rest[strlen(name)] == '=')
            return true;
    }
    return false;
}

// The default seed takes the first of each list, which is the design's own timing.
static void add_timing_plusargs(json_t *table, uint64_t seed) {
    rng random = {seed};
    const char *name;
    json_t *choices;
    json_object_foreach(table, name, choices) {
        uint32_t count = (uint32_t)json_array_size(choices);
        size_t drawn = seed == DEFAULT_TIMING_SEED ? 0 : rng_below(&random, count);
        json_int_t value = count ? json_integer_value(json_array_get(choices, drawn))
                                 : (json_int_t)(seed % INT32_MAX);
        if (!has_plusarg(name))
            add_argument(format_string("+%s=%" JSON_INTEGER_FORMAT, name, value));
    }
}

static void prepare_drive(const simulation_job *job) {
    enum { OWN_ARGUMENTS = CASE_ARGUMENTS + 7 };
    const design_options *settings = &job->built->options;
    const run_options *options = job->options;
    json_t *timing = job->built->binding->timing_plusargs;
    running.drive = (lockstep_drive){
        .argv = allocate_zeroed(
            job->built->plusarg_count + json_object_size(timing) + OWN_ARGUMENTS, sizeof(char *)),
        .timing_seed = number_or(settings->timing_seed, DEFAULT_TIMING_SEED),
        .max_cycles = number_or(settings->max_cycles, DEFAULT_MAX_CYCLES),
        .slice_count = job->source->slice_count,
        .run_count = job->source->run_count,
        .probed = job->built->variant != BUILD_BLACK_BOX,
        .final_state_directory = job->case_directory ? NULL : options->final_state_directory,
        .wave_path = options->wave_path,
        .wave_first = options->wave_first,
        .wave_last = options->wave_last,
        .test_case = job->source};
    add_argument("lockstep");
    for (size_t i = 0; i < job->built->plusarg_count; i++)
        add_argument(job->built->plusargs[i]);
    add_timing_plusargs(timing, running.drive.timing_seed);
    if (options->power_up)
        add_argument(options->power_up);
    if (options->extra_plusarg)
        add_argument(options->extra_plusarg);
    if (running.drive.final_state_directory)
        add_argument(format_string("+lockstep_final_state=%s", options->final_state_directory));
    if (!job->case_directory)
        return;
    add_argument(format_string("+dir=%s", job->case_directory));
    add_argument(format_string("+max_cycles=%" PRIu64, running.drive.max_cycles));
    for (unsigned i = 0; i < CASE_ARGUMENTS; i++)
        add_argument(format_string("+arg%u=%" PRIu32, i, job->source->runs[0].arguments[i]));
}

static void prepare_cosim(const simulation_job *job) {
    const design_options *settings = &job->built->options;
    cosim *self = running.cosim = cosim_create(
        job->source->isa,
        &(checker_options){.hang_cycles = number_or(settings->hang_cycles, DEFAULT_HANG_CYCLES),
                           .quiet_cycles = LOCKSTEP_QUIET_CYCLES,
                           .observer = job->options->observer});
    self->audit_every = number_or(settings->audit_every, DEFAULT_AUDIT_EVERY);
    self->audit_each_from = job->options->audit_each_from;
    self->promised = job->built->promised;
    self->runs_to_end = job->options->run_to_end;
    failure why;
    if (job->options->events_path &&
        !(self->log = event_log_open(job->options->events_path, self->isa, &why)))
        send_result(result_of_failure(&why));
    cosim_drive(self, job->source);
    if (job->options->locate_corruption)
        running.search = corruption_watch(self);
}

// Verilator keeps wide temporaries on the stack.
static void enlarge_stack(void) {
    enum { STACK_BYTES = 100 << 20 };
    struct rlimit limits;
    getrlimit(RLIMIT_STACK, &limits);
    limits.rlim_cur = smaller(STACK_BYTES, limits.rlim_max);
    setrlimit(RLIMIT_STACK, &limits);
}

json_t *simulate(void *context) {
    const simulation_job *job = running.job = context;
    enlarge_stack();
    // Standard output belongs to the result.
    dup2(job->output, STDOUT_FILENO);
    dup2(job->output, STDERR_FILENO);
    void *library = dlopen(job->built->library, RTLD_NOW);
    void (*design_main)(lockstep_drive *) = library ? dlsym(library, "lockstep_design_main") : NULL;
    if (!design_main) {
        failure why;
        fail(&why, "the design could not be loaded: %s", dlerror());
        why.exit_code = EXIT_NO_BUILD;
        send_result(result_of_failure(&why));
    }
    prepare_drive(job);
    if (running.drive.probed)
        prepare_cosim(job);
    death_watch_start(finish_at_death, design_main);
    if (job->source->isa->is_guarded)
        guard_take_signals();
    on_exit(finish_at_exit, NULL);
    design_main(&running.drive);
    finish(NULL);
}
