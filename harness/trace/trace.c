// The body of a trace. docs/reference/formats.md gives the byte layout.
#include "harness/trace/trace.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "harness/case/case_json.h"
#include "harness/case/case_limits.h"
#include "harness/support/bytes.h"
#include "harness/support/files.h"
#include "harness/support/json_fields.h"
#include "harness/trace/envelope.h"

enum { MOST_BLOCK_BYTES = 64 << 20 }; // Of the description, and of the window.
static const uint32_t no_more_pages = UINT32_MAX;

static bool is_block_size(size_t size, const char *what, failure *why) {
    return size <= MOST_BLOCK_BYTES ||
           fail(why, "its %s has %zu bytes, past the limit of %d", what, size, MOST_BLOCK_BYTES);
}

static void put_u32(envelope *out, size_t value) {
    envelope_put(out, &(uint32_t){(uint32_t)value}, sizeof(uint32_t));
}

static void put_block(envelope *out, const void *bytes, size_t size) {
    put_u32(out, size);
    envelope_put(out, bytes, size);
}

static void put_slice(envelope *out, const case_slice *slice) {
    put_u32(out, slice->word_count);
    envelope_put(out, slice->words, slice->word_count * sizeof *slice->words);
    put_u32(out, slice->host_write_count);
    for (size_t i = 0; i < slice->host_write_count; i++) {
        const lockstep_host_write *write = &slice->host_writes[i];
        envelope_put(out, &write->cycle, sizeof write->cycle);
        envelope_put(out, &write->address, sizeof write->address);
        put_u32(out, write->value);
    }
    for (uint64_t at = 0; sparse_memory_next_page(slice->dram, &at); at += SPARSE_PAGE_BYTES) {
        const uint8_t *page = sparse_memory_view(slice->dram, at);
        if (is_all_zero(page, SPARSE_PAGE_BYTES))
            continue;
        put_u32(out, at / SPARSE_PAGE_BYTES);
        envelope_put(out, page, SPARSE_PAGE_BYTES);
    }
    put_u32(out, no_more_pages);
}

static void put_timing(envelope *out, const test_case *source) {
    byte_buffer text = {0};
    case_print_timing(source, &text);
    put_block(out, text.bytes, text.size);
    buffer_free(&text);
}

static char *describe(const trace *recorded) {
    json_t *object =
        json_pack("{s:o, s:o, s:o, s:O?}", "name", text_to_json(recorded->source->name), "case",
                  case_to_json(recorded->source), "result", result_to_json(recorded->result),
                  "inputs", recorded->inputs);
    char *text = json_dumps(object, JSON_COMPACT);
    json_decref(object);
    if (!text)
        out_of_memory();
    return text;
}

static bool encode(const trace *recorded, const char *description, byte_buffer *file,
                   failure *why) {
    if (!is_block_size(strlen(description), "description", why) ||
        !is_block_size(recorded->window.size, "window", why) ||
        !case_accepts_words(recorded->source, 0, why))
        return false;
    envelope out;
    bool is_timed = recorded->source->timing.profile == TIMING_PINNED;
    envelope_create(&out, is_timed ? TRACE_TIMED_VERSION : TRACE_FIRST_VERSION);
    put_block(&out, description, strlen(description));
    for (unsigned slice = 0; slice < recorded->source->slice_count; slice++)
        put_slice(&out, &recorded->source->slices[slice]);
    if (is_timed)
        put_timing(&out, recorded->source);
    put_block(&out, recorded->window.bytes, recorded->window.size);
    return envelope_seal(&out, file, why);
}

bool trace_write(const trace *recorded, const char *path, failure *why) {
    char *description = describe(recorded);
    byte_buffer file = {0};
    bool written = encode(recorded, description, &file, why)
                       ? file_replace(path, file.bytes, file.size, why)
                       : fail(why, "%s: %s", path, why->message);
    buffer_free(&file);
    free(description);
    return written;
}

static bool take_block(envelope *in, const char *what, byte_buffer *block, failure *why) {
    uint32_t size;
    return envelope_take(in, &size, sizeof size, why) && is_block_size(size, what, why) &&
           envelope_take(in, buffer_extend(block, size), size, why);
}

static bool take_program(envelope *in, test_case *source, unsigned slice, failure *why) {
    uint32_t count, words[ISA_MAX_WORDS], width = source->isa->instruction_words;
    if (!envelope_take(in, &count, sizeof count, why) || !case_accepts_words(source, count, why))
        return false;
    if (count % width)
        return fail(why, "a program ends within an instruction");
    for (; count; count -= width) {
        if (!envelope_take(in, words, width * sizeof *words, why))
            return false;
        case_append_words(source, slice, words, width);
    }
    return true;
}

static bool take_host_writes(envelope *in, test_case *source, unsigned slice, failure *why) {
    uint32_t count;
    if (!envelope_take(in, &count, sizeof count, why))
        return false;
    for (lockstep_host_write write; count; count--) {
        if (!envelope_take(in, &write.cycle, sizeof write.cycle, why) ||
            !envelope_take(in, &write.address, sizeof write.address, why) ||
            !envelope_take(in, &write.value, sizeof write.value, why) ||
            !case_accepts_host_write(source, write, why))
            return false;
        case_add_host_write(source, slice, write);
    }
    return true;
}

static bool take_pages(envelope *in, test_case *source, unsigned slice, failure *why) {
    uint32_t number;
    for (uint64_t lowest = 0; envelope_take(in, &number, sizeof number, why); lowest = number + 1) {
        uint64_t address = (uint64_t)number * SPARSE_PAGE_BYTES;
        uint8_t page[SPARSE_PAGE_BYTES];
        if (number == no_more_pages)
            return true;
        if (number < lowest || address >= case_dram_bytes(source))
            return fail(why, "page %" PRIu32 " is out of order or outside DRAM", number);
        if (!envelope_take(in, page, sizeof page, why))
            return false;
        sparse_memory_write(source->slices[slice].dram, address, page, sizeof page);
    }
    return false;
}

static bool take_timing(envelope *in, const json_t *object, test_case *source, failure *why) {
    if (source->isa->is_streamed && !has_field(object, "timing"))
        source->timing.profile = TIMING_PER_CYCLE;
    uint32_t size;
    if (source->timing.profile != TIMING_PINNED)
        return true;
    if (!envelope_take(in, &size, sizeof size, why))
        return false;
    if (size > CASE_MOST_TEXT_BYTES)
        return fail(why, "its timing is past the limit of %d bytes", CASE_MOST_TEXT_BYTES);
    char *text = allocate_zeroed((size_t)size + 1, 1);
    bool is_good = envelope_take(in, text, size, why);
    for (char *rest = text; is_good && rest;)
        is_good = port_timing_read_line(source, strsep(&rest, "\n"), why);
    free(text);
    return is_good;
}

static bool take_case(envelope *in, const json_t *description, trace *recorded, failure *why) {
    const json_t *object = json_object_get(description, "case");
    if (!json_is_object(object))
        return fail(why, "its description has no case");
    test_case *source = recorded->source =
        case_from_json(object, (config_overrides){0}, get_text(description, "name"), why);
    for (unsigned slice = 0; source && slice < source->slice_count; slice++)
        if (!take_program(in, source, slice, why) || !take_host_writes(in, source, slice, why) ||
            !take_pages(in, source, slice, why))
            return false;
    return source && take_timing(in, object, source, why) &&
           case_add_runs_from_json(source, object, why);
}

static bool take_result(const json_t *description, trace *recorded, failure *why) {
    if (!(recorded->result = result_from_json(json_object_get(description, "result"), why)))
        return fail(why, "its result: %s", why->message);
    const rtl_divergence *found = recorded->result->divergence;
    return !found || found->slice < recorded->source->slice_count ||
           fail(why, "its divergence is on a slice that the case lacks");
}

static bool take_body(envelope *in, trace *recorded, failure *why) {
    byte_buffer text = {0};
    json_error_t error;
    json_t *description = NULL;
    if (take_block(in, "description", &text, why) &&
        !(description = json_loadb((char *)text.bytes, text.size, JSON_REJECT_DUPLICATES, &error)))
        fail(why, "its description is not JSON: %s", error.text);
    buffer_free(&text);
    recorded->inputs = json_incref(json_object_get(description, "inputs"));
    bool is_good = description && take_case(in, description, recorded, why) &&
                   take_result(description, recorded, why) &&
                   take_block(in, "window", &recorded->window, why) && envelope_is_used_up(in, why);
    json_decref(description);
    return is_good;
}

static bool decode(const byte_buffer *file, trace *recorded, failure *why) {
    envelope in;
    if (!envelope_open(&in, file, why))
        return false;
    bool is_good =
        take_body(&in, recorded, why) || fail(why, "the trace is malformed: %s", why->message);
    envelope_close(&in);
    return is_good;
}

bool trace_read(const char *path, trace *recorded, failure *why) {
    *recorded = (trace){0};
    byte_buffer file = {0};
    bool is_good = file_read(path, ENVELOPE_MOST_BYTES, &file, why) &&
                   (decode(&file, recorded, why) || fail(why, "%s: %s", path, why->message));
    buffer_free(&file);
    const rtl_divergence *shown = is_good ? recorded->result->divergence : NULL;
    if (shown) {
        optional_number space = shown->element.space_id;
        recorded->source->shows_divergence = true;
        recorded->source->divergent_spaces = space.given ? 1U << space.value % ISA_MAX_SPACES : 0;
    }
    if (!is_good)
        trace_free(recorded);
    return is_good;
}

void trace_free(trace *recorded) {
    case_destroy(recorded->source);
    result_free(recorded->result);
    json_decref(recorded->inputs);
    buffer_free(&recorded->window);
    *recorded = (trace){0};
}
