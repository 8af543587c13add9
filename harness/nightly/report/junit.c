// JUnit XML, as Jenkins' junit-10.xsd has it: a suite for each target with a test for each listed
// case, and a suite for the night, which holds its problems and the cases beyond the listed ones.
#include <stdlib.h>

#include "harness/nightly/report/markup.h"
#include "harness/nightly/report/report.h"

// Counts stand before the tests that they count, so those are written to memory first.
typedef struct {
    const char *name;
    char *text;
    size_t size, tests, failures, errors, skipped;
    FILE *out;
} suite;

static void suite_open(suite *self, const char *name) {
    *self = (suite){.name = name};
    if (!(self->out = open_memstream(&self->text, &self->size)))
        out_of_memory();
}

// The schema allows "skipped" on a suite, but not on the element around the suites.
static void suite_close(suite *self, const char *element, double seconds, suite *all, FILE *out) {
    fclose(self->out);
    if (self->tests || !all) {
        print_markup(out, "<%s name=\"%s\"", element, self->name);
        fprintf(out, " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\"", self->tests, self->failures,
                self->errors);
        if (all) {
            fprintf(out, " skipped=\"%zu\"", self->skipped);
            all->tests += self->tests;
            all->failures += self->failures;
            all->errors += self->errors;
        }
        fprintf(out, " time=\"%.3f\">\n%s</%s>\n", seconds, self->text, element);
    }
    free(self->text);
}

static void print_first_case(const tally *night, const judged_bucket *judged, FILE *out) {
    const example *first = judged->bucket->examples.items;
    char *command = best_replay_line(night, first);
    print_markup(out, "%s (%s). The bucket's first case is %s:\n%s\n%s\n%s",
                 judged->bucket->signature, bucket_state_name(judged), first->name,
                 first->divergence->blamed.text, first->divergence->detail, command);
    free(command);
}

// `judged` is NULL if it passed.
static void add_test(suite *self, const tally *night, const char *name, const judged_bucket *judged,
                     const char *message) {
    self->tests++;
    print_markup(self->out, " <testcase classname=\"%s\" name=\"%s\">", self->name, name);
    if (judged) {
        bool is_failure = judged->state < BUCKET_WAIVED, is_error = judged->state == BUCKET_ERROR;
        const char *element = is_failure ? "failure" : is_error ? "error" : "skipped";
        ++*(is_failure ? &self->failures : is_error ? &self->errors : &self->skipped);
        print_markup(self->out, "<%s message=\"%s\"", element,
                     judged->waiver ? judged->waiver
                     : message      ? message
                                    : judged->bucket->signature);
        if (is_failure || is_error)
            print_markup(self->out, " type=\"%s\"", verdict_words[judged->bucket->verdict]);
        fputc('>', self->out);
        if (judged->bucket->signature)
            print_first_case(night, judged, self->out);
        fprintf(self->out, "</%s>", element);
    }
    fputs("</testcase>\n", self->out);
}

// Counts each case in `listed`, by its bucket's place; those that passed come last.
static void add_target(suite *self, const night_summary *summary, const target_tally *target,
                       uint64_t *listed) {
    FOR_EACH (listed_case, result, target->results) {
        const judged_bucket *its = NULL;
        FOR_EACH (judged_bucket, each, summary->buckets)
            if (each->bucket->verdict == result->verdict &&
                same_text(each->bucket->design, target->design) &&
                same_text(each->bucket->signature, result->signature))
                its = each;
        listed[its ? (size_t)(its - summary->buckets.items) : summary->buckets.count]++;
        add_test(self, summary->night, result->name, its, result->message);
    }
}

static void add_night(suite *self, const night_summary *summary, const uint64_t *listed) {
    const tally *night = summary->night;
    judged_bucket problem = {.bucket = &(bucket){.verdict = VERDICT_INCOMPLETE},
                             .state = BUCKET_ERROR};
    for (size_t i = 0; i < summary->problems.count; i++)
        add_test(self, night, summary->problems.items[i], &problem, summary->problems.items[i]);
    for (size_t i = 0; i < summary->buckets.count; i++) {
        const bucket *each = summary->buckets.items[i].bucket;
        if (each->count <= listed[i])
            continue;
        char *name =
            format_string("further cases of %s: %s %s", each->design, verdict_words[each->verdict],
                          each->signature ? each->signature : "");
        add_test(self, night, name, &summary->buckets.items[i],
                 counted(each->count - listed[i], "case").text);
        free(name);
    }
    if (summary->totals.passed > listed[night->buckets.count])
        add_test(self, night, "further cases that passed", NULL, NULL);
}

void junit_print(const night_summary *summary, FILE *out) {
    const tally *night = summary->night;
    uint64_t *listed = allocate_zeroed(night->buckets.count + 1, sizeof *listed);
    suite all, each;
    suite_open(&all, night->wrapped ? "lockstep wrap" : "lockstep nightly");
    FOR_EACH (target_tally, target, night->targets) {
        suite_open(&each, target->label);
        add_target(&each, summary, target, listed);
        suite_close(&each, "testsuite", (double)target->microseconds * 1e-6, &all, all.out);
    }
    suite_open(&each, "night");
    add_night(&each, summary, listed);
    suite_close(&each, "testsuite", 0, &all, all.out);
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n", out);
    suite_close(&all, "testsuites", night->seconds, NULL, out);
    free(listed);
}
