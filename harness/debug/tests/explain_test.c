#include "harness/debug/explain.h"

#include <stdlib.h>
#include <string.h>

#include "harness/debug/explain/parts.h"
#include "harness/debug/tests/fixtures.h"
#include "harness/result/report.h"
#include "harness/support/json_fields.h"
#include "harness/support/rng.h"

typedef struct {
    uint64_t row, column, expected, actual;
} cell;

// A tile of 3 x 20 fp32 words, on 8 lanes. The cells end at one whose two values are equal.
static wrong_elements tile_with(const cell *cells) {
    static wrong_element items[8];
    wrong_elements wrong = {.items = items,
                            .is_complete = true,
                            .space = &isa_otpu.spaces[LOCKSTEP_OTPU_TMEM],
                            .rows = 3,
                            .columns = 20,
                            .lanes = 8};
    for (; cells->expected != cells->actual; cells++)
        items[wrong.count++] = (wrong_element){cells->row,
                                               cells->column,
                                               cells->row * 21 + cells->column,
                                               cells->expected,
                                               cells->actual,
                                               true,
                                               true,
                                               true};
    return wrong;
}

static void patterns_are_named(void **state) {
    (void)state;
    static const struct {
        const char *names;
        cell cells[4];
    } examples[] = {
        {"one-lane ", {{0, 3, 9, 70}, {1, 11, 9, 70}}},
        {"one-bank ", {{0, 5, 9, 70}, {1, 8, 9, 70}}},
        {"last-column ", {{0, 19, 9, 70}, {1, 19, 9, 70}}},
        {"one-column ", {{0, 4, 9, 70}, {2, 4, 9, 70}}},
        {"tail ", {{0, 16, 9, 70}, {1, 18, 9, 70}}},
        {"last-row ", {{2, 1, 9, 70}, {2, 2, 9, 70}}},
        {"one-bit ", {{0, 1, 0x3f800000, 0x3f800020}, {1, 2, 0x40000020, 0x40000000}}},
        {"sign-of-zero ", {{0, 1, 0x80000000, 0}, {1, 2, 0, 0x80000000}}},
        {"sign ", {{0, 1, 0x80000000, 0}, {1, 2, 0x3f800000, 0xbf800000}}},
        {"one-ulp ", {{0, 1, 0x3f7fffff, 0x3f800000}, {1, 2, 0xbf800002, 0xbf800001}}},
        {"denormal ", {{0, 1, 0, 0x123}}},
        {"nan-bits ", {{0, 1, 0x7fc00000, 0xffc00001}}},
        {"", {{0, 1, 0x3f800000, 0x3f800001}, {1, 2, 0x3f800000, 0x3f800006}}},
    };
    for (size_t i = 0; i < COUNT_OF(examples); i++) {
        wrong_elements wrong = tile_with(examples[i].cells);
        error_patterns patterns = tile_patterns(&wrong);
        byte_buffer names = {0};
        for (size_t k = 0; k < patterns.count; k++) {
            buffer_print(&names, "%s ", patterns.items[k].name);
            free(patterns.items[k].name);
            free(patterns.items[k].text);
        }
        buffer_append(&names, "", 1);
        assert_string_equal((const char *)names.bytes, examples[i].names);
        buffer_free(&names);
        free(patterns.items);
    }
}

static void the_map_marks_what_is_wrong_missing_and_unknown(void **state) {
    (void)state;
    wrong_elements wrong = tile_with((cell[]){{0, 3, 1, 2}, {1, 17, 1, 2}, {0}});
    wrong.items[0].has_actual = wrong.is_complete = false;
    string_list map = tile_map(&wrong);
    assert_int_equal(map.count, 4);
    assert_string_equal(map.items[0], "column 0       8       16");
    assert_string_equal(map.items[1], "     0 ...o................");
    assert_string_equal(map.items[2], "     1 .................X??");
    assert_string_equal(map.items[3], "     2 ????????????????????");
    strings_free(&map);
}

// Instruction 1 loads 2.0 over the 1.0 that instruction 0 left; instruction 2 sums both words.
static json_t *stale_verdict(const char *actual, unsigned load_done) {
    trace recorded = {
        .source =
            assembled_case(&isa_otpu, NULL,
                           "VOP FILL dst=0 b_imm imm=1.0 rows=1 cols=2; LD dst=0 src=0 words=2;"
                           "VOP RSUM dst=9 a=0 rows=1 cols=2; HALT;"),
        .result = result_from_reply(
            json_pack("{s:s, s:{s:s, s:s, s:i, s:i, s:i, s:[[iiiss]]}}", "verdict", "diverged",
                      "divergence", "kind", "value", "signature", "", "index", 2, "cycle", 70,
                      "space_id", LOCKSTEP_OTPU_TMEM, "elements", 0, 0, 9, "0x40800000", actual),
            &(failure){0})};
    sparse_memory_write(recorded.source->slices[0].dram, 0, (float[]){2, 2}, 2 * sizeof(float));
    const char *words = "0 0 0 0 0 0 0 0";
    buffer_print(&recorded.window, "# lockstep events 1\n1 0 issue 1 1 %s\n2 0 issue 2 2 %s\n",
                 words, words);
    buffer_print(&recorded.window,
                 load_done < 50 ? "%u 0 done 1\n50 0 start 2 3\n" : "50 0 start 2 3\n%u 0 done 1\n",
                 load_done);
    FILE *sink = fopen("/dev/null", "w");
    json_t *explanation = explain_trace(&recorded, sink);
    fclose(sink);
    const json_t *writer = json_array_get(json_object_get(explanation, "operands"), 0);
    assert_string_equal(get_text(writer, "op"), "LD");
    // The reader may have started first, but it wrote only after the load was done.
    assert_true(json_is_false(json_object_get(writer, "overtaken")));
    assert_int_equal(json_integer_value(json_object_get(writer, "slack")), 50 - (int)load_done);
    json_t *index = json_incref(json_object_get(json_object_get(explanation, "stale"), "index"));
    json_decref(explanation);
    trace_free(&recorded);
    return index;
}

static void a_stale_operand_is_claimed_only_when_values_and_timing_agree(void **state) {
    (void)state;
    const char *const wholly_or_partly_stale[] = {"0x40000000", "0x40400000"};
    for (size_t i = 0; i < COUNT_OF(wholly_or_partly_stale); i++) {
        json_t *index = stale_verdict(wholly_or_partly_stale[i], 60);
        assert_int_equal(json_integer_value(index), 1);
        json_decref(index);
    }
    assert_null(stale_verdict("0x40800001", 60));
    assert_null(stale_verdict("0x40000000", 10));
}

static void spoil(json_t *value, rng *random) {
    static const char *const oddities[] = {"0", "-1", "9223372036854775807", "4294967296", "3"};
    size_t count = json_is_array(value) ? json_array_size(value) : json_object_size(value);
    void *field = json_object_iter(value);
    for (size_t i = 0; i < count; i++, field = json_object_iter_next(value, field)) {
        json_t *oddity =
            json_loads(oddities[rng_below(random, COUNT_OF(oddities))], JSON_DECODE_ANY, NULL);
        json_t *inner = field ? json_object_iter_value(field) : json_array_get(value, i);
        // Values of another type are refused when the trace is read.
        json_t *other = json_is_integer(inner) ? oddity : json_null();
        if (!rng_percent(random, 6))
            spoil(inner, random);
        else if (field)
            json_object_iter_set(value, field, other);
        else
            json_array_set(value, i, other);
        json_decref(oddity);
    }
}

static void odd_results_are_explained_as_far_as_they_go(void **state) {
    (void)state;
    trace recorded;
    failure why;
    assert_true(trace_read("traces/otpu-missed-dependence.trace", &recorded, &why));
    run_result *original = recorded.result;
    FILE *sink = fopen("/dev/null", "w");
    rng random = {1};
    for (int round = 0; round < 300; round++) {
        json_t *spoilt = result_to_json(original);
        spoil(spoilt, &random);
        recorded.result = result_from_reply(spoilt, &why);
        json_t *explanation = explain_trace(&recorded, sink);
        assert_true(json_is_array(json_object_get(explanation, "units")));
        report_print(recorded.result, sink);

        json_decref(explanation);
        result_free(recorded.result);
    }
    fclose(sink);
    recorded.result = original;
    trace_free(&recorded);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(patterns_are_named),
        cmocka_unit_test(the_map_marks_what_is_wrong_missing_and_unknown),
        cmocka_unit_test(a_stale_operand_is_claimed_only_when_values_and_timing_agree),
        cmocka_unit_test(odd_results_are_explained_as_far_as_they_go)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
