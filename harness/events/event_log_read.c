// Splits a log into lines and checks what holds between them.
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <zlib.h>

#include "harness/events/event_syntax.h"
#include "harness/support/numbers.h"
#include "harness/support/text_file.h"

// The second bounds a line, and also the blank lines and comments of a gzip bomb.
enum { CHUNK_BYTES = 64 << 10, MOST_BYTES_PER_EVENT = 1 << 20 };

typedef struct {
    const char *name;
    const isa *set;
    unsigned slice_count;
    event_sink sink;
    void *context;
    failure *why;

    byte_buffer line, values;
    uint64_t lines_done, bytes_since_event;
    event last; // An `end` waits here until the rest of the file has proved sound.
    bool has_header, is_stopped;
} log_reader;

static bool read_header(log_reader *reader, const char *line) {
    uint64_t version;
    if (strncasecmp(line, EVENT_LOG_TITLE, strlen(EVENT_LOG_TITLE)) != 0 ||
        !parse_number(line + strlen(EVENT_LOG_TITLE), &version))
        return fail(reader->why, "not an event log, whose first line is '%s%d'", EVENT_LOG_TITLE,
                    EVENT_LOG_VERSION);
    reader->has_header = true;
    return version == EVENT_LOG_VERSION ||
           fail(reader->why, "the log has version %" PRIu64 ", but this lockstep reads version %d",
                version, EVENT_LOG_VERSION);
}

static bool read_event(log_reader *reader, char *line) {
    if (reader->last.kind == EVENT_END)
        return fail(reader->why, "there is text after 'end'");
    event next;
    if (!event_parse(line, reader->set, reader->slice_count, &next, &reader->values, reader->why))
        return false;
    if (next.cycle < reader->last.cycle)
        return fail(reader->why,
                    "cycle %" PRIu64 " follows cycle %" PRIu64 "; cycles never decrease",
                    next.cycle, reader->last.cycle);
    reader->last = next;
    reader->bytes_since_event = 0;
    return true;
}

static char *take_trimmed_line(byte_buffer *line) {
    while (line->size && strchr(" \t\r\n", line->bytes[line->size - 1]))
        line->size--;
    buffer_append(line, "", 1);
    line->size = 0;
    char *text = skip_byte_order_mark((char *)line->bytes);
    return text + strspn(text, " \t");
}

// A line that the file cuts short may parse as another event, so only an `end` is believed.
static bool read_line(log_reader *reader, bool is_whole) {
    char *line = take_trimmed_line(&reader->line);
    if (!*line || (reader->has_header && *line == '#'))
        return true;
    if (!reader->has_header)
        return read_header(reader, line);
    if (!read_event(reader, line))
        return !is_whole && reader->last.kind != EVENT_END;
    if (is_whole && reader->last.kind != EVENT_END)
        reader->is_stopped = !reader->sink(reader->context, &reader->last);
    return true;
}

static bool fail_at_line(const log_reader *reader) {
    return fail(reader->why, "%s:%" PRIu64 ": %s", reader->name, reader->lines_done + 1,
                reader->why->message);
}

static bool add_to_line(log_reader *reader, const uint8_t *bytes, size_t size) {
    reader->bytes_since_event += size;
    if (reader->bytes_since_event > MOST_BYTES_PER_EVENT)
        return fail(reader->why, "past the limit of %d bytes from one event to the next",
                    MOST_BYTES_PER_EVENT);
    if (memchr(bytes, 0, size))
        return fail(reader->why, "holds a NUL byte, so it is not a text event log");
    buffer_append(&reader->line, bytes, size);
    return true;
}

static bool read_chunk(log_reader *reader, const uint8_t *bytes, size_t size) {
    for (size_t done = 0, part; done < size && !reader->is_stopped; done += part) {
        const uint8_t *newline = memchr(bytes + done, '\n', size - done);
        part = (newline ? (size_t)(newline + 1 - bytes) : size) - done;
        if (!add_to_line(reader, bytes + done, part) || (newline && !read_line(reader, true)))
            return fail_at_line(reader);
        reader->lines_done += newline != NULL;
    }
    return true;
}

static bool read_last_line(log_reader *reader) {
    if (reader->is_stopped)
        return true;
    if (!read_line(reader, false))
        return fail_at_line(reader);
    if (reader->last.kind == EVENT_END)
        reader->sink(reader->context, &reader->last);
    return reader->has_header || fail(reader->why, "%s: the event log is empty", reader->name);
}

static bool read_stream(log_reader *reader, gzFile file) {
    uint8_t chunk[CHUNK_BYTES];
    for (int size; !reader->is_stopped && (size = gzread(file, chunk, sizeof chunk)) > 0;)
        if (!read_chunk(reader, chunk, (size_t)size))
            return false;
    int status;
    const char *message = gzerror(file, &status); // It starts with the path.
    if (status == Z_OK)
        return read_last_line(reader);
    bool is_cut_off = status == Z_BUF_ERROR;
    return is_cut_off ||
           fail(reader->why, "%s%s", message, status == Z_DATA_ERROR ? "; it is damaged" : "");
}

static bool release(log_reader *reader, bool is_good) {
    buffer_free(&reader->line);
    buffer_free(&reader->values);
    return is_good;
}

bool event_log_read(const char *path, const isa *set, unsigned slice_count, event_sink sink,
                    void *context, failure *why) {
    gzFile file = gzopen(path, "rbe");
    if (!file)
        return fail(why, "%s: %s", path, strerror(errno));
    log_reader reader = {path, set, slice_count, sink, context, .why = why};
    bool is_good = read_stream(&reader, file);
    gzclose(file);
    return release(&reader, is_good);
}

bool event_log_parse(const char *name, const byte_buffer *text, const isa *set,
                     unsigned slice_count, event_sink sink, void *context, failure *why) {
    log_reader reader = {name, set, slice_count, sink, context, .why = why};
    return release(&reader,
                   read_chunk(&reader, text->bytes, text->size) && read_last_line(&reader));
}
