#include "harness/coverage/bins.h"

#include <stdlib.h>
#include <string.h>

#include "harness/isa/npu/bins.h"
#include "harness/isa/otpu/bins.h"
#include "sim/support/alloc.h"

static const bin_catalog *const catalogs[] = {&bins_otpu, &bins_npu};

const bin_catalog *bin_catalog_at(size_t position) {
    return position < COUNT_OF(catalogs) ? catalogs[position] : NULL;
}

const bin_catalog *bin_catalog_for(const isa *set) {
    size_t position = 0;
    while (position < COUNT_OF(catalogs) &&
           catalogs[position]->isa != (set->base ? set->base : set))
        position++;
    return bin_catalog_at(position);
}

static unsigned axis_count(const bin_family *family) {
    unsigned count = 0;
    while (count < BIN_MAX_AXES && family->axes[count].count)
        count++;
    return count;
}

bin_set bin_set_create(const bin_catalog *catalog) {
    bin_set set = {.catalog = catalog};
    for (unsigned family = 0; family < catalog->family_count; family++) {
        unsigned size = 1;
        for (unsigned axis = 0; axis < axis_count(&catalog->families[family]); axis++)
            size *= catalog->families[family].axes[axis].count;
        set.first[family + 1] = set.size += size;
    }
    set.members = allocate_zeroed(set.size, sizeof *set.members);
    return set;
}

void bin_set_free(bin_set *set) {
    free(set->members);
}

void bin_set_add_reachable(bin_set *set, const isa_config *config) {
    for (unsigned position = 0; position < set->size; position++) {
        bin candidate = bin_set_bin(set, position);
        const bin_family *family = &set->catalog->families[candidate.family];
        if (!family->is_reachable || family->is_reachable(config, &candidate))
            set->members[position] = true;
    }
}

bin bin_set_bin(const bin_set *set, unsigned position) {
    bin found = {0};
    while (set->first[found.family + 1] <= position)
        found.family++;
    found.index = position - set->first[found.family];
    const bin_family *family = &set->catalog->families[found.family];
    for (unsigned axis = 0, rest = found.index; axis < axis_count(family); axis++) {
        found.at[axis] = rest % family->axes[axis].count;
        rest /= family->axes[axis].count;
    }
    return found;
}

static unsigned index_of(const bin_set *set, unsigned family, const bin_at at) {
    const bin_family *shape = &set->catalog->families[family];
    unsigned index = 0;
    for (unsigned axis = axis_count(shape); axis-- > 0;)
        index = index * shape->axes[axis].count + at[axis];
    return index;
}

bool bin_set_has(const bin_set *set, unsigned family, const bin_at at) {
    return set->members[set->first[family] + index_of(set, family, at)];
}

void bin_set_add(bin_set *set, unsigned family, const bin_at at) {
    bin_set_add_index(set, family, index_of(set, family, at));
}

void bin_set_add_index(bin_set *set, unsigned family, unsigned index) {
    if (index < set->first[family + 1] - set->first[family])
        set->members[set->first[family] + index] = true;
}

void bin_name(const bin_catalog *catalog, const bin *named, char name[BIN_NAME_BYTES]) {
    const bin_family *family = &catalog->families[named->family];
    snprintf(name, BIN_NAME_BYTES, "%s", family->prefix);
    for (unsigned axis = 0; axis < axis_count(family); axis++) {
        const char *label = family->axes[axis].labels[named->at[axis]];
        size_t used = strlen(name);
        if (*label)
            snprintf(name + used, BIN_NAME_BYTES - used, "%s%s", used ? "." : "", label);
    }
}
