#include "harness/case/case.h"

#include <stdlib.h>
#include <string.h>

#include "harness/include/lockstep_stimulus.h"
#include "harness/support/numbers.h"
#include "sim/support/alloc.h"

test_case *case_create(const isa *set, const isa_config *config, const char *name) {
    test_case *created = allocate_zeroed(1, sizeof *created);
    created->isa = set;
    created->config = *config;
    created->name = copy_string(name);
    created->slice_count = (unsigned)config_get(set, config, "S", 1);
    for (unsigned slice = 0; slice < created->slice_count; slice++)
        created->slices[slice].dram = sparse_memory_create(NULL);
    case_add_run(created);
    return created;
}

test_case *case_copy_without_dram(const test_case *source) {
    test_case *copy = case_create(source->isa, &source->config, source->name);
    port_timing_copy(&copy->timing, &source->timing);
    copy->runs[0] = source->runs[0];
    for (size_t run = 1; run < source->run_count; run++)
        *case_add_run(copy) = source->runs[run];
    for (unsigned slice = 0; slice < source->slice_count; slice++) {
        const case_slice *from = &source->slices[slice];
        case_append_words(copy, slice, from->words, from->word_count);
        for (size_t i = 0; i < from->host_write_count; i++)
            case_add_host_write(copy, slice, from->host_writes[i]);
    }
    return copy;
}

void case_copy_dram(test_case *target, const test_case *source, unsigned slice, uint64_t address,
                    uint64_t count) {
    sparse_memory *to = target->slices[slice].dram;
    for (uint64_t done = 0, part; done < count; done += part, address += part) {
        part = smaller(count - done, SPARSE_PAGE_BYTES - address % SPARSE_PAGE_BYTES);
        const uint8_t *bytes = sparse_memory_view(source->slices[slice].dram, address);
        if (memcmp(bytes, sparse_memory_view(to, address), part) != 0)
            sparse_memory_write(to, address, bytes, part);
    }
}

test_case *case_copy(const test_case *source) {
    test_case *copy = case_copy_without_dram(source);
    for (unsigned slice = 0; slice < source->slice_count; slice++) {
        const case_slice *from = &source->slices[slice];
        for (uint64_t at = 0; sparse_memory_next_page(from->dram, &at); at += SPARSE_PAGE_BYTES)
            sparse_memory_write(copy->slices[slice].dram, at, sparse_memory_view(from->dram, at),
                                SPARSE_PAGE_BYTES);
    }
    return copy;
}

void case_destroy(test_case *source) {
    if (!source)
        return;
    for (unsigned slice = 0; slice < source->slice_count; slice++) {
        free(source->slices[slice].words);
        free(source->slices[slice].host_writes);
        sparse_memory_destroy(source->slices[slice].dram);
    }
    port_timing_free(&source->timing);
    free(source->runs);
    free(source->name);
    free(source);
}

void case_append_words(test_case *source, unsigned slice, const uint32_t *words, size_t count) {
    if (!count)
        return;
    case_slice *to = &source->slices[slice];
    to->words = reserve_array(to->words, &to->word_capacity, to->word_count + count, sizeof *words);
    memcpy(to->words + to->word_count, words, count * sizeof *words);
    to->word_count += count;
}

void case_add_host_write(test_case *source, unsigned slice, lockstep_host_write write) {
    case_slice *to = &source->slices[slice];
    to->host_writes = reserve_array(to->host_writes, &to->host_write_capacity,
                                    to->host_write_count + 1, sizeof write);
    to->host_writes[to->host_write_count++] = write;
}

case_run *case_add_run(test_case *source) {
    source->runs = reserve_array(source->runs, &source->run_capacity, source->run_count + 1,
                                 sizeof *source->runs);
    case_run *run = &source->runs[source->run_count++];
    *run = (case_run){0};
    for (unsigned slice = 0; slice < source->slice_count; slice++)
        run->first_word[slice] = source->slices[slice].word_count;
    return run;
}

const uint32_t *case_program(const test_case *source, size_t run, unsigned slice,
                             size_t *word_count) {
    size_t first = source->runs[run].first_word[slice];
    size_t end = run + 1 < source->run_count ? source->runs[run + 1].first_word[slice]
                                             : source->slices[slice].word_count;
    *word_count = end - first;
    return *word_count ? source->slices[slice].words + first : NULL;
}

bool case_change_model(test_case *source, const isa *set, failure *why) {
    const isa *old = source->isa;
    if (set == old)
        return true;
    if (!isa_choose(old->base ? old->base->name : old->name, set, why))
        return false;
    isa_config config = config_defaults(set);
    json_t *keys = config_to_json(old, &source->config);
    for (unsigned i = 0; i < old->config_key_count; i++)
        if (!config_has(set, old->config_keys[i].name) &&
            source->config.values[i] == old->config_keys[i].default_value)
            json_object_del(keys, old->config_keys[i].name);
    bool is_good = config_apply_json(set, &config, keys, why) && isa_resolve_config(&config, why);
    json_decref(keys);
    if (!is_good)
        return false;
    if (set->instruction_words != old->instruction_words ||
        config_get(set, &config, "S", 1) != source->slice_count)
        return fail(why,
                    "the two models of '%s' differ in their instructions' length or their slices",
                    set->name);
    source->isa = set;
    source->config = config;
    return true;
}

const lockstep_config *lockstep_case_config(const lockstep_case *source) {
    return &source->config;
}

unsigned lockstep_case_slices(const lockstep_case *source) {
    return source->slice_count;
}

size_t lockstep_case_runs(const lockstep_case *source) {
    return source->run_count;
}

const uint32_t *lockstep_case_program(const lockstep_case *source, size_t run, unsigned slice,
                                      size_t *word_count) {
    return case_program(source, run, slice, word_count);
}

const uint32_t *lockstep_case_arguments(const lockstep_case *source, size_t run) {
    return source->runs[run].arguments;
}

const sparse_memory *lockstep_case_dram(const lockstep_case *source, unsigned slice) {
    return source->slices[slice].dram;
}

void lockstep_case_append(lockstep_case *target, unsigned slice, const uint32_t *words,
                          size_t count) {
    case_append_words(target, slice, words, count);
}

void lockstep_case_add_run(lockstep_case *target) {
    case_add_run(target);
}

void lockstep_case_set_argument(lockstep_case *target, unsigned number, uint32_t value) {
    if (number < CASE_ARGUMENTS)
        target->runs[target->run_count - 1].arguments[number] = value;
}

void lockstep_case_fill_dram(lockstep_case *target, unsigned slice, uint64_t address,
                             const void *bytes, size_t size) {
    sparse_memory_write(target->slices[slice].dram, address, bytes, size);
}

void lockstep_case_add_host_write(lockstep_case *target, unsigned slice,
                                  lockstep_host_write write) {
    case_add_host_write(target, slice, write);
}

bool lockstep_case_set_timing(lockstep_case *target, const char *profile) {
    for (timing_profile each = TIMING_MIXED; each < TIMING_PER_CYCLE; each++)
        if (strcmp(timing_profile_names[each], profile) == 0) {
            target->timing.profile = target->isa->is_streamed ? each : TIMING_MIXED;
            return true;
        }
    return false;
}
