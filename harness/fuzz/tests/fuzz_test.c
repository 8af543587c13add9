// Feeds every reader damaged input. FUZZ_SEED and FUZZ_ROUNDS choose the rounds; see `make fuzz`.
// A crash or a hang leaves its input, and its seed in the file `round`, in a temporary directory.
#include <inttypes.h>

#include "harness/case/case_files.h"
#include "harness/case/model_run.h"
#include "harness/debug/explain.h"
#include "harness/design/binding.h"
#include "harness/design/source_order.h"
#include "harness/fuzz/tests/mutate.h"
#include "harness/fuzz/tests/samples.h"
#include "harness/nightly/plan.h"
#include "harness/nightly/settings.h"
#include "harness/nightly/waivers.h"
#include "harness/result/report.h"
#include "harness/run/run.h"
#include "harness/support/json_fields.h"
#include "harness/support/numbers.h"
#include "harness/support/tests/scratch.h"
#include "harness/trace/envelope.h"

enum { DEFAULT_ROUNDS = 25, MUTANTS_PER_SAMPLE = 5, STEP_LIMIT = 200, HANG_SECONDS = 120 };

static void assert_explained(bool is_accepted, const failure *why) {
    assert_true(is_accepted || (why->exit_code == EXIT_BAD_INPUT && *why->message));
}

static void run_model(const test_case *source) {
    machine *model = machine_create(source);
    model_run(source, model, &(model_run_options){.step_limit = STEP_LIMIT});
    machine_destroy(model);
}

static void fuzz_case_files(rng *random) {
    static const char *const files[] = {"case/prog_0.hex", "case/prog_0.s", "case/poke_0.txt"};
    test_case *source = sample_case(random);
    for (int i = 0; i < MUTANTS_PER_SAMPLE; i++) {
        failure why = {0};
        size_t chosen = rng_below(random, COUNT_OF(files) + 1);
        assert_true(
            case_write(source, "case", chosen == 1 ? PROGRAM_AS_TEXT : PROGRAM_AS_HEX, &why));
        if (chosen < COUNT_OF(files))
            mutate_file(random, files[chosen]);
        else
            mutate_json_file(random, "case/case.json");
        test_case *read = case_read("case", (config_overrides){0}, &why);
        assert_explained(read, &why);
        if (read)
            run_model(read);
        case_destroy(read);
    }
    case_destroy(source);
}

static void assert_text_round_trips(const isa *set, const uint32_t *words) {
    char text[ISA_TEXT_BYTES];
    uint32_t again[ISA_MAX_WORDS] = {0};
    failure why;
    isa_disassemble(set, words, text);
    if (!isa_assemble(set, text, again, &why))
        fail_msg("%s: %s\n", text, why.message);
    assert_memory_equal(words, again, set->instruction_words * sizeof *words);
}

static void fuzz_instruction_words(rng *random) {
    test_case *source = sample_case(random);
    for (int i = 0; i < MUTANTS_PER_SAMPLE; i++) {
        test_case *copy = case_copy(source);
        case_slice *slice = &copy->slices[rng_below(random, copy->slice_count)];
        mutate_words(random, slice->words, slice->word_count);
        for (size_t at = 0; at < slice->word_count; at += copy->isa->instruction_words)
            assert_text_round_trips(copy->isa, slice->words + at);
        run_model(copy);
        case_destroy(copy);
    }
    case_destroy(source);
}

// Returns the verdict's signature, or else the verdict.
static char *summarize(json_t *result) {
    const char *signature = get_text(json_object_get(result, "divergence"), "signature");
    char *summary = copy_string(*signature ? signature : get_text(result, "verdict"));
    json_decref(result);
    return summary;
}

// A divergence leaves the file `trace`.
static char *check_log(const test_case *source, const byte_buffer *log) {
    unlink("trace");
    put_bytes("log", log->bytes, log->size);
    return summarize(
        result_into_json(check_event_log(source, "log", (optional_number){0}, "trace")));
}

static void use_trace(const char *path) {
    trace recorded;
    failure why = {0};
    bool is_read = trace_read(path, &recorded, &why);
    assert_explained(is_read, &why);
    if (!is_read)
        return;
    FILE *out = fopen("/dev/null", "we");
    json_t *explanation = explain_trace(&recorded, out);
    report_print(recorded.result, out);

    json_decref(explanation);
    fclose(out);
    result_free(replay_offline(&recorded));
    trace_free(&recorded);
}

// Damages the body and seals it again, so that the checksum is no obstacle.
static void mutate_trace_body(rng *random, const char *path) {
    failure why;
    envelope in, out;
    byte_buffer file = {0}, body = {0};
    assert_true(file_read(path, SIZE_MAX, &file, &why) && envelope_open(&in, &file, &why) &&
                envelope_take(&in, buffer_extend(&body, in.body_bytes), in.body_bytes, &why));
    envelope_close(&in);
    buffer_free(&file);
    mutate_words(random, (uint32_t *)body.bytes, smaller(body.size, 4096) / sizeof(uint32_t));
    envelope_create(&out);
    envelope_put(&out, body.bytes, body.size);
    assert_true(envelope_seal(&out, &file, &why) && file_replace_with_buffer(path, &file, &why));
    buffer_free(&body);
}

static run_result *mutated_result(rng *random, run_result *result) {
    json_t *object = result_into_json(result);
    mutate_json(random, rng_percent(random, 70) ? json_object_get(object, "divergence") : object);
    return result_from_reply(object, &(failure){0});
}

static void fuzz_trace(rng *random, const char *signature) {
    trace recorded;
    failure why;
    if (!trace_read("trace", &recorded, &why))
        fail_msg("%s\n", why.message);
    char *replayed = summarize(result_into_json(replay_offline(&recorded)));
    assert_string_equal(replayed, signature);
    free(replayed);

    uint32_t part = rng_below(random, 5);
    if (part == 0)
        recorded.result = mutated_result(random, recorded.result);
    if (part == 1)
        mutate_json(random, recorded.inputs);
    if (part == 2)
        mutate_bytes(random, &recorded.window);
    if (part == 3)
        mutate_words(random, recorded.source->slices[0].words,
                     recorded.source->slices[0].word_count);
    assert_true(trace_write(&recorded, "damaged.trace", &why));
    trace_free(&recorded);
    if (part == 4)
        mutate_trace_body(random, "damaged.trace");
    use_trace("damaged.trace");
}

static void fuzz_log(rng *random, const test_case *source, const byte_buffer *log) {
    byte_buffer copy = {0};
    buffer_append(&copy, log->bytes, log->size);
    mutate_bytes(random, &copy);
    char *verdict = check_log(source, &copy);
    if (access("trace", F_OK) == 0)
        fuzz_trace(random, verdict);
    free(verdict);
    buffer_free(&copy);
}

static void fuzz_logs_and_traces(rng *random) {
    test_case *source = sample_case(random);
    byte_buffer log = sample_log(source);
    char *verdict = check_log(source, &log);
    assert_string_equal(verdict, "pass");
    free(verdict);
    for (int i = 0; i < MUTANTS_PER_SAMPLE; i++)
        fuzz_log(random, source, &log);
    buffer_free(&log);
    case_destroy(source);
}

// Unlike the generated logs, these overlap instructions and finish them out of order.
static void fuzz_recorded_logs(rng *random) {
    byte_buffer log = {0};
    test_case *source = sample_recording(random, getenv("FUZZ_RECORDINGS"), &log);
    fuzz_log(random, source, &log);
    buffer_free(&log);
    case_destroy(source);
}

static void put_sources(void) {
    put_text("top.sv", "`include \"widths.svh\"\nmodule top; import p::*; /* \"c\" */\n"
                       "  logic [`W:0] \\x+ ; initial $display(\"//\"); endmodule\n");
    put_text("widths.svh", "`define W \\\n 3\npackage p; endpackage\n");
    put_text("inner.f", "+define+A=\"b c\" -v top.sv\n");
    put_text("files.f", "# sources\n+incdir+. -y . \\\n\"top.sv\" -f inner.f\n");
    put_text("binding.json",
             "{\"isa\": \"otpu\", \"top\": \"top\", \"driver\": \"testbench\", \"probes\": "
             "[\"top.sv\"], \"sources\": [\"files.f\"], \"plusargs\": [\"+a\"], \"strict\": true, "
             "\"parameters\": {\"A\": \"DRAM_BYTES/4\", \"B\": 2}, \"signals\": {\"x\": \"y\"}, "
             "\"minimum_verilator\": {\"version\": \"5.006\", \"reason\": \"z\"}, "
             "\"waves\": {\"*\": [\"x\"]}}");
}

static void fuzz_binding(rng *random) {
    failure why = {0};
    put_sources();
    design_binding *binding = binding_load(&(design_options){.dut = "./binding.json"}, &why);
    assert_non_null(binding);
    binding_free(binding);
    mutate_json_file(random, "binding.json");
    binding = binding_load(&(design_options){.dut = "./binding.json"}, &why);
    assert_explained(binding, &why);
    binding_free(binding);
}

static bool read_sources(failure *why) {
    source_set set = {0};
    source_order order = {0};
    bool is_read = sources_add(&set, "files.f", why) && sources_order(&set, "top", &order, why);
    free(order.items);
    sources_free(&set);
    return is_read;
}

// A damaged path must not lead the reader out of the temporary directory.
static bool stays_inside(const char *list_path) {
    byte_buffer text = {0};
    assert_true(file_read(list_path, SIZE_MAX, &text, &(failure){0}));
    bool is_inside = !strstr((char *)text.bytes, "..") && !strchr((char *)text.bytes, '/');
    buffer_free(&text);
    return is_inside;
}

static void fuzz_sources(rng *random) {
    static const char *const files[] = {"files.f", "inner.f", "top.sv", "widths.svh"};
    failure why = {0};
    put_sources();
    assert_true(read_sources(&why));
    mutate_file(random, files[rng_below(random, COUNT_OF(files))]);
    if (stays_inside("files.f") && stays_inside("inner.f"))
        assert_explained(read_sources(&why), &why);
}

static bool read_plan(failure *why) {
    night_settings settings;
    json_t *flags = json_object();
    plan *work = settings_read(&settings, "plan.json", flags, &(design_options){0}, why)
                     ? plan_create(&settings, "night", (shard){1, 1}, why)
                     : NULL;
    bool is_valid = work != NULL;
    plan_destroy(work);
    settings_free(&settings);
    json_decref(flags);
    return is_valid;
}

static void fuzz_plan_and_waivers(rng *random) {
    failure why = {0};
    put_sources();
    put_text("waivers.json", "{\"waivers\": [{\"signature\": \"1:value:*\", \"design\": \"mine\", "
                             "\"reason\": \"known\"}]}");
    put_text("plan.json", "{\"time\": \"8h\", \"seeds\": \"1..9\", \"length\": 20, \"timeout\": "
                          "\"10m\", \"waivers\": \"waivers.json\", \"designs\": [{\"name\": "
                          "\"mine\", \"dut\": \"./binding.json\", \"timing_seed\": 4, "
                          "\"configs\": [{}, {\"S\": 2}]}]}");
    if (!read_plan(&why))
        fail_msg("%s\n", why.message);
    mutate_json_file(random, rng_percent(random, 70) ? "plan.json" : "waivers.json");
    assert_explained(read_plan(&why), &why);
}

static uint64_t setting(const char *name, uint64_t value) {
    const char *text = getenv(name);
    assert_true(!text || parse_number(text, &value));
    return value;
}

static void run_rounds(void (*round)(rng *random)) {
    uint64_t first = setting("FUZZ_SEED", 1), count = setting("FUZZ_ROUNDS", DEFAULT_ROUNDS);
    for (uint64_t seed = first; seed < first + count; seed++) {
        byte_buffer text = {0};
        buffer_print(&text, "FUZZ_SEED=%" PRIu64 " FUZZ_ROUNDS=1\n", seed);
        assert_true(file_replace_with_buffer("round", &text, &(failure){0}));
        alarm(HANG_SECONDS);
        round(&(rng){seed});
    }
    alarm(0);
}

typedef struct {
    const char *name;
    void (*round)(rng *random);
} fuzzer;

// One that fails keeps its directory.
static void fuzz(void **state) {
    const fuzzer *chosen = *state;
    void *directory;
    assert_int_equal(enter_scratch(&directory), 0);
    print_message("in %s\n", (char *)directory);
    run_rounds(chosen->round);
    leave_scratch(&directory);
}

int main(void) {
    static fuzzer fuzzers[] = {
        {"case files", fuzz_case_files},
        {"instruction words", fuzz_instruction_words},
        {"logs and traces", fuzz_logs_and_traces},
        {"bindings", fuzz_binding},
        {"sources", fuzz_sources},
        {"plans and waivers", fuzz_plan_and_waivers},
        {"recorded logs", fuzz_recorded_logs},
    };
    // The last needs outside data, which `make fuzz` names if it is there.
    size_t count = COUNT_OF(fuzzers) - !getenv("FUZZ_RECORDINGS");
    struct CMUnitTest tests[COUNT_OF(fuzzers)] = {0};
    for (size_t i = 0; i < count; i++)
        tests[i] = (struct CMUnitTest){
            .name = fuzzers[i].name, .test_func = fuzz, .initial_state = &fuzzers[i]};
    if (getenv("FUZZ_ONLY"))
        cmocka_set_test_filter(getenv("FUZZ_ONLY"));
    return cmocka_run_group_tests(tests, NULL, NULL);
}
