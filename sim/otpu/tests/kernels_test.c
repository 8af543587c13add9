// The fastest kernels against the plain ones, bit for bit.
#include "sim/otpu/encoding.h"
#include "sim/otpu/fp32.h"
#include "sim/otpu/kernels.h"
#include "sim/otpu/tests/awkward.h"
#include "sim/support/unit_test.h"

enum { ROUNDS = 3000, MOST = 200, MM_ROWS = 6, MM_GROUPS = 16, MM_LENGTH = MM_GROUPS * 128 };

typedef struct {
    size_t count;
    uint32_t x[MOST], y[MOST], z[MOST];
    row_operand a, b;
} sample;

static const kernel_set *fast_or_skip(void) {
    if (fastest_kernels() == &plain_kernels)
        skip();
    return fastest_kernels();
}

// Some rows are all tiny or all ordinary, or else most sums would be NaN.
static void fill(rng *random, uint32_t *row) {
    uint32_t style = rng_below(random, 4);
    for (size_t i = 0; i < MOST; i++) {
        uint32_t x = awkward_fp32(random);
        row[i] = style == 0 ? x : style == 1 ? x & 0x80ffffff : (x & 0x81ffffff) | 0x3e000000;
    }
}

static void draw(rng *random, sample *drawn) {
    drawn->count = 1 + rng_below(random, MOST);
    fill(random, drawn->x);
    fill(random, drawn->y);
    fill(random, drawn->z);
    drawn->a = (row_operand){drawn->y, rng_percent(random, 70)};
    drawn->b = (row_operand){drawn->z, rng_percent(random, 70)};
}

static void element_wise_kernels_agree(void **state) {
    (void)state;
    const kernel_set *fast = fast_or_skip();
    rng random = {1};
    for (int round = 0; round < ROUNDS; round++) {
        sample s;
        draw(&random, &s);
        uint32_t want[MOST] = {0}, got[MOST] = {0};
        for (unsigned function = 0; function <= OTPU_VOP_LOG2; function++) {
            plain_kernels.map(function, want, s.a, s.b, s.count);
            fast->map(function, got, s.a, s.b, s.count);
            assert_memory_equal(got, want, sizeof want);
        }
        uint32_t factor = awkward_fp32(&random);
        plain_kernels.update(want, s.x, s.a, factor, s.b, s.count);
        fast->update(got, s.x, s.a, factor, s.b, s.count);
        assert_memory_equal(got, want, sizeof want);
        plain_kernels.quantize((int8_t *)want, s.x, factor, s.count);
        fast->quantize((int8_t *)got, s.x, factor, s.count);
        assert_memory_equal(got, want, sizeof want);
        plain_kernels.unpack((int8_t *)want, (uint8_t *)s.x, (int8_t *)s.y, s.count);
        fast->unpack((int8_t *)got, (uint8_t *)s.x, (int8_t *)s.y, s.count);
        assert_memory_equal(got, want, sizeof want);
    }
}

static void reductions_agree(void **state) {
    (void)state;
    const kernel_set *fast = fast_or_skip();
    rng random = {2};
    for (int round = 0; round < 4 * ROUNDS; round++) {
        sample s;
        draw(&random, &s);
        assert_int_equal(fast->dot(s.x, s.b, s.count), plain_kernels.dot(s.x, s.b, s.count));
        assert_int_equal(fast->max(s.x, s.count), plain_kernels.max(s.x, s.count));
        assert_int_equal(fast->max_abs(s.x, s.count), plain_kernels.max_abs(s.x, s.count));
    }
}

// Each partial becomes -0 by underflow; one padding element then makes the sum +0.
static void padding_decides_the_sign_of_a_zero_sum(void **state) {
    (void)state;
    static const uint32_t one = FP32_ONE;
    uint32_t x[3 * SUM_PARTIALS];
    for (size_t i = 0; i < COUNT_OF(x); i++)
        x[i] = i < SUM_PARTIALS               ? 0x00800000
               : i < 2 * (size_t)SUM_PARTIALS ? 0x80800001
                                              : FP32_SIGN;
    const kernel_set *sets[] = {&plain_kernels, fastest_kernels()};
    for (size_t i = 0; i < COUNT_OF(sets); i++) {
        assert_int_equal(sets[i]->dot(x, all_of(&one), COUNT_OF(x)), FP32_SIGN);
        assert_int_equal(sets[i]->dot(x, all_of(&one), COUNT_OF(x) - 1), 0);
    }
}

// Often all at one extreme, where 16-bit sums would overflow first.
static void fill_elements(rng *random, int8_t *elements, int least, int most) {
    uint32_t style = rng_below(random, 4);
    for (size_t i = 0; i < MM_LENGTH; i++)
        elements[i] =
            (int8_t)(style == 0   ? least
                     : style == 1 ? most
                                  : least + (int)rng_below(random, (uint32_t)(most - least + 1)));
}

static void accumulate_random(const kernel_set *kernels, uint64_t seed, int64_t *out) {
    rng random = {seed};
    int8_t elements[MM_ROWS + 1][MM_LENGTH];
    int32_t shifts[MM_ROWS + 1][MM_GROUPS], multipliers[MM_GROUPS];
    activation_row rows[MM_ROWS];
    bool is_small = rng_percent(&random, 50);
    for (size_t j = 0; j < MM_ROWS; j++) {
        rows[j] = (activation_row){elements[j], shifts[j]};
        fill_elements(&random, elements[j], rng_percent(&random, 2) ? -128 : -127, 127);
        for (size_t g = 0; g < MM_GROUPS; g++)
            shifts[j][g] = -(int32_t)rng_below(&random, rng_percent(&random, 90) ? 6 : 256);
    }
    fill_elements(&random, elements[MM_ROWS], is_small ? -12 : -128, is_small ? 12 : 127);
    for (size_t g = 0; g < MM_GROUPS; g++) {
        shifts[MM_ROWS][g] = (is_small ? 11 : 16) - (int32_t)rng_below(&random, 14);
        multipliers[g] = is_small ? (int32_t)rng_below(&random, 64) : 1;
    }
    mm_activations activations = {
        MM_GROUPS, (size_t)1 << seed % 8, rows, 1 + seed / 8 % MM_ROWS, is_small, false};
    kernels->arrange(&activations);
    kernels->accumulate(&activations,
                        &(weight_row){elements[MM_ROWS], shifts[MM_ROWS], multipliers}, out, 1);
}

static void accumulators_agree_for_every_group_size(void **state) {
    (void)state;
    const kernel_set *fast = fast_or_skip();
    for (uint64_t seed = 0; seed < ROUNDS / 2; seed++) {
        int64_t want[MM_ROWS] = {0}, got[MM_ROWS] = {0};
        accumulate_random(&plain_kernels, seed, want);
        accumulate_random(fast, seed, got);
        assert_memory_equal(got, want, sizeof want);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(element_wise_kernels_agree),
        cmocka_unit_test(reductions_agree),
        cmocka_unit_test(padding_decides_the_sign_of_a_zero_sum),
        cmocka_unit_test(accumulators_agree_for_every_group_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
