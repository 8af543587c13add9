#include "harness/debug/explain.h"

#include <inttypes.h>
#include <stdlib.h>

#include "harness/debug/explain/parts.h"
#include "harness/result/report.h"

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

static const record_member pattern_members[] = {
    MEMBER(error_pattern, name, MEMBER_TEXT), MEMBER(error_pattern, text, MEMBER_TEXT), {0}};
static const record_layout pattern_layout = LAYOUT(error_pattern, pattern_members);

typedef struct {
    error_patterns patterns;
    string_list map, units;
    operand_writers operands;
    operand_writer *stale; // One of `operands`, or NULL.
} explanation;

static const record_member explanation_members[] = {
    MEMBER(explanation, patterns, MEMBER_LIST, .layout = &pattern_layout),
    MEMBER(explanation, map, MEMBER_TEXTS),
    MEMBER(explanation, units, MEMBER_TEXTS),
    MEMBER(explanation, operands, MEMBER_LIST, .layout = &writer_layout),
    MEMBER(explanation, stale, MEMBER_RECORD, .layout = &writer_layout),
    {0}};
static const record_layout explanation_layout = LAYOUT(explanation, explanation_members);

static void print_drawing(const char *heading, const string_list *lines, FILE *out) {
    if (lines->count)
        fprintf(out, "\n%s\n", heading);
    for (size_t i = 0; i < lines->count; i++)
        fprintf(out, "  %s\n", lines->items[i]);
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

static json_t *into_json(explanation *told) {
    json_t *object = record_to_json(&explanation_layout, told);
    told->stale = NULL;
    record_clear(&explanation_layout, told);
    return object;
}

json_t *explain_trace(const trace *recorded, FILE *out) {
    const isa *set = recorded->source->isa;
    const rtl_divergence *found = recorded->result->divergence;
    wrong_elements wrong = wrong_elements_of(set, recorded->result);
    explanation told = {.patterns = tile_patterns(&wrong), .map = tile_map(&wrong)};
    operand_list operands = {0};
    if (found)
        told.units = unit_chart(set, found);
    if (found && operands_find(recorded, &operands)) {
        told.operands = operands_describe(&operands);
        // An audit finds what became of a write later, which its operands cannot explain.
        if (found->kind != DIVERGENCE_STORAGE)
            told.stale = operands_find_stale(&operands, &told.operands, &wrong);
    }
    free(operands.items);
    free(wrong.items);

    print_drawing("The tile (X wrong, o not written, . right, ? not recorded)", &told.map, out);
    for (size_t i = 0; i < told.patterns.count; i++)
        fprintf(out, "%s  %s\n", i ? "" : "\nPattern\n", told.patterns.items[i].text);
    print_writers(&told.operands, told.stale, out);
    print_drawing("The units (. waiting, = running, X the divergence)", &told.units, out);
    return into_json(&told);
}

json_t *explain_patterns(const isa *set, const run_result *result) {
    wrong_elements wrong = wrong_elements_of(set, result);
    json_t *all = into_json(&(explanation){.patterns = tile_patterns(&wrong)});
    json_t *patterns = json_incref(json_object_get(all, "patterns"));
    json_decref(all);
    free(wrong.items);
    return patterns;
}
