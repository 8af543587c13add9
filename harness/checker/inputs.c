#include "harness/checker/inputs.h"

#include <stdlib.h>
#include <string.h>

#include "harness/support/bytes.h"
#include "harness/support/json_fields.h"
#include "harness/support/numbers.h"
#include "sim/support/alloc.h"

static void add_record(json_t *records, const char *kind, uint64_t index, uint64_t a, uint64_t b) {
    json_array_append_new(
        records, json_pack("[sIII]", kind, (json_int_t)index, (json_int_t)a, (json_int_t)b));
}

void inputs_add_run(json_t *records, uint64_t index, size_t run, uint64_t resume_index) {
    add_record(records, "run", index, run, resume_index);
}

void inputs_add_load(json_t *records, uint64_t index, unsigned space, uint64_t address,
                     const void *bytes, size_t size) {
    byte_buffer hex = {0};
    for (size_t i = 0; i < size; i++)
        buffer_print(&hex, "%02x", ((const uint8_t *)bytes)[i]);
    json_array_append_new(records, json_pack("[sIiIs%]", "load", (json_int_t)index, (int)space,
                                             (json_int_t)address, hex.bytes, hex.size));
    buffer_free(&hex);
}

void inputs_add_host_byte(json_t *records, uint64_t index, uint64_t address, uint8_t value) {
    add_record(records, "host", index, address, value);
}

void inputs_add_wait_value(json_t *records, uint64_t index, uint32_t value) {
    add_record(records, "wait", index, value, 0);
}

step_status step_wait_with(const isa *set, machine *model, unsigned slice, uint32_t value,
                           effects *record) {
    host_wait wait;
    uint32_t latest;
    if (!machine_describe_wait(model, slice, &wait) ||
        !machine_read(model, slice, set->host_space, wait.address, sizeof latest, &latest))
        return machine_step(model, slice, record);
    machine_write(model, slice, set->host_space, wait.address, sizeof value, &value);
    step_status status = machine_step(model, slice, record);
    machine_write(model, slice, set->host_space, wait.address, sizeof latest, &latest);
    return status;
}

const json_t *inputs_of_slice(const json_t *inputs, unsigned slice) {
    return json_array_get(json_object_get(inputs, "slices"), slice);
}

input_player input_player_start(const test_case *source, machine *model, unsigned slice,
                                const json_t *inputs) {
    return (input_player){.source = source,
                          .model = model,
                          .slice = slice,
                          .records = json_object_get(inputs_of_slice(inputs, slice), "records")};
}

// Takes the next record if it is due and of this kind, giving the two numbers after its index.
static bool take(input_player *player, const char *kind, uint64_t numbers[2]) {
    const json_t *record = json_array_get(player->records, player->next_record);
    if (!record || (uint64_t)json_integer_value(json_array_get(record, 1)) != player->index)
        return false;
    const char *found = json_string_value(json_array_get(record, 0));
    if (!found || strcmp(found, kind) != 0)
        return false;
    for (size_t i = 0; i < 2; i++)
        numbers[i] = (uint64_t)json_integer_value(json_array_get(record, 2 + i));
    player->next_record++;
    return true;
}

static void play_load(const input_player *player, unsigned space, uint64_t address) {
    const isa *set = player->source->isa;
    const json_t *hex = json_array_get(json_array_get(player->records, player->next_record - 1), 4);
    const char *digits = json_string_value(hex);
    size_t size = json_string_length(hex) / 2;
    uint8_t *bytes = allocate_zeroed(size, 1);
    for (size_t i = 0; i < size; i++)
        bytes[i] =
            (uint8_t)(hex_digit_value(digits[2 * i]) * 16 + hex_digit_value(digits[2 * i + 1]));
    machine_write(player->model, player->slice, space, address,
                  size / set->spaces[space].element_bytes, bytes);
    free(bytes);
}

void input_player_prepare(input_player *player) {
    const isa *set = player->source->isa;
    uint64_t numbers[2];
    for (;;) {
        if (take(player, "run", numbers)) {
            player->run = smaller(numbers[0], player->source->run_count - 1);
            player->index = larger(player->index, numbers[1]);
            machine_start_run(player->model, player->slice, player->run);
        } else if (!take(player, "load", numbers)) {
            return;
        } else if (numbers[0] < set->space_count) {
            play_load(player, (unsigned)numbers[0], numbers[1]);
        }
    }
}

step_status input_player_step(input_player *player, effects *record) {
    const isa *set = player->source->isa;
    uint64_t numbers[2];
    while (set->host_space != ISA_NO_SPACE && take(player, "host", numbers))
        machine_write(player->model, player->slice, set->host_space, numbers[0], 1, &numbers[1]);
    step_status status =
        take(player, "wait", numbers)
            ? step_wait_with(set, player->model, player->slice, (uint32_t)numbers[0], record)
            : machine_step(player->model, player->slice, record);
    player->index += status == STEP_DONE;
    return status;
}
