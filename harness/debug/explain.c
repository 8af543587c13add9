#include "harness/debug/explain.h"

#include <inttypes.h>
#include <stdlib.h>

#include "harness/debug/explain/operands.h"
#include "harness/debug/explain/unit_chart.h"
#include "harness/result/report.h"
#include "harness/support/json_fields.h"

enum { WRITERS_SHOWN = 6 };

static const record_member writer_members[] = {
    MEMBER(operand_writer, first, MEMBER_INLINE, .layout = &named_element_layout),
    MEMBER(operand_writer, source, MEMBER_TEXT),
    MEMBER(operand_writer, instruction, MEMBER_INLINE, .layout = &named_instruction_layout),
    MEMBER(operand_writer, elements, MEMBER_NUMBER),
    MEMBER(operand_writer, slack, MEMBER_OPTIONAL),
    MEMBER(operand_writer, overtaken, MEMBER_FLAG),
    MEMBER(operand_writer, explains, MEMBER_OPTIONAL, .omit_empty = true),
    MEMBER(operand_writer, of, MEMBER_OPTIONAL, .omit_empty = true),
    {0}};
static const record_layout writer_layout = LAYOUT(operand_writer, writer_members);

static void print_drawing(const char *heading, const json_t *lines, FILE *out) {
    if (json_array_size(lines))
        fprintf(out, "\n%s\n", heading);
    for (size_t i = 0; i < json_array_size(lines); i++)
        fprintf(out, "  %s\n", json_string_value(json_array_get(lines, i)));
}

static void print_writer(const operand_writer *writer, FILE *out) {
    fputs("  ", out);
    report_print_element(&writer->first, out);
    if (writer->elements > 1)
        fprintf(out, " and %" PRIu64 " more", writer->elements - 1);
    bool is_late =
        writer->overtaken || (writer->explains.given && (int64_t)writer->slack.value < 0);
    if (writer->writer < WRITER_HOST)
        fprintf(out, ": by instruction %" PRIu64 "%s\n      %s\n", writer->writer,
                is_late ? ", which was not done when this one began" : "",
                text_or_empty(writer->instruction.text));
    else
        fputs(writer->writer == WRITER_HOST ? ": by the host\n" : ": as the program found it\n",
              out);
}

static void print_writers(const operand_writers *writers, const operand_writer *stale, FILE *out) {
    if (writers->count)
        fputs("\nOperands, as last written\n", out);
    for (size_t i = 0; i < writers->count && i < WRITERS_SHOWN; i++)
        print_writer(&writers->items[i], out);
    if (writers->count > WRITERS_SHOWN)
        fprintf(out, "  and %zu earlier ones, which --json lists\n",
                writers->count - WRITERS_SHOWN);
    if (!stale)
        return;
    fprintf(out,
            "\nA missed dependence\n  The RTL's result is what the model gives on a stale operand "
            "(%" PRIu64 " of %" PRIu64
            " wrong values).\n  It seems to have read this before it was "
            "written:\n",
            stale->explains.value, stale->of.value);
    print_writer(stale, out);
}

static void explain_operands(const trace *recorded, const wrong_elements *wrong,
                             json_t *explanation, FILE *out) {
    operand_list operands = {0};
    operand_writers writers = {0};
    const operand_writer *stale = NULL;
    if (recorded->result->divergence && operands_find(recorded, &operands)) {
        writers = operands_describe(&operands);
        // An audit finds what became of a write later, which its operands cannot explain.
        if (recorded->result->divergence->kind != DIVERGENCE_STORAGE)
            stale = operands_find_stale(&operands, &writers, wrong);
    }
    print_writers(&writers, stale, out);
    json_t *listed = json_array();
    json_object_set_new(explanation, "operands", listed);
    json_object_set_new(explanation, "stale",
                        stale ? record_to_json(&writer_layout, stale) : json_null());
    for (size_t i = 0; i < writers.count; i++) {
        json_array_append_new(listed, record_to_json(&writer_layout, &writers.items[i]));
        record_clear(&writer_layout, &writers.items[i]);
    }
    free(writers.items);
    free(operands.items);
}

json_t *explain_trace(const trace *recorded, FILE *out) {
    const isa *set = recorded->source->isa;
    const rtl_divergence *found = recorded->result->divergence;
    wrong_elements wrong = wrong_elements_of(set, recorded->result);
    json_t *patterns = tile_patterns(&wrong), *map = tile_map(&wrong);
    json_t *units = found ? unit_chart(set, found) : json_array();
    json_t *explanation =
        json_pack("{s:o, s:o, s:o}", "patterns", patterns, "map", map, "units", units);
    print_drawing("The tile (X wrong, o not written, . right, ? not recorded)", map, out);
    for (size_t i = 0; i < json_array_size(patterns); i++)
        fprintf(out, "%s  %s\n", i ? "" : "\nPattern\n",
                get_text(json_array_get(patterns, i), "text"));
    explain_operands(recorded, &wrong, explanation, out);
    print_drawing("The units (. waiting, = running, X the divergence)", units, out);
    free(wrong.items);
    return explanation;
}
