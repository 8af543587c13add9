#include <stdlib.h>

#include "harness/cli/cli.h"
#include "harness/cli/night_output.h"
#include "harness/nightly/night.h"
#include "harness/nightly/report/markup.h"
#include "harness/nightly/slurm.h"
#include "harness/support/cores.h"
#include "harness/support/json_fields.h"
#include "harness/support/paths.h"

enum { DEFAULT_SLURM_SHARDS = 4 };

enum {
    KEY_PLAN = 256,
    KEY_SEEDS,
    KEY_TIME,
    KEY_LENGTH,
    KEY_CASES,
    KEY_BASELINE,
    KEY_WAIVERS,
    KEY_TUNE,
    KEY_AGAINST,
    KEY_MEMORY,
    KEY_MIN_COVERAGE,
    KEY_LINE_COVERAGE,
    KEY_NO_SHRINK,
    KEY_SHARD,
    KEY_SLURM,
    KEY_SHARDS,
    KEY_SBATCH,
    KEY_WAIT
};

typedef struct {
    const char *plan_path, *output;
    json_t *flags; // Under the keys of a plan.
    unsigned jobs;
    shard part;
    slurm_options slurm; // With no `sbatch`, the night runs here.
} nightly_arguments;

static const struct argp_option options[] = {
    {"output", 'o', "DIR", 0, "Where the night is kept; the same command resumes it", 0},
    {"plan", KEY_PLAN, "FILE", 0, "Read a JSON plan, which other options override", 0},
    {"seeds", KEY_SEEDS, "A..B", 0, "Seeds, with both ends (1..100; with --time, 1..)", 0},
    {"time", KEY_TIME, "DURATION", 0, "Start no case after this long, such as 90s or 8h", 0},
    {"length", KEY_LENGTH, "N", 0, "Instructions in each generated program (a mix)", 0},
    {"cases", KEY_CASES, "DIR", 0, "Run the cases and traces below DIR; may be repeated", 0},
    {"baseline", KEY_BASELINE, "DIR", 0, "An earlier night: mark buckets new, known or fixed", 0},
    {"waivers", KEY_WAIVERS, "FILE", 0, "Buckets that do not fail the night, with reasons", 0},
    {"against", KEY_AGAINST, "builtin", 0, "Fail if --reference and the built-in model differ", 0},
    {"tune", KEY_TUNE, "WHEN", 0, "Make a faster, profiled build meanwhile: auto, on or off", 0},
    {"memory", KEY_MEMORY, "SIZE", 0, "Memory limit of one case (16G)", 0},
    {"line-coverage", KEY_LINE_COVERAGE, NULL, 0, "Also merge Verilator's line coverage", 0},
    {"min-coverage", KEY_MIN_COVERAGE, "PERCENT", 0, "Fail if less is covered", 0},
    {"no-shrink", KEY_NO_SHRINK, NULL, 0, "Do not shrink the first case of each bucket", 0},
    {"jobs", 'j', "N", 0, "Cases to run at once (one for each core)", 0},
    {NULL, 0, NULL, 0, "On several machines:", 2},
    {"shard", KEY_SHARD, "I/N", 0, "Run part I of N, for `lockstep report` to merge", 0},
    {"slurm", KEY_SLURM, NULL, 0, "Submit the shards as a job array, and their merge", 0},
    {"shards", KEY_SHARDS, "N", 0, "How many shards to submit (4)", 0},
    {"sbatch", KEY_SBATCH, "OPTION", 0, "Pass an option to sbatch; may be repeated", 0},
    {"wait", KEY_WAIT, NULL, 0, "Wait for the merge, and give its verdict", 0},
    {0}};

static error_t parse_plan_option(int key, const char *text, json_t *flags) {
    if (key == KEY_LENGTH) {
        set_number(flags, "length", cli_number("--length", text));
    } else if (key == KEY_CASES) {
        cli_append_flag(flags, "cases", text);
    } else if (key == KEY_MIN_COVERAGE) {
        json_object_set_new(flags, "min_coverage",
                            json_real(cli_percentage("--min-coverage", text)));
    } else if (key == KEY_LINE_COVERAGE) {
        json_object_set_new(flags, "line_coverage", json_true());
    } else if (key == KEY_NO_SHRINK) {
        json_object_set_new(flags, "shrink", json_false());
    } else if (key >= KEY_SEEDS && key <= KEY_MEMORY) {
        const struct argp_option *option = options;
        while (option->key != key)
            option++;
        set_text(flags, option->name, text);
    } else {
        return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

static error_t parse_option(int key, char *text, struct argp_state *state) {
    nightly_arguments *own = state->input;
    switch (key) {
    case 'o':
        own->output = text;
        break;
    case 'j':
        own->jobs = cli_count("-j", text, MOST_JOBS);
        break;
    case KEY_PLAN:
        own->plan_path = text;
        break;
    case KEY_SHARD:
        if (!parse_shard(text, &own->part))
            cli_usage_error("--shard: '%s' is not I/N with I up to N, such as 1/4", text);
        break;
    case KEY_SLURM:
        free(own->slurm.sbatch);
        if (!(own->slurm.sbatch = path_find_program("sbatch")))
            cli_usage_error("--slurm: sbatch is not on PATH; Debian's package is slurm-client");
        break;
    case KEY_SHARDS:
        own->slurm.shard_count = cli_count("--shards", text, MOST_SHARDS);
        break;
    case KEY_SBATCH:
        strings_add(&own->slurm.sbatch_options, text);
        break;
    case KEY_WAIT:
        own->slurm.wait = true;
        break;
    default:
        return parse_plan_option(key, text, own->flags);
    }
    return 0;
}

static void check_usage(const nightly_arguments *own) {
    if (!own->output || !*own->output)
        cli_usage_error("`lockstep nightly` needs -o DIR, where it keeps the night");
    if (own->slurm.sbatch && own->part.count)
        cli_usage_error("--slurm submits every shard; give --shards N in place of --shard");
    if (!own->slurm.sbatch &&
        (own->slurm.shard_count || own->slurm.sbatch_options.count || own->slurm.wait))
        cli_usage_error("--shards, --sbatch and --wait go with --slurm");
}

static int submit(const night_settings *settings, nightly_arguments *own, const char *directory) {
    own->slurm.directory = directory;
    own->slurm.jobs = own->jobs;
    if (!own->slurm.shard_count)
        own->slurm.shard_count = DEFAULT_SLURM_SHARDS;
    slurm_submission jobs = {0};
    failure why;
    if (!slurm_submit(settings->document, &own->slurm, &jobs, &why))
        return cli_fail(&why);
    json_t *numbers = json_pack("{s:I, s:I}", "shards_job", (json_int_t)jobs.shards_job,
                                "merge_job", (json_int_t)jobs.merge_job);
    if (jobs.summary)
        return cli_finish_night(jobs.summary, own->output, json_pack("{s:o}", "slurm", numbers));
    run_result *result = result_new(VERDICT_SUBMITTED, NULL);
    result_attach(result, "slurm", numbers);
    if (cli_wants_json())
        return cli_finish(result);
    printf("SUBMITTED: the shards are Slurm job %lu, and their merge is job %lu\n", jobs.shards_job,
           jobs.merge_job);
    print_plain(stdout, "  logs       %s/slurm\n  page       %s/report.html\n", own->output,
                own->output);
    result_free(result);
    return EXIT_PASS;
}

static int run_here(plan *work, const nightly_arguments *own, const char *directory) {
    failure why;
    night_summary *summary = night_run(
        &(running_night){work, directory, own->jobs ? own->jobs : available_cores()}, &why);
    return summary ? cli_finish_night(summary, own->output, NULL) : cli_fail(&why);
}

extern const command nightly_command;

static int run(int argc, char **argv) {
    nightly_arguments own = {.flags = json_object()};
    cli_arguments given = cli_parse(&nightly_command, argc, argv, &own);
    check_usage(&own);
    for (size_t i = 0; i < given.overrides.count; i++)
        cli_append_flag(own.flags, "set", given.overrides.items[i]);
    failure why;
    char *directory = path_absolute(own.output);
    night_settings settings;
    // Slurm's jobs make the plan again, but a mistake in it should show before they are queued.
    plan *work =
        settings_read(&settings, own.plan_path, own.flags, &given.design, &why)
            ? plan_create(&settings, directory, own.part.count ? own.part : (shard){1, 1}, &why)
            : NULL;
    int exit_code = !work              ? cli_fail(&why)
                    : own.slurm.sbatch ? submit(&settings, &own, directory)
                                       : run_here(work, &own, directory);
    plan_destroy(work);
    settings_free(&settings);
    free(directory);
    json_decref(own.flags);
    free(own.slurm.sbatch);
    strings_free(&own.slurm.sbatch_options);
    return exit_code;
}

const command nightly_command = {
    .name = "nightly",
    .summary = "Run many cases unattended, and report on one page",
    .details = "With no --dut it runs both bundled designs. DIR gets report.html, report.json and "
               "junit.xml. It exits with 0 if nothing unwaived diverged, with 1 if something did, "
               "and with 2 or 125 if something could not be checked.\n\nExample:\n"
               "  lockstep nightly --dut demo-npu --seeds 1..1000 -o tonight\n"
               "  lockstep nightly --plan plan.json --time 8h --baseline last-night -o tonight",
    .groups = WITH_SET | WITH_DESIGN,
    .options = options,
    .parse_option = parse_option,
    .run = run};
