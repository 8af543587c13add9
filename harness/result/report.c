#include "harness/result/report.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "harness/result/result.h"
#include "harness/support/json_fields.h"
#include "harness/support/shell_word.h"

enum { RETIRED_SHOWN = 4, IN_FLIGHT_SHOWN = 6 };

static void print_label(const char *label, FILE *out) {
    fprintf(out, "  %-10s", label);
}

void report_print_location(const json_t *location, FILE *out) {
    const char *name;
    const json_t *coordinate;
    json_object_foreach((json_t *)location, name, coordinate) {
        if (json_is_string(coordinate))
            fprintf(out, " %s %s", name, json_string_value(coordinate));
        else
            fprintf(out, " %s %" JSON_INTEGER_FORMAT, name, json_integer_value(coordinate));
    }
}

static void print_subject(const json_t *result, FILE *out) {
    const json_t *identity = json_object_get(result, "design");
    if (has_field(result, "case"))
        fprintf(out, " %s", get_text(result, "case"));
    if (has_field(identity, "dut"))
        fprintf(out, " on %s", get_text(identity, "dut"));
    if (has_field(identity, "mutant") && strcmp(get_text(identity, "mutant"), "none") != 0)
        fprintf(out, " with mutant %s", get_text(identity, "mutant"));
}

static void print_totals(const json_t *result, FILE *out) {
    print_label("retired", out);
    fprintf(out, "%" PRIu64 " instructions", get_number(result, "retired"));
    if (get_number(result, "out_of_order"))
        fprintf(out, " (%" PRIu64 " completed out of order)", get_number(result, "out_of_order"));
    if (get_number(result, "cycles"))
        fprintf(out, " in %" PRIu64 " cycles", get_number(result, "cycles"));
    fputc('\n', out);

    json_t *compared = json_object_get(result, "compared"), *value;
    const char *name, *separator = "";
    if (json_object_size(compared)) {
        print_label("compared", out);
        json_object_foreach(compared, name, value) {
            fprintf(out, "%s%s %" JSON_INTEGER_FORMAT, separator, name, json_integer_value(value));
            separator = ", ";
        }
        fprintf(out, "; audited %" PRIu64 "\n", get_number(result, "audited"));
    }
    const json_t *unseen = json_object_get(result, "unseen");
    for (size_t i = 0; i < json_array_size(unseen); i++) {
        const char *space = json_string_value(json_array_get(unseen, i));
        if (!i)
            print_label("not seen", out);
        fprintf(out, "%s%s", space ? space : "",
                i + 1 < json_array_size(unseen) ? ", " : ": the probe cannot reach this state\n");
    }
}

static void print_blamed(const json_t *divergence, FILE *out) {
    if (has_field(divergence, "index"))
        fprintf(out, "  instruction %" PRIu64 " of slice %" PRIu64, get_number(divergence, "index"),
                get_number(divergence, "slice"));
    else
        fprintf(out, "  slice %" PRIu64 ", in a location that no instruction has written",
                get_number(divergence, "slice"));
    if (has_field(divergence, "pc"))
        fprintf(out, ", pc %" PRIu64, get_number(divergence, "pc"));
    const json_t *iterations = json_object_get(divergence, "iterations");
    for (size_t depth = 0; depth < json_array_size(iterations); depth++)
        fprintf(out, "%s%" JSON_INTEGER_FORMAT, depth ? "." : ", loop iteration ",
                json_integer_value(json_array_get(iterations, depth)));
    if (has_field(divergence, "cycle"))
        fprintf(out, ", cycle %" PRIu64, get_number(divergence, "cycle"));
    if (has_field(divergence, "unit"))
        fprintf(out, ", unit %s", get_text(divergence, "unit"));
    fputc('\n', out);
    if (has_field(divergence, "text"))
        fprintf(out, "    %s\n", get_text(divergence, "text"));
}

static void print_where(const json_t *divergence, FILE *out) {
    if (!has_field(divergence, "space"))
        return;
    print_label("where", out);
    fputs(get_text(divergence, "space"), out);
    report_print_location(json_object_get(divergence, "location"), out);
    const json_t *tile = json_object_get(divergence, "tile");
    if (has_field(tile, "row"))
        fprintf(out, ": row %" PRIu64 ", column %" PRIu64 " of %" PRIu64 " x %" PRIu64,
                get_number(tile, "row"), get_number(tile, "column"), get_number(tile, "rows"),
                get_number(tile, "columns"));
    fputc('\n', out);
}

static void print_values(const json_t *divergence, FILE *out) {
    bool has_expected = has_field(divergence, "expected"),
         has_actual = has_field(divergence, "actual");
    if (!has_expected && !has_actual)
        return;
    const char *expected = get_text(divergence, "expected"),
               *actual = get_text(divergence, "actual");
    print_label("expected", out);
    fprintf(out, "%s%s%s\n", has_expected ? expected : "no write", has_expected ? "  " : "",
            get_text(divergence, "expected_number"));
    print_label("actual", out);
    fprintf(out, "%s%s%s", has_actual ? actual : "no write", has_actual ? "  " : "",
            get_text(divergence, "actual_number"));
    if (has_expected && has_actual)
        fprintf(out, "  (xor 0x%llx", strtoull(expected, NULL, 16) ^ strtoull(actual, NULL, 16));
    if (has_field(divergence, "ulps"))
        fprintf(out, ", %" PRIu64 " ulp", get_number(divergence, "ulps"));
    fputs(has_expected && has_actual ? ")\n" : "\n", out);

    if (!has_field(divergence, "differing"))
        return;
    print_label("differing", out);
    uint64_t differing = get_number(divergence, "differing");
    fprintf(out, "%" PRIu64 " element%s", differing, differing == 1 ? "" : "s");
    if (has_field(divergence, "written"))
        fprintf(out, "; the instruction writes %" PRIu64 " there",
                get_number(divergence, "written"));
    fputc('\n', out);
}

static void print_listed(const char *label, const json_t *listed, FILE *out) {
    print_label(label, out);
    fprintf(out, "%" PRIu64 "  %s\n", get_number(listed, "index"), get_text(listed, "text"));
}

static void print_culprit(const json_t *culprit, FILE *out) {
    if (!json_is_object(culprit))
        return;
    bool is_instruction = has_field(culprit, "index");
    if (is_instruction)
        print_listed("culprit", culprit, out);
    print_label(is_instruction ? "" : "culprit", out);
    fputs(get_text(culprit, "space"), out);
    report_print_location(json_object_get(culprit, "location"), out);
    fprintf(out, ": %s\n", get_text(culprit, "reason"));
}

static void print_corruption(const json_t *corruption, FILE *out) {
    if (!json_is_object(corruption))
        return;
    print_label("corrupted", out);
    if (has_field(corruption, "cycle"))
        fprintf(out, "at cycle %" PRIu64 ": ", get_number(corruption, "cycle"));
    fprintf(out, "%s\n", get_text(corruption, "cause"));
    const json_t *in_flight = json_object_get(corruption, "in_flight");
    size_t shown = 0;
    for (size_t i = 0; i < json_array_size(in_flight) && shown < IN_FLIGHT_SHOWN; i++)
        if (has_field(json_array_get(in_flight, i), "start"))
            print_listed(shown++ ? "" : "running", json_array_get(in_flight, i), out);
}

static bool retired_before(const json_t *listed, const json_t *divergence) {
    return json_is_true(json_object_get(listed, "retired")) &&
           get_number(listed, "slice") == get_number(divergence, "slice");
}

static void print_last_retired(const json_t *divergence, FILE *out) {
    const json_t *timeline = json_object_get(divergence, "timeline");
    size_t left = 0, shown = 0;
    for (size_t i = 0; i < json_array_size(timeline); i++)
        left += retired_before(json_array_get(timeline, i), divergence);
    for (size_t i = 0; i < json_array_size(timeline); i++)
        if (retired_before(json_array_get(timeline, i), divergence) && left-- <= RETIRED_SHOWN)
            print_listed(shown++ ? "" : "last good", json_array_get(timeline, i), out);
}

static void print_replay_command(const json_t *result, FILE *out) {
    if (!has_field(result, "trace"))
        return;
    char *name = shell_own_name(), *path = shell_path(get_text(result, "trace"));
    print_label("replay", out);
    fprintf(out, "%s replay %s%s\n", name, path,
            has_field(json_object_get(result, "design"), "dut") ? "" : " --offline");
    free(name);
    free(path);
}

static void print_divergence(const json_t *divergence, FILE *out) {
    print_blamed(divergence, out);
    print_label(get_text(divergence, "kind"), out);
    fprintf(out, "%s\n", get_text(divergence, "detail"));
    print_where(divergence, out);
    print_values(divergence, out);
    print_culprit(json_object_get(divergence, "culprit"), out);
    print_corruption(json_object_get(divergence, "corruption"), out);
    print_last_retired(divergence, out);
    print_label("signature", out);
    fprintf(out, "%s\n", get_text(divergence, "signature"));
}

void report_print(const json_t *result, FILE *out) {
    if (result_is(result, "error")) {
        fprintf(out, "lockstep: %s\n", get_text(result, "message"));
        return;
    }
    fprintf(out, "%s:", get_text(result, "verdict"));
    print_subject(result, out);
    fputc('\n', out);
    const json_t *fault = json_object_get(result, "fault");
    if (json_is_object(fault))
        fprintf(out, "  instruction %" PRIu64 " of slice %" PRIu64 ", pc %" PRIu64 ": %s\n",
                get_number(fault, "index"), get_number(fault, "slice"), get_number(fault, "pc"),
                get_text(fault, "rule"));
    if (has_field(result, "divergence"))
        print_divergence(json_object_get(result, "divergence"), out);
    if (has_field(result, "message"))
        fprintf(out, "  %s\n", get_text(result, "message"));
    if (!json_is_object(fault))
        print_totals(result, out);
    print_replay_command(result, out);
}
