// Hits are {"otpu/CHECKSUM": {"hit": digits, "reachable": digits, "outline": [...]}, ...}, where
// each hex digit stands for four bins. Version 1 has {"otpu": {"catalog": CHECKSUM, ...}}, and no
// outline.
#include "harness/coverage/coverage.h"

#include <stdlib.h>
#include <string.h>

#include "harness/coverage/bins.h"
#include "harness/support/json_fields.h"
#include "sim/support/alloc.h"

static const char hex_digits[] = "0123456789abcdef";

struct coverage_collector {
    lockstep_hits hits;
    isa_config config;
    const lockstep_coverage *own;
    void *sampler;
    const lockstep_form *previous[ISA_MAX_SLICES];
};

static unsigned digit_value(char digit) {
    const char *found = strchr(hex_digits, digit);
    return found && digit ? (unsigned)(found - hex_digits) : 0;
}

static void merge_digits(json_t *entry, const char *field, const char *digits) {
    const char *earlier = get_text(entry, field);
    size_t length = strlen(digits), known = strlen(earlier);
    if (!length || (known && known != length))
        return;
    char *merged = allocate_zeroed(length + 1, 1);
    for (size_t i = 0; i < length; i++)
        merged[i] = hex_digits[digit_value(digits[i]) | (known ? digit_value(earlier[i]) : 0)];
    set_text(entry, field, merged);
    free(merged);
}

static json_t *entry_for(json_t *hits, const char *isa_name, uint64_t checksum) {
    char *key = format_string("%s/%08llx", isa_name, (unsigned long long)checksum);
    if (!json_is_object(json_object_get(hits, key)))
        json_object_set_new_nocheck(hits, key, json_object());
    json_t *entry = json_object_get(hits, key);
    free(key);
    return entry;
}

static json_t *add_members(json_t *hits, const char *field, const lockstep_hits *set) {
    const bin_catalog *catalog = set->catalog;
    char *digits = allocate_zeroed(catalog->size / 4 + 2, 1);
    for (unsigned position = 0; position < catalog->size; position += 4) {
        unsigned value = 0;
        for (unsigned bit = 0; bit < 4 && position + bit < catalog->size; bit++)
            value |= (unsigned)set->members[position + bit] << bit;
        digits[position / 4] = hex_digits[value];
    }
    json_t *entry = entry_for(hits, catalog->isa->name, catalog->checksum);
    merge_digits(entry, field, digits);
    free(digits);
    return entry;
}

static lockstep_hits no_hits(const isa *set) {
    const bin_catalog *catalog = bin_catalog_for(set);
    return (lockstep_hits){catalog, allocate_zeroed(catalog->size + 1, sizeof(bool))};
}

static void on_event(void *context, const event *next) {
    coverage_collector *self = context;
    if (next->kind != EVENT_BEGIN)
        return;
    self->previous[next->slice] = NULL;
    if (self->own->on_begin)
        self->own->on_begin(self->sampler, next->slice);
}

static void on_execute(void *context, const machine *model, unsigned slice,
                       const instruction *next) {
    const coverage_collector *self = context;
    self->own->on_execute(self->sampler, machine_handle(model, slice), next);
}

static void on_retire(void *context, const timed_instruction *retired) {
    coverage_collector *self = context;
    const uint32_t *words = retired->instruction.words;
    sample_table_bins(&self->hits, &self->config, self->previous[retired->slice], words);
    self->previous[retired->slice] = isa_form(self->hits.catalog->isa, words);
    if (self->own->on_retire)
        self->own->on_retire(self->sampler, &self->hits,
                             &(lockstep_retired){retired->slice, &retired->instruction,
                                                 &retired->effects, retired->unit,
                                                 retired->issue_cycle, retired->start_cycle,
                                                 retired->done_cycle});
}

json_t *coverage_hits(const coverage_collector *collector) {
    json_t *hits = json_object();
    add_members(hits, "hit", &collector->hits);
    return hits;
}

static void on_result(void *context, json_t *result) {
    json_object_set_new(result, "coverage", coverage_hits(context));
}

coverage_collector *coverage_create(const isa *set, const isa_config *config) {
    static const lockstep_coverage none = {0};
    coverage_collector *self = allocate_zeroed(1, sizeof *self);
    self->hits = no_hits(set);
    self->config = *config;
    self->own = set->public.coverage ? set->public.coverage : &none;
    self->sampler = self->own->create ? self->own->create(&self->config) : NULL;
    return self;
}

checker_observer coverage_observer(coverage_collector *collector) {
    return (checker_observer){.on_event = on_event,
                              .on_execute = collector->own->on_execute ? on_execute : NULL,
                              .on_retire = on_retire,
                              .on_result = on_result,
                              .context = collector};
}

void coverage_destroy(coverage_collector *collector) {
    if (!collector)
        return;
    if (collector->own->destroy)
        collector->own->destroy(collector->sampler);
    free(collector->hits.members);
    free(collector);
}

// NULL if the entry has none, and is not of version 1.
static json_t *outline_of(const json_t *entry) {
    json_t *own = json_object_get(entry, "outline");
    return own ? json_incref(own) : outline_of_version_1(get_number(entry, "catalog"));
}

void coverage_merge(json_t *total, const json_t *hits) {
    const char *key;
    json_t *part;
    json_object_foreach((json_t *)hits, key, part) {
        const char *slash = strrchr(key, '/');
        char *name = format_string("%.*s", slash ? (int)(slash - key) : (int)strlen(key), key);
        json_t *entry = entry_for(
            total, name, slash ? strtoull(slash + 1, NULL, 16) : get_number(part, "catalog"));
        merge_digits(entry, "hit", get_text(part, "hit"));
        merge_digits(entry, "reachable", get_text(part, "reachable"));
        if (!has_field(entry, "outline"))
            json_object_set_new(entry, "outline", outline_of(part));
        free(name);
    }
}

void coverage_expect(json_t *total, const isa_config *config, unsigned promised) {
    lockstep_hits reachable = no_hits(isa_of(config));
    const bin_catalog *catalog = reachable.catalog;
    lockstep_scope scope = {config, promised, config->isa->has_no_zero_counts};
    for (unsigned position = 0; position < catalog->size; position++) {
        lockstep_bin bin = bin_at_position(catalog, config, position);
        reachable.members[position] = bin_is_reachable(catalog, &scope, &bin);
    }
    json_object_set(add_members(total, "reachable", &reachable), "outline", catalog->outline);
    free(reachable.members);
}

typedef struct {
    json_t *summary;
    size_t first_group; // Of this entry.
    const char *isa_name, *hit, *reachable;
} summarizer;

static json_t *group_for(const summarizer *self, const char *name) {
    json_t *groups = json_object_get(self->summary, "groups");
    for (size_t i = self->first_group; i < json_array_size(groups); i++)
        if (strcmp(get_text(json_array_get(groups, i), "name"), name) == 0)
            return json_array_get(groups, i);
    json_t *group = json_pack("{sssssisis[]s[]}", "isa", self->isa_name, "name", name, "reachable",
                              0, "hit", 0, "covered", "holes");
    json_array_append_new(groups, group);
    return group;
}

static void count_bin(json_t *counts, bool is_hit) {
    set_number(counts, "reachable", get_number(counts, "reachable") + 1);
    set_number(counts, "hit", get_number(counts, "hit") + is_hit);
}

static void summarize_bin(void *context, size_t position, const char *group_name,
                          const char *name) {
    const summarizer *self = context;
    if (!(digit_value(self->reachable[position / 4]) >> position % 4 & 1))
        return;
    bool is_hit = *self->hit && digit_value(self->hit[position / 4]) >> position % 4 & 1;
    json_t *group = group_for(self, group_name);
    json_array_append_new(json_object_get(group, is_hit ? "covered" : "holes"), json_string(name));
    count_bin(group, is_hit);
    count_bin(self->summary, is_hit);
}

static void summarize_entry(json_t *summary, const char *key, const json_t *entry) {
    char *name = format_string("%.*s", (int)strcspn(key, "/"), key);
    summarizer self = {summary, json_array_size(json_object_get(summary, "groups")), name,
                       get_text(entry, "hit"), get_text(entry, "reachable")};
    if (strlen(self.hit) != strlen(self.reachable))
        self.hit = "";
    json_t *outline = outline_of(entry);
    outline_visit(outline, 4 * strlen(self.reachable), summarize_bin, &self);
    json_decref(outline);
    free(name);
}

// By key, so that the order of merging changes nothing.
json_t *coverage_summary(const json_t *total) {
    json_t *summary = json_pack("{sisis[]}", "reachable", 0, "hit", 0, "groups");
    json_t *keys = sorted_keys(total);
    for (size_t i = json_array_size(keys); i--;) {
        const char *key = json_string_value(json_array_get(keys, i));
        summarize_entry(summary, key, json_object_get(total, key));
    }
    json_decref(keys);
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
