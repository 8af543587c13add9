// Text files as users save them: with or without a byte-order mark, and with any line ending.
#ifndef HARNESS_SUPPORT_TEXT_FILE_H
#define HARNESS_SUPPORT_TEXT_FILE_H

#include <jansson.h>

#include "harness/support/failure.h"
#include "sim/support/alloc.h"

// The text, which lies in `storage`. Free that even after a failure.
char *text_file_read(const char *path, size_t size_limit, byte_buffer *storage, failure *why);

// Gets a line without its ending, and may change it. On failure `why` needs only the cause.
typedef bool (*line_reader)(void *context, char *line, failure *why);

// Errors start with the file and the line.
bool text_file_read_lines(const char *path, size_t size_limit, line_reader read_line, void *context,
                          failure *why);
json_t *text_file_read_json(const char *path, size_t size_limit, failure *why);
json_t *text_file_read_object(const char *path, size_t size_limit, failure *why);

char *skip_byte_order_mark(char *text);

#endif
