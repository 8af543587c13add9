#include <inttypes.h>
#include <stdarg.h>

#include "harness/debug/explain/parts.h"

static const uint64_t SIGN = 0x80000000, MAGNITUDE = 0x7fffffff, INFINITE = 0x7f800000,
                      SMALLEST_NORMAL = 0x00800000;

__attribute__((format(printf, 3, 4))) static void add(error_patterns *found, const char *name,
                                                      const char *format, ...) {
    error_pattern *added = LIST_ADD(found);
    added->name = copy_string(name);
    va_list arguments;
    va_start(arguments, format);
    if (vasprintf(&added->text, format, arguments) < 0)
        out_of_memory();
    va_end(arguments);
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

// Returns whether it is about the sign, which is one bit already.
static bool add_named_pattern(const wrong_elements *wrong, error_patterns *found) {
    for (size_t i = 0; wrong->items && i < COUNT_OF(value_patterns); i++) {
        bool is_fp32 = wrong->space->format == VALUE_FP32;
        bool fits = value_patterns[i].is_for_fp32 == is_fp32;
        for (size_t k = 0; k < wrong->count && fits; k++)
            fits = value_patterns[i].fits(wrong->items[k].expected, wrong->items[k].actual);
        if (fits) {
            add(found, value_patterns[i].name, "%s", value_patterns[i].text);
            return is_fp32 && is_sign(wrong->items->expected, wrong->items->actual);
        }
    }
    return false;
}

static void add_value_patterns(const wrong_elements *wrong, error_patterns *found) {
    enum { FEWEST_RIGHT_LOW_BITS = 16 };
    uint64_t differing = 0, ever_one = 0, ever_zero = 0;
    for (const wrong_element *item = wrong->items; item && item < wrong->items + wrong->count;
         item++) {
        if (!item->has_expected || !item->has_actual)
            return;
        differing |= item->expected ^ item->actual;
        ever_one |= item->actual;
        ever_zero |= ~item->actual;
    }
    if (add_named_pattern(wrong, found) || !differing)
        return;
    int lowest = __builtin_ctzll(differing);
    if (differing >> lowest == 1)
        add(found, "one-bit", "one bit: only bit %d differs%s", lowest,
            !(ever_one & differing)    ? ", and the RTL has 0"
            : !(ever_zero & differing) ? ", and the RTL has 1"
                                       : "");
    else if (lowest >= FEWEST_RIGHT_LOW_BITS && wrong->space->format == VALUE_SIGNED)
        add(found, "high-bits",
            "high bits: the low %d are right, as in a narrow adder or a lost sign", lowest);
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

static void add_column_pattern(const wrong_elements *wrong, const extent *where,
                               error_patterns *found) {
    const char *column = wrong->column_name ? wrong->column_name : "column";
    uint64_t lanes = wrong->lanes,
             tail = lanes && wrong->columns > lanes ? wrong->columns % lanes : 0;
    if (where->first_column == wrong->columns - 1) {
        add(found, "last-column", "the last %s, and no other", column);
    } else if (where->first_column == where->last_column) {
        if (wrong->count > 1)
            add(found, "one-column", "one %s: only %s %" PRIu64, column, column,
                where->first_column);
    } else if (lanes && where->share_lane) {
        add(found, "one-lane", "one lane: only lane %" PRIu64 " of %" PRIu64,
            where->first_column % lanes, lanes);
    } else if (lanes && where->share_bank) {
        add(found, "one-bank", "one bank: only addresses that are %" PRIu64 " modulo %" PRIu64,
            wrong->items->address % lanes, lanes);
    } else if (where->first_column >= wrong->columns - tail) {
        add(found, "tail",
            "the tail: only the last %" PRIu64 " columns, which do not fill the %" PRIu64 " lanes",
            tail, lanes);
    }
}

static void add_place_patterns(const wrong_elements *wrong, error_patterns *found) {
    extent where;
    if (!wrong->is_complete || !measure(wrong, &where))
        return;
    if (wrong->count > 1 && wrong->count == wrong->rows * wrong->columns) {
        add(found, "whole-tile", "every element of the tile");
        return;
    }
    if (wrong->columns > 1)
        add_column_pattern(wrong, &where, found);
    if (wrong->rows < 2 || where.first_row != where.last_row)
        return;
    if (where.first_row == wrong->rows - 1)
        add(found, "last-row", "the last row, and no other");
    else if (wrong->count > 1)
        add(found, "one-row", "one row: only row %" PRIu64, where.first_row);
}

error_patterns tile_patterns(const wrong_elements *wrong) {
    error_patterns found = {0};
    if (wrong->count) {
        add_place_patterns(wrong, &found);
        add_value_patterns(wrong, &found);
    }
    return found;
}
