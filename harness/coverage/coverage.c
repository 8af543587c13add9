// Hits are {"otpu": {"catalog": checksum, "hit": digits, "reachable": digits}, ...}, where each
// hex digit stands for four bins.
#include "harness/coverage/coverage.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "harness/coverage/bins.h"
#include "harness/support/json_fields.h"
#include "sim/support/alloc.h"

static const char hex_digits[] = "0123456789abcdef";

struct coverage_collector {
    bin_set hits;
    checker_observer sampler;
};

static uLong add_to_checksum(uLong checksum, const char *text) {
    return crc32_z(checksum, (const Bytef *)text, strlen(text) + 1);
}

// Positions mean nothing across releases whose bins differ.
static uint64_t catalog_checksum(const bin_catalog *catalog) {
    uLong checksum = 0;
    for (unsigned i = 0; i < catalog->family_count; i++) {
        const bin_family *family = &catalog->families[i];
        checksum = add_to_checksum(checksum, family->prefix);
        for (unsigned axis = 0; axis < BIN_MAX_AXES; axis++)
            for (unsigned label = 0; label < family->axes[axis].count; label++)
                checksum = add_to_checksum(checksum, family->axes[axis].labels[label]);
    }
    return checksum;
}

static void read_members(bin_set *set, const json_t *hits, const char *field) {
    const json_t *entry = json_object_get(hits, set->catalog->isa->name);
    const char *digits = get_text(entry, field);
    size_t length = (set->size + 3) / 4;
    if (get_number(entry, "catalog") != catalog_checksum(set->catalog) ||
        strspn(digits, hex_digits) != length)
        return;
    for (unsigned position = 0; position < set->size; position++)
        if ((strchr(hex_digits, digits[position / 4]) - hex_digits) >> position % 4 & 1)
            set->members[position] = true;
}

// Also adds to `set` what the field held.
static void add_members(json_t *hits, const char *field, bin_set *set) {
    if (!memchr(set->members, true, set->size))
        return;
    read_members(set, hits, field);
    char *digits = allocate_zeroed(set->size / 4 + 2, 1);
    for (unsigned position = 0; position < set->size; position += 4) {
        unsigned value = 0;
        for (unsigned bit = 0; bit < 4 && position + bit < set->size; bit++)
            value |= (unsigned)set->members[position + bit] << bit;
        digits[position / 4] = hex_digits[value];
    }
    const char *name = set->catalog->isa->name;
    uint64_t checksum = catalog_checksum(set->catalog);
    if (get_number(json_object_get(hits, name), "catalog") != checksum)
        json_object_set_new(hits, name, json_pack("{sI}", "catalog", (json_int_t)checksum));
    set_text(json_object_get(hits, name), field, digits);
    free(digits);
}

static void on_event(void *context, const event *next) {
    const checker_observer *sampler = &((coverage_collector *)context)->sampler;
    sampler->on_event(sampler->context, next);
}

static void on_execute(void *context, const machine *model, unsigned slice,
                       const instruction *next) {
    const checker_observer *sampler = &((coverage_collector *)context)->sampler;
    sampler->on_execute(sampler->context, model, slice, next);
}

static void on_retire(void *context, const timed_instruction *retired) {
    const checker_observer *sampler = &((coverage_collector *)context)->sampler;
    sampler->on_retire(sampler->context, retired);
}

static void on_result(void *context, json_t *result) {
    json_t *hits = json_object();
    add_members(hits, "hit", &((coverage_collector *)context)->hits);
    json_object_set_new(result, "coverage", hits);
}

coverage_collector *coverage_create(const isa *set, const isa_config *config) {
    coverage_collector *collector = allocate_zeroed(1, sizeof *collector);
    collector->hits = bin_set_create(bin_catalog_for(set));
    collector->sampler = collector->hits.catalog->create_sampler(config, &collector->hits);
    return collector;
}

checker_observer coverage_observer(coverage_collector *collector) {
    return (checker_observer){.on_event = collector->sampler.on_event ? on_event : NULL,
                              .on_execute = collector->sampler.on_execute ? on_execute : NULL,
                              .on_retire = on_retire,
                              .on_result = on_result,
                              .context = collector};
}

void coverage_destroy(coverage_collector *collector) {
    if (!collector)
        return;
    collector->hits.catalog->destroy_sampler(collector->sampler.context);
    bin_set_free(&collector->hits);
    free(collector);
}

void coverage_merge(json_t *total, const json_t *hits) {
    static const char *const fields[] = {"hit", "reachable"};
    for (size_t i = 0; bin_catalog_at(i); i++)
        for (size_t field = 0; field < COUNT_OF(fields); field++) {
            bin_set set = bin_set_create(bin_catalog_at(i));
            read_members(&set, hits, fields[field]);
            add_members(total, fields[field], &set);
            bin_set_free(&set);
        }
}

void coverage_expect(json_t *total, const isa *set, const isa_config *config) {
    bin_set reachable = bin_set_create(bin_catalog_for(set));
    bin_set_add_reachable(&reachable, config);
    add_members(total, "reachable", &reachable);
    bin_set_free(&reachable);
}

// Families of one group are neighbours, so it is either the last or new.
static json_t *group_for(json_t *groups, const char *isa_name, const char *name) {
    json_t *last = json_array_get(groups, json_array_size(groups) - 1);
    if (!strcmp(get_text(last, "isa"), isa_name) && !strcmp(get_text(last, "name"), name))
        return last;
    json_t *group = json_pack("{sssssisis[]s[]}", "isa", isa_name, "name", name, "reachable", 0,
                              "hit", 0, "covered", "holes");
    json_array_append_new(groups, group);
    return group;
}

static void count_bin(json_t *counts, bool is_hit) {
    set_number(counts, "reachable", get_number(counts, "reachable") + 1);
    set_number(counts, "hit", get_number(counts, "hit") + is_hit);
}

static void summarize_catalog(json_t *summary, const json_t *total, const bin_catalog *catalog) {
    bin_set hit = bin_set_create(catalog), reachable = bin_set_create(catalog);
    read_members(&hit, total, "hit");
    read_members(&reachable, total, "reachable");
    for (unsigned position = 0; position < reachable.size; position++) {
        if (!reachable.members[position])
            continue;
        bin each = bin_set_bin(&reachable, position);
        char name[BIN_NAME_BYTES];
        bin_name(catalog, &each, name);
        json_t *group = group_for(json_object_get(summary, "groups"), catalog->isa->name,
                                  catalog->families[each.family].group);
        bool is_hit = hit.members[position];
        json_array_append_new(json_object_get(group, is_hit ? "covered" : "holes"),
                              json_string(name));
        count_bin(group, is_hit);
        count_bin(summary, is_hit);
    }
    bin_set_free(&hit);
    bin_set_free(&reachable);
}

json_t *coverage_summary(const json_t *total) {
    json_t *summary = json_pack("{sisis[]}", "reachable", 0, "hit", 0, "groups");
    for (size_t i = 0; bin_catalog_at(i); i++)
        summarize_catalog(summary, total, bin_catalog_at(i));
    return summary;
}

json_t *coverage_holes(const json_t *summary, const isa *set) {
    json_t *holes = json_array();
    const json_t *groups = json_object_get(summary, "groups");
    for (size_t i = 0; i < json_array_size(groups); i++) {
        const json_t *group = json_array_get(groups, i);
        if (!strcmp(get_text(group, "isa"), set->name))
            json_array_extend(holes, json_object_get(group, "holes"));
    }
    return holes;
}
