#include "harness/nightly/line_coverage.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "harness/support/json_fields.h"
#include "harness/support/numbers.h"
#include "harness/support/text_file.h"
#include "sim/support/alloc.h"

enum { MOST_LINES = 1 << 22, MOST_SOURCE_BYTES = 1 << 26 };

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

void line_coverage_drop_files(json_t *part, const string_list *paths) {
    const char *file;
    json_t *points;
    void *next;
    json_object_foreach_safe(part, next, file, points) {
        bool is_listed = false;
        for (size_t i = 0; i < paths->count; i++)
            is_listed |= !strcmp(basename(file), basename(paths->items[i]));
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

static bool keep_line(void *source, char *line, failure *why) {
    (void)why;
    strings_add(source, line);
    return true;
}

// Verilator puts a block's counter at its end, where a `return` never arrives.
static uint8_t unhit_state(const string_list *source, const char *point) {
    const char *last = point + strcspn(point, " ");
    while (last > point && isdigit((unsigned char)last[-1]))
        last--;
    unsigned long index = strtoul(last, NULL, 10) - 1;
    const char *line = index < source->count ? source->items[index] : "",
               *comment = strstr(line, "//");
    size_t length = comment ? (size_t)(comment - line) : strlen(line);
    return memmem(line, length, " return ", 8) || memmem(line, length, " return;", 8)
               ? LINE_UNCOUNTED
               : LINE_MISSED;
}

static file_coverage cover_file(const char *path, json_t *points) {
    file_coverage file = {.path = copy_string(path)};
    text_file_read_lines(path, MOST_SOURCE_BYTES, keep_line, &file.source, &(failure){0});
    const char *point;
    json_t *was_hit;
    json_object_foreach(points, point, was_hit) {
        mark_lines(&file.states, point,
                   json_is_true(was_hit) ? LINE_HIT : unhit_state(&file.source, point));
    }
    for (size_t line = 0; line < file.states.size; line++) {
        uint8_t state = file.states.bytes[line];
        file.hit += state == LINE_HIT;
        file.lines += state == LINE_HIT || state == LINE_MISSED;
        file.uncounted += state == LINE_UNCOUNTED;
    }
    return file;
}

line_report line_report_create(const json_t *total) {
    json_t *paths = sorted_keys(total);
    line_report report = {.file_count = json_array_size(paths)};
    report.files = allocate_zeroed(report.file_count, sizeof *report.files);
    for (size_t i = 0; i < report.file_count; i++) {
        const char *path = json_string_value(json_array_get(paths, i));
        report.files[i] = cover_file(path, json_object_get(total, path));
        report.lines += report.files[i].lines;
        report.hit += report.files[i].hit;
    }
    json_decref(paths);
    return report;
}

void line_report_free(line_report *report) {
    for (size_t i = 0; i < report->file_count; i++) {
        free(report->files[i].path);
        buffer_free(&report->files[i].states);
        strings_free(&report->files[i].source);
    }
    free(report->files);
}

json_t *line_report_to_json(const line_report *report) {
    if (!report->file_count)
        return json_null();
    json_t *files = json_array();
    for (const file_coverage *file = report->files; file < report->files + report->file_count;
         file++) {
        json_t *holes = json_array();
        for (size_t line = 0; line < file->states.size; line++)
            if (file->states.bytes[line] == LINE_MISSED)
                json_array_append_new(holes, json_integer((json_int_t)line));
        json_array_append_new(files,
                              json_pack("{s:s, s:I, s:I, s:I, s:o}", "file", file->path, "lines",
                                        (json_int_t)file->lines, "hit", (json_int_t)file->hit,
                                        "uncounted", (json_int_t)file->uncounted, "holes", holes));
    }
    return json_pack("{s:I, s:I, s:o}", "lines", (json_int_t)report->lines, "hit",
                     (json_int_t)report->hit, "files", files);
}

void line_report_print_lcov(const line_report *report, FILE *out) {
    for (const file_coverage *file = report->files; file < report->files + report->file_count;
         file++) {
        fprintf(out, "TN:\nSF:%s\n", file->path);
        for (size_t line = 1; line < file->states.size; line++)
            if (file->states.bytes[line] == LINE_HIT || file->states.bytes[line] == LINE_MISSED)
                fprintf(out, "DA:%zu,%d\n", line, file->states.bytes[line] == LINE_HIT);
        fprintf(out, "LF:%" PRIu64 "\nLH:%" PRIu64 "\nend_of_record\n", file->lines, file->hit);
    }
}
