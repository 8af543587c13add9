#include "harness/debug/black_box/search.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness/support/text_file.h"

enum { LONGEST_HEX_FILE = 1 << 30 };

typedef struct {
    const test_case *source;
    const machine *model;
    const element_map *unsettled;
    state_difference *found;
    unsigned slice;
    uint64_t next_word;
} comparison;

static void compare_element(const comparison *self, unsigned space, uint64_t address,
                            uint64_t expected, uint64_t actual) {
    state_difference *found = self->found;
    if (expected == actual || element_map_get(self->unsettled, self->slice, space, address) ||
        found->differing++)
        return;
    found->slice = self->slice;
    found->space = space;
    found->address = address;
    found->expected = expected;
    found->actual = actual;
}

// As $writememh writes them: a word a line, perhaps with comments and addresses.
static bool compare_hex_line(void *context, char *line, failure *why) {
    comparison *self = context;
    const isa *set = self->source->isa;
    unsigned space = set->scratchpad_space;
    line += strspn(line, " \t");
    if (!*line || *line == '/')
        return true;
    char *digits = line + (*line == '@'), *end;
    uint64_t number = strtoull(digits, &end, 16);
    uint32_t expected;
    if (end == digits || end[strspn(end, " \t")])
        return fail(why, "not a word in hex");
    if (*line == '@') {
        self->next_word = number;
        return true;
    }
    if (!machine_read(self->model, self->slice, space, self->next_word, 1, &expected))
        return fail(why, "more words than the configuration has");
    self->found->compared[space]++;
    compare_element(self, space, self->next_word++, expected, number);
    return true;
}

static bool compare_scratchpad(comparison *self, const char *path, failure *why) {
    const isa *set = self->source->isa;
    uint32_t word;
    if (!text_file_read_lines(path, LONGEST_HEX_FILE, compare_hex_line, self, why))
        return false;
    if (machine_read(self->model, self->slice, set->scratchpad_space, self->next_word, 1, &word))
        return fail(why, "%s: it ends after %" PRIu64 " words", path, self->next_word);
    return true;
}

// The next page that the model or the file holds anything in; the holes of a file read as zero.
static bool next_page(const sparse_memory *dram, int file, uint64_t *address) {
    off_t data = lseek(file, (off_t)*address, SEEK_DATA);
    uint64_t in_file =
        data < 0 ? UINT64_MAX : (uint64_t)data / SPARSE_PAGE_BYTES * SPARSE_PAGE_BYTES;
    *address = sparse_memory_next_page(dram, address) ? smaller(*address, in_file) : in_file;
    return *address != UINT64_MAX;
}

static bool compare_pages(const comparison *self, int file, const char *path, failure *why) {
    const isa *set = self->source->isa;
    const sparse_memory *dram = machine_dram(self->model, self->slice);
    uint64_t size = config_get(set, &self->source->config, "DRAM_BYTES", 0);
    if (lseek(file, 0, SEEK_END) < (off_t)size)
        return fail(why, "%s: it is shorter than the %" PRIu64 " bytes of DRAM", path, size);
    for (uint64_t at = 0; at < size && next_page(dram, file, &at) && at < size;
         at += SPARSE_PAGE_BYTES) {
        uint8_t actual[SPARSE_PAGE_BYTES];
        size_t count = smaller(size - at, sizeof actual);
        if (pread(file, actual, count, (off_t)at) != (ssize_t)count)
            return fail(why, "%s: it could not be read", path);
        const uint8_t *expected = sparse_memory_view(dram, at);
        for (size_t i = memcmp(expected, actual, count) != 0 ? 0 : count; i < count; i++)
            compare_element(self, set->host_space, at + i, expected[i], actual[i]);
    }
    self->found->compared[set->host_space] += size;
    return true;
}

static bool compare_dram(const comparison *self, const char *path, failure *why) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return fail(why, "%s: %s", path, strerror(errno));
    bool is_read = compare_pages(self, file, path, why);
    close(file);
    return is_read;
}

bool final_state_compare(const test_case *source, const machine *model, const char *directory,
                         const element_map *unsettled, state_difference *found, failure *why) {
    *found = (state_difference){0};
    bool is_read = true;
    for (unsigned slice = 0; slice < source->slice_count && is_read; slice++) {
        comparison self = {source, model, unsettled, found, slice, 0};
        char *scratchpad =
            format_string("%s/%s_%u.hex", directory,
                          source->isa->spaces[source->isa->scratchpad_space].event_name, slice);
        char *dram = format_string("%s/dram_out_%u.bin", directory, slice);
        is_read = compare_scratchpad(&self, scratchpad, why) && compare_dram(&self, dram, why);
        free(scratchpad);
        free(dram);
    }
    return is_read;
}
