// The outside of a run's own process: starts it within its limits and collects what it leaves.
#include "harness/run/run.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness/result/result.h"
#include "harness/run/simulation.h"
#include "harness/run/testbench.h"

// Verilator keeps wide temporaries on the stack.
enum { STACK_BYTES = 100 << 20 };

static void limit(int resource, uint64_t value) {
    struct rlimit limits;
    getrlimit(resource, &limits);
    limits.rlim_cur = value < limits.rlim_max ? value : limits.rlim_max;
    setrlimit(resource, &limits);
}

static _Noreturn void become_simulation(const simulation_job *job, int output) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    limit(RLIMIT_CORE, 0);
    limit(RLIMIT_STACK, STACK_BYTES);
    if (job->options->memory_limit)
        limit(RLIMIT_DATA, job->options->memory_limit);
    signal(SIGALRM, SIG_DFL);
    alarm(job->options->timeout_seconds);
    // Standard output belongs to the result.
    dup2(output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
    simulate(job);
}

static void explain_loss(const simulation_job *job, int status, failure *why) {
    const char *name = job->source->name;
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM)
        fail(why, "%s: the run passed its time limit of %u s", name, job->options->timeout_seconds);
    else if (WIFSIGNALED(status))
        fail(why, "%s: the run was ended by a signal: %s", name, strsignal(WTERMSIG(status)));
    else if (WEXITSTATUS(status) == EXIT_BAD_INPUT)
        fail(why, "%s: the run ran out of memory", name);
    else
        fail(why, "%s: the run ended with no result", name);
}

static json_t *supervise(simulation_job *job, int output, failure *why) {
    job->result_file = memfd_create("result", MFD_CLOEXEC);
    FILE *reply = job->result_file < 0 ? NULL : fdopen(job->result_file, "r");
    fflush(NULL);
    pid_t child = reply ? fork() : -1;
    if (child == 0)
        become_simulation(job, output);

    json_t *result = NULL;
    int status = 0;
    if (child < 0 || TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) < 0) {
        fail(why, "%s: the run could not be started: %s", job->source->name, strerror(errno));
    } else {
        rewind(reply);
        if (!(result = json_loadf(reply, 0, NULL)))
            explain_loss(job, status, why);
    }
    if (reply)
        fclose(reply);
    return result;
}

static json_t *run_testbench(simulation_job *job, int output, failure *why) {
    testbench_run bench;
    if (!testbench_prepare(&bench, job->source, job->options->final_state_directory, why))
        return NULL;
    job->case_directory = bench.directory;
    // With no probes, what the testbench prints is the only word on how it ended.
    bool is_black_box = job->built->variant == BUILD_BLACK_BOX;
    json_t *result = supervise(job, is_black_box ? fileno(bench.printed) : output, why);
    if (result && is_black_box)
        testbench_read_ending(&bench, output, result);
    testbench_clean_up(&bench);
    return result;
}

json_t *run_case(const test_case *source, const design *built, const run_options *options) {
    simulation_job job = {.source = source, .built = built, .options = options};
    failure why;
    json_t *result = NULL;
    int output = options->output_path
                     ? open(options->output_path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666)
                     : STDERR_FILENO;
    if (output < 0)
        fail(&why, "%s: %s", options->output_path, strerror(errno));
    else
        result = built->reads_case_directory ? run_testbench(&job, output, &why)
                                             : supervise(&job, output, &why);
    if (options->output_path && output >= 0)
        close(output);
    if (!result) {
        result = result_from_failure(&why);
        json_object_set_new(result, "design", simulation_identity(built));
    }
    return result;
}
