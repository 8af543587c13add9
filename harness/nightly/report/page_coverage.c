// The page's functional and line coverage, with their holes.
#include "harness/nightly/report/page_parts.h"
#include "harness/support/json_fields.h"

enum { HOLES_IN_SIGHT = 4, MOST_LINES_SHOWN = 500 };

static void print_group(const bin_group *group, FILE *out) {
    const string_list *holes = &group->holes;
    size_t hit = group->covered.count;
    print_markup(out, "<tr><td><span class=dim>%s</span> %s<td>", group->isa, group->name);
    page_print_bar(hit, hit + holes->count, out);
    print_markup(out, "<td class=number>%s of %s<td class=holes>", count_text(hit).text,
                 count_text(hit + holes->count).text);
    for (size_t i = 0; i < holes->count; i++) {
        if (i == HOLES_IN_SIGHT)
            fprintf(out, "<details><summary class=dim>%zu more</summary>", holes->count - i);
        print_markup(out, "<code class=hole>%s</code> ", holes->items[i]);
    }
    fputs(holes->count > HOLES_IN_SIGHT ? "</details>\n" : "\n", out);
}

static void print_bins(const tally *night, FILE *out) {
    fputs("<section id=coverage><h2>Functional coverage</h2><div class=card><table>"
          "<tr><th>Group<th><th class=number>Bins hit<th>Holes\n",
          out);
    FOR_EACH (bin_group, group, night->bins)
        print_group(group, out);
    fputs("</table>", out);
    const char *isa_name;
    json_t *holes;
    json_object_foreach(night->weights, isa_name, holes) {
        print_markup(out, "<p class=dim>The %s programs leaned toward the baseline's %s.</p>\n",
                     isa_name, counted(json_array_size(holes), "hole").text);
    }
    fputs("</div></section>\n", out);
}

static void print_file(const file_coverage *file, FILE *out) {
    print_markup(out, "<details class=file><summary><span>%s</span>", file->path);
    page_print_bar(file->hit, file->lines, out);
    print_markup(out, "<span class=number>%s of %s</span></summary><pre class=source>",
                 count_text(file->hit).text, count_text(file->lines).text);
    size_t shown = 0;
    for (size_t line = 1; line < file->states.size; line++) {
        if (file->states.bytes[line] != LINE_MISSED || ++shown > MOST_LINES_SHOWN)
            continue;
        fprintf(out, "<span class=dim>%5zu</span>  ", line);
        print_markup(out, "%s\n", line <= file->source.count ? file->source.items[line - 1] : "");
    }
    fputs(!shown                     ? "Every line was hit."
          : shown > MOST_LINES_SHOWN ? "coverage.info has the rest."
                                     : "",
          out);
    fputs("</pre></details>\n", out);
}

void page_print_coverage(const night_summary *summary, FILE *out) {
    if (summary->bins)
        print_bins(summary->night, out);
    if (!summary->lines.file_count)
        return;
    fputs("<section id=lines><h2>Line coverage</h2><div class=card>"
          "<p class=dim>Open a file for the lines that were missed.</p>\n",
          out);
    for (size_t i = 0; i < summary->lines.file_count; i++)
        print_file(&summary->lines.files[i], out);
    fputs("</div></section>\n", out);
}
