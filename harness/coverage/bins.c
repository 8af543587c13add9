#include "harness/coverage/bins.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "harness/isa/table.h"
#include "harness/support/string_list.h"
#include "sim/support/alloc.h"

enum { LARGEST_CROSS = 512, MOST_PAIRED_FORMS = 64 };
enum { AT_LEAST, AT_MOST, IN_BETWEEN };

static const char *const edges[] = {"lowest", "highest", "other"};

static unsigned axis_count(const lockstep_bin_family *family) {
    unsigned count = 0;
    while (count < LOCKSTEP_MAX_BIN_AXES && family->axes[count].count)
        count++;
    return count;
}

static void append_word(byte_buffer *text, char separator, const char *word) {
    buffer_append(text, &separator, separator != 0);
    for (; word && *word; word++)
        buffer_append(text, strchr("|,", *word) || *word & 0x80 ? "_" : word, 1);
}

static void add_family(bin_catalog *self, bin_family added) {
    byte_buffer text = {0};
    append_word(&text, 0, added.family.group);
    append_word(&text, '|', added.family.prefix);
    added.first = self->size;
    added.size = 1;
    for (unsigned i = 0; i < axis_count(&added.family); i++) {
        lockstep_bin_axis axis = added.family.axes[i];
        added.size *= axis.count;
        for (unsigned label = 0; label < axis.count; label++)
            append_word(&text, label ? ',' : '|', axis.labels[label]);
    }
    json_array_append_new(self->outline, json_stringn((const char *)text.bytes, text.size));
    self->checksum = (uint32_t)crc32_z(self->checksum, text.bytes, text.size);
    buffer_free(&text);
    self->size += added.size;
    self->families =
        reserve_array(self->families, &self->capacity, self->family_count + 1, sizeof added);
    self->families[self->family_count++] = added;
}

static bool is_named(const lockstep_operand *operand) {
    return operand->kind == LOCKSTEP_FLAG || operand->kind == LOCKSTEP_CHOICE;
}

static lockstep_bin_axis axis_of(const lockstep_operand *operand) {
    if (operand->choices)
        return (lockstep_bin_axis){operand->choices, word_list_length(operand->choices)};
    const char **labels = allocate_zeroed(2, sizeof *labels);
    labels[0] = "";
    labels[1] = operand->name;
    return (lockstep_bin_axis){labels, 2};
}

// The flag or choice that lies next above `field`, or NULL.
static const lockstep_operand *next_named(const lockstep_form *form, unsigned field) {
    const lockstep_operand *next = NULL;
    for (const lockstep_operand *operand = form->operands; operand->name; operand++)
        if (is_named(operand) && operand->field > field && (!next || operand->field < next->field))
            next = operand;
    return next;
}

// Every combination of its flags and choices; of as many at a time as stay few enough.
static void add_crosses(bin_catalog *self, const lockstep_form *form) {
    const lockstep_operand *operand = next_named(form, 0);
    const char *prefix = form->mnemonic;
    do {
        bin_family cross = {{.group = "instructions", .prefix = prefix}, .form = form};
        for (unsigned axis = 0, size = 1; operand;
             operand = next_named(form, operand->field), axis++) {
            size *= operand->choices ? word_list_length(operand->choices) : 2;
            if (axis && (size > LARGEST_CROSS || axis == LOCKSTEP_MAX_BIN_AXES))
                break;
            cross.operands[axis] = operand;
            cross.family.axes[axis] = axis_of(operand);
        }
        add_family(self, cross);
        prefix = operand ? format_string("%s.from_%s", form->mnemonic, operand->name) : NULL;
    } while (operand);
}

static void add_edges(bin_catalog *self, const lockstep_form *form) {
    for (const lockstep_operand *operand = form->operands; operand->name; operand++)
        if (!is_named(operand) && operand->kind != LOCKSTEP_FP32)
            add_family(self, (bin_family){{"operands",
                                           format_string("%s.%s", form->mnemonic, operand->name),
                                           .axes = {LOCKSTEP_AXIS(edges)}},
                                          .form = form,
                                          .operands = {operand}});
}

static void add_pairs(bin_catalog *self) {
    const isa *set = self->isa;
    const char **names = allocate_zeroed(set->form_count, sizeof *names);
    for (unsigned i = 0; i < set->form_count; i++)
        names[i] = set->forms[i].mnemonic;
    lockstep_bin_axis axis = {names, set->form_count};
    add_family(self, (bin_family){.family = {"instruction pairs", "pair", .axes = {axis, axis}}});
}

// A generator of the set's own places addresses and counts by rules that the table does not have.
static bool is_drawn_from_table(const isa *set, const lockstep_form *form) {
    return form_is_added(set, form) && (!set->public.generator || set->is_streamed);
}

static void fill_catalog(bin_catalog *self) {
    const isa *set = self->isa;
    const lockstep_coverage *own = set->public.coverage;
    bool has_pairs = false;
    self->outline = json_array();
    for (; own && own->families && own->families[self->own_count].group; self->own_count++)
        add_family(self, (bin_family){.family = own->families[self->own_count]});
    for (const lockstep_form *form = set->forms; form < set->forms + set->form_count; form++)
        if (!form->is_never_drawn)
            add_crosses(self, form);
    for (const lockstep_form *form = set->forms; form < set->forms + set->form_count; form++)
        if (is_drawn_from_table(set, form)) {
            add_edges(self, form);
            has_pairs = set->form_count <= MOST_PAIRED_FORMS;
        }
    if (has_pairs)
        add_pairs(self);
}

const bin_catalog *bin_catalog_for(const isa *set) {
    static bin_catalog *all;
    for (const bin_catalog *each = all; each; each = each->next)
        if (each->isa == set)
            return each;
    bin_catalog *self = allocate_zeroed(1, sizeof *self);
    *self = (bin_catalog){.isa = set, .next = all};
    fill_catalog(self);
    return all = self;
}

static void set_operand(lockstep_bin *bin, const lockstep_operand *operand, int64_t value) {
    bit_field_set(bin->words, operand->field, (uint32_t)value);
    bit_field_set(bin->mask, operand->field, UINT32_MAX);
}

lockstep_bin bin_at_position(const bin_catalog *catalog, const isa_config *config,
                             unsigned position) {
    const bin_family *family = catalog->families;
    while (position >= family->first + family->size)
        family++;
    lockstep_bin bin = {.family = (unsigned)(family - catalog->families), .form = family->form};
    if (bin.form)
        form_default_words(bin.form, bin.words);
    for (unsigned i = 0, rest = position - family->first; i < axis_count(&family->family); i++) {
        const lockstep_operand *operand = family->operands[i];
        bin.at[i] = rest % family->family.axes[i].count;
        rest /= family->family.axes[i].count;
        if (operand && is_named(operand)) {
            set_operand(&bin, operand, bin.at[i]);
        } else if (operand && bin.at[i] != IN_BETWEEN) {
            value_range range = operand_range(config, operand);
            set_operand(&bin, operand, bin.at[i] == AT_LEAST ? range.least : range.most);
        }
    }
    return bin;
}

static bool is_pair_reachable(const isa *set, const lockstep_bin *bin) {
    const lockstep_form *first = &set->forms[bin->at[0]], *second = &set->forms[bin->at[1]];
    return !first->is_never_drawn && !second->is_never_drawn && first->role == ROLE_PLAIN &&
           second->role == ROLE_PLAIN && (form_is_added(set, first) || form_is_added(set, second));
}

static bool is_value_reachable(const isa_config *config, const lockstep_operand *operand,
                               unsigned at) {
    value_range range = operand_range(config, operand);
    if (!is_named(operand))
        return range.most - range.least >= range.step * (at == AT_LEAST  ? 0
                                                         : at == AT_MOST ? 1
                                                                         : 2);
    return at >= range.least && at <= range.most && (!operand->choices || *operand->choices[at]);
}

bool bin_is_reachable(const bin_catalog *catalog, const lockstep_scope *scope,
                      const lockstep_bin *bin) {
    const bin_family *family = &catalog->families[bin->family];
    const lockstep_coverage *own = catalog->isa->public.coverage;
    if (bin->family < catalog->own_count)
        return !family->family.is_reachable || family->family.is_reachable(scope, bin);
    if (!family->form)
        return is_pair_reachable(catalog->isa, bin);
    for (unsigned i = 0; i < axis_count(&family->family); i++)
        if (!is_value_reachable(scope->config, family->operands[i], bin->at[i]))
            return false;
    return !own || !own->can_hold || own->can_hold(scope, bin->words);
}

// NULL if there is no such bin.
static bool *member_at(const lockstep_hits *hits, unsigned number, const lockstep_bin_at at) {
    if (number >= hits->catalog->family_count)
        return NULL;
    const bin_family *family = &hits->catalog->families[number];
    unsigned index = 0, scale = 1;
    for (unsigned i = 0; i < LOCKSTEP_MAX_BIN_AXES && family->family.axes[i].count; i++) {
        if (at[i] >= family->family.axes[i].count)
            return NULL;
        index += at[i] * scale;
        scale *= family->family.axes[i].count;
    }
    return &hits->members[family->first + index];
}

void lockstep_hit(lockstep_hits *hits, unsigned family, const lockstep_bin_at at) {
    bool *member = member_at(hits, family, at);
    if (member)
        *member = true;
}

bool lockstep_was_hit(const lockstep_hits *hits, unsigned family, const lockstep_bin_at at) {
    const bool *member = member_at(hits, family, at);
    return member && *member;
}

static unsigned coordinate(const isa_config *config, const lockstep_operand *operand,
                           const uint32_t *words) {
    int64_t value = operand_get(operand, words);
    if (is_named(operand))
        return (unsigned)value;
    value_range range = operand_range(config, operand);
    return value == range.least ? AT_LEAST : value == range.most ? AT_MOST : IN_BETWEEN;
}

void sample_table_bins(lockstep_hits *hits, const isa_config *config, const lockstep_form *previous,
                       const uint32_t *words) {
    const bin_catalog *catalog = hits->catalog;
    const lockstep_form *form = isa_form(catalog->isa, words), *forms = catalog->isa->forms;
    for (size_t number = catalog->own_count; number < catalog->family_count; number++) {
        const bin_family *family = &catalog->families[number];
        if (family->form == form) {
            lockstep_bin_at at = {0};
            for (unsigned i = 0; i < LOCKSTEP_MAX_BIN_AXES && family->operands[i]; i++)
                at[i] = coordinate(config, family->operands[i], words);
            lockstep_hit(hits, (unsigned)number, at);
        } else if (!family->form && previous && !previous->is_never_drawn &&
                   !form->is_never_drawn) {
            lockstep_hit(hits, (unsigned)number,
                         (lockstep_bin_at){(unsigned)(previous - forms), (unsigned)(form - forms)});
        }
    }
}

static string_list split(const char *text, const char *separator) {
    string_list parts = {0};
    char *copy = copy_string(text), *rest = copy;
    while (rest)
        strings_add(&parts, strsep(&rest, separator));
    free(copy);
    return parts;
}

// Whether there is a bin `index` in the family whose axes these are.
static bool name_bin(byte_buffer *name, const string_list *axes, size_t axis_count, size_t index) {
    for (size_t i = 0; i < axis_count; index /= axes[i++].count) {
        if (!axes[i].count)
            return false;
        const char *label = axes[i].items[index % axes[i].count];
        buffer_print(name, "%s%s", *label && name->size ? "." : "", label);
    }
    buffer_append(name, "", 1);
    return !index;
}

void outline_visit(const json_t *outline, size_t most,
                   void (*visit)(void *context, size_t position, const char *group,
                                 const char *name),
                   void *context) {
    byte_buffer name = {0};
    for (size_t family = 0, position = 0; family < json_array_size(outline); family++) {
        const char *text = json_string_value(json_array_get(outline, family));
        string_list parts = split(text ? text : "", "|"), axes[LOCKSTEP_MAX_BIN_AXES];
        size_t count = 0;
        for (; count + 2 < parts.count && count < LOCKSTEP_MAX_BIN_AXES; count++)
            axes[count] = split(parts.items[count + 2], ",");
        for (size_t index = 0; parts.count >= 2 && position < most; index++) {
            name.size = 0;
            buffer_print(&name, "%s", parts.items[1]);
            if (!name_bin(&name, axes, count, index))
                break;
            visit(context, position++, parts.items[0], (const char *)name.bytes);
        }
        while (count)
            strings_free(&axes[--count]);
        strings_free(&parts);
    }
    buffer_free(&name);
}
