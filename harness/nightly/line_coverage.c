#include "harness/nightly/line_coverage.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harness/support/json_fields.h"
#include "harness/support/numbers.h"
#include "harness/support/text_file.h"
#include "sim/support/alloc.h"

enum { MOST_LINES = 1 << 22, MOST_SOURCE_BYTES = 1 << 26 };
enum { LINE_NO_POINT, LINE_HIT, LINE_UNCOUNTED, LINE_MISSED }; // Of two, the later stands.

static void mark(json_t *total, const char *file, const char *point, bool hit) {
    if (!has_field(total, file))
        json_object_set_new(total, file, json_object());
    json_t *points = json_object_get(total, file);
    if (hit || !has_field(points, point))
        json_object_set_new(points, point, json_boolean(hit));
}

// A record's fields are each \1 NAME \2 VALUE.
static char *record_field(const char *record, char name) {
    const char *found = strstr(record, (char[]){'\1', name, '\2', 0});
    const char *value = found ? found + 3 : "";
    return format_string("%.*s", (int)strcspn(value, "\1"), value);
}

// A record is: C 'FIELDS' COUNT
static void read_record(char *record, const json_t *known, json_t *added) {
    char *closing_quote = strrchr(record, '\'');
    if (record[0] != 'C' || !closing_quote)
        return;
    *closing_quote = 0;
    bool hit = strtoull(closing_quote + 1, NULL, 10) > 0;
    char *file = record_field(record, 'f'), *span = record_field(record, 'S'),
         *line = record_field(record, 'l'), *column = record_field(record, 'n'),
         *kind = record_field(record, 'o');
    char *point = format_string("%s %s:%s %s", *span ? span : line, line, column, kind);
    const json_t *before = json_object_get(json_object_get(known, file), point);
    if (!before || (hit && json_is_false(before)))
        mark(added, file, point, hit);
    char *texts[] = {file, span, line, column, kind, point};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        free(texts[i]);
}

json_t *line_coverage_read(const char *path, const json_t *known) {
    json_t *added = json_object();
    FILE *file = fopen(path, "re");
    if (!file)
        return added;
    char *record = NULL;
    for (size_t capacity = 0; getline(&record, &capacity, file) > 0;)
        read_record(record, known, added);
    free(record);
    fclose(file);
    return added;
}

void line_coverage_drop_files(json_t *part, const json_t *paths) {
    const char *file;
    json_t *points;
    void *next;
    json_object_foreach_safe(part, next, file, points) {
        bool is_listed = false;
        for (size_t i = 0; i < json_array_size(paths); i++)
            is_listed |=
                !strcmp(basename(file), basename(json_string_value(json_array_get(paths, i))));
        if (is_listed)
            json_object_del(part, file);
    }
}

void line_coverage_merge(json_t *total, const json_t *part) {
    const char *file, *point;
    json_t *points, *hit;
    json_object_foreach((json_t *)part, file, points) {
        json_object_foreach(points, point, hit) {
            mark(total, file, point, json_is_true(hit));
        }
    }
}

// A point's name starts with its lines, such as 10-12,15.
static void mark_lines(byte_buffer *lines, const char *point, uint8_t state) {
    char *next = (char *)point;
    do {
        unsigned long first = strtoul(next + (*next == ','), &next, 10);
        unsigned long last = *next == '-' ? strtoul(next + 1, &next, 10) : first;
        for (unsigned long line = first; line <= last && last < MOST_LINES; line++) {
            while (lines->size <= line)
                *(uint8_t *)buffer_extend(lines, 1) = LINE_NO_POINT;
            lines->bytes[line] = (uint8_t)larger(lines->bytes[line], state);
        }
    } while (*next == ',');
}

// Appends a byte for each line: whether it has a `return` statement.
static bool note_return(void *context, char *line, failure *why) {
    (void)why;
    char *comment = strstr(line, "//");
    if (comment)
        *comment = 0;
    *(uint8_t *)buffer_extend(context, 1) = strstr(line, " return ") || strstr(line, " return;");
    return true;
}

// Verilator puts a block's counter at its end, where a `return` never arrives.
static uint8_t unhit_state(const byte_buffer *returns, const char *point) {
    const char *last = point + strcspn(point, " ");
    while (last > point && isdigit((unsigned char)last[-1]))
        last--;
    unsigned long index = strtoul(last, NULL, 10) - 1;
    return index < returns->size && returns->bytes[index] ? LINE_UNCOUNTED : LINE_MISSED;
}

static json_t *file_summary(const char *file, json_t *points) {
    byte_buffer lines = {0}, returns = {0};
    text_file_read_lines(file, MOST_SOURCE_BYTES, note_return, &returns, &(failure){0});
    const char *point;
    json_t *was_hit, *holes = json_array();
    json_object_foreach(points, point, was_hit) {
        mark_lines(&lines, point, json_is_true(was_hit) ? LINE_HIT : unhit_state(&returns, point));
    }
    json_int_t hit = 0, uncounted = 0;
    for (size_t line = 0; line < lines.size; line++) {
        hit += lines.bytes[line] == LINE_HIT;
        uncounted += lines.bytes[line] == LINE_UNCOUNTED;
        if (lines.bytes[line] == LINE_MISSED)
            json_array_append_new(holes, json_integer((json_int_t)line));
    }
    buffer_free(&lines);
    buffer_free(&returns);
    return json_pack("{s:s, s:I, s:I, s:I, s:o}", "file", file, "lines",
                     hit + (json_int_t)json_array_size(holes), "hit", hit, "uncounted", uncounted,
                     "holes", holes);
}

json_t *line_coverage_summary(const json_t *total) {
    if (!json_object_size(total))
        return json_null();
    json_t *names = sorted_keys(total), *files = json_array();
    uint64_t lines = 0, hit = 0;
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *name = json_string_value(json_array_get(names, i));
        json_t *file = file_summary(name, json_object_get(total, name));
        lines += get_number(file, "lines");
        hit += get_number(file, "hit");
        json_array_append_new(files, file);
    }
    json_decref(names);
    return json_pack("{s:I, s:I, s:o}", "lines", (json_int_t)lines, "hit", (json_int_t)hit, "files",
                     files);
}
