// Programs in assembly, one instruction a line.
#include <ctype.h>
#include <string.h>

#include "harness/case/case_limits.h"
#include "harness/case/slice_files.h"
#include "harness/support/files.h"
#include "harness/support/text_file.h"

typedef struct {
    test_case *source;
    unsigned slice;
} text_reader;

static char *without_comment(char *line) {
    line[strcspn(line, "#;")] = 0;
    char *end = strstr(line, "//");
    if (!end)
        end = strchr(line, 0);
    while (end > line && isspace((unsigned char)end[-1]))
        end--;
    *end = 0;
    while (isspace((unsigned char)*line))
        line++;
    return line;
}

static bool read_instruction(void *context, char *line, failure *why) {
    const text_reader *reader = context;
    const isa *set = reader->source->isa;
    const char *text = without_comment(line);
    uint32_t words[ISA_MAX_WORDS] = {0};
    if (!*text)
        return true;
    if (!isa_assemble(set, text, words, why) ||
        !case_accepts_words(reader->source, set->instruction_words, why))
        return false;
    case_append_words(reader->source, reader->slice, words, set->instruction_words);
    return true;
}

bool program_text_read(test_case *source, unsigned slice, const char *path, failure *why) {
    return text_file_read_lines(path, CASE_MOST_TEXT_BYTES, read_instruction,
                                &(text_reader){source, slice}, why);
}

bool program_text_write(const test_case *source, unsigned slice, const char *path, failure *why) {
    const case_slice *from = &source->slices[slice];
    byte_buffer text = {0};
    for (size_t at = 0; at < from->word_count; at += source->isa->instruction_words) {
        char line[ISA_TEXT_BYTES];
        isa_disassemble(source->isa, from->words + at, line);
        buffer_print(&text, "%s\n", line);
    }
    return file_replace_with_buffer(path, &text, why);
}
