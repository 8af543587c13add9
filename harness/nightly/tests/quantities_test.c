#include "harness/nightly/quantities.h"

#include "sim/support/alloc.h"
#include "sim/support/unit_test.h"

static void durations(void **state) {
    (void)state;
    static const struct {
        const char *text;
        uint64_t seconds; // 0: refused.
    } cases[] = {{"90", 90},      {"90s", 90}, {"8h", 28800}, {"1.5H", 5400}, {"1h30m", 5400},
                 {"10 min", 600}, {"0.2s", 1}, {"", 0},       {"0", 0},       {"-1h", 0},
                 {"1h30", 0},     {"5ms", 0},  {"infs", 0},   {"1e3s", 0},    {"999d", 0}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        uint64_t seconds = 0;
        assert_int_equal(parse_duration(cases[i].text, &seconds) ? seconds : 0, cases[i].seconds);
    }
}

static void sizes(void **state) {
    (void)state;
    uint64_t bytes;
    assert_true(parse_size("1.5GiB", &bytes));
    assert_int_equal(bytes, 3U << 29);
    assert_false(parse_size("512", &bytes));
    assert_false(parse_size("1G1M", &bytes));
}

static void seed_ranges(void **state) {
    (void)state;
    seed_range seeds;
    assert_true(parse_seeds("0..9", &seeds) && seeds.first == 0 && seeds.count == 10 &&
                !seeds.is_open);
    assert_true(parse_seeds("7", &seeds) && seeds.first == 7 && seeds.count == 1);
    assert_true(parse_seeds("9223372036854775806..", &seeds) && seeds.count == 2 && seeds.is_open);
    static const char *const refused[] = {"", "..", "..5", "5..4", "1...3", "1-3", "-1..3"};
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        assert_false(parse_seeds(refused[i], &seeds));
}

static void shards(void **state) {
    (void)state;
    shard part;
    assert_true(parse_shard("0/4", &part) && part.number == 4 && part.count == 4);
    assert_true(parse_shard("1/4", &part) && part.number == 1);
    static const char *const refused[] = {"5/4", "0/0", "1", "/2", "1/2/3"};
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        assert_false(parse_shard(refused[i], &part));
}

static void texts(void **state) {
    (void)state;
    assert_string_equal(count_text(999).text, "999");
    assert_string_equal(count_text(UINT64_MAX).text, "18,446,744,073,709,551,615");
    assert_string_equal(duration_text(185).text, "3 min 05 s");
    assert_string_equal(duration_text(28860).text, "8 h 01 min");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(durations), cmocka_unit_test(sizes),
                                       cmocka_unit_test(seed_ranges), cmocka_unit_test(shards),
                                       cmocka_unit_test(texts)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
