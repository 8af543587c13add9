// Checking inside someone else's testbench: settings come from the environment, the report goes to
// stderr, and anything but a pass fails the process.
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness/cosim/cosim.h"
#include "harness/cosim/death_watch.h"
#include "harness/result/report.h"
#include "harness/result/run_result.h"
#include "harness/run/recording.h"
#include "harness/support/json_fields.h"
#include "harness/support/numbers.h"

// One for each design instance in the process.
static struct {
    cosim *instances;
    unsigned count;
    bool has_passed;
    int exit_code;
    pid_t owner;
} process;

static uint64_t setting(cosim *self, const char *name, uint64_t minimum, uint64_t fallback) {
    const char *text = getenv(name);
    uint64_t value = fallback;
    if (text && *text && (!parse_number(text, &value) || value < minimum))
        cosim_misuse(self, "%s is '%s', not a whole number from %u up", name, text,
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

static void record_divergence(const cosim *self, run_result *result) {
    const char *wanted = getenv("LOCKSTEP_TRACE");
    char *name =
        format_string("%s-%s-%d", program_invocation_short_name, self->design_name, getpid());
    char *path = wanted && *wanted ? copy_string(wanted) : recording_default_path(name);
    result->design = json_pack("{s:o}", "command_line", command_line());
    recording_save(self->checker, self->source, result, path);
    free(path);
    free(name);
}

void passive_conclude(cosim *self, const char *death) {
    if (self->is_concluded)
        return;
    bool is_unused = !self->is_misused && !self->slices[0].issued;
    run_result *result = result_from_reply(cosim_finish(self, death), &(failure){0});
    if (result->verdict == VERDICT_DIVERGED && !process.exit_code)
        record_divergence(self, result);
    fflush(stdout);
    report_print(result, stderr);
    process.has_passed |= result->verdict == VERDICT_PASS;
    // A test may leave one instance of several idle, but not all of them.
    if (!process.exit_code && !(is_unused && result->verdict == VERDICT_INCOMPLETE))
        process.exit_code = result_status(result);
    result_free(result);
}

static void conclude_all(const char *death) {
    for (cosim *each = process.instances; each; each = each->next)
        passive_conclude(each, death);
}

static void conclude_at_exit(int status, void *unused) {
    (void)unused;
    if (getpid() != process.owner)
        return;
    conclude_all(status && !process.exit_code ? "the simulation exited with a failure" : NULL);
    if (status || (process.has_passed && !process.exit_code))
        return;
    fflush(NULL);
    _exit(process.exit_code ? process.exit_code : EXIT_BAD_INPUT);
}

// After our own $fatal, other instances have merely been cut short.
static void conclude_at_death(const char *cause) {
    if (!process.exit_code)
        conclude_all(cause);
}

static void open_event_log(cosim *self) {
    const char *wanted = getenv("LOCKSTEP_EVENTS_OUT");
    if (!wanted || !*wanted)
        return;
    char *path =
        process.count ? format_string("%s.%u", wanted, process.count) : copy_string(wanted);
    failure why;
    if (!(self->log = event_log_open(path, self->isa, &why)))
        cosim_misuse(self, "%s", why.message);
    free(path);
}

cosim *passive_join(const char *isa_name, const char *design_name) {
    for (cosim *each = process.instances; each; each = each->next)
        if (strcmp(each->design_name, design_name) == 0 && !each->is_concluded)
            return each;
    if (!process.instances) {
        process.owner = getpid();
        on_exit(conclude_at_exit, NULL);
        death_watch_signals(conclude_at_death);
    }
    const isa *set = isa_find(isa_name); // lockstep_attach reports an unknown one.
    cosim *self = cosim_create(set ? set : &isa_otpu, &(checker_options){.is_passive = true});
    self->design_name = copy_string(design_name);
    self->options.hang_cycles = setting(self, "LOCKSTEP_HANG_CYCLES", 1, DEFAULT_HANG_CYCLES);
    self->audit_every = setting(self, "LOCKSTEP_AUDIT_EVERY", 0, DEFAULT_AUDIT_EVERY);
    self->is_strict = setting(self, "LOCKSTEP_STRICT", 0, 0);
    open_event_log(self);
    self->next = process.instances;
    process.count++;
    return process.instances = self;
}
