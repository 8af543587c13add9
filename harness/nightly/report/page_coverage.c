// The page's functional and line coverage, with their holes.
#include "harness/nightly/report/markup.h"
#include "harness/nightly/report/page_parts.h"
#include "harness/nightly/report/wording.h"
#include "harness/support/json_fields.h"

enum { HOLES_IN_SIGHT = 4 };

static void print_holes(const json_t *holes, FILE *out) {
    size_t count = json_array_size(holes);
    for (size_t i = 0; i < count; i++) {
        const json_t *hole = json_array_get(holes, i);
        if (i == HOLES_IN_SIGHT)
            fprintf(out, "<details><summary class=dim>%zu more</summary>", count - i);
        if (json_is_string(hole))
            print_markup(out, "<code class=hole>%s</code> ", json_string_value(hole));
        else
            fprintf(out, "<code class=hole>%" JSON_INTEGER_FORMAT "</code> ",
                    json_integer_value(hole));
    }
    if (count > HOLES_IN_SIGHT)
        fputs("</details>", out);
}

static void print_cells(const json_t *part, const char *whole_key, FILE *out) {
    uint64_t hit = get_number(part, "hit"), whole = get_number(part, whole_key);
    print_markup(out,
                 "<td><div class='bar %s'><div style='width:%s'></div></div>"
                 "<td class=number>%s of %s<td>",
                 hit == whole ? "pass" : "incomplete", percent_text(hit, whole).text,
                 count_text(hit).text, count_text(whole).text);
    print_holes(json_object_get(part, "holes"), out);
    fputc('\n', out);
}

static void print_weights(const json_t *summary, FILE *out) {
    const char *isa_name;
    json_t *holes;
    json_object_foreach(json_object_get(summary, "weighted_toward"), isa_name, holes) {
        print_markup(out,
                     "<p class=dim>The %s programs leaned toward the baseline's %s holes.</p>\n",
                     isa_name, count_text(json_array_size(holes)).text);
    }
}

static void print_bins(const json_t *summary, FILE *out) {
    const json_t *groups = json_object_get(json_object_get(summary, "coverage"), "groups"), *group;
    fputs("<section id=coverage><h2>Functional coverage</h2><div class=card><table>"
          "<tr><th>Group<th><th class=number>Bins hit<th>Holes\n",
          out);
    size_t i;
    json_array_foreach(groups, i, group) {
        print_markup(out, "<tr><td><span class=dim>%s</span> %s", get_text(group, "isa"),
                     get_text(group, "name"));
        print_cells(group, "reachable", out);
    }
    fputs("</table>", out);
    print_weights(summary, out);
    fputs("</div></section>\n", out);
}

static void print_lines(const json_t *lines, FILE *out) {
    fputs("<section id=lines><h2>Line coverage</h2><div class=card><table>"
          "<tr><th>File<th><th class=number>Lines hit<th>Lines missed\n",
          out);
    size_t i;
    const json_t *file;
    json_array_foreach(json_object_get(lines, "files"), i, file) {
        print_markup(out, "<tr><td>%s", get_text(file, "file"));
        print_cells(file, "lines", out);
    }
    fputs("</table></div></section>\n", out);
}

void page_print_coverage(const json_t *summary, FILE *out) {
    if (get_number(json_object_get(summary, "coverage"), "reachable"))
        print_bins(summary, out);
    if (has_field(summary, "line_coverage"))
        print_lines(json_object_get(summary, "line_coverage"), out);
}
