#include <inttypes.h>

#include "harness/debug/explain/wrong_elements.h"
#include "harness/support/numbers.h"
#include "sim/support/alloc.h"

static const uint64_t SIGN = 0x80000000, MAGNITUDE = 0x7fffffff, INFINITE = 0x7f800000,
                      SMALLEST_NORMAL = 0x00800000;

static json_t *pattern(const char *name, json_t *text) {
    return json_pack("{s:s, s:o}", "name", name, "text", text);
}

static bool is_sign_of_zero(uint64_t expected, uint64_t actual) {
    return ((expected | actual) & MAGNITUDE) == 0;
}

static bool is_sign(uint64_t expected, uint64_t actual) {
    return (expected ^ actual) == SIGN;
}

static bool is_other_nan(uint64_t expected, uint64_t actual) {
    return (expected & MAGNITUDE) > INFINITE && (actual & MAGNITUDE) > INFINITE;
}

static bool is_unflushed(uint64_t expected, uint64_t actual) {
    return !(expected & MAGNITUDE) && (actual & MAGNITUDE) &&
           (actual & MAGNITUDE) < SMALLEST_NORMAL;
}

static bool is_one_away(uint64_t expected, uint64_t actual) {
    return expected - actual == 1 || actual - expected == 1;
}

static bool is_zero(uint64_t expected, uint64_t actual) {
    (void)expected;
    return actual == 0;
}

// The first that fits every wrong element is the one named.
static const struct {
    bool is_for_fp32;
    bool (*fits)(uint64_t expected, uint64_t actual);
    const char *name, *text;
} value_patterns[] = {
    {true, is_sign_of_zero, "sign-of-zero", "sign of zero: each is a zero with the wrong sign"},
    {true, is_other_nan, "nan-bits", "NaN bits: each is a NaN, but not the right one"},
    {true, is_sign, "sign", "sign: each has the right magnitude and the wrong sign"},
    {true, is_unflushed, "denormal", "denormal: each should have been flushed to zero"},
    {true, is_one_away, "one-ulp", "1 ulp: each is the next value up or down, as in bad rounding"},
    {false, is_one_away, "off-by-one", "off by one: each is the next integer up or down"},
    {true, is_zero, "zero", "zero: the RTL gave 0 for each"},
    {false, is_zero, "zero", "zero: the RTL gave 0 for each"},
};

static json_t *named_value_pattern(const wrong_elements *wrong) {
    for (size_t i = 0; i < COUNT_OF(value_patterns); i++) {
        bool fits = value_patterns[i].is_for_fp32 == (wrong->space->format == VALUE_FP32);
        for (size_t k = 0; k < wrong->count && fits; k++)
            fits = value_patterns[i].fits(wrong->items[k].expected, wrong->items[k].actual);
        if (fits)
            return pattern(value_patterns[i].name, json_string(value_patterns[i].text));
    }
    return NULL;
}

static json_t *bit_pattern(const wrong_elements *wrong) {
    enum { FEWEST_RIGHT_LOW_BITS = 16 };
    uint64_t differing = 0, ever_one = 0, ever_zero = 0;
    for (const wrong_element *item = wrong->items; item < wrong->items + wrong->count; item++) {
        differing |= item->expected ^ item->actual;
        ever_one |= item->actual;
        ever_zero |= ~item->actual;
    }
    if (!differing)
        return NULL;
    int lowest = __builtin_ctzll(differing);
    if (differing >> lowest == 1)
        return pattern("one-bit", json_sprintf("one bit: only bit %d differs%s", lowest,
                                               !(ever_one & differing)    ? ", and the RTL has 0"
                                               : !(ever_zero & differing) ? ", and the RTL has 1"
                                                                          : ""));
    if (lowest >= FEWEST_RIGHT_LOW_BITS && wrong->space->format == VALUE_SIGNED)
        return pattern("high-bits", json_sprintf("high bits: the low %d are right, as in a narrow "
                                                 "adder or a lost sign",
                                                 lowest));
    return NULL;
}

static void add_value_patterns(const wrong_elements *wrong, json_t *found) {
    for (size_t i = 0; i < wrong->count; i++)
        if (!wrong->items[i].has_expected || !wrong->items[i].has_actual)
            return;
    json_t *named = named_value_pattern(wrong), *bits = bit_pattern(wrong);
    // A sign is one bit already.
    bool is_about_sign = named && wrong->space->format == VALUE_FP32 &&
                         is_sign(wrong->items->expected, wrong->items->actual);
    if (named)
        json_array_append_new(found, named);
    if (bits && !is_about_sign)
        json_array_append(found, bits);
    json_decref(bits);
}

typedef struct {
    uint64_t first_row, last_row, first_column, last_column;
    bool share_lane, share_bank;
} extent;

static bool measure(const wrong_elements *wrong, extent *found) {
    const wrong_element *first = wrong->items;
    bool has_lanes = wrong->lanes > 1;
    *found = (extent){UINT64_MAX, 0, UINT64_MAX, 0, has_lanes, has_lanes};
    for (const wrong_element *item = first; item < first + wrong->count; item++) {
        if (!item->is_placed)
            return false;
        found->first_row = smaller(found->first_row, item->row);
        found->last_row = larger(found->last_row, item->row);
        found->first_column = smaller(found->first_column, item->column);
        found->last_column = larger(found->last_column, item->column);
        found->share_lane &=
            has_lanes && item->column % wrong->lanes == first->column % wrong->lanes;
        found->share_bank &=
            has_lanes && item->address % wrong->lanes == first->address % wrong->lanes;
    }
    return true;
}

static json_t *column_pattern(const wrong_elements *wrong, const extent *where) {
    const char *column = wrong->column_name ? wrong->column_name : "column";
    bool is_one_column = where->first_column == where->last_column;
    if (wrong->columns < 2)
        return NULL;
    if (where->first_column == wrong->columns - 1)
        return pattern("last-column", json_sprintf("the last %s, and no other", column));
    if (is_one_column && wrong->count > 1)
        return pattern("one-column", json_sprintf("one %s: only %s %" PRIu64, column, column,
                                                  where->first_column));
    if (!is_one_column && where->share_lane)
        return pattern("one-lane", json_sprintf("one lane: only lane %" PRIu64 " of %" PRIu64,
                                                where->first_column % wrong->lanes, wrong->lanes));
    if (!is_one_column && where->share_bank)
        return pattern("one-bank",
                       json_sprintf("one bank: only addresses that are %" PRIu64 " modulo %" PRIu64,
                                    wrong->items->address % wrong->lanes, wrong->lanes));
    uint64_t tail =
        wrong->lanes && wrong->columns > wrong->lanes ? wrong->columns % wrong->lanes : 0;
    if (!is_one_column && where->first_column >= wrong->columns - tail)
        return pattern("tail", json_sprintf("the tail: only the last %" PRIu64 " columns, which do "
                                            "not fill the %" PRIu64 " lanes",
                                            tail, wrong->lanes));
    return NULL;
}

static json_t *row_pattern(const wrong_elements *wrong, const extent *where) {
    if (wrong->rows < 2 || where->first_row != where->last_row)
        return NULL;
    if (where->first_row == wrong->rows - 1)
        return pattern("last-row", json_string("the last row, and no other"));
    if (wrong->count > 1)
        return pattern("one-row", json_sprintf("one row: only row %" PRIu64, where->first_row));
    return NULL;
}

static void add_place_patterns(const wrong_elements *wrong, json_t *found) {
    extent where;
    if (!wrong->is_complete || !measure(wrong, &where))
        return;
    if (wrong->count > 1 && wrong->count == wrong->rows * wrong->columns) {
        json_array_append_new(found,
                              pattern("whole-tile", json_string("every element of the tile")));
        return;
    }
    json_t *patterns[] = {column_pattern(wrong, &where), row_pattern(wrong, &where)};
    for (size_t i = 0; i < COUNT_OF(patterns); i++)
        if (patterns[i])
            json_array_append_new(found, patterns[i]);
}

json_t *tile_patterns(const wrong_elements *wrong) {
    json_t *found = json_array();
    if (wrong->count) {
        add_place_patterns(wrong, found);
        add_value_patterns(wrong, found);
    }
    return found;
}
