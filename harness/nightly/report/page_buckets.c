// The page's table of buckets, in which each row unfolds.
#include <stdlib.h>
#include <string.h>

#include "harness/nightly/report/page_parts.h"
#include "harness/result/report.h"
#include "harness/support/json_fields.h"
#include "harness/support/shell_word.h"

// In the words of the terminal's report.
static void print_divergence(const tally *night, const example *first, FILE *out) {
    const target_tally *target = &night->targets.items[first->target];
    char *text = NULL;
    size_t size;
    FILE *lines = open_memstream(&text, &size);
    if (!lines)
        out_of_memory();
    report_print_divergence(&(run_result){.verdict = VERDICT_DIVERGED,
                                          .isa = target->isa,
                                          .config = target->config,
                                          .divergence = first->divergence},
                            lines);
    const json_t *patterns = json_object_get(first->divergence->others, "patterns");
    for (size_t i = 0; i < json_array_size(patterns); i++)
        fprintf(lines, "  %-10s%s\n", "pattern", get_text(json_array_get(patterns, i), "text"));
    fclose(lines);
    print_markup(
        out,
        "<h3>First case</h3><p>%s <span class=dim>on %s</span></p><pre class=report>%s</pre>\n",
        first->name, target->label, text);
    free(text);
}

static void print_replay(const tally *night, const char *trace, FILE *out) {
    char *command = trace ? replay_line(night, trace) : NULL;
    if (command)
        print_markup(out, "<pre class=command>%s</pre>\n", command);
    free(command);
}

static void print_commands(const tally *night, const example *first, FILE *out) {
    const char *trace = first->shrunk && first->shrunk->trace ? first->shrunk->trace : first->trace;
    if (!trace)
        return;
    char *word = shell_path(trace);
    fputs("<h3>Replay it, explain it, see its waves</h3>", out);
    print_replay(night, trace, out);
    print_markup(out, "<pre class=command>lockstep show %s</pre>\n", word);
    print_markup(out, "<pre class=command>lockstep replay %s%s --wave bug.fst</pre>\n", word,
                 night->wrapped ? " --dut DESIGN --rtl SOURCES" : "");
    free(word);
}

static void print_shrunk(const shrunk_case *shrunk, FILE *out) {
    if (shrunk && shrunk->program)
        print_markup(out, "<h3>Shrunk program: %s of %s</h3><pre class=program>%s</pre>\n",
                     count_text(shrunk->instructions).text,
                     counted(shrunk->instructions_before, "instruction").text, shrunk->program);
    else if (shrunk)
        print_markup(out, "<h3>Not shrunk</h3><p>%s</p>\n", shrunk->message);
}

static void print_examples(const tally *night, const bucket *found, FILE *out) {
    print_markup(out, "<h3>Cases: %s of %s</h3>\n", count_text(found->examples.count).text,
                 count_text(found->count).text);
    FOR_EACH (example, each, found->examples) {
        print_markup(out, "<p><b class=case>%s</b> <span class=dim>on %s</span> %s</p>", each->name,
                     night->targets.items[each->target].label, each->message);
        print_replay(night, each->trace, out);
        if (each->output)
            print_markup(out,
                         "<details><summary class=dim>What the RTL printed last</summary>"
                         "<pre>%s</pre></details>\n",
                         each->output);
    }
}

static void print_body(const tally *night, const judged_bucket *judged, FILE *out) {
    const example *first = judged->bucket->examples.items;
    if (judged->waiver)
        print_markup(out, "<p>This %s bucket is waived: %s</p>\n",
                     judged->is_known ? "known" : "new", judged->waiver);
    if (first->divergence) {
        print_divergence(night, first, out);
        print_shrunk(first->shrunk, out);
        print_commands(night, first, out);
        page_print_tile(first->divergence, out);
        if (first->divergence->timeline.count)
            fputs("<h3>Units around the divergence</h3>", out);
        page_print_timeline(&first->divergence->timeline, first->divergence, out);
    }
    print_examples(night, judged->bucket, out);
}

// `others` is how many similar buckets share the row.
static void open_row(const judged_bucket *judged, uint64_t cases, size_t others, FILE *out) {
    const bucket *found = judged->bucket;
    const example *first = found->examples.items;
    const char *state = bucket_state_name(judged);
    print_markup(out,
                 "<details class=row><summary><span><span class='badge "
                 "%s'>%s</span></span><span><code>%s</code>",
                 state, state, found->signature ? found->signature : "not checked");
    if (others)
        print_markup(out, " <span class=dim>and %s similar</span>", count_text(others).text);
    print_markup(out,
                 "</span><span class=number>%s</span><span>%s</span><span "
                 "class=dim>%s</span></summary><div>\n",
                 count_text(cases).text, found->design,
                 judged->waiver      ? judged->waiver
                 : first->divergence ? first->divergence->detail
                                     : first->message);
}

static size_t mnemonic_length(const char *line) {
    return strcspn(line, " .\n");
}

// Their signatures and their shrunk programs differ only past an operation's dot, where a format or
// a function stands, and in operands.
static bool are_similar(const judged_bucket *a, const judged_bucket *b) {
    const shrunk_case *one = a->bucket->examples.items->shrunk,
                      *other = b->bucket->examples.items->shrunk;
    if (a->state != b->state || !same_text(a->bucket->design, b->bucket->design) || !one ||
        !other || !one->program || !other->program || !a->bucket->signature ||
        a->bucket->examples.items->divergence->kind == DIVERGENCE_PROTOCOL)
        return false;
    size_t stem = strcspn(a->bucket->signature, ".");
    if (stem != strcspn(b->bucket->signature, ".") ||
        strncmp(a->bucket->signature, b->bucket->signature, stem) != 0)
        return false;
    const char *left = one->program, *right = other->program;
    while (*left && *right) {
        left += strspn(left, " \n");
        right += strspn(right, " \n");
        if (mnemonic_length(left) != mnemonic_length(right) ||
            strncmp(left, right, mnemonic_length(left)) != 0)
            return false;
        left = strchrnul(left, '\n');
        right = strchrnul(right, '\n');
    }
    return !*left && !*right;
}

// Prints nothing if an earlier row has the bucket.
static void print_row(const night_summary *summary, const judged_bucket *leader, FILE *out) {
    uint64_t cases = leader->bucket->count;
    size_t others = 0;
    FOR_EACH (judged_bucket, each, summary->buckets) {
        if (each == leader || !are_similar(leader, each))
            continue;
        if (each < leader)
            return;
        cases += each->bucket->count;
        others++;
    }
    open_row(leader, cases, others, out);
    if (others)
        fputs("<p class=dim>These shrank to the same instructions, in other formats or "
              "functions.</p>",
              out);
    else
        print_body(summary->night, leader, out);
    FOR_EACH (judged_bucket, each, summary->buckets) {
        if (!others || !are_similar(leader, each))
            continue;
        open_row(each, each->bucket->count, 0, out);
        print_body(summary->night, each, out);
        fputs("</div></details>\n", out);
    }
    fputs("</div></details>\n", out);
}

void page_print_buckets(const night_summary *summary, FILE *out) {
    if (!summary->buckets.count && !summary->night->baseline.count)
        return;
    fputs(
        "<h2>Buckets</h2><section id=buckets class=card><div class='line heads'><span>Status</span>"
        "<span>Signature</span><span class=number>Cases</span><span>Design</span>"
        "<span>What happened</span></div>\n",
        out);
    FOR_EACH (judged_bucket, each, summary->buckets)
        print_row(summary, each, out);
    FOR_EACH (baseline_bucket, each, summary->night->baseline) {
        const char *status = absent_status(summary->night, each);
        if (status)
            print_markup(out,
                         "<div class=line><span><span class='badge "
                         "%s'>%s</span></span><span><code>%s</code></span>"
                         "<span class=number>0</span><span>%s</span><span class=dim>the baseline's "
                         "trace %s</span></div>\n",
                         status, status, each->signature, each->design,
                         each->is_fixed ? "now passes" : "was not seen to pass");
    }
    fputs("</section>\n", out);
}
