// An openTPU checkout's own simulator. It keeps the control flow; the table, the generator and the
// rest are the built-in set's.
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "harness/isa/python/remote.h"
#include "harness/support/paths.h"
#include "sim/otpu/encoding.h"

_Static_assert(sizeof(lockstep_instruction) == 60 && sizeof(lockstep_wait) == 32,
               "lockstep/isasim/machine.py packs these");

enum { OPCODES = 256 };

static bool store(lockstep_model *model, unsigned space, uint64_t address, size_t count,
                  const void *values) {
    uint64_t head[] = {space, remote_position(model, space, address)};
    size_t size = count * isa_of(model->config)->spaces[space].element_bytes;
    memcpy(mempcpy(remote_post(model, REQUEST_STORE, sizeof head + size), head, sizeof head),
           values, size);
    return true;
}

static void *create(lockstep_model *model) {
    lockstep_model each = *model;
    each.state = remote_create(model);
    uint64_t end = lockstep_config_get(model->config, "DRAM_BYTES", 0);
    for (each.slice = 0; each.slice < lockstep_case_slices(model->source); each.slice++) {
        const sparse_memory *image = lockstep_case_dram(model->source, each.slice);
        for (uint64_t at = 0; sparse_memory_next_page(image, &at) && at < end;
             at += SPARSE_PAGE_BYTES)
            store(&each, LOCKSTEP_OTPU_DRAM, at,
                  end - at < SPARSE_PAGE_BYTES ? end - at : SPARSE_PAGE_BYTES,
                  sparse_memory_view(image, at));
    }
    return each.state;
}

static void reset(lockstep_model *model) {
    size_t count, head = LOCKSTEP_ARGUMENTS * sizeof(uint32_t);
    const uint32_t *words = lockstep_case_program(model->source, model->run, model->slice, &count);
    uint8_t *payload = remote_post(model, REQUEST_RESET, head + count * sizeof *words);
    memcpy(payload, lockstep_case_arguments(model->source, model->run), head);
    if (count)
        memcpy(payload + head, words, count * sizeof *words);
    remote_apply(model);
}

static lockstep_status fetch(lockstep_model *model, lockstep_instruction *next) {
    const remote_slice *slice = remote_slice_of(model);
    *next = slice->next;
    return slice->next_status == LOCKSTEP_ILLEGAL ? lockstep_illegal(model, "%s", slice->next_rule)
                                                  : slice->next_status;
}

static lockstep_status step(lockstep_model *model) {
    remote_post(model, REQUEST_STEP, 0);
    return remote_apply(model);
}

static bool is_at_wait(const lockstep_model *model) {
    return remote_slice_of(model)->next.role == LOCKSTEP_ROLE_HOST_WAIT;
}

static bool describe_wait(lockstep_model *model, lockstep_wait *wait) {
    if (!is_at_wait(model))
        return false;
    remote_post(model, REQUEST_DESCRIBE_WAIT, 0);
    if (remote_apply(model) != LOCKSTEP_DONE)
        return false;
    memcpy(wait, remote_slice_of(model)->payload, sizeof *wait);
    return true;
}

static bool wait_accepts(lockstep_model *model, uint32_t value) {
    if (!is_at_wait(model))
        return false;
    memcpy(remote_post(model, REQUEST_ACCEPTS, sizeof value), &value, sizeof value);
    return remote_apply(model) == LOCKSTEP_DONE;
}

// The keys that both have obey the built-in set's rules, which the generator relies on.
static const char *resolve_config(lockstep_config *config) {
    lockstep_config shared = {.isa = lockstep_builtin_isa("otpu")};
    for (size_t i = 0; shared.isa->keys[i].name; i++) {
        const lockstep_key *key = &shared.isa->keys[i];
        uint64_t value = lockstep_config_get(config, key->name, key->default_value);
        shared.values[i] = value < key->maximum ? value : key->maximum;
    }
    const char *problem = shared.isa->resolve_config(&shared);
    for (size_t i = 0; config->isa->keys[i].name; i++)
        if (!config->values[i])
            config->values[i] = lockstep_config_get(&shared, config->isa->keys[i].name, 0);
    return problem;
}

static void limit_keys(lockstep_key *keys, const isa *builtin) {
    for (lockstep_key *key = keys; key && key->name; key++)
        for (const lockstep_key *known = builtin->config_keys; known->name; known++)
            if (strcasecmp(key->name, known->name) == 0) {
                key->minimum = known->minimum;
                key->maximum =
                    strcasecmp(key->name, "DRAM_BYTES") == 0 ? SPARSE_MOST_BYTES : known->maximum;
            }
}

static const lockstep_space *spaces_of(const isa *builtin, const json_t *description) {
    lockstep_space *spaces = allocate_zeroed(builtin->space_count + 1, sizeof *spaces);
    memcpy(spaces, builtin->public.spaces, builtin->space_count * sizeof *spaces);
    spaces[LOCKSTEP_OTPU_REG].bits =
        (unsigned)json_integer_value(json_object_get(description, "register_bits"));
    return spaces;
}

static const char *name_at(const json_t *description, const char *list, size_t number) {
    const char *name =
        json_string_value(json_array_get(json_object_get(description, list), number));
    return name ? name : "";
}

// Adds the checkout's names for VOP's functions; false if it has no new ones.
static bool name_functions(lockstep_form *vop, const json_t *description) {
    lockstep_operand *function = vop->operands;
    while (function->field != OTPU_VOP_FUNCTION)
        function++;
    const char **names = allocate_zeroed(OPCODES + 1, sizeof *names);
    const char *const *known = function->choices;
    bool has_new = false;
    for (size_t i = 0; i < OPCODES; i++) {
        const char *ours = *known ? *known++ : "";
        names[i] = *ours ? ours : name_at(description, "functions", i);
        has_new |= !*ours && *names[i];
    }
    if (has_new)
        function->choices = names;
    else
        free(names);
    return has_new;
}

static const lockstep_form *forms_of(const isa *builtin, const json_t *description) {
    lockstep_form *forms = allocate_zeroed(OPCODES + 1, sizeof *forms), *next = forms;
    for (uint32_t opcode = 0; opcode < OPCODES; opcode++) {
        const char *name = name_at(description, "opcodes", opcode);
        const lockstep_form *known = isa_form(builtin, (uint32_t[OTPU_WORDS]){opcode});
        *next = known->mask ? *known : (lockstep_form){name, opcode, .mask = OPCODES - 1};
        next->is_never_drawn = !known->mask;
        next += known->mask ? opcode == OTPU_VOP && name_functions(next, description) : *name != 0;
    }
    *next = (lockstep_form){0};
    return forms;
}

const lockstep_isa *checkout_load(const char *path, string_list *files, failure *why) {
    char *simulator = format_string("%s/opentpu/isasim.py", path);
    bool is_checkout = path_is_file(simulator) ||
                       fail(why, "a directory must be an openTPU checkout, but this one has no "
                                 "opentpu/isasim.py");
    free(simulator);
    remote_reference *reference = is_checkout ? remote_load(path, files, why) : NULL;
    if (!reference)
        return NULL;
    const isa *builtin = isa_find("otpu");
    lockstep_isa *definition = &reference->definition;
    limit_keys((lockstep_key *)definition->keys, builtin);
    definition->replaces_model = definition->has_no_zero_counts = true;
    definition->spaces = spaces_of(builtin, reference->description);
    definition->forms = forms_of(builtin, reference->description);
    definition->resolve_config = resolve_config;
    definition->create = create;
    definition->reset = reset;
    definition->write = store;
    definition->fetch = fetch;
    definition->step = step;
    definition->describe_wait = describe_wait;
    definition->wait_accepts = wait_accepts;
    return definition;
}
