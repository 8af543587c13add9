#include "harness/mutation/score.h"

#include <stdlib.h>
#include <string.h>

#include "harness/nightly/tally.h"
#include "harness/support/files.h"
#include "harness/support/paths.h"
#include "harness/support/text_file.h"

enum { SCORE_VERSION = 1, SCORE_SIZE_LIMIT = 256 << 20 };
static const char state_name[] = "grade.json";

static const record_member progress_members[] = {
    MEMBER(mutant_progress, next_position, MEMBER_NUMBER),
    MEMBER(mutant_progress, cases, MEMBER_NUMBER),
    MEMBER(mutant_progress, instructions, MEMBER_NUMBER),
    MEMBER(mutant_progress, reached, MEMBER_FLAG),
    MEMBER(mutant_progress, caught_by, MEMBER_TEXT),
    MEMBER(mutant_progress, signature, MEMBER_TEXT),
    {0}};
const record_layout progress_layout = LAYOUT(mutant_progress, progress_members);

static const record_member graded_members[] = {
    MEMBER(graded_mutant, name, MEMBER_TEXT),
    MEMBER(graded_mutant, description, MEMBER_TEXT),
    MEMBER(graded_mutant, file, MEMBER_TEXT),
    MEMBER(graded_mutant, line, MEMBER_NUMBER),
    MEMBER(graded_mutant, source, MEMBER_TEXT),
    MEMBER(graded_mutant, reason, MEMBER_TEXT),
    MEMBER(graded_mutant, progress, MEMBER_INLINE, &progress_layout),
    {0}};
const record_layout graded_layout = LAYOUT(graded_mutant, graded_members);

static const record_member score_members[] = {
    MEMBER(score, version, MEMBER_NUMBER),      MEMBER(score, subject, MEMBER_TEXT),
    MEMBER(score, design, MEMBER_TEXT),         MEMBER(score, mutants, MEMBER_LIST, &graded_layout),
    MEMBER(score, unbuildable, MEMBER_TEXTS),   MEMBER(score, unelaborated, MEMBER_NUMBER),
    MEMBER(score, stale_reasons, MEMBER_TEXTS), {0}};
const record_layout score_layout = LAYOUT(score, score_members);

mutant_outcome outcome_of(const graded_mutant *each) {
    if (each->progress.caught_by)
        return OUTCOME_CAUGHT;
    if (!each->progress.next_position)
        return OUTCOME_UNTRIED;
    if (each->reason)
        return OUTCOME_EQUIVALENT;
    return each->progress.reached ? OUTCOME_SURVIVED : OUTCOME_UNREACHED;
}

uint64_t score_count(const score *graded, mutant_outcome outcome) {
    uint64_t count = 0;
    FOR_EACH (graded_mutant, each, graded->mutants)
        count += outcome_of(each) == outcome;
    return count;
}

uint64_t score_judged(const score *graded) {
    return score_count(graded, OUTCOME_CAUGHT) + score_count(graded, OUTCOME_SURVIVED) +
           score_count(graded, OUTCOME_UNREACHED);
}

static bool check_unused(const char *directory, failure *why) {
    static const char *const names[] = {"report.json", "report.html", "night.json"};
    bool is_unused = true;
    for (size_t i = 0; is_unused && i < COUNT_OF(names); i++) {
        char *path = path_join(directory, names[i]);
        is_unused = !path_is_file(path) ||
                    fail(why, "%s: holds a %s that `grade` did not make; give -o another directory",
                         directory, names[i]);
        free(path);
    }
    return is_unused;
}

static bool read_state(const char *path, const char *subject, score *graded, failure *why) {
    json_t *document = text_file_read_object(path, SCORE_SIZE_LIMIT, why);
    bool read = document && (record_from_json(&score_layout, document, graded, why) ||
                             fail(why, "%s: %s", path, why->message));
    json_decref(document);
    if (read && graded->version != SCORE_VERSION)
        return fail(why, "%s: is not a score that this version of lockstep can read", path);
    return read && (same_text(graded->subject, subject) ||
                    fail(why,
                         "%s: is the score of another design, other cases or another sample; give "
                         "-o another directory",
                         path));
}

bool score_load(const char *directory, const char *subject, score *graded, failure *why) {
    char *path = path_join(directory, state_name);
    bool is_new = !path_is_file(path);
    bool loaded = is_new ? check_unused(directory, why) : read_state(path, subject, graded, why);
    if (is_new)
        *graded = (score){.version = SCORE_VERSION, .subject = copy_string(subject)};
    free(path);
    return loaded;
}

bool score_save(const char *directory, const score *graded, failure *why) {
    char *path = path_join(directory, state_name);
    json_t *document = record_to_json(&score_layout, graded);
    char *text = json_dumps(document, JSON_COMPACT);
    bool saved = file_replace(path, text, strlen(text), why);
    free(text);
    json_decref(document);
    free(path);
    return saved;
}
