// The arithmetic against known answers and a reference that uses only integers.
#include "sim/otpu/fp32.h"
#include "sim/otpu/tests/awkward.h"
#include "sim/support/unit_test.h"

enum { SAMPLES = 400000, HIDDEN_BIT = 1 << 23, LOWEST_PLACE = -149 };

// significand * 2^place; a denormal is zero.
typedef struct {
    uint32_t sign;
    uint64_t significand;
    int place;
    bool is_infinite, is_nan;
} number;

static number unpack(uint32_t x) {
    int field = (int)(x >> 23 & 255);
    uint32_t fraction = x % HIDDEN_BIT;
    return (number){x >> 31 << 31, field ? HIDDEN_BIT + fraction : 0, field - 150,
                    field == 255 && !fraction, field == 255 && fraction};
}

static uint32_t round_and_flush(uint32_t sign, uint64_t significand, int place) {
    if (!significand)
        return sign;
    for (; significand < UINT64_C(1) << 60; place--)
        significand *= 2;
    int dropped = 61 - 24;
    if (dropped < LOWEST_PLACE - place)
        dropped = LOWEST_PLACE - place;
    if (dropped > 62)
        return sign;
    uint64_t kept = significand >> dropped, half = UINT64_C(1) << (dropped - 1);
    uint64_t rest = significand - (kept << dropped);
    kept += rest > half || (rest == half && kept % 2);
    uint64_t bits = (uint64_t)(place + dropped - LOWEST_PLACE) * HIDDEN_BIT + kept;
    return sign | (bits < HIDDEN_BIT ? 0 : bits > 0x7f800000 ? 0x7f800000 : (uint32_t)bits);
}

static uint32_t reference_mul(number a, number b) {
    if (a.is_nan || b.is_nan || (a.is_infinite && !b.significand) ||
        (b.is_infinite && !a.significand))
        return 0x7fc00000;
    if (a.is_infinite || b.is_infinite)
        return (a.sign ^ b.sign) | 0x7f800000;
    return round_and_flush(a.sign ^ b.sign, a.significand * b.significand, a.place + b.place);
}

static uint32_t reference_add(number a, number b) {
    if (a.is_nan || b.is_nan || (a.is_infinite && b.is_infinite && a.sign != b.sign))
        return 0x7fc00000;
    if (a.is_infinite || b.is_infinite)
        return (a.is_infinite ? a.sign : b.sign) | 0x7f800000;
    number high = a.place > b.place ? a : b, low = a.place > b.place ? b : a;
    // Anything more than 32 places down is far below half an ulp, wherever it lies.
    int gap = high.place - low.place > 32 ? 32 : high.place - low.place;
    int64_t sum = (int64_t)(high.significand << gap) * (high.sign ? -1 : 1) +
                  (int64_t)low.significand * (low.sign ? -1 : 1);
    uint32_t sign = sum ? (uint32_t)(sum < 0) << 31 : a.sign & b.sign;
    return round_and_flush(sign, (uint64_t)(sum < 0 ? -sum : sum), high.place - gap);
}

static void add_sub_and_mul_match_the_integer_reference(void **state) {
    (void)state;
    rng random = {1};
    for (int i = 0; i < SAMPLES; i++) {
        uint32_t a = awkward_fp32(&random), b = awkward_fp32(&random);
        assert_int_equal(fp32_add(a, b), reference_add(unpack(a), unpack(b)));
        assert_int_equal(fp32_sub(a, b), reference_add(unpack(a), unpack(b ^ FP32_SIGN)));
        assert_int_equal(fp32_mul(a, b), reference_mul(unpack(a), unpack(b)));
    }
}

static void accumulators_are_rounded_once(void **state) {
    (void)state;
    rng random = {2};
    for (int i = 0; i < SAMPLES; i++) {
        uint64_t size = (rng_next(&random) >> (17 + rng_below(&random, 40))) + 1;
        assert_int_equal(fp32_from_integer(-(int64_t)size), round_and_flush(FP32_SIGN, size, 0));
    }
}

static void flushing_comes_after_rounding(void **state) {
    (void)state;
    assert_int_equal(fp32_mul(FP32_HALF, 0x00ffffff), 0x00800000);
    assert_int_equal(fp32_mul(FP32_HALF, 0x80fffffe), 0x80000000);
}

static void the_order_is_sign_and_magnitude(void **state) {
    (void)state;
    static const uint32_t ascending[] = {0xffc00001, 0xff800000, 0xbf800000, 0x80000000,
                                         0,          0x00800000, 0x7f800000, 0x7f800001};
    for (size_t low = 0; low < COUNT_OF(ascending); low++) {
        for (size_t high = low; high < COUNT_OF(ascending); high++) {
            assert_int_equal(fp32_max(ascending[high], ascending[low]), ascending[high]);
            assert_int_equal(fp32_min(ascending[high], ascending[low]), ascending[low]);
        }
    }
    assert_int_equal(fp32_max(0x80000001, 0xbf800000), 0x80000000);
}

static void conversions_round_and_saturate(void **state) {
    (void)state;
    assert_int_equal(fp32_to_integer(fp32_bits(-2.9F)), (uint32_t)-2);
    assert_int_equal(fp32_to_integer(0x4effffff), 0x7fffff80);
    assert_int_equal(fp32_to_integer(0x4f000000), 0x80000000);
    assert_int_equal(fp32_to_integer(FP32_NAN), 0x80000000);
    assert_int_equal(fp32_to_int8(fp32_bits(2.5F)), 2);
    assert_int_equal(fp32_to_int8(fp32_bits(3.5F)), 4);
    assert_true(fp32_to_int8(fp32_bits(-127.6F)) == -127);
    assert_int_equal(fp32_to_int8(FP32_INFINITY), 127);
    assert_int_equal(fp32_to_int8(FP32_NAN), 0);
}

static void the_four_functions_have_their_special_values(void **state) {
    (void)state;
    static const struct {
        uint32_t (*function)(uint32_t x);
        uint32_t x, result;
    } answers[] = {
        {fp32_exp2, 0xffc00000, 0x7f800000},  {fp32_exp2, 0x43000000, 0x7f800000},
        {fp32_exp2, 0xc2fc0000, 0x00800000},  {fp32_exp2, 0xc2fc0001, 0},
        {fp32_exp2, 0x80000001, 0x3f800000},  {fp32_recip, 0x80000000, 0},
        {fp32_recip, 0xfe800000, 0x80000000}, {fp32_recip, 0x7fc00000, 0},
        {fp32_rsqrt, 0xffc00000, 0},          {fp32_rsqrt, 0x7f800000, 0},
        {fp32_rsqrt, 0x7f800001, 0x7fc00000}, {fp32_rsqrt, 0x00000001, 0},
        {fp32_log2, 0x80000001, 0xff800000},  {fp32_log2, 0xbf800000, 0x7fc00000},
        {fp32_log2, 0x7f800000, 0x7f800000},  {fp32_log2, 0x41000000, 0x40400000},
    };
    for (size_t i = 0; i < COUNT_OF(answers); i++)
        assert_int_equal(answers[i].function(answers[i].x), answers[i].result);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(add_sub_and_mul_match_the_integer_reference),
        cmocka_unit_test(accumulators_are_rounded_once),
        cmocka_unit_test(flushing_comes_after_rounding),
        cmocka_unit_test(the_order_is_sign_and_magnitude),
        cmocka_unit_test(conversions_round_and_saturate),
        cmocka_unit_test(the_four_functions_have_their_special_values),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
