// Questions about a set's configuration, spaces and open points.
#include "harness/isa/isa.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "harness/isa/guard.h"
#include "harness/support/numbers.h"
#include "harness/support/string_list.h"
#include "sim/support/alloc.h"

uint64_t lockstep_config_get(const lockstep_config *config, const char *key, uint64_t absent) {
    for (const lockstep_key *each = config->isa->keys; each->name; each++)
        if (strcasecmp(each->name, key) == 0)
            return config->values[each - config->isa->keys];
    return absent;
}

static unsigned axis_count(const lockstep_space *space) {
    unsigned count = 0;
    while (count < LOCKSTEP_MAX_AXES && space->axes[count].name)
        count++;
    return count;
}

static uint64_t axis_size(const isa_config *config, const lockstep_axis *axis) {
    return axis->key ? lockstep_config_get(config, axis->key, 0) : axis->size;
}

space_extent isa_extent(const isa_config *config, unsigned space) {
    const lockstep_space *shape = &config->isa->spaces[space];
    space_extent extent = {shape->has_rows ? axis_size(config, shape->axes) : 1,
                           shape->size ? shape->size : 1};
    for (unsigned i = shape->has_rows; i < axis_count(shape); i++)
        if (__builtin_mul_overflow(extent.columns, axis_size(config, &shape->axes[i]),
                                   &extent.columns))
            extent.columns = UINT64_MAX;
    return extent;
}

static bool check_extent(const isa_config *config, unsigned space, failure *why) {
    const isa_space *shape = &isa_of(config)->spaces[space];
    space_extent extent = isa_extent(config, space);
    uint64_t most = SPARSE_MOST_BYTES / shape->element_bytes;
    bool fits = extent.rows && extent.columns && extent.columns <= most / extent.rows &&
                (!shape->has_rows || (extent.rows <= INT32_MAX && extent.columns <= UINT32_MAX));
    return fits ||
           fail(why, "impossible configuration: the space '%s' would be empty, or over 1 TiB",
                shape->event_name);
}

typedef struct {
    isa_config *config;
    const char *problem;
} resolution;

static void resolve(void *context) {
    resolution *job = context;
    const isa *set = isa_of(job->config);
    if (set->base && !set->own->replaces_model && set->base->own->resolve_config)
        job->problem = set->base->own->resolve_config(job->config);
    if (!job->problem && set->own->resolve_config)
        job->problem = set->own->resolve_config(job->config);
}

bool isa_resolve_config(isa_config *config, failure *why) {
    resolution job = {config, NULL};
    if (!guard_call(isa_of(config), resolve, &job, why))
        return false;
    if (job.problem)
        return fail(why, "impossible configuration: %s", job.problem);
    for (unsigned space = 0; space < isa_of(config)->space_count; space++)
        if (!check_extent(config, space, why))
            return false;
    return true;
}

json_t *isa_locate(const isa_config *config, unsigned space, uint64_t address) {
    const lockstep_space *shape = &config->isa->spaces[space];
    if (shape->size == 1 && shape->group)
        return json_pack("{s:s}", "bit", shape->name);
    if (shape->size)
        return json_pack("{s:I}", "address", (json_int_t)address);
    uint64_t at[LOCKSTEP_MAX_AXES] = {address >> 32};
    uint64_t rest = shape->has_rows ? (uint32_t)address : address;
    for (unsigned i = axis_count(shape) - 1; i > shape->has_rows; i--) {
        uint64_t size = larger(axis_size(config, &shape->axes[i]), 1);
        at[i] = rest % size;
        rest /= size;
    }
    at[shape->has_rows] = rest;
    json_t *place = json_object();
    for (unsigned i = 0; i < axis_count(shape); i++)
        json_object_set_new(place, shape->axes[i].name, json_integer((json_int_t)at[i]));
    return place;
}

static void list_write(const isa_space *space, const effects_write *write, const uint8_t *values,
                       FILE *out) {
    unsigned spare_bits = 64U - space->value_bits;
    fputs(space->event_name, out);
    if (space->has_rows)
        fprintf(out, " %" PRIu64, write->address >> 32);
    fprintf(out, " %" PRIu64, space->has_rows ? (uint32_t)write->address : write->address);
    for (size_t k = 0; k < write->count; k++) {
        uint64_t bits = 0;
        memcpy(&bits, values + k * write->element_bytes, write->element_bytes);
        if (space->format == VALUE_SIGNED)
            fprintf(out, " %" PRId64, (int64_t)(bits << spare_bits) >> spare_bits);
        else
            fprintf(out, space->format == VALUE_INTEGER ? " %" PRIu64 : " %08" PRIx64, bits);
    }
    fputc('\n', out);
}

// A built-in set's own listing knows nothing of the spaces that an extension adds.
void isa_list_effects(const isa_config *config, const effects *record, FILE *out) {
    const isa *set = isa_of(config);
    unsigned listed = !set->public.list_effects ? 0
                      : set->own->list_effects  ? set->space_count
                                                : set->base->space_count;
    if (listed)
        set->public.list_effects(config, record, out);
    for (size_t i = 0; i < record->write_count; i++) {
        const effects_write *write = &record->writes[i];
        if (write->space >= listed)
            list_write(&set->spaces[write->space], write, record->data + write->offset, out);
    }
}

static bool add_open_point(const isa *set, const char *name, unsigned *points, failure *why) {
    const char *const *known = set->public.open_points;
    for (unsigned i = 0; known && known[i]; i++)
        if (strcasecmp(known[i], name) == 0)
            return *points |= 1U << i;
    fail(why, "--strict has no part '%.60s'; %s has%s", name, set->name, known ? "" : " none");
    for (unsigned i = 0; known && known[i]; i++)
        fail(why, "%s %s", why->message, known[i]);
    return false;
}

bool isa_parse_open_points(const isa *set, const char *names, unsigned *points, failure *why) {
    char *copy = copy_string(names ? names : ""), *rest = copy;
    bool is_good = true;
    *points = 0;
    for (const char *name; is_good && (name = strsep(&rest, ", "));)
        is_good = !*name || add_open_point(set, name, points, why);
    free(copy);
    return is_good;
}

unsigned isa_spaces_with_promised_reset(const isa *set, unsigned points) {
    static const char prefix[] = "reset-";
    const char *const *known = set->public.open_points;
    unsigned spaces = 0;
    for (unsigned i = 0; known && known[i]; i++)
        for (unsigned space = 0; points >> i & 1 && space < set->space_count; space++)
            if (starts_with(known[i], prefix) &&
                strcmp(known[i] + strlen(prefix), set->spaces[space].event_name) == 0)
                spaces |= 1U << space;
    return spaces;
}

unsigned isa_relies_on(const lockstep_case *source) {
    const lockstep_isa *set = lockstep_case_config(source)->isa;
    return set->relies_on ? set->relies_on(source) : 0;
}
