#include "harness/trace/recording.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "harness/blame/history.h"
#include "harness/checker/inputs.h"
#include "harness/support/files.h"
#include "harness/support/json_fields.h"
#include "harness/support/numbers.h"
#include "harness/trace/trace.h"
#include "harness/trace/window.h"

// A case below this size is kept whole; a larger one loses what the run cannot have needed.
enum { WHOLE_CASE_BYTES = 512 * 1024, STREAM_LOOKAHEAD = 1024, STEPS_PAST_DIVERGENCE = 4000000 };

char *recording_default_path(const char *name) {
    enum { LONGEST_NAME = 160 };
    char *safe = copy_string(name + strlen(name) - smaller(strlen(name), LONGEST_NAME));
    char *end = safe;
    for (const char *at = safe; *at; at++) {
        if (isalnum((unsigned char)*at) || *at == '_')
            *end++ = *at;
        else if (end > safe && end[-1] != '-')
            *end++ = '-';
    }
    end -= end > safe && end[-1] == '-';
    *end = 0;
    char *path = format_string("traces/out/%s.trace", *safe ? safe : "run");
    free(safe);
    return path;
}

static uint64_t dram_size(const test_case *source) {
    uint64_t size = 0;
    for (unsigned slice = 0; slice < source->slice_count; slice++)
        for (uint64_t at = 0; sparse_memory_next_page(source->slices[slice].dram, &at);
             at += SPARSE_PAGE_BYTES)
            size += SPARSE_PAGE_BYTES;
    return size;
}

typedef struct {
    const test_case *whole;
    test_case *trimmed;
} trimming;

static bool keep_reads(void *context, const model_step *step) {
    const trimming *cases = context;
    for (size_t i = 0; i < step->effects->read_count; i++) {
        const effects_region *read = &step->effects->reads[i];
        for (uint32_t row = 0; read->space == cases->whole->isa->host_space && row < read->rows;
             row++)
            case_copy_dram(cases->trimmed, cases->whole, step->slice,
                           read->address + row * read->stride, read->count);
    }
    return true;
}

// Keeps what the whole program reads, so that a replay on mended RTL still runs to its end.
static void keep_dram_in_use(trimming *cases, const trace *recorded) {
    const isa *set = cases->whole->isa;
    model_visitor visitor = {.after = keep_reads, .context = cases};
    for (unsigned slice = 0; slice < cases->whole->slice_count; slice++) {
        machine *model = machine_create(cases->whole);
        history_run(cases->whole, recorded->inputs, model, slice,
                    get_number(inputs_of_slice(recorded->inputs, slice), "executed"), &visitor);
        machine_destroy(model);
    }
    machine *model = machine_create(cases->whole);
    uint64_t limit = recorded->result->retired + STEPS_PAST_DIVERGENCE;
    model_run(cases->whole, model, &(model_run_options){.step_limit = limit, .visitor = visitor});
    machine_destroy(model);

    const rtl_divergence *divergence = recorded->result->divergence;
    const named_element *element = &divergence->element;
    if (element->space_id.given && element->space_id.value == set->host_space &&
        element->address.value <= UINT32_MAX)
        case_copy_dram(cases->trimmed, cases->whole, (unsigned)divergence->slice,
                       element->address.value / SPARSE_PAGE_BYTES * SPARSE_PAGE_BYTES,
                       SPARSE_PAGE_BYTES);
}

static void cut_stream(test_case *trimmed, uint64_t executed) {
    case_slice *slice = &trimmed->slices[0];
    slice->word_count =
        smaller(slice->word_count, (executed + STREAM_LOOKAHEAD) * trimmed->isa->instruction_words);
    while (trimmed->runs[trimmed->run_count - 1].first_word[0] > slice->word_count)
        trimmed->run_count--;
}

// NULL if the case is small enough as it is.
static test_case *trim_case(const test_case *source, const trace *recorded) {
    bool is_long_stream = source->isa->is_streamed &&
                          source->slices[0].word_count * sizeof(uint32_t) > WHOLE_CASE_BYTES;
    if (!is_long_stream && dram_size(source) <= WHOLE_CASE_BYTES)
        return NULL;
    trimming cases = {source, case_copy_without_dram(source)};
    if (is_long_stream)
        cut_stream(cases.trimmed, get_number(inputs_of_slice(recorded->inputs, 0), "executed"));
    if (source->isa->host_space != ISA_NO_SPACE)
        keep_dram_in_use(&cases, recorded);
    return cases.trimmed;
}

void recording_save(const checker *finished, const test_case *source, run_result *result,
                    const char *path) {
    trace recorded = {.result = result, .inputs = history_inputs(finished)};
    window_write(finished, &recorded.window);
    test_case *trimmed = trim_case(source, &recorded);
    recorded.source = trimmed ? trimmed : (test_case *)source;
    failure why;
    if (directory_create_for(path, &why) && trace_write(&recorded, path, &why))
        result_set_trace(result, path);
    else
        result_explain(result, "no trace was written: %s", why.message);
    case_destroy(trimmed);
    json_decref(recorded.inputs);
    buffer_free(&recorded.window);
}
