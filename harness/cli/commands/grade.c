#include <stdlib.h>

#include "harness/cli/cli.h"
#include "harness/cli/night_output.h"
#include "harness/mutation/grade.h"
#include "harness/nightly/report/markup.h"
#include "harness/support/cores.h"
#include "harness/support/json_fields.h"

enum { DEFAULT_MUTANTS = 100, MOST_MUTANTS = 20000 };

enum {
    KEY_MUTANTS = 256,
    KEY_SAMPLE,
    KEY_WRITTEN,
    KEY_EXCLUDE,
    KEY_EQUIVALENT,
    KEY_PLAN,
    KEY_SEEDS,
    KEY_TIME,
    KEY_LENGTH,
    KEY_CASES,
    KEY_JUNK
};

typedef struct {
    grade_options grading;
    const char *plan_path;
    json_t *flags; // Under the keys of a plan.
} grade_arguments;

static const struct argp_option options[] = {
    {"output", 'o', "DIR", 0, "Where the score is kept; the same command resumes it", 0},
    {"mutants", KEY_MUTANTS, "N", 0, "How many mutants to draw (100)", 0},
    {"sample", KEY_SAMPLE, "N", 0, "Draw another sample; each number gives its own", 0},
    {"written", KEY_WRITTEN, NULL, 0, "Grade the binding's written mutants instead", 0},
    {"exclude", KEY_EXCLUDE, "PATTERN", 0, "Leave matching files alone; may be repeated", 0},
    {"equivalent", KEY_EQUIVALENT, "FILE", 0, "Mutants that no case can show, with reasons", 0},
    {"jobs", 'j', "N", 0, "Mutants to run at once (one for each core)", 0},
    {NULL, 0, NULL, 0, "The cases that each mutant meets until it is caught:", 2},
    {"seeds", KEY_SEEDS, "A..B", 0, "Seeds, with both ends (1..100; with --time, 1..)", 0},
    {"time", KEY_TIME, "DURATION", 0, "Start no case this long after the builds", 0},
    {"length", KEY_LENGTH, "N", 0, "Instructions in each generated program (a mix)", 0},
    {"junk", KEY_JUNK, NULL, 0, "Fill the words that an instruction does not use", 0},
    {"cases", KEY_CASES, "DIR", 0, "The cases and traces below DIR; may be repeated", 0},
    {"plan", KEY_PLAN, "FILE", 0, "A night's plan for one design", 0},
    {0}};

static error_t parse_option(int key, char *text, struct argp_state *state) {
    grade_arguments *own = state->input;
    sample_options *drawing = &own->grading.sample;
    if (key == 'o')
        own->grading.directory = text;
    else if (key == 'j')
        own->grading.jobs = cli_count("-j", text, MOST_JOBS);
    else if (key == KEY_MUTANTS)
        drawing->count = cli_count("--mutants", text, MOST_MUTANTS);
    else if (key == KEY_SAMPLE)
        drawing->seed = cli_number("--sample", text);
    else if (key == KEY_WRITTEN)
        drawing->written = true;
    else if (key == KEY_EXCLUDE)
        strings_add(&drawing->excluded, text);
    else if (key == KEY_EQUIVALENT)
        own->grading.reasons_path = text;
    else if (key == KEY_JUNK)
        own->grading.junk = true;
    else if (key == KEY_PLAN)
        own->plan_path = text;
    else if (key == KEY_SEEDS || key == KEY_TIME)
        set_text(own->flags, key == KEY_SEEDS ? "seeds" : "time", text);
    else if (key == KEY_LENGTH)
        set_number(own->flags, "length", cli_number("--length", text));
    else if (key == KEY_CASES)
        cli_append_flag(own->flags, "cases", text);
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

static int print_score(const score *graded, const char *directory) {
    if (cli_wants_json()) {
        json_t *whole = score_to_json(graded);
        cli_print_json(whole);
        json_decref(whole);
    } else {
        score_print(graded, stdout);
        print_plain(stdout, "  page       %s/report.html\n", directory);
    }
    return score_count(graded, OUTCOME_UNTRIED) ? EXIT_BAD_INPUT : EXIT_PASS;
}

static int grade(plan *work, const grade_options *grading) {
    score graded = {0};
    run_result *obstacle = grade_run(work, grading, &graded);
    if (obstacle && obstacle->divergence)
        fputs("The design fails this case with no mutant on, so it cannot be graded.\n",
              cli_remarks());
    int exit_code = obstacle ? cli_finish(obstacle) : print_score(&graded, grading->directory);
    record_clear(&score_layout, &graded);
    return exit_code;
}

extern const command grade_command;

static int run(int argc, char **argv) {
    grade_arguments own = {.grading.jobs = available_cores(), .flags = json_object()};
    cli_arguments given = cli_parse(&grade_command, argc, argv, &own);
    sample_options *drawing = &own.grading.sample;
    if (!own.grading.directory || !*own.grading.directory)
        cli_usage_error("`lockstep grade` needs -o DIR, where it keeps the score");
    if (drawing->written && (drawing->count || drawing->seed || drawing->excluded.count))
        cli_usage_error("--mutants, --sample and --exclude do not go with --written");
    if (!drawing->count)
        drawing->count = DEFAULT_MUTANTS;
    for (size_t i = 0; i < given.overrides.count; i++)
        cli_append_flag(own.flags, "set", given.overrides.items[i]);
    failure why;
    night_settings settings;
    plan *work = settings_read(&settings, own.plan_path, own.flags, &given.design, &why)
                     ? plan_create(&settings, own.grading.directory, (shard){1, 1}, &why)
                     : NULL;
    int exit_code = work ? grade(work, &own.grading) : cli_fail(&why);
    plan_destroy(work);
    settings_free(&settings);
    json_decref(own.flags);
    strings_free(&drawing->excluded);
    return exit_code;
}

const command grade_command = {
    .name = "grade",
    .summary = "Put bugs into the RTL, and count those that the cases catch",
    .details = "DIR gets report.html and report.json. It exits with 0 once every mutant has been "
               "tried, whatever the score, and with 1 if the design fails with no mutant on.\n\n"
               "Example:\n"
               "  lockstep grade --dut npu --rtl rtl/files.f --mutants 200 -o score",
    .groups = WITH_SET | WITH_DESIGN,
    .options = options,
    .parse_option = parse_option,
    .run = run};
