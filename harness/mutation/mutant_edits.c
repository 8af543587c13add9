// Finds where each mutant goes, and writes the copy that holds them all.
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "harness/mutation/mutants.h"
#include "harness/support/paths.h"
#include "sim/support/alloc.h"

#define SPACE " \t\r\n"

typedef struct {
    const char *start, *end;
} span;

// The end of `pattern` if it is at `at`, with any white space standing for any other; else NULL.
static const char *match_at(const char *at, const char *pattern) {
    for (;;) {
        size_t pattern_space = strspn(pattern, SPACE);
        if (!pattern[pattern_space])
            return at;
        if (pattern_space && !isspace((unsigned char)*at))
            return NULL;
        at += pattern_space ? strspn(at, SPACE) : 0;
        pattern += pattern_space;
        if (*at++ != *pattern++)
            return NULL;
    }
}

static bool narrow_to(span *place, const char *pattern, failure *why) {
    pattern += strspn(pattern, SPACE);
    span within = *place;
    unsigned matches = 0;
    for (const char *at = within.start; at < within.end; at++) {
        const char *end = *at == *pattern ? match_at(at, pattern) : NULL;
        if (end && end <= within.end) {
            *place = (span){at, end};
            matches++;
        }
    }
    return matches == 1 || fail(why, "'%s' matches %u times, not once", pattern, matches);
}

static bool find_file(const source_texts *sources, const char *tail, rtl_file *found,
                      failure *why) {
    unsigned matches = 0;
    for (size_t i = 0; i < sources->paths.count; i++)
        if (path_ends_with(sources->paths.items[i], tail)) {
            *found = rtl_file_at(sources, i);
            matches++;
        }
    return matches == 1 || fail(why, "%u sources are named %s, not one", matches, tail);
}

// Frees `text`. Line breaks go too, so that the copy keeps the original's line numbers.
static char *with_switch(char *text, size_t number) {
    for (char *at = text; (at = strchr(at, '\n'));)
        *at = ' ';
    for (const char *at; (at = strstr(text, "MUTANT"));) {
        char *replaced = format_string("%.*s(lockstep_mutant_pkg::active == %zu)%s",
                                       (int)(at - text), text, number, at + strlen("MUTANT"));
        free(text);
        text = replaced;
    }
    return text;
}

char *mutant_plusarg(size_t number) {
    return format_string("+lockstep_mutant=%zu", number);
}

// The design calls in with no context of ours.
static size_t watched_number;
static bool *watched_flag;

void mutant_watch(size_t number, bool *reached) {
    watched_number = number;
    watched_flag = reached;
}

int lockstep_mutant_reached(const char *mark) {
    if (watched_flag && !*watched_flag)
        *watched_flag = strtoul(mark + strlen(MUTANT_MARK), NULL, 10) == watched_number;
    return 1;
}

static void word_edit(source_edit *edit, const mutant_rule *rule, bool is_mechanical) {
    if (rule->insert) {
        edit->start = edit->end;
        edit->before = format_string(" %s ", rule->insert);
        edit->after = copy_string("");
    } else if (edit->file.text[edit->end - 1] == ';') {
        edit->before = format_string("begin if MUTANT begin %s end else begin ", rule->to);
        edit->after = copy_string(" end end");
    } else if (is_mechanical) {
        // Verilator leaves $c where it stands, but would move a call out of the condition.
        edit->before = format_string("((lockstep_mutant_pkg::active == %zu && "
                                     "$c1(\"lockstep_mutant_reached(\\\"" MUTANT_MARK
                                     "%zu\\\")\")) ? (%s) : (",
                                     edit->mutant, edit->mutant, rule->to);
        edit->after = copy_string("))");
        return;
    } else {
        edit->before = format_string("(MUTANT ? (%s) : (", rule->to);
        edit->after = copy_string("))");
    }
    edit->before = with_switch(edit->before, edit->mutant);
}

static bool partly_overlap(const source_edit *a, const source_edit *b) {
    return a->file.text == b->file.text && a->start < b->start && b->start < a->end &&
           a->end < b->end;
}

static bool find_place(const mutant *bug, const mutant_rule *rule, rtl_file file, span *place,
                       failure *why) {
    if (bug->length) {
        *place = (span){file.text + bug->offset, file.text + bug->offset + bug->length};
        return true;
    }
    *place = (span){file.text, strchr(file.text, 0)};
    return (!rule->in || narrow_to(place, rule->in, why)) &&
           narrow_to(place, rule->from ? rule->from : rule->after, why);
}

static bool add_edit(const mutant *bug, const mutant_rule *rule, rtl_file file, size_t number,
                     edit_list *edits, failure *why) {
    span place;
    if (!find_place(bug, rule, file, &place, why))
        return fail(why, "%s: %s", file.path, why->message);
    source_edit edit = {.file = file,
                        .start = (size_t)(place.start - file.text),
                        .end = (size_t)(place.end - file.text),
                        .mutant = number};
    word_edit(&edit, rule, bug->length);
    edits->items = reserve_array(edits->items, &edits->capacity, edits->count + 1, sizeof edit);
    edits->items[edits->count++] = edit;
    for (const source_edit *other = edits->items; other && other < edits->items + edits->count;
         other++)
        if (partly_overlap(other, &edit) || partly_overlap(&edit, other))
            return fail(why, "%s: its text partly overlaps that of mutant %zu", file.path,
                        other->mutant);
    return true;
}

static void truncate_edits(edit_list *edits, size_t count) {
    while (edits->count > count) {
        free(edits->items[--edits->count].before);
        free(edits->items[edits->count].after);
    }
}

bool mutant_locate(const mutant *bug, size_t number, const source_texts *sources, edit_list *edits,
                   failure *why) {
    size_t rule_count = bug->edits.count, earlier = edits->count;
    for (size_t i = 0; i == 0 || i < rule_count; i++) {
        const mutant_rule *rule = rule_count ? &bug->edits.items[i] : &bug->rule;
        const char *name = rule->file ? rule->file : bug->rule.file;
        rtl_file file = {0};
        if (!find_file(sources, name, &file, why) ||
            !add_edit(bug, rule, file, number, edits, why)) {
            truncate_edits(edits, earlier);
            return fail(why, "mutant %s does not fit the RTL: %s", bug->name, why->message);
        }
    }
    return true;
}

void edits_free(edit_list *edits) {
    truncate_edits(edits, 0);
    free(edits->items);
}

// By start, an insertion first and then the outer before the inner.
static int by_nesting(const void *left, const void *right) {
    const source_edit *a = *(const source_edit *const *)left;
    const source_edit *b = *(const source_edit *const *)right;
    if (a->start != b->start)
        return a->start < b->start ? -1 : 1;
    if (a->end != b->end)
        return a->end == a->start || (b->end != b->start && a->end > b->end) ? -1 : 1;
    return a < b ? -1 : 1;
}

// Copies the text from `at` to `end` with the edits that start in it, moving `*next` past them.
static void render(byte_buffer *out, const char *text, size_t at, size_t end,
                   const source_edit ***next) {
    for (const source_edit *edit; (edit = **next) && edit->start < end; at = edit->end) {
        ++*next;
        buffer_append(out, text + at, edit->start - at);
        buffer_append(out, edit->before, strlen(edit->before));
        render(out, text, edit->start, edit->end, next);
        buffer_append(out, edit->after, strlen(edit->after));
    }
    buffer_append(out, text + at, end - at);
}

char *mutated_text(rtl_file file, const edit_list *edits) {
    const source_edit **own = allocate_zeroed(edits->count + 1, sizeof(source_edit *));
    size_t count = 0;
    for (size_t i = 0; i < edits->count; i++)
        if (edits->items[i].file.text == file.text)
            own[count++] = &edits->items[i];
    qsort((void *)own, count, sizeof(source_edit *), by_nesting);
    byte_buffer out = {0};
    const source_edit **next = own;
    if (count)
        render(&out, file.text, 0, strlen(file.text) + 1, &next);
    free((void *)own);
    return (char *)out.bytes;
}
