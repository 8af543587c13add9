// A score for its readers: as JSON, as text and as a page.
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "harness/mutation/score.h"
#include "harness/nightly/report/page_parts.h"
#include "harness/support/files.h"
#include "harness/support/json_fields.h"
#include "harness/support/paths.h"

enum { MOST_PRINTED = 20 };

static const char *const outcome_words[OUTCOME_COUNT] = {"caught", "survived", "unreached",
                                                         "equivalent", "untried"};

static bool is_disproved(const graded_mutant *each) {
    return each->reason && each->progress.caught_by;
}

static bool is_survivor(const graded_mutant *each) {
    return outcome_of(each) == OUTCOME_SURVIVED;
}

static bool is_unreached(const graded_mutant *each) {
    return outcome_of(each) == OUTCOME_UNREACHED;
}

static bool is_equivalent(const graded_mutant *each) {
    return outcome_of(each) == OUTCOME_EQUIVALENT;
}

static bool is_caught(const graded_mutant *each) {
    return outcome_of(each) == OUTCOME_CAUGHT;
}

static const struct {
    const char *key, *heading, *meaning;
    bool (*has)(const graded_mutant *each);
    bool needs_attention;
} groups[] = {
    {"survivors", "Survived", "Their lines ran, and no case showed the change.", is_survivor, true},
    {"unreached", "Unreached", "No case ran their lines.", is_unreached, true},
    {"disproved", "Caught, though said to be equivalent",
     "Their reasons are wrong, and should be removed.", is_disproved, true},
    {"equivalent", "Equivalent", "Waived, each with its reason.", is_equivalent, false},
    {"caught", "Caught", "Each with the first case that showed it.", is_caught, false}};

static const char *verdict_of(const score *graded) {
    return score_count(graded, OUTCOME_UNTRIED) ? "incomplete" : "pass";
}

json_t *score_to_json(const score *graded) {
    json_t *counts = json_object(), *stored = record_to_json(&score_layout, graded);
    for (mutant_outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++)
        set_number(counts, outcome_words[outcome], score_count(graded, outcome));
    uint64_t judged = score_judged(graded);
    json_t *whole = json_pack(
        "{sisssOsososIsIsO}", "schema", 1, "verdict", verdict_of(graded), "design",
        json_object_get(stored, "design"), "score",
        judged ? json_real(100.0 * (double)score_count(graded, OUTCOME_CAUGHT) / (double)judged)
               : json_null(),
        "mutants", counts, "unbuildable", (json_int_t)graded->unbuildable.count, "unelaborated",
        (json_int_t)graded->unelaborated, "stale_reasons",
        json_object_get(stored, "stale_reasons"));
    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        json_t *members = json_array();
        for (size_t k = 0; k < graded->mutants.count; k++) {
            json_t *member = json_array_get(json_object_get(stored, "mutants"), k);
            json_object_del(member, "next_position");
            if (groups[i].has(&graded->mutants.items[k]))
                json_array_append(members, member);
        }
        json_object_set_new(whole, groups[i].key, members);
    }
    json_decref(stored);
    return whole;
}

static short_text score_text(const score *graded) {
    return score_judged(graded)
               ? percent_text(score_count(graded, OUTCOME_CAUGHT), score_judged(graded))
               : (short_text){"none"};
}

static char *headline_of(const score *graded) {
    byte_buffer text = {0};
    buffer_print(&text, "%s, %s", graded->design, counted(graded->mutants.count, "mutant").text);
    for (mutant_outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++)
        if (outcome <= OUTCOME_UNREACHED || score_count(graded, outcome))
            buffer_print(&text, "%s %" PRIu64 " %s", outcome ? "," : ":",
                         score_count(graded, outcome), outcome_words[outcome]);
    buffer_append(&text, "", 1);
    return (char *)text.bytes;
}

static string_list notes_of(const score *graded) {
    string_list notes = {0};
    if (score_count(graded, OUTCOME_UNTRIED))
        strings_add(&notes, "Some mutants are untried; the same command goes on with them.");
    if (graded->unbuildable.count || graded->unelaborated)
        strings_take(&notes, format_string("Left out of the sample: %zu that do not build, and "
                                           "%" PRIu64 " in code that is not elaborated.",
                                           graded->unbuildable.count, graded->unelaborated));
    for (size_t i = 0; i < graded->stale_reasons.count; i++)
        strings_take(&notes, format_string("%s has a reason, but is no mutant of this RTL.",
                                           graded->stale_reasons.items[i]));
    return notes;
}

static size_t group_size(const score *graded, size_t group) {
    size_t count = 0;
    FOR_EACH (graded_mutant, each, graded->mutants)
        count += groups[group].has(each);
    return count;
}

void score_print(const score *graded, FILE *out) {
    char *headline = headline_of(graded);
    print_plain(out, "SCORE %s: %s\n", score_text(graded).text, headline);
    free(headline);
    for (size_t i = 0; i < COUNT_OF(groups) && groups[i].needs_attention; i++) {
        size_t printed = 0, size = group_size(graded, i);
        if (size)
            print_plain(out, "  %s:\n", groups[i].heading);
        FOR_EACH (graded_mutant, each, graded->mutants)
            if (groups[i].has(each) && printed++ < MOST_PRINTED)
                print_plain(out, "    %s  %s\n", each->name, each->description);
        if (size > MOST_PRINTED)
            fprintf(out, "    and %zu more\n", size - MOST_PRINTED);
    }
    string_list notes = notes_of(graded);
    for (size_t i = 0; i < notes.count; i++)
        print_plain(out, "  %s\n", notes.items[i]);
    strings_free(&notes);
}

static void print_mutant(const graded_mutant *each, FILE *out) {
    const mutant_progress *tried = &each->progress;
    print_markup(out, "<tr><td><code>%s</code><br><span class=dim>%s</span><td>%s", each->name,
                 tried->caught_by ? tried->caught_by : counted(tried->cases, "case").text,
                 each->description);
    if (each->source)
        print_markup(out, "<pre>%s</pre>", each->source);
    if (each->reason || tried->signature)
        print_markup(out, "<p class=dim>%s %s</p>", text_or_empty(tried->signature),
                     text_or_empty(each->reason));
}

static void print_page(const score *graded, FILE *out) {
    char *headline = headline_of(graded),
         *heading = format_string("Score %s", score_text(graded).text);
    bool is_full = score_count(graded, OUTCOME_CAUGHT) == score_judged(graded);
    page_begin("grade", is_full ? verdict_of(graded) : "incomplete", heading, headline, out);
    string_list notes = notes_of(graded);
    for (size_t i = 0; i < notes.count; i++)
        print_markup(out, "<p>%s</p>", notes.items[i]);
    fputs("</header>\n", out);
    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        if (!group_size(graded, i))
            continue;
        print_markup(out, "<h2>%s</h2><details class=card%s><summary>%s. %s</summary><table>\n",
                     groups[i].heading, groups[i].needs_attention ? " open" : "",
                     counted(group_size(graded, i), "mutant").text, groups[i].meaning);
        FOR_EACH (graded_mutant, each, graded->mutants)
            if (groups[i].has(each))
                print_mutant(each, out);
        fputs("</table></details>\n", out);
    }
    page_end(LOCKSTEP_VERSION, out);
    strings_free(&notes);
    free(heading);
    free(headline);
}

static bool write_report(const char *directory, const char *name, char *text, failure *why) {
    char *path = path_join(directory, name);
    bool written = file_replace(path, text, strlen(text), why);
    free(path);
    free(text);
    return written;
}

bool score_write_reports(const char *directory, const score *graded, failure *why) {
    char *page = NULL;
    size_t size;
    FILE *out = open_memstream(&page, &size);
    if (!out)
        out_of_memory();
    print_page(graded, out);
    fclose(out);
    json_t *document = score_to_json(graded);
    bool written =
        write_report(directory, "report.html", page, why) &&
        write_report(directory, "report.json", json_dumps(document, JSON_INDENT(1)), why);
    json_decref(document);
    return written;
}
