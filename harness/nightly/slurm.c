#include "harness/nightly/slurm.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness/nightly/merge.h"
#include "harness/nightly/store.h"

#include "harness/support/files.h"

#include "harness/support/paths.h"
#include "harness/support/tool_process.h"

// The script never changes: paths reach it as arguments, so no shell reads them.
static const char job_script[] =
    "#!/bin/sh\n"
    "# Written by lockstep nightly --slurm. Arguments: shard|merge LOCKSTEP DIRECTORY SHARDS\n"
    "step=$1 lockstep=$2 night=$3 shards=$4\n"
    "if [ \"$step\" = shard ]; then\n"
    "    exec \"$lockstep\" nightly --plan \"$night/slurm/plan.json\" -j \"$SLURM_CPUS_ON_NODE\" "
    "\\\n"
    "        --shard \"$SLURM_ARRAY_TASK_ID/$shards\" -o \"$night/shard-$SLURM_ARRAY_TASK_ID\"\n"
    "fi\n"
    "set --\n"
    "for shard in $(seq \"$shards\"); do set -- \"$@\" \"$night/shard-$shard\"; done\n"
    "exec \"$lockstep\" report -o \"$night\" \"$@\"\n";

// Jobs of an earlier submission may still be waiting to read the file.
static bool write_once(const char *directory, const char *name, const char *text, failure *why) {
    char *path = format_string("%s/slurm/%s", directory, name);
    byte_buffer present = {0};
    bool written;
    if (!path_is_file(path))
        written = directory_create_for(path, why) && file_replace(path, text, strlen(text), why);
    else
        written = file_read(path, SIZE_MAX / 2, &present, why) &&
                  (strcmp((char *)present.bytes, text) == 0 ||
                   fail(why, "%s: is of a night with another plan; give -o a new directory", path));
    buffer_free(&present);
    free(path);
    return written;
}

static bool write_job_files(const json_t *plan, const slurm_options *options, failure *why) {
    json_t *document = json_copy((json_t *)plan);
    json_object_set_new(document, "comment", json_sprintf("%u shards", options->shard_count));
    char *text = json_dumps(document, JSON_INDENT(2) | JSON_SORT_KEYS);
    bool written = write_once(options->directory, "plan.json", text, why) &&
                   write_once(options->directory, "job.sh", job_script, why);
    free(text);
    json_decref(document);
    return written;
}

static bool make_shard_directories(const slurm_options *options, string_list *made, failure *why) {
    for (unsigned number = 1; number <= options->shard_count; number++) {
        strings_take(made, format_string("%s/shard-%u", options->directory, number));
        if (!directory_create(made->items[number - 1], why))
            return false;
    }
    return true;
}

// Warnings may come before the line with the number.
static unsigned long job_number(const char *output) {
    for (const char *line = output; line; line = strchr(line + 1, '\n')) {
        unsigned long number = strtoul(line, NULL, 10);
        if (number)
            return number;
    }
    return 0;
}

// It would keep back the job's number, which the merge needs. We show none of sbatch's output
// anyway.
static bool is_quiet(const char *option) {
    return same_text(option, "-Q") ||
           (strlen(option) >= strlen("--qu") && starts_with("--quiet", option));
}

// Takes `own`, the options that this step needs. Returns the job's number, or 0.
static unsigned long submit(const char *step, string_list own, const slurm_options *options,
                            failure *why) {
    string_list command = {0};
    strings_add(&command, options->sbatch);
    strings_add_words(&command, "--parsable --open-mode=append");
    strings_take(&command, format_string("--job-name=lockstep-%s", step));
    for (size_t i = 0; i < options->sbatch_options.count; i++)
        if (!is_quiet(options->sbatch_options.items[i]))
            strings_add(&command, options->sbatch_options.items[i]);
    strings_add_all(&command, &own);
    strings_take(&command, format_string("%s/slurm/job.sh", options->directory));
    strings_add(&command, step);
    strings_take(&command, realpath("/proc/self/exe", NULL));
    strings_add(&command, options->directory);
    strings_take(&command, format_string("%u", options->shard_count));

    // With --wait its exit code is the job's, so only the number tells whether it was accepted.
    tool_process sbatch;
    char *output = NULL;
    unsigned long number = 0;
    if (tool_start(&sbatch, &command, why)) {
        bool succeeded = tool_finish(&sbatch, &output);
        if (!(number = job_number(output)) && succeeded)
            fail(why,
                 "sbatch gave no number for the %s job, which may be queued all the same: look for "
                 "lockstep-%s in squeue, and check the --sbatch options",
                 step, step);
        else if (!number)
            fail(why, "sbatch refused the %s job: %.*s", step, (int)strlen(output) - 1, output);
    }
    why->exit_code = EXIT_BAD_INPUT;
    free(output);
    strings_free(&command);
    strings_free(&own);
    return number;
}

// Slurm expands % in the name of a log.
static char *log_option(const char *directory, const char *name) {
    byte_buffer option = {0};
    buffer_print(&option, "--output=");
    for (const char *at = directory; *at; at++)
        buffer_print(&option, *at == '%' ? "%c%%" : "%c", *at);
    buffer_print(&option, "/slurm/%s.log", name);
    buffer_append(&option, "", 1);
    return (char *)option.bytes;
}

static unsigned long submit_shards(const slurm_options *options, failure *why) {
    string_list own = {0};
    strings_take(&own, format_string("--array=1-%u", options->shard_count));
    strings_take(&own, log_option(options->directory, "shard-%a"));
    if (options->jobs)
        strings_take(&own, format_string("--cpus-per-task=%u", options->jobs));
    return submit("shard", own, options, why);
}

// After any ending: a shard that finds a divergence exits with 1.
static unsigned long submit_merge(unsigned long shards_job, const slurm_options *options,
                                  failure *why) {
    string_list own = {0};
    strings_take(&own, format_string("--dependency=afterany:%lu", shards_job));
    strings_take(&own, log_option(options->directory, "merge"));
    if (options->wait)
        strings_add(&own, "--wait");
    failure cause;
    unsigned long number = submit("merge", own, options, &cause);
    if (!number)
        fail(why, "%s. The shards are job %lu; merge them with `lockstep report`", cause.message,
             shards_job);
    return number;
}

static bool prepare_directory(const json_t *plan, const slurm_options *options, string_list *shards,
                              failure *why) {
    int lock = store_claim(options->directory, why);
    if (lock < 0)
        return false;
    bool prepared = store_check_replaceable(options->directory, false, why) &&
                    write_job_files(plan, options, why) &&
                    make_shard_directories(options, shards, why);
    if (prepared)
        store_remove_reports(options->directory);
    close(lock);
    return prepared;
}

bool slurm_submit(const json_t *plan, const slurm_options *options, slurm_submission *submitted,
                  failure *why) {
    string_list shards = {0};
    bool is_queued = prepare_directory(plan, options, &shards, why) &&
                     (submitted->shards_job = submit_shards(options, why)) &&
                     (submitted->merge_job = submit_merge(submitted->shards_job, options, why));
    merge_options merge = {(const char *const *)shards.items, shards.count, options->directory,
                           .min_coverage = -1};
    bool succeeded =
        is_queued && (!options->wait || (submitted->summary = merge_shards(merge, why)));
    strings_free(&shards);
    return succeeded;
}
