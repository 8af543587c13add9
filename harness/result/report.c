#include "harness/result/report.h"

#include <inttypes.h>
#include <stdlib.h>

#include "harness/support/json_fields.h"
#include "harness/support/shell_word.h"

enum { RETIRED_SHOWN = 4, IN_FLIGHT_SHOWN = 6 };

static void print_label(const char *label, FILE *out) {
    fprintf(out, "  %-10s", label);
}

static const char *plural(uint64_t count) {
    return count == 1 ? "" : "s";
}

void report_print_element(const named_element *element, FILE *out) {
    const char *name;
    const json_t *coordinate;
    fputs(text_or_empty(element->space), out);
    json_object_foreach(element->location, name, coordinate) {
        if (json_is_string(coordinate))
            fprintf(out, " %s %s", name, json_string_value(coordinate));
        else
            fprintf(out, " %s %" JSON_INTEGER_FORMAT, name, json_integer_value(coordinate));
    }
}

const char *report_column_name(const rtl_divergence *found) {
    json_t *location = found->element.location;
    const char *name = json_object_iter_key(json_object_iter(location));
    bool is_one_row = found->tile && found->tile->rows == 1 && found->tile->column.given;
    return is_one_row && json_object_size(location) == 1 &&
                   get_number(location, name) == found->tile->column.value
               ? name
               : NULL;
}

static void print_subject(const run_result *result, FILE *out) {
    if (result->case_name)
        fprintf(out, " %s", result->case_name);
    if (has_field(result->design, "dut"))
        fprintf(out, " on %s", get_text(result->design, "dut"));
    if (has_field(result->design, "mutant"))
        fprintf(out, " with mutant %s", get_text(result->design, "mutant"));
}

static void print_count(const char *label, uint64_t count, const char *noun, const char *rest,
                        FILE *out) {
    if (!count)
        return;
    print_label(label, out);
    fprintf(out, "%" PRIu64 " %s%s %s\n", count, noun, plural(count), rest);
}

static void print_totals(const run_result *result, FILE *out) {
    print_label("retired", out);
    fprintf(out, "%" PRIu64 " instruction%s", result->retired, plural(result->retired));
    if (result->out_of_order)
        fprintf(out, " (%" PRIu64 " completed out of order)", result->out_of_order);
    if (result->cycles)
        fprintf(out, " in %" PRIu64 " cycles", result->cycles);
    fputc('\n', out);
    print_count("dropped", result->dropped, "instruction", "in flight at a reset", out);
    print_count("excused", result->excused, "instruction",
                "left unfinished by the testbench's backpressure", out);

    if (result->compared.count)
        print_label("compared", out);
    for (size_t i = 0; i < result->compared.count; i++)
        fprintf(out, "%s%s %" PRIu64, i ? ", " : "", result->compared.items[i].name,
                result->compared.items[i].count);
    if (result->compared.count)
        fprintf(out, "; audited %" PRIu64 "\n", result->audited);
    if (result->unseen_notable.count)
        print_label("not seen", out);
    for (size_t i = 0; i < result->unseen_notable.count; i++)
        fprintf(out, "%s%s", result->unseen_notable.items[i],
                i + 1 < result->unseen_notable.count ? ", "
                                                     : ": the probe cannot reach this state\n");
}

// A design that has no slices takes its instructions at a port, where the pc only counts them.
static void print_position(const run_result *result, uint64_t slice, optional_number index,
                           optional_number pc, FILE *out) {
    bool has_slices = slice || has_field(result->config, "S");
    if (index.given)
        fprintf(out, "  instruction %" PRIu64, index.value);
    else
        fputs("  no instruction", out);
    if (has_slices)
        fprintf(out, " of slice %" PRIu64, slice);
    if (pc.given && (has_slices || pc.value != index.value))
        fprintf(out, ", pc %" PRIu64, pc.value);
}

static void print_blamed(const run_result *result, FILE *out) {
    const rtl_divergence *found = result->divergence;
    print_position(result, found->slice, found->blamed.index, found->blamed.pc, out);
    if (!found->blamed.index.given)
        fputs(found->element.space ? " has written this location" : " is blamed", out);
    for (size_t depth = 0; depth < json_array_size(found->iterations); depth++)
        fprintf(out, "%s%" JSON_INTEGER_FORMAT, depth ? "." : ", loop iteration ",
                json_integer_value(json_array_get(found->iterations, depth)));
    if (found->cycle.given)
        fprintf(out, ", cycle %" PRIu64, found->cycle.value);
    if (found->unit)
        fprintf(out, ", unit %s", found->unit);
    fputc('\n', out);
    if (found->blamed.text)
        fprintf(out, "    %s\n", found->blamed.text);
    if (found->modes) {
        print_label("in force", out);
        fprintf(out, "%s\n", found->modes);
    }
}

static void print_hex(hex_value value, FILE *out) {
    fprintf(out, "0x%0*" PRIx64, (int)value.digits, value.bits);
}

static void print_where(const rtl_divergence *found, FILE *out) {
    if (!found->element.space)
        return;
    print_label("where", out);
    report_print_element(&found->element, out);
    const tile_place *tile = found->tile;
    if (tile && tile->row.given && !report_column_name(found) &&
        !has_field(found->element.location, "column"))
        fprintf(out, ": row %" PRIu64 ", column %" PRIu64 " of %" PRIu64 " x %" PRIu64,
                tile->row.value, tile->column.value, tile->rows, tile->columns);
    fputc('\n', out);
    if (!found->missing)
        return;
    print_label("missing", out);
    report_print_element(&found->missing->element, out);
    fputs(", which should have got ", out);
    print_hex(found->missing->expected, out);
    fputc('\n', out);
}

static void print_value(const char *label, hex_value value, const char *number, FILE *out) {
    print_label(label, out);
    if (!value.digits) {
        fputs("no write", out);
        return;
    }
    print_hex(value, out);
    fprintf(out, "  %s", text_or_empty(number));
}

static void print_values(const rtl_divergence *found, FILE *out) {
    if (!found->expected.digits && !found->actual.digits)
        return;
    bool has_both = found->expected.digits && found->actual.digits;
    print_value("expected", found->expected, found->expected_number, out);
    fputc('\n', out);
    print_value("actual", found->actual, found->actual_number, out);
    if (has_both)
        fprintf(out, "  (xor 0x%" PRIx64, found->expected.bits ^ found->actual.bits);
    if (found->ulps.given)
        fprintf(out, ", %" PRIu64 " ulp", found->ulps.value);
    fputs(has_both ? ")\n" : "\n", out);

    if (!found->differing.given)
        return;
    print_label("differing", out);
    fprintf(out, "%" PRIu64 " element%s", found->differing.value, plural(found->differing.value));
    if (found->written.given)
        fprintf(out, "; the instruction writes %" PRIu64 " there", found->written.value);
    fputc('\n', out);
}

static void print_listed(const char *label, const named_instruction *listed, FILE *out) {
    print_label(label, out);
    fprintf(out, "%" PRIu64 "  %s\n", listed->index.value, text_or_empty(listed->text));
}

static void print_culprit(const divergence_culprit *culprit, FILE *out) {
    bool is_instruction = culprit->instruction.index.given;
    if (is_instruction)
        print_listed("culprit", &culprit->instruction, out);
    print_label(is_instruction ? "" : "culprit", out);
    report_print_element(&culprit->operand, out);
    fprintf(out, ": %s\n", text_or_empty(culprit->reason));
}

static void print_corruption(const array_corruption *corruption, FILE *out) {
    print_label("corrupted", out);
    if (corruption->cycle.given)
        fprintf(out, "at cycle %" PRIu64 ": ", corruption->cycle.value);
    fprintf(out, "%s\n", text_or_empty(corruption->cause));
    size_t shown = 0;
    for (size_t i = 0; i < corruption->in_flight.count && shown < IN_FLIGHT_SHOWN; i++)
        if (corruption->in_flight.items[i].start.given)
            print_listed(shown++ ? "" : "running", &corruption->in_flight.items[i].instruction,
                         out);
}

static void print_last_retired(const rtl_divergence *found, FILE *out) {
    size_t left = 0, shown = 0;
    for (size_t i = 0; i < found->timeline.count; i++)
        left += found->timeline.items[i].retired && found->timeline.items[i].slice == found->slice;
    for (size_t i = 0; i < found->timeline.count; i++) {
        const timeline_entry *entry = &found->timeline.items[i];
        if (entry->retired && entry->slice == found->slice && left-- <= RETIRED_SHOWN)
            print_listed(shown++ ? "" : "last good", &entry->instruction, out);
    }
}

static void print_replay_command(const run_result *result, FILE *out) {
    char *name = shell_own_name(), *path = shell_path(result->trace);
    print_label("replay", out);
    fprintf(out, "%s replay %s%s\n", name, path,
            has_field(result->design, "dut") ? "" : " --offline");
    free(name);
    free(path);
}

void report_print_divergence(const run_result *result, FILE *out) {
    const rtl_divergence *found = result->divergence;
    print_blamed(result, out);
    print_label(divergence_kind_names[found->kind], out);
    fprintf(out, "%s\n", text_or_empty(found->detail));
    print_where(found, out);
    print_values(found, out);
    if (found->culprit)
        print_culprit(found->culprit, out);
    if (found->corruption)
        print_corruption(found->corruption, out);
    print_last_retired(found, out);
    print_label("signature", out);
    fprintf(out, "%s\n", found->signature);
}

void report_print(const run_result *result, FILE *out) {
    if (result->verdict == VERDICT_ERROR) {
        fprintf(out, "lockstep: %s\n", text_or_empty(result->message));
        return;
    }
    fprintf(out, "%s:", verdict_words[result->verdict]);
    print_subject(result, out);
    fputc('\n', out);
    const program_fault *fault = result->fault;
    if (fault) {
        print_position(result, fault->slice, known_number(fault->index), known_number(fault->pc),
                       out);
        fprintf(out, ": %s\n", text_or_empty(fault->rule));
    }
    if (result->divergence)
        report_print_divergence(result, out);
    if (result->message)
        fprintf(out, "  %s\n", result->message);
    if (!fault)
        print_totals(result, out);
    if (result->trace)
        print_replay_command(result, out);
}
