#include "harness/run/testbench.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "harness/case/case_files.h"
#include "harness/support/files.h"

enum { MOST_HOST_WRITES = 64, MOST_HOST_WRITES_ON_BOARD = 4096 };

static uint64_t parameter_of(const test_case *source, const design_binding *binding,
                             const char *name, uint64_t absent) {
    string_list settings = {0};
    uint64_t value = absent;
    parameters_evaluate(&binding->parameters, source->isa, &source->config, &settings,
                        &(failure){0});
    for (size_t i = 0; i < settings.count; i++)
        if (starts_with(settings.items[i], name) && settings.items[i][strlen(name)] == '=')
            value = strtoull(settings.items[i] + strlen(name) + 1, NULL, 10);
    strings_free(&settings);
    return value;
}

static bool fits_testbench(const test_case *source, const design_binding *binding, failure *why) {
    size_t most =
        parameter_of(source, binding, "AXI", 0) ? MOST_HOST_WRITES_ON_BOARD : MOST_HOST_WRITES;
    if (source->run_count > 1)
        return fail(why, "%s: the case has %zu runs, but this design's testbench takes one",
                    source->name, source->run_count);
    for (unsigned slice = 0; slice < source->slice_count; slice++)
        if (source->slices[slice].host_write_count > most)
            return fail(why,
                        "%s: slice %u has %zu host writes, but this design's testbench takes %zu",
                        source->name, slice, source->slices[slice].host_write_count, most);
    return true;
}

// The words from `first` up are outside the testbench's array, and it reads them from a list.
static bool write_high_dram(const sparse_memory *dram, uint64_t first, const char *path,
                            failure *why) {
    FILE *file = fopen(path, "we");
    uint64_t page = first * sizeof(uint32_t) / SPARSE_PAGE_BYTES * SPARSE_PAGE_BYTES;
    for (; file && sparse_memory_next_page(dram, &page); page += SPARSE_PAGE_BYTES) {
        uint32_t words[SPARSE_PAGE_BYTES / sizeof(uint32_t)];
        sparse_memory_read(dram, page, words, sizeof words);
        for (uint64_t k = 0, word = page / sizeof *words; k < COUNT_OF(words); k++, word++)
            if (words[k] && word >= first)
                fprintf(file, "%" PRIx64 " %" PRIx32 "\n", word, words[k]);
    }
    return (file && (ferror(file) | fclose(file)) == 0) ||
           fail(why, "%s: %s", path, strerror(errno));
}

static bool write_case(const test_case *source, const design_binding *binding,
                       const char *directory, failure *why) {
    uint64_t words = config_get(source->isa, &source->config, "DRAM_BYTES", 0) / sizeof(uint32_t);
    uint64_t dense_words = parameter_of(source, binding, "DRAM_WORDS", words);
    bool is_written = case_write(source, directory, PROGRAM_AS_HEX, why);
    for (unsigned slice = 0; is_written && dense_words < words && slice < source->slice_count;
         slice++) {
        char *path = format_string("%s/dram_hi_%u.txt", directory, slice);
        is_written = write_high_dram(source->slices[slice].dram, dense_words, path, why);
        free(path);
    }
    return is_written;
}

bool testbench_prepare(testbench_run *bench, const test_case *source, const design_binding *binding,
                       const char *directory, failure *why) {
    if (!fits_testbench(source, binding, why))
        return false;
    *bench = (testbench_run){.directory = directory ? copy_string(directory)
                                                    : directory_create_temporary(why),
                             .is_temporary = !directory};
    if (!bench->directory)
        return false;
    if (write_case(source, binding, bench->directory, why) &&
        ((bench->printed = tmpfile()) || fail(why, "a temporary file: %s", strerror(errno))))
        return true;
    testbench_clean_up(bench);
    return false;
}

void testbench_read_ending(const testbench_run *bench, run_result *result) {
    static const char prefix[] = "RESULT cycles=";
    char *line = NULL;
    size_t capacity = 0;
    rewind(bench->printed);
    while (getline(&line, &capacity, bench->printed) > 0) {
        if (!starts_with(line, prefix))
            continue;
        bool halted = strstr(line, " halted=1") && !strstr(line, " error=1");
        result->cycles = strtoull(line + strlen(prefix), NULL, 10);
        result->verdict = halted ? VERDICT_PASS : VERDICT_INCOMPLETE;
        free(result->message);
        result->message = halted ? NULL : copy_string("the design did not halt cleanly");
    }
    free(line);
}

void testbench_pass_on(const testbench_run *bench, bool is_whole, int output) {
    char *line = NULL;
    size_t capacity = 0;
    rewind(bench->printed);
    while (getline(&line, &capacity, bench->printed) > 0)
        if (is_whole || strstr(line, "%Warning") || strstr(line, "%Error"))
            dprintf(output, "%s", line);
    free(line);
}

void testbench_clean_up(testbench_run *bench) {
    if (bench->printed)
        fclose(bench->printed);
    if (bench->is_temporary)
        directory_remove(bench->directory);
    free(bench->directory);
}
