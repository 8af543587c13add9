#include "harness/mutation/grade.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness/mutation/mutant_trial.h"
#include "harness/nightly/progress.h"
#include "harness/support/files.h"
#include "harness/support/json_fields.h"
#include "harness/support/json_keys.h"
#include "harness/support/text_file.h"
#include "harness/verilator/build.h"

// Most mutants fall to their first case. So all get a few before any gets many, and a score is
// fair whenever time runs out.
enum { FIRST_TURN = 2, LONGEST_TURN = 128 };
static const double SAVE_SECONDS = 5;

typedef struct {
    plan *work;
    const grade_options *options;
    score *graded; // Its mutants are those of `drawn`, in order.
    sample drawn;
    json_t *reasons;
    bool *is_running;
    uint64_t positions;
    double deadline;
    run_result *obstacle;
    failure why;
} grader;

static bool read_reasons(grader *self) {
    const char *path = self->options->reasons_path, *name;
    json_t *reason;
    self->reasons = path ? text_file_read_object(path, USER_FILE_LIMIT, &self->why) : json_object();
    json_object_del(self->reasons, "comment");
    json_object_foreach(self->reasons, name, reason) {
        const char *text = text_or_empty(json_string_value(reason));
        if (!text[strspn(text, " \t")])
            return fail(&self->why, "%s: '%s' needs a text that says why it is equivalent", path,
                        name);
    }
    return self->reasons != NULL;
}

static void digest_json(digest *sum, json_t *value) {
    char *text = json_dumps(value, JSON_SORT_KEYS);
    digest_text(sum, text_or_empty(text));
    free(text);
}

// A design that does not build as it is must not be taken for mutants that do not.
static bool build_clean(grader *self, digest *subject) {
    const plan *work = self->work;
    if (work->settings->designs.count != 1 ||
        design_options_mutant(&work->settings->designs.items->options))
        return fail(&self->why, "`lockstep grade` needs one design, given by --dut, and no mutant");
    for (size_t i = 0; i < work->targets.count; i++) {
        target *each = &work->targets.items[i];
        if (!each->planned || !target_case_count(work, each))
            continue;
        each->built = design_prepare(&each->planned->options, each->facts.isa, &each->config,
                                     BUILD_PROBED, &self->why);
        if (!each->built)
            return false;
        self->positions = larger(self->positions, target_case_count(work, each));
        digest_text(subject, each->built->identity);
        digest_text(subject, each->files_hash.hex);
        digest_json(subject, work->night->targets.items[i].config);
        digest_json(subject, work->night->targets.items[i].options);
    }
    uint64_t choices[] = {work->night->seeds.first, work->settings->length, self->options->junk,
                          self->options->sample.seed, self->options->sample.written};
    digest_bytes(subject, choices, sizeof choices);
    digest_strings(subject, &self->options->sample.excluded);
    return self->positions || fail(&self->why, "none of the cases can run on this design");
}

static char *source_line(const source_texts *rtl, const mutant *bug) {
    for (size_t i = 0; bug->line && bug->rule.file && i < rtl->paths.count; i++) {
        if (strcmp(rtl->paths.items[i], bug->rule.file) != 0)
            continue;
        const char *text = rtl->texts.items[i], *start = text + bug->offset,
                   *end = start + bug->length;
        while (start > text && start[-1] != '\n')
            start--;
        start += strspn(start, " \t");
        return format_string("%.*s", (int)(end + strcspn(end, "\r\n") - start), start);
    }
    return NULL;
}

// Keeps what an earlier run learnt of the same mutants.
static bool list_mutants(grader *self) {
    score *graded = self->graded, earlier = {.mutants = graded->mutants};
    memset(&graded->mutants, 0, sizeof graded->mutants);
    size_t kept = 0;
    FOR_EACH (built_mutant, each, self->drawn.drawn) {
        const mutant *bug = each->bug;
        const char *reason = get_text(self->reasons, bug->name);
        graded_mutant *added = LIST_ADD(&graded->mutants);
        *added = (graded_mutant){.name = copy_string(bug->name),
                                 .description = copy_string(bug->description),
                                 .file = bug->rule.file ? copy_string(bug->rule.file) : NULL,
                                 .source = source_line(&self->drawn.rtl, bug),
                                 .line = bug->line,
                                 .reason = *reason ? copy_string(reason) : NULL};
        FOR_EACH (graded_mutant, old, earlier.mutants)
            if (same_text(old->name, bug->name)) {
                added->progress = old->progress;
                old->progress = (mutant_progress){0};
                kept++;
            }
    }
    size_t had = earlier.mutants.count;
    record_clear(&score_layout, &earlier);
    free(graded->design);
    graded->design = copy_string(self->work->settings->designs.items->name);
    graded->unelaborated = self->drawn.unelaborated;
    strings_free(&graded->stale_reasons);
    graded->stale_reasons = (string_list){0};
    const char *name;
    json_t *reason;
    json_object_foreach(self->reasons, name, reason) {
        if (!mutants_find(&self->drawn.all, name))
            strings_add(&graded->stale_reasons, name);
    }
    if (kept < had)
        return fail(&self->why,
                    "%s: holds the score of %zu mutants; ask for as many or more, or give -o "
                    "another directory",
                    self->options->directory, had);
    return graded->mutants.count ||
           fail(&self->why, "%s has no %s", graded->design,
                self->options->sample.written ? "written mutants"
                                              : "elaborated code that can be mutated");
}

// In a worker. `id.target` is the mutant.
static json_t *take_turn(const void *context, case_id id) {
    const grader *self = context;
    mutant_progress made = self->graded->mutants.items[id.target].progress;
    uint64_t turn = smaller(larger(made.next_position, FIRST_TURN), LONGEST_TURN);
    mutant_trial trial = {self->work, &self->drawn.drawn.items[id.target],
                          smaller(made.next_position + turn, self->positions), self->deadline,
                          self->options->junk};
    run_result *obstacle = mutant_trial_run(&trial, &made);
    return obstacle ? result_into_json(obstacle) : record_to_json(&progress_layout, &made);
}

// The uncaught mutant that has met the fewest cases; the number of mutants if none is left.
static size_t choose_next(const grader *self) {
    size_t count = self->graded->mutants.count, chosen = count;
    uint64_t fewest = self->positions;
    if (self->obstacle || monotonic_seconds() >= self->deadline)
        return count;
    for (size_t i = 0; i < count; i++) {
        const mutant_progress *made = &self->graded->mutants.items[i].progress;
        if (!made->caught_by && !self->is_running[i] && made->next_position < fewest) {
            fewest = made->next_position;
            chosen = i;
        }
    }
    return chosen;
}

static bool record_turn(grader *self, task_ending ending) {
    mutant_progress *made = &self->graded->mutants.items[ending.id.target].progress;
    self->is_running[ending.id.target] = false;
    if (has_field(ending.result, "verdict")) {
        result_free(self->obstacle);
        self->obstacle = result_from_reply(ending.result, &self->why);
        return false;
    }
    record_clear(&progress_layout, made);
    bool read = record_from_json(&progress_layout, ending.result, made, &self->why);
    json_decref(ending.result);
    return read;
}

static void show_progress(const grader *self, progress *shown) {
    uint64_t cases = 0;
    FOR_EACH (graded_mutant, each, self->graded->mutants)
        cases += each->progress.cases;
    char line[160];
    snprintf(line, sizeof line, "%" PRIu64 " of %zu mutants caught, %" PRIu64 " untried; %s passed",
             score_count(self->graded, OUTCOME_CAUGHT), self->graded->mutants.count,
             score_count(self->graded, OUTCOME_UNTRIED), counted(cases, "run").text);
    progress_show(shown, line, self->deadline - monotonic_seconds());
}

static bool try_mutants(grader *self) {
    size_t count = self->graded->mutants.count;
    uint64_t budget = self->work->settings->budget_seconds;
    double saved_at = monotonic_seconds();
    self->deadline = budget ? saved_at + (double)budget : INFINITY;
    self->is_running = allocate_zeroed(count, sizeof(bool));
    pool *workers = pool_create(self->options->jobs);
    progress shown = {0};
    bool going = true;
    while (going && !pool_interrupted(workers)) {
        size_t next;
        while (going && pool_has_room(workers) && (next = choose_next(self)) < count) {
            self->is_running[next] = true;
            going = pool_start(workers, (task){take_turn, self, {next, 0}, 0}, &self->why);
        }
        task_ending ending;
        if (pool_is_idle(workers))
            break;
        if (going && pool_collect(workers, &ending))
            going = record_turn(self, ending);
        if (progress_is_due(&shown))
            show_progress(self, &shown);
        if (going && monotonic_seconds() - saved_at > SAVE_SECONDS) {
            going = score_save(self->options->directory, self->graded, &self->why);
            saved_at = monotonic_seconds();
        }
    }
    bool is_interrupted = pool_interrupted(workers);
    pool_destroy(workers);
    progress_remark("lockstep: grading has ended");
    return going && score_save(self->options->directory, self->graded, &self->why) &&
           (!is_interrupted || fail(&self->why, "interrupted; the same command goes on from here"));
}

static bool ran_any_case(const score *graded) {
    FOR_EACH (graded_mutant, each, graded->mutants)
        if (each->progress.cases || each->progress.caught_by)
            return true;
    return false;
}

run_result *grade_run(plan *work, const grade_options *options, score *graded) {
    grader self = {.work = work, .options = options, .graded = graded};
    digest subject = {0};
    int lock = -1;
    bool is_graded =
        read_reasons(&self) && build_clean(&self, &subject) &&
        (lock = directory_lock(options->directory, &self.why)) >= 0 &&
        score_load(options->directory, subject.hex, graded, &self.why) &&
        sample_build(work, &options->sample, &graded->unbuildable, &self.drawn, &self.why) &&
        list_mutants(&self) && try_mutants(&self) &&
        (ran_any_case(graded) || fail(&self.why, "none of the cases can run on this design")) &&
        score_write_reports(options->directory, graded, &self.why);
    if (lock >= 0)
        close(lock);
    sample_free(&self.drawn);
    json_decref(self.reasons);
    free(self.is_running);
    return is_graded || self.obstacle ? self.obstacle : result_of_failure(&self.why);
}
