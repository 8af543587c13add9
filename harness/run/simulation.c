#include "harness/run/simulation.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "harness/cosim/cosim.h"
#include "harness/cosim/death_watch.h"
#include "harness/result/result.h"
#include "harness/run/corruption.h"
#include "harness/run/recording.h"
#include "harness/support/json_fields.h"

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
    return identity;
}

static _Noreturn void send_result(json_t *result) {
    fflush(NULL);
    char *text = json_dumps(result, JSON_COMPACT);
    _exit(text && dprintf(running.job->result_file, "%s", text) > 0 ? EXIT_SUCCESS : EXIT_FAILURE);
}

static json_t *black_box_result(const char *death) {
    bool halted = running.drive.halted && !death;
    json_t *result = result_for_case(halted ? "pass" : "incomplete", running.job->source);
    set_number(result, "cycles", running.drive.cycles);
    if (!halted)
        set_text(result, "message", death ? death : "the design did not halt");
    return result;
}

static _Noreturn void finish(const char *death) {
    const simulation_job *job = running.job;
    if (running.search)
        corruption_simulation_ended(running.search);
    if (running.cosim && running.cosim->cycle < running.drive.cycles)
        running.cosim->cycle = running.drive.cycles;
    json_t *result = running.cosim ? cosim_finish(running.cosim, death) : black_box_result(death);
    json_object_set_new(result, "design", simulation_identity(job->built));
    if (job->options->run_to_end)
        json_object_set_new(result, "halted", json_boolean(running.drive.halted && !death));
    if (result_is(result, "incomplete") &&
        get_number(result, "cycles") + 1 >= running.drive.max_cycles)
        json_object_set_new(result, "message",
                            json_sprintf("the limit of %" PRIu64 " cycles was reached; see "
                                         "--max-cycles",
                                         running.drive.max_cycles));
    if (running.search)
        corruption_locate(running.search, result);
    if (running.cosim && job->options->trace_path && result_is(result, "diverged"))
        recording_save(running.cosim->checker, job->source, result, job->options->trace_path);
    send_result(result);
}

void lockstep_drive_died(const char *message) {
    finish(message && *message ? message : "the simulator died");
}

static void finish_at_exit(int status, void *unused) {
    (void)unused;
    finish(status ? "the simulator exited with a failure" : NULL);
}

static void add_argument(const char *argument) {
    running.drive.argv[running.drive.argc++] = argument;
}

static void prepare_drive(const simulation_job *job) {
    enum { OWN_ARGUMENTS = CASE_ARGUMENTS + 6 };
    const design_options *settings = &job->built->options;
    const run_options *options = job->options;
    running.drive = (lockstep_drive){
        .argv = allocate_zeroed(job->built->plusarg_count + OWN_ARGUMENTS, sizeof(char *)),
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
                           .observer = job->options->observer});
    self->audit_every = number_or(settings->audit_every, DEFAULT_AUDIT_EVERY);
    self->audit_each_from = job->options->audit_each_from;
    self->is_strict = job->built->strict;
    self->runs_to_end = job->options->run_to_end;
    failure why;
    if (job->options->events_path &&
        !(self->log = event_log_open(job->options->events_path, self->isa, &why)))
        send_result(result_from_failure(&why));
    cosim_drive(self, job->source);
    if (job->options->locate_corruption)
        running.search = corruption_watch(self);
}

void simulate(const simulation_job *job) {
    running.job = job;
    void *library = dlopen(job->built->library, RTLD_NOW);
    void (*design_main)(lockstep_drive *) = library ? dlsym(library, "lockstep_design_main") : NULL;
    if (!design_main) {
        failure why;
        fail(&why, "the design could not be loaded: %s", dlerror());
        why.exit_code = EXIT_NO_BUILD;
        send_result(result_from_failure(&why));
    }
    prepare_drive(job);
    if (running.drive.probed)
        prepare_cosim(job);
    death_watch_signals(lockstep_drive_died);
    on_exit(finish_at_exit, NULL);
    design_main(&running.drive);
    finish(NULL);
}
