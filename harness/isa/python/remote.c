#include "harness/isa/python/remote.h"

#include <stdlib.h>
#include <string.h>

typedef enum {
    ITEM_READ,       // `count` elements from `address`.
    ITEM_WRITE,      // The same, and then their values.
    ITEM_READ_RUNS,  // Runs of `address` elements; then where each of the `count` starts.
    ITEM_WRITE_RUNS, // The same, and then their values.
    ITEM_NEXT,       // The status `address`; then `count` bytes: an instruction and a rule.
    ITEM_DONE,       // These four end an instruction, with `count` bytes.
    ITEM_BLOCKED,
    ITEM_ILLEGAL,
    ITEM_FAILED,
    ITEM_FETCH, // These two end a message, and want a reply.
    ITEM_BASE
} item_kind;

enum { WRITE_UNSEEN = WRITE_VOUCHING + 1 }; // A change of state that is no write of the program's.

typedef struct {
    uint8_t kind, space;
    uint16_t timing;
    uint32_t count;
    uint64_t address;
    uint64_t payload[]; // Padded to whole entries.
} item;

typedef struct {
    worker *python;
    uint64_t number;
    uint64_t row_lengths[ISA_MAX_SPACES]; // 0 for a space without rows.
    remote_slice slices[];
} remote_machine;

remote_reference *remote_load(const char *path, string_list *files, failure *why) {
    worker *python = worker_start(path, why);
    if (!python)
        return NULL;
    byte_buffer answer = {0};
    worker_post(python, REQUEST_DESCRIBE, 0, 0, 0);
    const char *problem = worker_await(python, &answer);
    const item *first = (const item *)answer.bytes;
    json_error_t error;
    json_t *description = NULL;
    if (problem || first->kind != ITEM_DONE)
        fail(why, "%s", problem ? problem : (const char *)first->payload);
    else if (!(description = json_loads((const char *)first->payload, 0, &error)))
        fail(why, "its description cannot be read: %s", error.text);
    buffer_free(&answer);
    if (!description)
        return NULL;
    const json_t *imported = json_object_get(description, "files");
    for (size_t i = 0; i < json_array_size(imported); i++)
        strings_add(files, json_string_value(json_array_get(imported, i)));
    remote_reference *self = allocate_zeroed(1, sizeof *self);
    *self = (remote_reference){
        {LOCKSTEP_ISA_VERSION, .context = self, .create = remote_create, .destroy = remote_destroy},
        python,
        description};
    isa_read_definition(description, &self->definition);
    return self;
}

static json_t *describe_space(const isa_config *config, unsigned number) {
    const isa_space *space = &isa_of(config)->spaces[number];
    const lockstep_space *given = &config->isa->spaces[number];
    json_t *shape = json_array();
    for (const lockstep_axis *axis = given->axes;
         axis < given->axes + LOCKSTEP_MAX_AXES && axis->name; axis++) {
        uint64_t size = axis->key ? lockstep_config_get(config, axis->key, 0) : axis->size;
        json_array_append_new(shape, json_integer((json_int_t)size));
    }
    if (given->size)
        json_array_append_new(shape, json_integer((json_int_t)given->size));
    return json_pack("{s:s, s:i, s:i, s:b, s:b, s:o}", "name", space->event_name, "bits",
                     space->value_bits, "bytes", space->element_bytes, "is_signed",
                     space->format == LOCKSTEP_VALUE_SIGNED, "is_stored", space->is_stored, "shape",
                     shape);
}

static char *describe_machine(const lockstep_model *model) {
    const isa *set = isa_of(model->config);
    json_t *values = json_object(), *spaces = json_array();
    for (unsigned i = 0; i < set->config_key_count; i++)
        json_object_set_new(values, set->config_keys[i].name,
                            json_integer((json_int_t)model->config->values[i]));
    for (unsigned i = 0; i < set->space_count; i++)
        json_array_append_new(spaces, describe_space(model->config, i));
    json_t *setup =
        json_pack("{s:o, s:o, s:i, s:i}", "config", values, "spaces", spaces, "slices",
                  lockstep_case_slices(model->source), "instruction_words", set->instruction_words);
    char *text = json_dumps(setup, JSON_COMPACT);
    json_decref(setup);
    return text;
}

void *remote_create(lockstep_model *model) {
    static uint64_t machines;
    const isa *set = isa_of(model->config);
    size_t slices = lockstep_case_slices(model->source);
    remote_machine *self = allocate_zeroed(1, sizeof *self + slices * sizeof *self->slices);
    self->python = ((const remote_reference *)set->public.context)->python;
    self->number = ++machines;
    for (unsigned space = 0; space < set->space_count; space++)
        if (set->spaces[space].has_rows)
            self->row_lengths[space] = isa_extent(model->config, space).columns;
    char *setup = describe_machine(model);
    size_t size = strlen(setup);
    memcpy(worker_post(self->python, REQUEST_CREATE, self->number, 0, size), setup, size);
    free(setup);
    return self;
}

void remote_destroy(lockstep_model *model) {
    remote_machine *self = model->state;
    worker_post(self->python, REQUEST_DESTROY, self->number, 0, 0);
    for (unsigned slice = 0; slice < lockstep_case_slices(model->source); slice++)
        buffer_free(&self->slices[slice].answer);
    free(self);
}

remote_slice *remote_slice_of(const lockstep_model *model) {
    return &((remote_machine *)model->state)->slices[model->slice];
}

void *remote_post(const lockstep_model *model, request_kind kind, size_t size) {
    const remote_machine *self = model->state;
    remote_slice *slice = remote_slice_of(model);
    slice->taken = slice->answer.size;
    return worker_post(self->python, kind, self->number, model->slice, size);
}

static uint64_t row_length(const lockstep_model *model, unsigned space) {
    return ((const remote_machine *)model->state)->row_lengths[space];
}

uint64_t remote_position(const lockstep_model *model, unsigned space, uint64_t address) {
    uint64_t length = row_length(model, space);
    return length ? (address >> 32) * length + (uint32_t)address : address;
}

static size_t element_bytes(const lockstep_model *model, unsigned space) {
    return isa_of(model->config)->spaces[space].element_bytes;
}

// Elements in a row, by Python's addresses.
typedef struct {
    uint64_t position, count;
} run;

// Takes from the front of `rest` what lies in one row of the space.
static effects_region next_piece(const lockstep_model *model, unsigned space, run *rest) {
    uint64_t length = row_length(model, space);
    effects_region piece = {rest->position, 0, rest->count, 1, (uint8_t)space};
    if (length) {
        uint64_t column = rest->position % length;
        piece.address = effects_address((uint32_t)(rest->position / length), (uint32_t)column);
        piece.count = rest->count < length - column ? rest->count : length - column;
    }
    *rest = (run){rest->position + piece.count, rest->count - piece.count};
    return piece;
}

// Evenly spaced reads become one region, and one that is repeated at once is dropped.
static void note_read(effects *record, size_t first_own, effects_region piece) {
    effects_region *last =
        record->read_count > first_own ? &record->reads[record->read_count - 1] : NULL;
    if (last && last->space == piece.space && last->count == piece.count &&
        piece.address >= last->address) {
        uint64_t distance = piece.address - last->address;
        if (distance == (last->rows - 1) * last->stride)
            return;
        if (last->rows == 1 || distance == last->rows * last->stride) {
            last->stride = distance / last->rows++;
            return;
        }
    }
    effects_add_read(record, piece);
}

// Returns the values that follow this run's.
static const uint8_t *apply_run(lockstep_model *model, const item *about, run rest,
                                const uint8_t *values, size_t first_read) {
    effects *record = model->record;
    model->record = about->timing == WRITE_UNSEEN ? NULL : record;
    while (rest.count) {
        effects_region piece = next_piece(model, about->space, &rest);
        if (values) {
            lockstep_put_elements(model, about->space, piece.address, piece.count, values,
                                  about->timing);
            values += piece.count * element_bytes(model, about->space);
        } else if (record) {
            note_read(record, first_read, piece);
        }
    }
    model->record = record;
    return values;
}

// Returns the bytes of its payload.
static size_t apply_access(lockstep_model *model, const item *each, size_t first_read) {
    bool has_runs = each->kind >= ITEM_READ_RUNS;
    bool is_write = each->kind == ITEM_WRITE || each->kind == ITEM_WRITE_RUNS;
    const uint64_t *starts = has_runs ? each->payload : &each->address;
    size_t runs = has_runs ? each->count : 1, width = has_runs ? each->address : each->count;
    const uint8_t *first_value = (const uint8_t *)(each->payload + (has_runs ? runs : 0));
    const uint8_t *values = is_write ? first_value : NULL;
    for (size_t i = 0; i < runs && (is_write || model->record);) {
        run joined = {starts[i], 0};
        for (; i < runs && starts[i] == joined.position + joined.count; i++)
            joined.count += width;
        values = apply_run(model, each, joined, values, first_read);
    }
    return (size_t)((is_write ? values : first_value) - (const uint8_t *)each->payload);
}

static void reply_with_elements(lockstep_model *model, unsigned space, run rest) {
    size_t bytes = element_bytes(model, space);
    uint8_t *values = remote_post(model, REQUEST_DATA, rest.count * bytes);
    effects *record = model->record;
    model->record = NULL;
    while (rest.count) {
        effects_region piece = next_piece(model, space, &rest);
        lockstep_get_elements(model, space, piece.address, piece.count, values);
        values += piece.count * bytes;
    }
    model->record = record;
}

// Python ends the step, with a status of its own, if the base did not do the instruction.
static lockstep_status reply_with_base(lockstep_model *model) {
    lockstep_status status = lockstep_step_base(model);
    *(uint8_t *)remote_post(model, REQUEST_DATA, 1) = status == LOCKSTEP_DONE;
    return status;
}

static void note_next(remote_slice *slice, const item *each) {
    const char *payload = (const char *)each->payload;
    memcpy(&slice->next, payload, sizeof slice->next);
    slice->next_status = (lockstep_status)each->address;
    if (each->count > sizeof slice->next)
        snprintf(slice->next_rule, sizeof slice->next_rule, "%s", payload + sizeof slice->next);
}

static lockstep_status end_step(lockstep_model *model, const item *end, lockstep_status base) {
    remote_slice *slice = remote_slice_of(model);
    const char *text = slice->payload = end->payload;
    slice->next_pc = end->address;
    if (end->kind == ITEM_FAILED)
        return lockstep_failed(model, "%s", text);
    if (base != LOCKSTEP_DONE)
        return base;
    if (end->kind == ITEM_ILLEGAL)
        return lockstep_illegal(model, "%s", text);
    return end->kind == ITEM_DONE ? LOCKSTEP_DONE : LOCKSTEP_BLOCKED;
}

lockstep_status remote_apply(lockstep_model *model) {
    remote_slice *slice = remote_slice_of(model);
    size_t first_read = model->record ? model->record->read_count : 0;
    for (lockstep_status base = LOCKSTEP_DONE;;) {
        if (slice->taken == slice->answer.size) {
            const char *problem =
                worker_await(((remote_machine *)model->state)->python, &slice->answer);
            slice->taken = 0;
            if (problem)
                return lockstep_failed(model, "%s", problem);
        }
        const item *each = (const item *)(slice->answer.bytes + slice->taken);
        if (each->kind == ITEM_FETCH) {
            reply_with_elements(model, each->space, (run){each->address, each->count});
        } else if (each->kind == ITEM_BASE) {
            base = reply_with_base(model);
        } else {
            size_t size =
                each->kind < ITEM_NEXT ? apply_access(model, each, first_read) : each->count;
            slice->taken += sizeof *each + (size + 7) / 8 * 8;
            if (each->kind == ITEM_NEXT)
                note_next(slice, each);
            else if (each->kind >= ITEM_DONE)
                return end_step(model, each, base);
        }
    }
}
