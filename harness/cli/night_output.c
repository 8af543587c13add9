#include "harness/cli/night_output.h"

#include "harness/cli/cli.h"
#include "harness/nightly/report/markup.h"
#include "harness/nightly/report/report.h"
#include "harness/result/result.h"
#include "harness/support/json_fields.h"

static void print_submission(const json_t *jobs, const char *directory) {
    printf("SUBMITTED: the shards are Slurm job %llu, and their merge is job %llu\n",
           (unsigned long long)get_number(jobs, "shards_job"),
           (unsigned long long)get_number(jobs, "merge_job"));
    print_plain(stdout, "  logs       %s/slurm\n", directory);
}

int cli_finish_night(json_t *summary, const char *directory) {
    bool is_submission = result_is(summary, "submitted");
    if (cli_wants_json())
        cli_print_json(summary);
    else if (is_submission)
        print_submission(json_object_get(summary, "slurm"), directory);
    else
        text_print(summary, stdout);
    if (directory && !cli_wants_json())
        print_plain(stdout, "  page       %s/report.html\n", directory);
    int exit_code = is_submission ? EXIT_PASS : result_exit_code(summary);
    json_decref(summary);
    return exit_code;
}
