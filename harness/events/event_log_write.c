#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <zlib.h>

#include "harness/events/event_syntax.h"
#include "harness/support/numbers.h"

enum { MOST_VALUES_A_LINE = 4096, MOST_TEXT_BYTES = 4096 };

struct event_log_writer {
    gzFile file;
    char *path;
    const isa *set;
    byte_buffer text;
    int error_number;
};

static void append_bytes(byte_buffer *text, const uint8_t *bytes, size_t count) {
    static const char digits[] = "0123456789abcdef";
    char *at = buffer_extend(text, 1 + 2 * count);
    *at++ = ' ';
    for (size_t i = 0; i < count; i++) {
        *at++ = digits[bytes[i] >> 4];
        *at++ = digits[bytes[i] & 15];
    }
}

static void append_words(byte_buffer *text, const uint8_t *words, size_t size, size_t count) {
    for (size_t word = 0; word < count; word++) {
        uint8_t high_first[sizeof(uint64_t)];
        for (size_t i = 0; i < size; i++)
            high_first[size - 1 - i] = words[word * size + i];
        append_bytes(text, high_first, size);
    }
}

static void append_values(byte_buffer *text, const isa_space *space, const event *next) {
    const uint8_t *values = next->data;
    int64_t number;
    switch (spelling_of(space)) {
    case SPELL_BYTES:
        append_bytes(text, values, next->count);
        break;
    case SPELL_WORDS:
        append_words(text, values, space->element_bytes, next->count);
        break;
    case SPELL_DECIMAL:
        memcpy(&number, values, sizeof number);
        buffer_print(text, " %" PRId64, number);
        break;
    case SPELL_SCALE:
        append_words(text, values, sizeof(uint32_t), 1);
        append_bytes(text, values + sizeof(uint32_t), space->element_bytes - sizeof(uint32_t));
    }
}

static void append_other_unit(byte_buffer *text, const isa *set, unsigned unit) {
    if (!is_plain_unit_name(set->unit_names[unit])) {
        buffer_print(text, " @%u", unit);
        return;
    }
    buffer_append(text, " ", 1);
    for (const char *at = set->unit_names[unit]; *at; at++)
        *(char *)buffer_extend(text, 1) = (char)tolower((unsigned char)*at);
}

static void append_elements(byte_buffer *text, const isa *set, const event *next) {
    const isa_space *space = &set->spaces[next->space];
    bool has_owner = next->kind == EVENT_WRITE || next->kind == EVENT_MATCHED;
    buffer_print(text, " %s", space->event_name);
    if (has_owner && space->owner != OWNER_FIXED_UNIT)
        buffer_print(text, " %" PRIu64, space->owner == OWNER_UNIT ? next->unit : next->index);
    if (space->has_rows)
        buffer_print(text, " %" PRIu64 " %" PRIu32, next->address >> 32, (uint32_t)next->address);
    else
        buffer_print(text, " %" PRIu64, next->address);
    if (next->kind == EVENT_MATCHED)
        buffer_print(text, " %" PRIu32, next->count);
    else
        append_values(text, space, next);
    if (has_owner && space->owner == OWNER_FIXED_UNIT && next->unit != space->fixed_unit)
        append_other_unit(text, set, next->unit);
}

static void append_observed_spaces(byte_buffer *text, const isa *set, const event *next) {
    buffer_print(text, " %" PRIu32, next->count);
    for (unsigned space = 0; space < set->space_count; space++)
        if (next->address >> space & 1)
            buffer_print(text, " %s", set->spaces[space].event_name);
}

static void append_quoted_text(byte_buffer *text, const uint8_t *message, size_t length) {
    if (!length)
        return;
    buffer_print(text, " \"");
    for (size_t i = 0; i < smaller(length, MOST_TEXT_BYTES); i++)
        *(uint8_t *)buffer_extend(text, 1) = iscntrl(message[i]) ? ' ' : message[i];
    buffer_print(text, "\"");
}

static void append_operands(byte_buffer *text, const isa *set, const event *next) {
    switch (next->kind) {
    case EVENT_ISSUE:
        buffer_print(text, " %" PRIu64 " %" PRIu32, next->index, next->pc);
        append_words(text, next->data, sizeof(uint32_t), set->instruction_words);
        break;
    case EVENT_START:
        buffer_print(text, " %" PRIu64 " %u", next->index, next->unit);
        break;
    case EVENT_DONE:
        buffer_print(text, " %" PRIu64, next->index);
        break;
    case EVENT_WRITE:
    case EVENT_LOAD:
    case EVENT_STORED:
    case EVENT_MATCHED:
        append_elements(text, set, next);
        break;
    case EVENT_HOST:
        buffer_print(text, " %" PRIu64, next->address);
        append_words(text, next->data, sizeof(uint32_t), 1);
        break;
    case EVENT_OBSERVE:
        append_observed_spaces(text, set, next);
        break;
    case EVENT_RESET:
        if (next->count)
            buffer_print(text, " %" PRIu64, next->index);
        break;
    case EVENT_BEAT:
        buffer_print(text, " %u %" PRIu32, next->unit, next->count);
        break;
    case EVENT_ERROR:
    case EVENT_END:
        append_quoted_text(text, next->data, next->count);
        break;
    default:
        break;
    }
}

static void append_line(byte_buffer *text, const isa *set, const event *next) {
    buffer_print(text, "%" PRIu64 " %u", next->cycle, next->slice);
    if (event_keywords[next->kind])
        buffer_print(text, " %s", event_keywords[next->kind]);
    append_operands(text, set, next);
    buffer_append(text, "\n", 1);
}

void event_log_append_header(byte_buffer *text) {
    buffer_print(text, "%s%d\n", EVENT_LOG_TITLE, EVENT_LOG_VERSION);
}

void event_log_append(byte_buffer *text, const isa *set, const event *next) {
    if (next->kind != EVENT_WRITE && next->kind != EVENT_LOAD && next->kind != EVENT_STORED) {
        append_line(text, set, next);
        return;
    }
    const isa_space *space = &set->spaces[next->space];
    uint32_t most = takes_one_value_a_line(space) ? 1 : MOST_VALUES_A_LINE;
    event part = *next;
    for (uint32_t done = 0; done < next->count; done += part.count) {
        part.count = (uint32_t)smaller(next->count - done, most);
        part.address = next->address + done;
        part.data = (const uint8_t *)next->data + (size_t)done * space->element_bytes;
        append_line(text, set, &part);
    }
}

static void write_text(event_log_writer *writer) {
    if (!writer->error_number && writer->text.size &&
        !gzfwrite(writer->text.bytes, 1, writer->text.size, writer->file))
        writer->error_number = errno ? errno : EIO;
    writer->text.size = 0;
}

event_log_writer *event_log_open(const char *path, const isa *set, failure *why) {
    const char *suffix = strrchr(path, '.');
    gzFile file = gzopen(path, suffix && strcasecmp(suffix, ".gz") == 0 ? "wb1e" : "wbTe");
    if (!file) {
        fail(why, "%s: %s", path, strerror(errno));
        return NULL;
    }
    event_log_writer *writer = allocate_zeroed(1, sizeof *writer);
    *writer = (event_log_writer){.file = file, .path = copy_string(path), .set = set};
    event_log_append_header(&writer->text);
    return writer;
}

void event_log_write(event_log_writer *writer, const event *next) {
    enum { BATCH_BYTES = 64 << 10 };
    event_log_append(&writer->text, writer->set, next);
    if (writer->text.size >= BATCH_BYTES)
        write_text(writer);
}

bool event_log_close(event_log_writer *writer, failure *why) {
    write_text(writer);
    if (gzclose(writer->file) != Z_OK && !writer->error_number)
        writer->error_number = errno ? errno : EIO;
    bool written =
        !writer->error_number || fail(why, "%s: %s", writer->path, strerror(writer->error_number));
    buffer_free(&writer->text);
    free(writer->path);
    free(writer);
    return written;
}
