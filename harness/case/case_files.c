#include "harness/case/case_files.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "harness/case/case_json.h"
#include "harness/case/case_limits.h"
#include "harness/case/slice_files.h"
#include "harness/support/files.h"
#include "harness/support/text_file.h"

static bool timing_read(test_case *source, unsigned slice, const char *path, failure *why) {
    if (slice || !source->isa->is_streamed)
        return fail(why, "%s: %s takes no instructions at a port", path, source->isa->name);
    source->timing.profile = TIMING_PINNED;
    return text_file_read_lines(path, CASE_MOST_TEXT_BYTES, port_timing_read_line, source, why);
}

static bool timing_write(const test_case *source, unsigned slice, const char *path, failure *why) {
    if (slice || source->timing.profile != TIMING_PINNED)
        return true;
    byte_buffer text = {0};
    case_print_timing(source, &text);
    return file_replace_with_buffer(path, &text, why);
}

typedef enum { HEX_FILE, TEXT_FILE, TIMING_FILE, DRAM_FILE, POKE_FILE, FILE_KINDS } file_kind;

static const struct {
    const char *prefix, *suffix;
    bool (*read)(test_case *source, unsigned slice, const char *path, failure *why);
    bool (*write)(const test_case *source, unsigned slice, const char *path, failure *why);
} kinds[FILE_KINDS] = {
    [HEX_FILE] = {"prog_", ".hex", program_hex_read, program_hex_write},
    [TEXT_FILE] = {"prog_", ".s", program_text_read, program_text_write},
    [TIMING_FILE] = {"timing_", ".txt", timing_read, timing_write},
    [DRAM_FILE] = {"dram_", ".bin", dram_image_read, dram_image_write},
    [POKE_FILE] = {"poke_", ".txt", host_writes_read, host_writes_write},
};

static const char json_name[] = "case.json";

// What a directory holds.
typedef struct {
    const char *directory;
    bool has_json, has_other_files, has[ISA_MAX_SLICES][FILE_KINDS];
} listing;

static char *path_of(const listing *files, unsigned slice, file_kind kind) {
    return format_string("%s/%s%u%s", files->directory, kinds[kind].prefix, slice,
                         kinds[kind].suffix);
}

// A name that is nearly ours would otherwise be ignored, and the case silently be another.
static bool is_spelled(const char *name, const char *proper, failure *why) {
    return strcmp(name, proper) == 0 || fail(why, "must be named %s", proper);
}

static bool list_file(listing *files, const char *name, failure *why) {
    if (strcasecmp(name, json_name) == 0)
        return files->has_json = is_spelled(name, json_name, why);
    for (file_kind kind = 0; kind < FILE_KINDS; kind++) {
        size_t length = strlen(kinds[kind].prefix) - 1; // Without its underscore.
        if (strncasecmp(name, kinds[kind].prefix, length) != 0)
            continue;
        length += strspn(name + length, "_-. ");
        if (!isdigit((unsigned char)name[length]))
            continue;
        char *suffix, proper[32];
        unsigned long slice = strtoul(name + length, &suffix, 10);
        if (strcasecmp(suffix, kinds[kind].suffix) != 0)
            continue;
        if (slice >= ISA_MAX_SLICES)
            return fail(why, "no configuration has more than %d slices", ISA_MAX_SLICES);
        snprintf(proper, sizeof proper, "%s%lu%s", kinds[kind].prefix, slice, kinds[kind].suffix);
        return files->has[slice][kind] = is_spelled(name, proper, why);
    }
    files->has_other_files |= *name != '.';
    return true;
}

static bool list_directory(const char *directory, listing *files, failure *why) {
    *files = (listing){.directory = directory};
    DIR *stream = opendir(directory);
    if (!stream)
        return fail(why, "%s: %s", directory,
                    errno == ENOTDIR ? "is a file, but a case is a directory" : strerror(errno));
    bool is_good = true;
    for (const struct dirent *entry; is_good && (entry = readdir(stream));)
        is_good = list_file(files, entry->d_name, why) ||
                  fail(why, "%s/%s: %s", directory, entry->d_name, why->message);
    closedir(stream);
    return is_good;
}

static bool check_slice_files(const test_case *source, const listing *files, unsigned slice,
                              failure *why) {
    const bool *has = files->has[slice];
    for (file_kind kind = 0; kind < FILE_KINDS; kind++) {
        const char *prefix = kinds[kind].prefix, *suffix = kinds[kind].suffix;
        if (has[kind] && slice >= source->slice_count)
            return fail(why,
                        "%s/%s%u%s: there is no slice %u, since S is %u; set S in case.json or "
                        "with --set",
                        files->directory, prefix, slice, suffix, slice, source->slice_count);
        if (has[kind] && kind >= DRAM_FILE && !case_dram_bytes(source))
            return fail(why, "%s/%s%u%s: %s has no DRAM", files->directory, prefix, slice, suffix,
                        source->isa->name);
    }
    if (slice >= source->slice_count || has[HEX_FILE] != has[TEXT_FILE])
        return true;
    return has[HEX_FILE]
               ? fail(why, "%s: has both prog_%u.hex and prog_%u.s; remove one", files->directory,
                      slice, slice)
               : fail(why, "%s: has no prog_%u.hex or prog_%u.s", files->directory, slice, slice);
}

static bool read_slice_file(test_case *source, const listing *files, unsigned slice, file_kind kind,
                            failure *why) {
    char *path = path_of(files, slice, kind);
    bool is_good = kinds[kind].read(source, slice, path, why) &&
                   (source->slices[slice].word_count || fail(why, "%s: has no instruction", path));
    free(path);
    return is_good;
}

static bool read_slices(test_case *source, const listing *files, failure *why) {
    for (unsigned slice = 0; slice < ISA_MAX_SLICES; slice++)
        if (!check_slice_files(source, files, slice, why))
            return false;
    for (unsigned slice = 0; slice < source->slice_count; slice++)
        for (file_kind kind = 0; kind < FILE_KINDS; kind++)
            if (files->has[slice][kind] && !read_slice_file(source, files, slice, kind, why))
                return false;
    return source->timing.profile != TIMING_PINNED || files->has[0][TIMING_FILE] ||
           fail(why, "%s: its timing is \"pinned\", but it has no timing_0.txt", files->directory);
}

// Errors in `description` are blamed on `origin`.
static test_case *read_described(const listing *files, const json_t *description,
                                 const char *origin, config_overrides overrides, failure *why) {
    test_case *source = case_from_json(description, overrides, files->directory, why);
    if (source && !read_slices(source, files, why)) {
        case_destroy(source);
        return NULL;
    }
    if (source && case_add_runs_from_json(source, description, why))
        return source;
    fail(why, "%s: %s", origin, why->message);
    case_destroy(source);
    return NULL;
}

test_case *case_read(const char *directory, config_overrides overrides, failure *why) {
    listing files;
    if (!list_directory(directory, &files, why))
        return NULL;
    if (!files.has_json)
        return read_described(&files, NULL, directory, overrides, why);
    char *path = format_string("%s/%s", directory, json_name);
    json_t *description = text_file_read_object(path, CASE_MOST_JSON_BYTES, why);
    test_case *source =
        description ? read_described(&files, description, path, overrides, why) : NULL;
    json_decref(description);
    free(path);
    return source;
}

static bool remove_slice_files(const listing *files, failure *why) {
    bool is_good = true;
    for (unsigned slice = 0; slice < ISA_MAX_SLICES; slice++) {
        for (file_kind kind = 0; is_good && kind < FILE_KINDS; kind++) {
            char *path = path_of(files, slice, kind);
            if (files->has[slice][kind] && unlink(path) != 0)
                is_good = fail(why, "%s: %s", path, strerror(errno));
            free(path);
        }
    }
    return is_good;
}

static bool write_description(const test_case *source, const char *directory, failure *why) {
    char *path = format_string("%s/%s", directory, json_name);
    json_t *description = case_to_json(source);
    char *dump = json_dumps(description, JSON_INDENT(2));
    byte_buffer text = {0};
    buffer_print(&text, "%s\n", dump);
    bool written = file_replace_with_buffer(path, &text, why);
    free(dump);
    json_decref(description);
    free(path);
    return written;
}

static bool write_kind(const test_case *source, const listing *files, file_kind kind,
                       failure *why) {
    bool written = true;
    for (unsigned slice = 0; written && slice < source->slice_count; slice++) {
        char *path = path_of(files, slice, kind);
        written = kinds[kind].write(source, slice, path, why);
        free(path);
    }
    return written;
}

bool case_write(const test_case *source, const char *directory, program_form form, failure *why) {
    listing files;
    if (!directory_create(directory, why) || !list_directory(directory, &files, why))
        return false;
    if (files.has_other_files && !files.has_json && !files.has[0][HEX_FILE] &&
        !files.has[0][TEXT_FILE])
        return fail(why, "%s: is neither empty nor a case; name a new directory", directory);
    // Programs go last, so that a write that fails leaves nothing that reads as a whole case.
    return remove_slice_files(&files, why) && write_description(source, directory, why) &&
           write_kind(source, &files, TIMING_FILE, why) &&
           write_kind(source, &files, DRAM_FILE, why) &&
           write_kind(source, &files, POKE_FILE, why) &&
           write_kind(source, &files, form == PROGRAM_AS_HEX ? HEX_FILE : TEXT_FILE, why);
}
