// Checking inside someone else's testbench: settings come from the environment, the report goes to
// stderr, and anything but a pass fails the process.
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "harness/cosim/cosim.h"
#include "harness/isa/guard.h"
#include "harness/result/report.h"
#include "harness/support/death_watch.h"
#include "harness/support/files.h"
#include "harness/support/json_fields.h"
#include "harness/support/numbers.h"
#include "harness/trace/recording.h"

// One for each design instance in the process.
static struct {
    cosim *instances;
    unsigned checks, traces; // So far.
    bool has_passed, has_asked_to_stop;
    int exit_code;
    pid_t owner;
    char *bound_reference;
} process;

static uint64_t setting(cosim *self, const char *name, uint64_t minimum, uint64_t fallback) {
    const char *text = getenv(name);
    uint64_t value = fallback;
    if (text && *text && (!parse_number(text, &value) || value < minimum))
        cosim_fail(self, "%s is '%s', not a whole number from %u up", name, text,
                   (unsigned)minimum);
    return larger(value, minimum);
}

static json_t *command_line(void) {
    json_t *arguments = json_array();
    FILE *file = fopen("/proc/self/cmdline", "re");
    char *argument = NULL;
    size_t capacity = 0;
    while (file && getdelim(&argument, &capacity, 0, file) > 0)
        json_array_append_new(arguments, text_to_json(argument));
    free(argument);
    if (file)
        fclose(file);
    return arguments;
}

// The first file has the name as given; further ones add .1, .2 and so on.
static char *numbered(const char *path, unsigned number) {
    return number ? format_string("%s.%u", path, number) : copy_string(path);
}

static const char *text_setting(const char *name) {
    const char *text = getenv(name);
    return text && *text ? text : NULL;
}

static char *trace_path(const cosim *self) {
    if (self->result_stem)
        return format_string("%s.trace", self->result_stem);
    if (text_setting("LOCKSTEP_TRACE"))
        return numbered(text_setting("LOCKSTEP_TRACE"), process.traces);
    char *name =
        format_string(process.traces ? "%s-%s-%d-%u" : "%s-%s-%d", program_invocation_short_name,
                      self->design_name, getpid(), process.traces);
    char *path = recording_default_path(name);
    free(name);
    return path;
}

static void record_divergence(const cosim *self, run_result *result) {
    char *path = trace_path(self);
    process.traces++;
    result->design = json_pack("{s:o}", "command_line", command_line());
    recording_save(self->checker, self->source, result, path);
    free(path);
}

static bool save_result(const cosim *self, const run_result *result, bool is_unused, failure *why) {
    const char *test = text_setting("PYTEST_CURRENT_TEST");
    json_t *object = result_to_json(result);
    json_object_update_new(object, json_pack("{s:o, s:o?, s:o, s:i, s:b}", "instance",
                                             text_to_json(self->design_name), "test",
                                             test ? text_to_json(test) : NULL, "command_line",
                                             command_line(), "pid", getpid(), "unused", is_unused));
    char *text = json_dumps(object, JSON_COMPACT),
         *path = format_string("%s.json", self->result_stem);
    if (!text)
        out_of_memory();
    bool is_saved = directory_create_for(path, why) && file_replace(path, text, strlen(text), why);
    free(path);
    free(text);
    json_decref(object);
    return is_saved;
}

// The file is there from the start, so that a simulation which is killed cannot go unnoticed.
static void open_result_file(cosim *self, const char *directory) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    free(self->result_stem);
    self->result_stem = format_string("%s/%lld.%09ld-%d-%u", directory, (long long)now.tv_sec,
                                      now.tv_nsec, getpid(), process.checks);
    run_result *result = result_new(VERDICT_INCOMPLETE, NULL);
    result_explain(result, "the simulation ended without a verdict");
    failure why;
    if (!save_result(self, result, false, &why))
        cosim_fail(self, "%s", why.message);
    result_free(result);
}

static void start_check(cosim *self) {
    if (text_setting("LOCKSTEP_RESULTS_DIR"))
        open_result_file(self, text_setting("LOCKSTEP_RESULTS_DIR"));
    if (text_setting("LOCKSTEP_EVENTS_OUT") && self->isa) {
        char *path = numbered(text_setting("LOCKSTEP_EVENTS_OUT"), process.checks);
        failure why;
        if (!(self->log = event_log_open(path, self->isa, &why)))
            cosim_fail(self, "%s", why.message);
        free(path);
    }
    process.checks++;
}

static bool was_given_work(const cosim *self) {
    bool was_given = false;
    for (unsigned slice = 0; self->checker && slice < self->source->slice_count; slice++) {
        const slice_stream *stream = checker_stream(self->checker, slice);
        was_given |= stream->issued || stream_waiting(stream) ||
                     (stream->runs_begun && !self->isa->is_streamed);
    }
    return was_given;
}

// Takes the result, and returns its verdict.
static run_verdict publish(cosim *self, run_result *result) {
    run_verdict verdict = result->verdict;
    // A test may leave one instance of several idle, but not all of them.
    bool is_unused = verdict == VERDICT_INCOMPLETE && !was_given_work(self);
    if (verdict == VERDICT_DIVERGED)
        record_divergence(self, result);
    fflush(stdout);
    report_print(result, stderr);
    process.has_passed |= verdict == VERDICT_PASS;
    if (!process.exit_code && !is_unused)
        process.exit_code = result_status(result);
    failure why;
    if (self->result_stem && !save_result(self, result, is_unused, &why)) {
        fprintf(stderr, "lockstep: %s\n", why.message);
        process.exit_code = process.exit_code ? process.exit_code : EXIT_BAD_INPUT;
    }
    result_free(result);
    return verdict;
}

bool passive_must_stop(cosim *self) {
    if (!self->is_concluded) {
        // After an error, no later run could be checked either.
        self->keeps_going &= publish(self, cosim_finish(self, NULL)) != VERDICT_ERROR;
        self->divergences += self->keeps_going;
    }
    process.has_asked_to_stop |= !self->keeps_going;
    return !self->keeps_going;
}

void passive_note_reset(cosim *self) {
    bool has_failed = self->checker && checker_has_verdict(self->checker);
    for (unsigned slice = 0; self->checker && slice < self->source->slice_count; slice++)
        has_failed |= checker_has_diverged(self->checker, slice);
    self->is_reset_since = has_failed && !passive_must_stop(self);
}

void passive_resume(cosim *self) {
    if (!self->is_reset_since)
        return;
    cosim_start_over(self);
    start_check(self);
}

void passive_end(cosim *self) {
    if (!self->is_concluded)
        publish(self, cosim_finish(self, NULL));
}

// The probes' last reports and the final audit are missing, so the events have no end.
static void end_without_final(cosim *self) {
    if (self->checker)
        cosim_release_old_begins(self, LOCKSTEP_QUIET_CYCLES);
    run_result *result = cosim_conclude(self);
    if (result->verdict == VERDICT_INCOMPLETE)
        result_explain(result, "the simulation exited without running its final blocks, so its "
                               "end was not checked; call final() on the Verilated model");
    publish(self, result);
}

static void end_all(const char *death) {
    // After our own $fatal, other instances have merely been cut short.
    if (process.has_asked_to_stop)
        death = NULL;
    for (cosim *each = process.instances; each; each = each->next) {
        if (!each->is_concluded && (death || process.has_asked_to_stop))
            publish(each, cosim_finish(each, death));
        else if (!each->is_concluded)
            end_without_final(each);
    }
}

static void end_at_death(const char *cause, bool is_rtl_fault) {
    for (cosim *each = process.instances; each && !is_rtl_fault; each = each->next)
        cosim_fail(each, "%s", cause);
    end_all(cause);
}

static void end_at_exit(int status, void *unused) {
    (void)unused;
    if (getpid() != process.owner)
        return;
    end_all(status ? "the simulation exited with a failure" : NULL);
    if (status || (process.has_passed && !process.exit_code))
        return;
    fflush(NULL);
    _exit(process.exit_code ? process.exit_code : EXIT_BAD_INPUT);
}

int lockstep_bind_reference(const char *path) {
    free(process.bound_reference);
    process.bound_reference = copy_string(path);
    return 0;
}

static const isa *choose_isa(const char *name, failure *why) {
    const char *path = text_setting("LOCKSTEP_REFERENCE");
    path = path ? path : process.bound_reference;
    if (!path && !isa_find(name)) {
        fail(why, "there is no built-in ISA '%.60s'; name its model in LOCKSTEP_REFERENCE", name);
        return NULL;
    }
    const isa *reference = path ? isa_load(path, why) : NULL;
    if (reference && reference->is_guarded)
        guard_take_signals();
    return path && !reference ? NULL : isa_choose(name, reference, why);
}

static void read_strictness(cosim *self) {
    const char *text = text_setting("LOCKSTEP_STRICT");
    uint64_t is_strict;
    failure why;
    if (text && parse_number(text, &is_strict))
        self->promised = is_strict ? ALL_PROMISED : 0;
    else if (self->isa && !isa_parse_open_points(self->isa, text, &self->promised, &why))
        cosim_fail(self, "LOCKSTEP_STRICT: %s", why.message);
}

cosim *passive_join(const char *isa_name, const char *design_name) {
    for (cosim *each = process.instances; each; each = each->next)
        if (strcmp(each->design_name, design_name) == 0 && each->attached)
            return each;
    if (!process.instances) {
        process.owner = getpid();
        on_exit(end_at_exit, NULL);
        death_watch_start(end_at_death, NULL);
    }
    failure why;
    cosim *self = cosim_create(choose_isa(isa_name, &why), &(checker_options){.is_passive = true});
    if (!self->isa)
        cosim_fail(self, "%s: %s", design_name, why.message);
    self->design_name = copy_string(design_name);
    self->options.hang_cycles = setting(self, "LOCKSTEP_HANG_CYCLES", 1, DEFAULT_HANG_CYCLES);
    self->audit_every = setting(self, "LOCKSTEP_AUDIT_EVERY", 0, DEFAULT_AUDIT_EVERY);
    read_strictness(self);
    self->keeps_going = setting(self, "LOCKSTEP_KEEP_GOING", 0, 0);
    start_check(self);
    self->next = process.instances;
    return process.instances = self;
}
