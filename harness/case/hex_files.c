// Programs and host writes, which are both hex numbers in the syntax of $readmemh.
#include <inttypes.h>
#include <string.h>

#include "harness/case/case_limits.h"
#include "harness/case/slice_files.h"
#include "harness/support/bytes.h"
#include "harness/support/files.h"
#include "harness/support/text_file.h"

#define BLANKS " \t\f\v"

typedef struct {
    test_case *source;
    unsigned slice;
    bool in_comment;
    size_t next_word;
} hex_reader;

static void blank_out_comments(hex_reader *reader, char *line) {
    for (char *at = line; *at; at++) {
        if (at[0] == (reader->in_comment ? '*' : '/') &&
            at[1] == (reader->in_comment ? '/' : '*')) {
            reader->in_comment = !reader->in_comment;
            *at++ = ' ';
            *at = ' ';
        } else if (reader->in_comment) {
            *at = ' ';
        } else if (at[0] == '#' || (at[0] == '/' && at[1] == '/')) {
            *at = 0;
            return;
        }
    }
}

static bool parse_hex(const char *token, unsigned bits, uint64_t *value, failure *why) {
    const char *at = token[0] == '0' && (token[1] | 0x20) == 'x' ? token + 2 : token;
    bool has_digit = false;
    for (*value = 0; *at == '_' || hex_digit_value(*at) >= 0; at++) {
        if (*at == '_')
            continue;
        if (*value >> (bits - 4))
            return fail(why, "'%.80s' does not fit in %u bits", token, bits);
        *value = *value << 4 | (unsigned)hex_digit_value(*at);
        has_digit = true;
    }
    return (has_digit && !*at) || fail(why, "'%.80s' is not a hex number", token);
}

static bool read_hex_file(hex_reader *reader, const char *path, line_reader read_line,
                          failure *why) {
    return text_file_read_lines(path, CASE_MOST_TEXT_BYTES, read_line, reader, why) &&
           (!reader->in_comment || fail(why, "%s: a /* comment is never closed", path));
}

// Grows the program by whole instructions of zeros until it holds `word`.
static bool reach_word(const hex_reader *reader, size_t word, failure *why) {
    static const uint32_t zeros[ISA_MAX_WORDS];
    const case_slice *slice = &reader->source->slices[reader->slice];
    if (word >= slice->word_count &&
        !case_accepts_words(reader->source, word + 1 - slice->word_count, why))
        return false;
    while (word >= slice->word_count)
        case_append_words(reader->source, reader->slice, zeros,
                          reader->source->isa->instruction_words);
    return true;
}

static bool read_program_line(void *context, char *line, failure *why) {
    hex_reader *reader = context;
    blank_out_comments(reader, line);
    for (char *rest, *token = strtok_r(line, BLANKS, &rest); token;
         token = strtok_r(NULL, BLANKS, &rest)) {
        uint64_t value;
        if (!parse_hex(token + (*token == '@'), 32, &value, why))
            return false;
        if (*token == '@')
            reader->next_word = value;
        else if (reach_word(reader, reader->next_word, why))
            reader->source->slices[reader->slice].words[reader->next_word++] = (uint32_t)value;
        else
            return false;
    }
    return true;
}

bool program_hex_read(test_case *source, unsigned slice, const char *path, failure *why) {
    return read_hex_file(&(hex_reader){.source = source, .slice = slice}, path, read_program_line,
                         why);
}

bool program_hex_write(const test_case *source, unsigned slice, const char *path, failure *why) {
    const case_slice *from = &source->slices[slice];
    byte_buffer text = {0};
    for (size_t i = 0; i < from->word_count; i++)
        buffer_print(&text, "%08" PRIx32 "\n", from->words[i]);
    return file_replace_with_buffer(path, &text, why);
}

static bool read_host_write_line(void *context, char *line, failure *why) {
    enum { CYCLE, WORD_ADDRESS, VALUE, FIELDS };
    hex_reader *reader = context;
    blank_out_comments(reader, line);
    uint64_t fields[FIELDS];
    char *rest, *token = strtok_r(line, BLANKS, &rest);
    size_t count = 0;
    for (; token && count < FIELDS; token = strtok_r(NULL, BLANKS, &rest), count++)
        if (!parse_hex(token, count == CYCLE ? 64 : 32, &fields[count], why))
            return false;
    if (!count)
        return true;
    if (token || count < FIELDS)
        return fail(why, "expected three hex numbers: cycle, word address, value");
    lockstep_host_write write = {fields[CYCLE], fields[WORD_ADDRESS] * sizeof write.value,
                                 (uint32_t)fields[VALUE]};
    if (!case_accepts_host_write(reader->source, write, why))
        return false;
    case_add_host_write(reader->source, reader->slice, write);
    return true;
}

bool host_writes_read(test_case *source, unsigned slice, const char *path, failure *why) {
    return read_hex_file(&(hex_reader){.source = source, .slice = slice}, path,
                         read_host_write_line, why);
}

bool host_writes_write(const test_case *source, unsigned slice, const char *path, failure *why) {
    const case_slice *from = &source->slices[slice];
    byte_buffer text = {0};
    for (size_t i = 0; i < from->host_write_count; i++) {
        const lockstep_host_write *write = &from->host_writes[i];
        buffer_print(&text, "%" PRIx64 " %" PRIx64 " %08" PRIx32 "\n", write->cycle,
                     write->address / sizeof write->value, write->value);
    }
    return !text.size || file_replace_with_buffer(path, &text, why);
}
