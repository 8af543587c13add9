#include "harness/trace/envelope.h"

#include <inttypes.h>
#include <string.h>

// The high byte and the line endings show a transfer in text mode.
static const uint8_t magic[8] = {0x89, 'L', 'S', 'T', '\r', '\n', 0x1a, '\n'};

enum { VERSION_AT = 8, SIZE_AT = 12, BODY_AT = 20, CHECKSUM_BYTES = 4 };

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "a trace's numbers are little-endian");

static bool is_within_limit(uint64_t body_bytes, failure *why) {
    return body_bytes <= ENVELOPE_MOST_BYTES ||
           fail(why, "%" PRIu64 " bytes uncompressed is past the limit of %llu", body_bytes,
                ENVELOPE_MOST_BYTES);
}

void envelope_create(envelope *out, uint32_t version) {
    *out = (envelope){0};
    if (deflateInit(&out->stream, Z_DEFAULT_COMPRESSION) != Z_OK)
        out_of_memory();
    buffer_append(&out->file, magic, sizeof magic);
    buffer_append(&out->file, &version, sizeof version);
    buffer_extend(&out->file, sizeof out->body_bytes);
}

static void compress_pending(envelope *out, int flush) {
    enum { STEP_BYTES = 64 << 10 };
    do {
        out->stream.next_out = buffer_extend(&out->file, STEP_BYTES);
        out->stream.avail_out = STEP_BYTES;
        deflate(&out->stream, flush);
        out->file.size -= out->stream.avail_out;
    } while (!out->stream.avail_out);
}

void envelope_put(envelope *out, const void *bytes, size_t size) {
    out->body_bytes += size;
    if (out->body_bytes > ENVELOPE_MOST_BYTES)
        return;
    out->stream.next_in = bytes;
    out->stream.avail_in = (uInt)size;
    compress_pending(out, Z_NO_FLUSH);
}

bool envelope_seal(envelope *out, byte_buffer *file, failure *why) {
    compress_pending(out, Z_FINISH);
    deflateEnd(&out->stream);
    *file = out->file;
    memcpy(file->bytes + SIZE_AT, &out->body_bytes, sizeof out->body_bytes);
    uint32_t checksum = (uint32_t)crc32_z(0, file->bytes, file->size);
    buffer_append(file, &checksum, sizeof checksum);
    return is_within_limit(out->body_bytes, why);
}

static bool check_outside(const byte_buffer *file, failure *why) {
    if (!file->size)
        return fail(why, "is empty, not a trace");
    if (memcmp(file->bytes, magic, file->size < sizeof magic ? file->size : sizeof magic) != 0)
        return fail(why, "is not a lockstep trace, or its first bytes are damaged");
    if (file->size < BODY_AT + CHECKSUM_BYTES)
        return fail(why, "the trace is truncated");
    uint32_t version, checksum;
    memcpy(&version, file->bytes + VERSION_AT, sizeof version);
    memcpy(&checksum, file->bytes + file->size - CHECKSUM_BYTES, sizeof checksum);
    bool is_intact = checksum == crc32_z(0, file->bytes, file->size - CHECKSUM_BYTES);
    if (version < TRACE_FIRST_VERSION || version > TRACE_TIMED_VERSION)
        return fail(why,
                    "the trace has version %" PRIu32 ", but this lockstep reads up to version %d; "
                    "it is %sfrom a newer release",
                    version, TRACE_TIMED_VERSION, is_intact ? "" : "damaged, or ");
    return is_intact || fail(why, "the trace is damaged or truncated: its checksum is wrong");
}

bool envelope_open(envelope *in, const byte_buffer *file, failure *why) {
    *in = (envelope){0};
    if (!check_outside(file, why))
        return false;
    memcpy(&in->body_bytes, file->bytes + SIZE_AT, sizeof in->body_bytes);
    if (!is_within_limit(in->body_bytes, why))
        return false;
    in->stream.next_in = file->bytes + BODY_AT;
    in->stream.avail_in = (uInt)(file->size - BODY_AT - CHECKSUM_BYTES);
    if (inflateInit(&in->stream) != Z_OK)
        out_of_memory();
    return true;
}

bool envelope_take(envelope *in, void *bytes, size_t size, failure *why) {
    if (size > in->body_bytes - in->stream.total_out)
        return fail(why, "its body ends early");
    in->stream.next_out = bytes;
    in->stream.avail_out = (uInt)size;
    if (size)
        inflate(&in->stream, Z_NO_FLUSH);
    return !in->stream.avail_out || fail(why, "its body does not decompress");
}

bool envelope_is_used_up(envelope *in, failure *why) {
    uint8_t extra;
    in->stream.next_out = &extra;
    in->stream.avail_out = sizeof extra;
    int status = inflate(&in->stream, Z_FINISH);
    in->stream.next_out = NULL;
    return (status == Z_STREAM_END && in->stream.avail_out && !in->stream.avail_in &&
            in->stream.total_out == in->body_bytes) ||
           fail(why, "its body does not end where it should");
}

void envelope_close(envelope *in) {
    inflateEnd(&in->stream);
}
