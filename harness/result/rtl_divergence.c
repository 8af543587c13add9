#include "harness/result/rtl_divergence.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "sim/support/alloc.h"

rtl_divergence *divergence_new(divergence_kind kind, unsigned slice) {
    rtl_divergence *found = allocate_zeroed(1, sizeof *found);
    found->kind = kind;
    found->slice = slice;
    return found;
}

named_instruction name_instruction(const isa *set, uint64_t index, uint32_t pc,
                                   const uint32_t *words) {
    char text[ISA_TEXT_BYTES];
    isa_disassemble(set, words, text);
    return (named_instruction){known_number(index), known_number(pc),
                               copy_string(isa_mnemonic(set, words)), copy_string(text)};
}

named_element name_element(const test_case *source, unsigned space, uint64_t address) {
    return (named_element){copy_string(source->isa->spaces[space].name),
                           isa_locate(&source->config, space, address), known_number(space),
                           known_number(address)};
}

hex_value hex_of(const isa_space *space, const uint64_t *value) {
    if (!value)
        return (hex_value){0};
    return (hex_value){*value & UINT64_MAX >> (64 - space->value_bits),
                       (space->value_bits + 3u) / 4};
}

void divergence_blame(rtl_divergence *found, const isa *set, uint64_t index,
                      const instruction *blamed) {
    found->blamed = name_instruction(set, index, blamed->pc, blamed->words);
    found->iterations = json_array();
    for (unsigned depth = 0; depth < blamed->loop_depth; depth++)
        json_array_append_new(found->iterations, json_integer(blamed->iterations[depth]));
}

static float as_float(uint64_t value) {
    uint32_t bits = (uint32_t)value;
    float number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

static char *number_text(const isa_space *space, uint64_t value) {
    unsigned unused_bits = 64u - space->value_bits;
    switch (space->format) {
    case VALUE_SIGNED:
        return format_string("%" PRId64, (int64_t)(value << unused_bits) >> unused_bits);
    case VALUE_FP32:
        return format_string("%.9g", (double)as_float(value));
    case VALUE_SCALE:
        return format_string("scale %.9g, offsets %u %u %u %u", (double)as_float(value),
                             (uint8_t)(value >> 32), (uint8_t)(value >> 40), (uint8_t)(value >> 48),
                             (uint8_t)(value >> 56));
    default:
        return format_string("%" PRIu64, value);
    }
}

static int64_t place_among_floats(uint64_t value) {
    int64_t magnitude = (int64_t)(value & INT32_MAX);
    return value >> 31 & 1 ? -magnitude : magnitude;
}

static optional_number ulps_between(const isa_space *space, uint64_t a, uint64_t b) {
    bool is_float =
        space->format == VALUE_FP32 || (space->format == VALUE_SCALE && (uint32_t)a != (uint32_t)b);
    if (!is_float || isnan(as_float(a)) || isnan(as_float(b)))
        return (optional_number){0};
    return known_number((uint64_t)llabs(place_among_floats(a) - place_among_floats(b)));
}

void divergence_compare(rtl_divergence *found, const isa_space *space, const uint64_t *expected,
                        const uint64_t *actual) {
    found->expected = hex_of(space, expected);
    found->actual = hex_of(space, actual);
    found->expected_number = expected ? number_text(space, *expected) : NULL;
    found->actual_number = actual ? number_text(space, *actual) : NULL;
    if (expected && actual)
        found->ulps = ulps_between(space, *expected, *actual);
}

void divergence_seal(rtl_divergence *found, const isa *set, const uint32_t *words) {
    char operation[ISA_TEXT_BYTES] = "-";
    if (words)
        isa_variant(set, words, operation);
    const char *kind = divergence_kind_names[found->kind];
    const char *space = found->element.space ? found->element.space : "-";
    found->signature = format_string("1:%s:%s:%s", kind, space, operation);
    if (!found->rule)
        return;
    found->signature_v1 = found->signature;
    found->signature = format_string("2:%s:%s:%s", kind, space, found->rule);
}

bool divergence_has_signature(const rtl_divergence *found, const char *signature) {
    return found && signature &&
           ((found->signature && strcmp(found->signature, signature) == 0) ||
            (found->signature_v1 && strcmp(found->signature_v1, signature) == 0));
}

bool divergence_involves_corruption(const rtl_divergence *found) {
    return found &&
           (found->kind == DIVERGENCE_STORAGE || (found->culprit && found->culprit->stored.digits));
}

size_t divergence_predecessors(const rtl_divergence *found, size_t most,
                               const timeline_entry **before) {
    size_t count = 0, end = 0;
    for (size_t i = 0; i < found->timeline.count; i++) {
        const timeline_entry *entry = &found->timeline.items[i];
        if (entry->slice != found->slice ||
            entry->instruction.index.value >= number_or(found->blamed.index, UINT64_MAX))
            continue;
        count = end == i ? count + 1 : 1;
        end = i + 1;
    }
    count = smaller(count, most);
    *before = count ? found->timeline.items + (end - count) : NULL;
    return count;
}
