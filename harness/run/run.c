// The outside of a run's own process: starts it within its limits and collects what it leaves.
#include "harness/run/run.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "harness/run/simulation.h"
#include "harness/run/testbench.h"
#include "harness/support/child.h"

static run_result *supervise(simulation_job *job, failure *why) {
    const run_options *options = job->options;
    uint64_t timeout =
        options->timeout_seconds ? options->timeout_seconds : job->built->options.timeout.value;
    json_t *reply = child_run(&(child_job){.run = simulate,
                                           .context = job,
                                           .timeout_seconds = (double)timeout,
                                           .memory_limit = options->memory_limit},
                              why);
    if (!reply)
        fail(why, "%s: %s%s", job->source->name, why->message,
             strstr(why->message, "time limit") ? "; see --timeout" : "");
    return result_from_reply(reply, why);
}

static run_result *run_testbench(simulation_job *job, failure *why) {
    testbench_run bench;
    if (!testbench_prepare(&bench, job->source, job->built->binding,
                           job->options->final_state_directory, why))
        return result_of_failure(why);
    int output = job->output;
    job->case_directory = bench.directory;
    job->output = fileno(bench.printed);
    run_result *result = supervise(job, why);
    if (job->built->variant == BUILD_BLACK_BOX && result->verdict != VERDICT_ERROR)
        testbench_read_ending(&bench, result);
    testbench_pass_on(&bench, job->options->is_verbose || result->verdict != VERDICT_PASS, output);
    testbench_clean_up(&bench);
    return result;
}

run_result *run_case(const test_case *source, const design *built, const run_options *options) {
    failure why;
    int output = options->output_path
                     ? open(options->output_path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666)
                     : STDERR_FILENO;
    if (output < 0) {
        fail(&why, "%s: %s", options->output_path, strerror(errno));
        return result_of_failure(&why);
    }
    simulation_job job = {.source = source, .built = built, .options = options, .output = output};
    run_result *result =
        built->reads_case_directory ? run_testbench(&job, &why) : supervise(&job, &why);
    if (options->output_path)
        close(output);
    if (!result->design)
        result->design = simulation_identity(built);
    return result;
}
