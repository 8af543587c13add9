#include <math.h>
#include <string.h>

#include "harness/gen/tests/generated.h"
#include "harness/support/rng.h"
#include "sim/otpu/encoding.h"

static const char *const configurations[] = {
    "{}",
    "{'S': 2, 'MCOLS': 4, 'ACT_ROWS': 8}",
    "{'D': 128, 'MCOLS': 4, 'ACT_BLOCKS': 128, 'DRAM_BYTES': 4294967296, 'IMEM_WORDS': 32768}",
    "{'S': 3, 'D': 128, 'LANES': 16, 'PAIR': false, 'DSTEP': false, 'STREAM': false}",
    "{'TMEM_WORDS': 1048576, 'IMEM_WORDS': 512}",
    "{'MCOLS': 1, 'ACT_BLOCKS': 1, 'TMEM_WORDS': 64, 'DRAM_BYTES': 2048, 'IMEM_WORDS': 64}"};

static void expect_legal_and_exact(test_case *made, uint64_t length) {
    assert_int_equal(run_legal(made, (model_visitor){0}), length * made->slice_count);
    for (unsigned slice = 0; slice < made->slice_count; slice++)
        assert_in_range(made->slices[slice].host_write_count, 0, 64);
    case_destroy(made);
}

static void programs_are_legal_and_exactly_as_long_as_asked(void **state) {
    (void)state;
    static const uint64_t lengths[] = {1, 2, 5, 30, 200, 200, 200, 200, 1000, 5000};
    for (uint64_t seed = 0; seed < 120; seed++) {
        gen_options options = {seed, lengths[seed / 6 % 10], .known_divergences = seed >= 100,
                               .junk = seed % 5 == 0};
        expect_legal_and_exact(generate(&isa_otpu, configurations[seed % 6], options),
                               options.length);
    }
}

static isa_config random_config(rng *random) {
    static const struct {
        const char *name;
        uint32_t lowest, highest; // Powers of two.
    } keys[] = {
        {"S", 0, 2},     {"D", 3, 8},           {"MCOLS", 0, 4},        {"ACT_BLOCKS", 0, 8},
        {"LANES", 2, 4}, {"TMEM_WORDS", 5, 17}, {"DRAM_BYTES", 10, 22}, {"IMEM_WORDS", 4, 13}};
    for (;;) {
        isa_config config = gen_default_config(&isa_otpu);
        failure why;
        for (size_t i = 0; i < COUNT_OF(keys); i++)
            config_set(&isa_otpu, &config, keys[i].name,
                       1U << rng_between(random, keys[i].lowest, keys[i].highest), &why);
        if (isa_resolve_config(&config, &why))
            return config;
    }
}

static void any_configuration_gives_a_legal_program_or_names_what_is_too_small(void **state) {
    (void)state;
    rng random = {1};
    unsigned refused = 0;
    for (uint64_t seed = 0; seed < 150; seed++) {
        isa_config config = random_config(&random);
        gen_options options = {seed, .length = rng_between(&random, 1, 600)};
        failure why;
        test_case *made = gen_case(&isa_otpu, &config, &options, &why);
        if (made)
            expect_legal_and_exact(made, options.length);
        else
            assert_non_null(strstr(why.message, " of at least "));
        refused += !made;
    }
    assert_in_range(refused, 1, 90);
}

static void every_profile_is_legal_in_every_configuration(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 31 * COUNT_OF(configurations); seed++) {
        if (strcmp(gen_profile_name(&isa_otpu, seed), "short") == 0)
            continue;
        test_case *made =
            generate(&isa_otpu, configurations[seed / 31], (gen_options){.seed = seed});
        assert_true(run_legal(made, (model_visitor){0}) >= 200);
        case_destroy(made);
    }
}

static void long_programs_stay_small(void **state) {
    (void)state;
    expect_legal_and_exact(generate(&isa_otpu, "{}", (gen_options){.length = 100000}), 100000);
    for (size_t i = 0; i < 4; i++) {
        test_case *made =
            generate(&isa_otpu, configurations[i], (gen_options){i, .length = 1000000000});
        assert_in_range(compressed_size(made), 1, 500000);
        case_destroy(made);
    }
}

typedef struct {
    uint64_t words, nans, infinities, zeros, minus_zeros, denormals;
    uint64_t odd_quantizer_inputs, overlapping_mms;
} census;

static void count_words(census *seen, const effects *record, const effects_write *write) {
    for (size_t i = 0; i < write->count; i++) {
        float value;
        memcpy(&value, record->data + write->offset + i * sizeof value, sizeof value);
        seen->words++;
        seen->nans += isnan(value) != 0;
        seen->infinities += isinf(value) != 0;
        seen->zeros += value == 0;
        seen->minus_zeros += value == 0 && signbit(value);
        seen->denormals += fpclassify(value) == FP_SUBNORMAL;
    }
}

static void count_odd_nans(census *seen, const model_step *step, const effects_region *read) {
    for (uint64_t i = 0; i < read->rows * read->count; i++) {
        uint32_t bits = 0;
        machine_read(step->model, step->slice, read->space,
                     read->address + i / read->count * read->stride + i % read->count, 1, &bits);
        seen->odd_quantizer_inputs += (bits & 0x7fffffff) > 0x7f800000 && bits != 0x7fc00000;
    }
}

static bool take_census(void *context, const model_step *step) {
    census *seen = context;
    const uint32_t *words = step->instruction->words;
    uint32_t opcode = otpu_get(words, OTPU_OPCODE);
    bool is_scaled = otpu_get(words, OTPU_FLAGS) & (OTPU_QACT_CSCALE | OTPU_QACT_RSCALE);
    for (size_t i = 0; i < step->effects->write_count; i++)
        if (step->effects->writes[i].space == LOCKSTEP_OTPU_TMEM && opcode != OTPU_LD)
            count_words(seen, step->effects, &step->effects->writes[i]);
    for (size_t i = 0; i < step->effects->read_count; i++)
        if (step->effects->reads[i].space == LOCKSTEP_OTPU_TMEM &&
            (opcode == OTPU_QST || (opcode == OTPU_QACT && !is_scaled)))
            count_odd_nans(seen, step, &step->effects->reads[i]);
    seen->overlapping_mms += opcode == OTPU_MM && otpu_get(words, OTPU_MM_M) > 1 &&
                             otpu_get(words, OTPU_MM_ORS) < otpu_get(words, OTPU_MM_N);
    return true;
}

static census census_of(uint64_t seeds, gen_options options) {
    census seen = {0};
    for (options.seed = 0; options.seed < seeds; options.seed++) {
        test_case *made = generate(&isa_otpu, configurations[options.seed % 2], options);
        run_legal(made, (model_visitor){.after = take_census, .context = &seen});
        case_destroy(made);
    }
    return seen;
}

static void results_are_often_awkward_but_do_not_decay(void **state) {
    (void)state;
    const census both[] = {census_of(40, (gen_options){.length = 200}),
                           census_of(2, (gen_options){.length = 30000})};
    for (const census *seen = both; seen < both + COUNT_OF(both); seen++) {
        assert_in_range(seen->nans * 1000 / seen->words, 2, 120);
        assert_in_range(seen->infinities * 1000 / seen->words, 2, 120);
        assert_in_range(seen->zeros * 1000 / seen->words, 10, 300);
        assert_true(seen->minus_zeros > 100 && seen->denormals > 10);
    }
}

static void known_divergences_appear_only_when_asked_for(void **state) {
    (void)state;
    census usual = census_of(40, (gen_options){.length = 1000});
    assert_int_equal(usual.odd_quantizer_inputs + usual.overlapping_mms, 0);
    usual = census_of(62, (gen_options){0});
    assert_int_equal(usual.odd_quantizer_inputs + usual.overlapping_mms, 0);
    census asked = census_of(10, (gen_options){.length = 1000, .known_divergences = true});
    assert_true(asked.odd_quantizer_inputs > 0 && asked.overlapping_mms > 0);
}

// The model alone applies each host write as late as it can; this applies all before the start.
static unsigned long digest_with_host(const test_case *made, bool is_early) {
    machine *model = machine_create(made);
    for (unsigned slice = 0; is_early && slice < made->slice_count; slice++)
        for (size_t i = 0; i < made->slices[slice].host_write_count; i++) {
            const lockstep_host_write *write = &made->slices[slice].host_writes[i];
            machine_write(model, slice, LOCKSTEP_OTPU_DRAM, write->address, 4, &write->value);
        }
    write_digest digest = {.spaces = ~0U};
    run_on(made, model, (model_visitor){.after = digest_writes, .context = &digest});
    machine_destroy(model);
    return digest.checksum;
}

static void results_do_not_depend_on_when_the_host_writes(void **state) {
    (void)state;
    size_t host_writes = 0;
    for (uint64_t seed = 0; seed < 60; seed++) {
        test_case *made = generate(&isa_otpu, "{}", (gen_options){.seed = seed});
        assert_int_equal(digest_with_host(made, true), digest_with_host(made, false));
        host_writes += made->slices[0].host_write_count;
        case_destroy(made);
    }
    assert_true(host_writes > 100);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(programs_are_legal_and_exactly_as_long_as_asked),
        cmocka_unit_test(any_configuration_gives_a_legal_program_or_names_what_is_too_small),
        cmocka_unit_test(every_profile_is_legal_in_every_configuration),
        cmocka_unit_test(long_programs_stay_small),
        cmocka_unit_test(results_are_often_awkward_but_do_not_decay),
        cmocka_unit_test(known_divergences_appear_only_when_asked_for),
        cmocka_unit_test(results_do_not_depend_on_when_the_host_writes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
