// libFuzzer's entry to every reader of users' files. READER names one. It works in the current
// directory, where fuzz_slow_test.sh has put the files that stay the same.
#include <stdlib.h>
#include <string.h>

#include "harness/case/case_files.h"
#include "harness/debug/explain.h"
#include "harness/design/binding.h"
#include "harness/design/source_order.h"
#include "harness/mutation/mechanical.h"
#include "harness/nightly/settings.h"
#include "harness/nightly/store.h"
#include "harness/nightly/waivers.h"
#include "harness/result/report.h"
#include "harness/run/run.h"
#include "harness/support/files.h"
#include "harness/trace/envelope.h"

enum { STEP_LIMIT = 50 };

static void require(bool holds, const char *what) {
    if (!holds) {
        fprintf(stderr, "not true: %s\n", what);
        abort();
    }
}

static bool explained(bool is_accepted, const failure *why) {
    require(is_accepted || (why->exit_code == EXIT_BAD_INPUT && *why->message),
            "a refusal has a message and exit code 2");
    return is_accepted;
}

static void require_round_trip(const isa *set, const uint32_t *words) {
    char text[ISA_TEXT_BYTES];
    uint32_t again[ISA_MAX_WORDS] = {0};
    isa_disassemble(set, words, text);
    require(isa_assemble(set, text, again, &(failure){0}) &&
                memcmp(words, again, set->instruction_words * sizeof *words) == 0,
            text);
}

static void read_case(const char *path) {
    (void)path;
    failure why = {0};
    test_case *source = case_read("case", (config_overrides){0}, &why);
    if (!explained(source, &why))
        return;
    size_t width = source->isa->instruction_words;
    for (size_t at = 0; at < source->slices->word_count && at < STEP_LIMIT * width; at += width)
        require_round_trip(source->isa, source->slices->words + at);
    model_run(source, NULL, &(model_run_options){.step_limit = STEP_LIMIT});
    case_destroy(source);
}

static void read_log(const char *path) {
    test_case *source = case_read("case", (config_overrides){0}, &(failure){0});
    require(source, "the case is there");
    run_result *result = check_event_log(source, path, (optional_number){0}, "found.trace");
    if (result->divergence) {
        trace recorded;
        require(trace_read("found.trace", &recorded, &(failure){0}), "its trace opens");
        run_result *again = replay_offline(&recorded);
        require(divergence_has_signature(again->divergence, result->divergence->signature),
                "its trace replays offline with the same signature");
        result_free(again);
        trace_free(&recorded);
    }
    result_free(result);
    case_destroy(source);
}

static void read_trace(const char *path) {
    trace recorded;
    failure why = {0};
    if (!explained(trace_read(path, &recorded, &why), &why))
        return;
    FILE *out = fopen("/dev/null", "we");
    report_print(recorded.result, out);
    if (recorded.result->divergence)
        json_decref(explain_trace(&recorded, out));
    fclose(out);
    result_free(replay_offline(&recorded));
    trace_free(&recorded);
}

// The input is sealed first, so that the checksum is no obstacle.
static void read_trace_body(const char *path) {
    failure why;
    envelope out;
    byte_buffer body = {0}, file = {0};
    require(file_read(path, SIZE_MAX, &body, &why), "the input opens");
    envelope_create(&out, TRACE_TIMED_VERSION);
    envelope_put(&out, body.bytes, body.size);
    require(envelope_seal(&out, &file, &why) && file_replace_with_buffer(path, &file, &why),
            "it is sealed");
    buffer_free(&body);
    read_trace(path);
}

static void read_binding(const char *path) {
    failure why = {0};
    design_binding *binding = binding_load(&(design_options){.dut = path}, &why);
    mutant_list mutants = {0};
    if (explained(binding, &why))
        explained(mutants_read(binding, &mutants, &why), &why);
    mutants_free(&mutants);
    binding_free(binding);
}

static void read_mutants(const char *path) {
    (void)path;
    read_binding("binding.json");
}

static void read_sources(const char *path) {
    failure why = {0};
    design_options options = {.dut = "binding.json", .rtl = &path, .rtl_count = 1};
    design_binding *binding = binding_load(&options, &why);
    require(binding, "the binding is there");
    source_list listed = {0}, relaxed = {0};
    source_order order = {0};
    if (explained(source_list_read(&listed, &relaxed, &options, binding, &why), &why))
        sources_arrange(&order, &relaxed, &(string_list){0}, "npu", ARRANGE_NEEDED, &why);
    source_order_free(&order);
    source_list_free(&listed);
    source_list_free(&relaxed);
    binding_free(binding);
}

static void read_verilog(const char *path) {
    read_sources(path);
    source_texts rtl = {0};
    byte_buffer text = {0};
    require(file_read(path, SIZE_MAX, &text, &(failure){0}), "the input opens");
    strings_add(&rtl.paths, path);
    strings_take(&rtl.texts, (char *)text.bytes);
    design_binding *binding = binding_load(&(design_options){.dut = "binding.json"}, &(failure){0});
    mutant_list mutants = {0};
    mechanical_mutants(binding, &rtl, 0, &mutants);
    mutants_free(&mutants);
    binding_free(binding);
    source_texts_free(&rtl);
}

static void read_plan(const char *path) {
    failure why = {0};
    night_settings settings;
    json_t *flags = json_object();
    explained(settings_read(&settings, path, flags, &(design_options){0}, &why), &why);
    settings_free(&settings);
    json_decref(flags);
}

static void read_night(const char *path) {
    (void)path;
    failure why = {0};
    tally *night = store_load("night", &why);
    if (explained(night, &why))
        summary_destroy(store_report("merged", night, true, &why));
}

static void read_waivers(const char *path) {
    failure why = {0};
    tally *night = store_load("night", &why);
    require(night, "the night is there");
    explained(waivers_read(path, &night->waivers, &why), &why);
    summary_destroy(store_report("merged", night, true, &why));
}

static const struct {
    const char *name, *path;
    void (*read)(const char *path);
    bool opens_paths;
} readers[] = {{"hex", "case/prog_0.hex", read_case, false},
               {"assembly", "case/prog_0.s", read_case, false},
               {"host-writes", "case/poke_0.txt", read_case, false},
               {"timing", "case/timing_0.txt", read_case, false},
               {"case", "case/case.json", read_case, false},
               {"log", "events.txt", read_log, false},
               {"trace", "input.trace", read_trace, false},
               {"trace-body", "input.trace", read_trace_body, false},
               {"binding", "binding.json", read_binding, true},
               {"mutants", "mutants.json", read_mutants, false},
               {"list", "files.f", read_sources, true},
               {"verilog", "npu.sv", read_verilog, true},
               {"plan", "plan.json", read_plan, false},
               {"night", "night/night.json", read_night, false},
               {"waivers", "waivers.json", read_waivers, false}};

// No input may lead a reader out of this directory, or have a model's code loaded.
static bool stays_inside(const uint8_t *data, size_t size) {
    static const char *const ways_out[] = {"/", "..", "$", "\\u", "reference"};
    for (size_t i = 0; i < COUNT_OF(ways_out); i++)
        if (memmem(data, size, ways_out[i], strlen(ways_out[i])))
            return false;
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    size_t i = 0;
    while (i < COUNT_OF(readers) && strcmp(readers[i].name, text_or_empty(getenv("READER"))) != 0)
        i++;
    require(i < COUNT_OF(readers), "READER names a reader");
    if (readers[i].opens_paths && !stays_inside(data, size))
        return 0;
    FILE *file = fopen(readers[i].path, "we");
    require(file && fwrite(data, 1, size, file) == size && fclose(file) == 0, "it is written");
    readers[i].read(readers[i].path);
    return 0;
}
