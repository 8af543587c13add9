#include "harness/debug/explain.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "harness/debug/explain/operands.h"
#include "harness/debug/explain/unit_chart.h"
#include "harness/result/report.h"
#include "harness/support/json_fields.h"

enum { WRITERS_SHOWN = 6 };

json_t *explain_trace(const trace *recorded) {
    const isa *set = recorded->source->isa;
    const json_t *divergence = json_object_get(recorded->result, "divergence");
    wrong_elements wrong = wrong_elements_of(set, recorded->result);
    operand_list operands;
    bool has_operands = operands_find(recorded, &operands);
    json_t *writers = has_operands ? operands_describe(&operands) : json_array();
    // An audit finds what became of a write later, which its operands cannot explain.
    bool may_be_stale = has_operands && strcmp(get_text(divergence, "kind"), "storage") != 0;
    json_t *stale = may_be_stale ? operands_find_stale(&operands, writers, &wrong) : NULL;
    json_t *explanation = json_pack("{s:o, s:o, s:o, s:o?, s:o}", "patterns", tile_patterns(&wrong),
                                    "map", tile_map(&wrong), "operands", writers, "stale", stale,
                                    "units", unit_chart(set, divergence));
    free(operands.items);
    free(wrong.items);
    return explanation;
}

static void print_drawing(const char *heading, const json_t *lines, FILE *out) {
    if (json_array_size(lines))
        fprintf(out, "\n%s\n", heading);
    for (size_t i = 0; i < json_array_size(lines); i++)
        fprintf(out, "  %s\n", json_string_value(json_array_get(lines, i)));
}

static void print_writer(const json_t *writer, FILE *out) {
    fprintf(out, "  %s", get_text(writer, "space"));
    report_print_location(json_object_get(writer, "location"), out);
    if (get_number(writer, "elements") > 1)
        fprintf(out, " and %" PRIu64 " more", get_number(writer, "elements") - 1);
    bool overlapped = json_integer_value(json_object_get(writer, "slack")) < 0;
    if (has_field(writer, "index"))
        fprintf(out, ": by instruction %" PRIu64 "%s\n      %s\n", get_number(writer, "index"),
                overlapped ? ", which was not done when this one began" : "",
                get_text(writer, "text"));
    else if (strcmp(get_text(writer, "source"), "host") == 0)
        fputs(": by the host\n", out);
    else
        fputs(": as the program found it\n", out);
}

static void print_writers(const json_t *writers, FILE *out) {
    size_t count = json_array_size(writers);
    if (count)
        fputs("\nOperands, as last written\n", out);
    for (size_t i = 0; i < count && i < WRITERS_SHOWN; i++)
        print_writer(json_array_get(writers, i), out);
    if (count > WRITERS_SHOWN)
        fprintf(out, "  and %zu earlier ones, which --json lists\n", count - WRITERS_SHOWN);
}

static void print_stale(const json_t *stale, FILE *out) {
    if (!json_is_object(stale))
        return;
    fprintf(out,
            "\nA missed dependence\n  The RTL's result is what the model gives on a stale operand "
            "(%" PRIu64 " of %" PRIu64
            " wrong values).\n  It seems to have read this before it was "
            "written:\n",
            get_number(stale, "explains"), get_number(stale, "of"));
    print_writer(stale, out);
}

void explanation_print(const json_t *explanation, FILE *out) {
    print_drawing("The tile (X wrong, o not written, . right, ? not recorded)",
                  json_object_get(explanation, "map"), out);
    const json_t *patterns = json_object_get(explanation, "patterns");
    for (size_t i = 0; i < json_array_size(patterns); i++)
        fprintf(out, "%s  %s\n", i ? "" : "\nPattern\n",
                get_text(json_array_get(patterns, i), "text"));
    print_writers(json_object_get(explanation, "operands"), out);
    print_stale(json_object_get(explanation, "stale"), out);
    print_drawing("The units (. waiting, = running, X the divergence)",
                  json_object_get(explanation, "units"), out);
}
