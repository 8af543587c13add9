// Checks a lockstep_isa, merges it with its base, and fills in the defaults.
#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "harness/isa/table.h"
#include "sim/support/alloc.h"

enum { LONGEST_NAME = 40, MOST_FORMS = 1024, MOST_OPEN_POINTS = 31 };

// Names end up in logs, assembly text, signatures and bins, so each must be one word there.
static bool check_name(const char *name, const char *kind, failure *why) {
    size_t length = name ? strlen(name) : 0;
    bool is_word = length && length <= LONGEST_NAME && !isdigit((unsigned char)*name);
    for (size_t i = 0; is_word && i < length; i++)
        is_word = isalnum((unsigned char)name[i]) || strchr("_.", name[i]);
    return is_word || fail(why, "the %s '%.60s' must be a word of at most %d letters, digits and _",
                           kind, name ? name : "", LONGEST_NAME);
}

// Each kind of entry starts with its name, which is NULL in the one that ends a list.
static const char *name_at(const void *list, size_t size, size_t position) {
    const char *name = NULL;
    if (list)
        memcpy(&name, (const char *)list + position * size, sizeof name);
    return name;
}

static size_t length_of(const void *list, size_t size) {
    size_t length = 0;
    while (name_at(list, size, length))
        length++;
    return length;
}

static size_t position_of(const void *list, size_t size, const char *name) {
    size_t position = 0;
    while (name_at(list, size, position) && strcasecmp(name_at(list, size, position), name) != 0)
        position++;
    return position;
}

typedef struct {
    const char *kind;
    size_t size, most;
} list_shape;

// Makes `*list` a copy of itself followed by `second`, and counts it. With `may_repeat`, an entry
// of `second` whose name the first has is dropped.
static bool join(void *list, const void *second, list_shape shape, bool may_repeat, unsigned *count,
                 failure *why) {
    const void *parts[] = {*(const void **)list, second};
    size_t room = length_of(parts[0], shape.size) + length_of(second, shape.size) + 1;
    char *joined = allocate_zeroed(room, shape.size);
    *(void **)list = joined;
    *count = 0;
    for (size_t part = 0; part < COUNT_OF(parts); part++)
        for (size_t i = 0; name_at(parts[part], shape.size, i); i++) {
            const char *name = name_at(parts[part], shape.size, i);
            bool is_new = position_of(joined, shape.size, name) == *count;
            if (!check_name(name, shape.kind, why))
                return false;
            if (!is_new && !(part && may_repeat))
                return fail(why, "the %s '%s' is given twice", shape.kind, name);
            if (is_new && *count == shape.most)
                return fail(why, "there can be at most %zu %ss", shape.most, shape.kind);
            if (is_new)
                memcpy(joined + (*count)++ * shape.size, (const char *)parts[part] + i * shape.size,
                       shape.size);
        }
    return true;
}

static bool join_lists(isa *set, const lockstep_isa *base, failure *why) {
    static const char *const one_unit[] = {"unit", NULL};
    const lockstep_isa *own = set->own;
    lockstep_isa *all = &set->public;
    all->spaces = own->replaces_model && own->spaces ? NULL : base->spaces;
    all->keys = own->replaces_model && own->keys ? NULL : base->keys;
    all->units = own->units ? own->units : base->units ? base->units : one_unit;
    set->own_form_count = (unsigned)length_of(own->forms, sizeof *own->forms);
    return join(&all->spaces, own->spaces,
                (list_shape){"space", sizeof *own->spaces, ISA_MAX_SPACES}, false,
                &set->space_count, why) &&
           join(&all->keys, own->keys, (list_shape){"key", sizeof *own->keys, ISA_MAX_KEYS}, false,
                &set->config_key_count, why) &&
           join(&all->units, NULL, (list_shape){"unit", sizeof *own->units, ISA_MAX_UNITS}, false,
                &set->unit_count, why) &&
           join(&all->forms, base->forms, (list_shape){"mnemonic", sizeof *own->forms, MOST_FORMS},
                true, &set->form_count, why);
}

static bool complete_key(lockstep_key *key, failure *why) {
    if (key->is_flag || key->choices)
        key->maximum = key->is_flag ? 1 : word_list_length(key->choices) - 1;
    else if (!key->maximum || key->maximum > INT64_MAX)
        key->maximum = INT64_MAX;
    if (strcasecmp(key->name, "S") == 0) {
        key->minimum = key->minimum ? key->minimum : 1;
        key->maximum = key->maximum < ISA_MAX_SLICES ? key->maximum : ISA_MAX_SLICES;
    }
    if (key->choices && !*key->choices)
        return fail(why, "the key '%s' has an empty list of choices", key->name);
    return (key->default_value >= key->minimum && key->default_value <= key->maximum) ||
           fail(why, "the default of the key '%s' is outside its range", key->name);
}

static bool check_axes(const isa *set, const lockstep_space *space, failure *why) {
    if (!space->size == !space->axes->name)
        return fail(why, "must have a size or axes, and not both");
    if (space->has_rows && !space->axes[1].name)
        return fail(why, "has rows, so it needs two axes or more");
    for (const lockstep_axis *axis = space->axes;
         axis < space->axes + LOCKSTEP_MAX_AXES && axis->name; axis++) {
        if (!check_name(axis->name, "axis", why))
            return false;
        if (axis->key ? position_of(set->public.keys, sizeof(lockstep_key), axis->key) ==
                            set->config_key_count
                      : !axis->size)
            return fail(why, "its axis '%s' needs a size, or a key that the set has", axis->name);
    }
    return true;
}

static bool claim(uint8_t *holder, unsigned number, failure *why) {
    bool is_free = *holder == ISA_NO_SPACE;
    *holder = (uint8_t)number;
    return is_free || fail(why, "has the use of an earlier one, which only one may have");
}

static bool complete_space(isa *set, unsigned number, failure *why) {
    const lockstep_space *given = &set->public.spaces[number];
    if (given->bits < 1 || given->bits > 64)
        return fail(why, "must have from 1 to 64 bits");
    if (given->format > LOCKSTEP_VALUE_SCALE || given->use > LOCKSTEP_OUTPUT ||
        given->owner > LOCKSTEP_OWNER_FIXED_UNIT || given->fixed_unit >= set->unit_count)
        return fail(why, "has an unknown format, use, owner or unit");
    unsigned needed = given->format == LOCKSTEP_VALUE_SCALE ? 64
                      : given->use == LOCKSTEP_DRAM         ? 8
                      : given->use == LOCKSTEP_SCRATCHPAD || given->format == LOCKSTEP_VALUE_FP32
                          ? 32
                          : given->bits;
    if (given->bits != needed)
        return fail(why, "must have %u bits, for its format or use", needed);
    uint8_t bytes = 1;
    while (bytes * 8U < given->bits)
        bytes *= 2;
    set->spaces[number] = (isa_space){given->group ? given->group : given->name,
                                      given->name,
                                      bytes,
                                      (uint8_t)given->bits,
                                      given->format,
                                      given->owner,
                                      (uint8_t)given->fixed_unit,
                                      given->has_rows,
                                      given->use != LOCKSTEP_OUTPUT};
    return check_name(set->spaces[number].name, "group", why) && check_axes(set, given, why) &&
           (given->use != LOCKSTEP_DRAM || claim(&set->host_space, number, why)) &&
           (given->use != LOCKSTEP_REGISTERS || claim(&set->register_space, number, why)) &&
           (given->use != LOCKSTEP_SCRATCHPAD || claim(&set->scratchpad_space, number, why));
}

static bool check_field(const isa *set, const lockstep_form *form, unsigned field, failure *why) {
    unsigned word = field >> 16, low = field >> 8 & 0xff, width = field & 0xff;
    if (word >= set->instruction_words || !width || low + width > 32)
        return fail(why, "must lie within one of the instruction's %u words",
                    set->instruction_words);
    return word || !bit_field_get(&form->mask, field) ||
           fail(why, "overlaps the bits of the form's mask");
}

static bool check_operand(const isa *set, const lockstep_form *form,
                          const lockstep_operand *operand, failure *why) {
    if (!check_name(operand->name, "name", why) || !check_field(set, form, operand->field, why) ||
        (operand->base && !check_field(set, form, operand->base, why)))
        return false;
    uint32_t top = bit_field_maximum(operand->field);
    if (operand_named(form, operand->name) != operand)
        return fail(why, "is given twice");
    if (operand->kind > LOCKSTEP_CHOICE || (operand->kind == LOCKSTEP_FLAG && top != 1))
        return fail(why, "has an unknown kind, or is a flag of more than one bit");
    if ((operand->kind == LOCKSTEP_CHOICE) != (operand->choices && *operand->choices))
        return fail(why, "must have choices if its kind is LOCKSTEP_CHOICE, and only then");
    for (unsigned i = 0; operand->choices && operand->choices[i]; i++)
        if (*operand->choices[i] && !check_name(operand->choices[i], "choice", why))
            return false;
    if (operand->base && set->register_space == ISA_NO_SPACE)
        return fail(why, "adds a register, but no space is LOCKSTEP_REGISTERS");
    if (operand->base && bit_field_maximum(operand->base) >= ISA_MAX_REGISTERS)
        return fail(why, "names its register in more than 8 bits");
    if (operand->space >= set->space_count)
        return fail(why, "names a space that the set lacks");
    int64_t highest = top >> (operand->kind == LOCKSTEP_SIGNED);
    int64_t lowest = operand->kind == LOCKSTEP_SIGNED ? -highest - 1 : 0;
    return (operand_least(operand) >= lowest && operand_least(operand) <= operand_most(operand) &&
            operand_most(operand) <= highest && operand->default_value <= top) ||
           fail(why, "has values that do not fit its bits");
}

static bool check_form(const isa *set, const lockstep_form *form, failure *why) {
    if (form->pattern & ~form->mask)
        return fail(why, "%s: its pattern has bits outside its mask", form->mnemonic);
    if (form->operands[LOCKSTEP_MAX_OPERANDS].name)
        return fail(why, "%s: has more than %d operands", form->mnemonic, LOCKSTEP_MAX_OPERANDS);
    if (form->role > LOCKSTEP_ROLE_HALT)
        return fail(why, "%s: has an unknown role", form->mnemonic);
    for (const lockstep_form *earlier = set->forms; earlier < form; earlier++)
        if (!(earlier->mask & ~form->mask) && (form->pattern & earlier->mask) == earlier->pattern)
            return fail(why, "%s: %s comes first and matches all of its words", form->mnemonic,
                        earlier->mnemonic);
    for (const lockstep_operand *operand = form->operands; operand->name; operand++)
        if (!check_operand(set, form, operand, why))
            return fail(why, "%s: the operand '%s' %s", form->mnemonic, operand->name,
                        why->message);
    return true;
}

static bool check_model(const isa *set, failure *why) {
    const lockstep_isa *own = set->own;
    bool is_whole = !set->base || own->replaces_model;
    if (!set->space_count || (is_whole && !own->step))
        return fail(why, "it must give its spaces and a step function, or extend a built-in set");
    if (!is_whole && (own->read || own->write || own->fetch))
        return fail(why,
                    "an extension cannot have read, write or fetch unless it replaces the model");
    if (own->read && (!own->write || (set->host_space != ISA_NO_SPACE && !own->dram)))
        return fail(why, "a model that has `read` needs `write`, and `dram` if it has that space");
    return !own->describe_wait == !own->wait_accepts ||
           fail(why, "`describe_wait` and `wait_accepts` go together");
}

#define INHERIT(member) all->member = all->member ? all->member : base->member

static void inherit(lockstep_isa *all, const lockstep_isa *base) {
    INHERIT(name);
    INHERIT(instruction_words);
    INHERIT(open_points);
    INHERIT(relies_on);
    INHERIT(list_effects);
    INHERIT(editor);
    INHERIT(generator);
    INHERIT(coverage);
    INHERIT(demo_design);
}

static void fill_in(isa *set) {
    static const lockstep_editor no_editor = {0};
    const lockstep_isa *all = &set->public;
    set->name = all->name;
    set->demo_design = all->demo_design;
    set->instruction_words = all->instruction_words;
    set->unit_names = all->units;
    set->config_keys = all->keys;
    set->forms = all->forms;
    set->editor = all->editor ? all->editor : &no_editor;
    set->host_space = set->register_space = set->scratchpad_space = ISA_NO_SPACE;
    set->is_streamed = !all->fetch;
    for (unsigned i = 0; i < set->form_count; i++)
        set->is_streamed &= set->forms[i].role != LOCKSTEP_ROLE_HALT;
}

static bool check_parts(isa *set, failure *why) {
    for (unsigned i = 0; i < set->config_key_count; i++)
        if (!complete_key((lockstep_key *)&set->config_keys[i], why))
            return false;
    for (unsigned i = 0; i < set->space_count; i++)
        if (!complete_space(set, i, why))
            return fail(why, "the space '%s': %s", set->public.spaces[i].name, why->message);
    for (unsigned i = 0; i < (set->base ? set->own_form_count : set->form_count); i++)
        if (!check_form(set, &set->forms[i], why))
            return false;
    return word_list_length(set->public.open_points) <= MOST_OPEN_POINTS ||
           fail(why, "there can be at most %d open points", MOST_OPEN_POINTS);
}

bool isa_complete(isa *set, const lockstep_isa *definition, failure *why) {
    static const lockstep_isa nothing = {.instruction_words = 1};
    if (definition->version != LOCKSTEP_ISA_VERSION)
        return fail(why,
                    "its version is %u, but this lockstep has LOCKSTEP_ISA_VERSION %d; give "
                    "that as its first member, and compile it again",
                    definition->version, LOCKSTEP_ISA_VERSION);
    if (definition->extends && !(set->base = isa_choose(definition->extends, NULL, why)))
        return fail(why, "it cannot extend that: %s", why->message);
    const lockstep_isa *base = set->base ? &set->base->public : &nothing;
    set->own = definition;
    set->public = *definition;
    inherit(&set->public, base);
    const char *name = set->public.name;
    if (!name || !*name || strlen(name) > LONGEST_NAME || strpbrk(name, " \t\r\n#"))
        return fail(why, "it needs a name of one word");
    if (set->public.instruction_words > ISA_MAX_WORDS ||
        (set->base && set->public.instruction_words != base->instruction_words))
        return fail(why,
                    "an instruction has at most %d words, and as many as in the set it extends",
                    ISA_MAX_WORDS);
    if (!join_lists(set, base, why))
        return false;
    fill_in(set);
    return check_parts(set, why) && check_model(set, why);
}
