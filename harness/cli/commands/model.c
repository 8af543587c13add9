#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <strings.h>

#include "harness/case/case_files.h"
#include "harness/case/model_run.h"
#include "harness/cli/cli.h"
#include "harness/result/report.h"
#include "harness/run/model_compare.h"
#include "harness/support/json_fields.h"
#include "sim/support/alloc.h"

enum { KEY_EFFECTS = 256, KEY_MAX_STEPS, KEY_AGAINST, DEFAULT_MAX_STEPS = 20000000 };

typedef struct {
    bool lists_effects, compares;
    uint64_t listed_slice, max_steps;
    const test_case *source;
    FILE *listing;
} model_job;

static const struct argp_option options[] = {
    {"effects", KEY_EFFECTS, "SLICE", 0, "List what each instruction of SLICE writes", 0},
    {"max-steps", KEY_MAX_STEPS, "N", 0, "Give up after N instructions (20000000; 0: never)", 0},
    {"against", KEY_AGAINST, "builtin", 0,
     "Name the first instruction where the --reference and the built-in model differ", 0},
    {0}};

static error_t parse_option(int key, char *text, struct argp_state *state) {
    model_job *job = state->input;
    if (key == KEY_EFFECTS) {
        job->lists_effects = true;
        job->listed_slice = cli_number("--effects", text);
    } else if (key == KEY_MAX_STEPS) {
        job->max_steps = cli_number("--max-steps", text);
    } else if (key == KEY_AGAINST) {
        if (strcasecmp(text, "builtin") != 0)
            cli_usage_error("--against is '%s', but must be builtin", text);
        job->compares = true;
    } else {
        return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

static bool list_step(void *context, const model_step *step) {
    const model_job *job = context;
    const isa *set = job->source->isa;
    if (step->slice != job->listed_slice)
        return true;
    fprintf(job->listing, "I %" PRIu64 " %" PRIu32 " %s\n", step->index, step->instruction->pc,
            isa_mnemonic(set, step->instruction->words));
    isa_list_effects(&job->source->config, step->effects, job->listing);
    return !ferror(job->listing);
}

static run_result *run_model(model_job *job) {
    model_run_options run = {.step_limit = job->max_steps,
                             .visitor = {.after = job->listing ? list_step : NULL, .context = job}};
    model_outcome outcome = model_run(job->source, NULL, &run);
    return model_result(job->source, &outcome);
}

// The usual report of a divergence would speak of RTL.
static int finish_comparison(const model_job *job) {
    run_result *result = model_compare(job->source, job->max_steps);
    if (!result->divergence || cli_wants_json())
        return cli_finish(result);
    printf("diverged: %s: %s\n", job->source->name, result->message);
    result_free(result);
    return EXIT_DIVERGED;
}

static int finish_with_json_listing(model_job *job) {
    char *text;
    size_t size;
    job->listing = open_memstream(&text, &size);
    run_result *result = job->listing ? run_model(job) : NULL;
    if (!result || fclose(job->listing))
        out_of_memory();
    result_attach(result, "effects", text_to_json(text));
    free(text);
    return cli_finish(result);
}

// Standard output holds the listing and nothing else.
static int finish_with_listing(model_job *job) {
    signal(SIGPIPE, SIG_DFL); // With no reader, there is nothing left to do.
    job->listing = stdout;
    run_result *result = run_model(job);
    if (fflush(stdout) || ferror(stdout))
        cli_usage_error("cannot write the listing to standard output");
    int exit_code = result_status(result);
    if (exit_code != EXIT_PASS)
        report_print(result, stderr);
    result_free(result);
    return exit_code;
}

extern const command model_command;

static int run(int argc, char **argv) {
    model_job job = {.max_steps = DEFAULT_MAX_STEPS};
    cli_arguments given = cli_parse(&model_command, argc, argv, &job);
    if (job.compares && !given.overrides.reference)
        cli_usage_error("--against builtin needs a --reference to compare with it");
    if (job.compares && job.lists_effects)
        cli_usage_error("give --against or --effects, and not both");
    failure why;
    test_case *source = case_read(given.operands[0], given.overrides, &why);
    if (!source)
        return cli_fail(&why);
    if (job.listed_slice >= source->slice_count)
        cli_usage_error("--effects %" PRIu64 ": the last slice of %s is %u", job.listed_slice,
                        source->name, source->slice_count - 1);
    job.source = source;
    int exit_code = job.compares         ? finish_comparison(&job)
                    : !job.lists_effects ? cli_finish(run_model(&job))
                    : cli_wants_json()   ? finish_with_json_listing(&job)
                                         : finish_with_listing(&job);
    case_destroy(source);
    return exit_code;
}

const command model_command = {
    .name = "model",
    .operands = "CASE",
    .summary = "Run a case on the reference model alone",
    .details = "It says whether the program is legal. With --json, the listing of --effects is the "
               "field \"effects\".\n\nExample:\n  lockstep model my-case --effects 0",
    .fewest_operands = 1,
    .most_operands = 1,
    .groups = WITH_SET,
    .options = options,
    .parse_option = parse_option,
    .run = run};
