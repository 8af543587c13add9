// The effect lines of openTPU's listing; docs/reference/model.md gives the format.
#include <inttypes.h>
#include <string.h>

#include "harness/isa/otpu/parts.h"

static void print_bytes(const uint8_t *bytes, size_t count, FILE *out) {
    static const char digits[] = "0123456789abcdef";
    fputc(' ', out);
    for (size_t i = 0; i < count; i++) {
        putc_unlocked(digits[bytes[i] >> 4], out);
        putc_unlocked(digits[bytes[i] & 15], out);
    }
}

static void print_words(const uint8_t *bytes, size_t count, FILE *out) {
    for (const uint8_t *word = bytes; word < bytes + count * sizeof(uint32_t); word += 4)
        print_bytes((const uint8_t[]){word[3], word[2], word[1], word[0]}, 4, out);
}

static void print_accumulators(const uint8_t *bytes, size_t count, FILE *out) {
    for (size_t i = 0; i < count; i++) {
        int64_t value;
        memcpy(&value, bytes + i * sizeof value, sizeof value);
        fprintf(out, " %" PRId64, value);
    }
}

static void print_line(const effects *flat, const effects_write *write, int register_digits,
                       FILE *out) {
    const uint8_t *bytes = flat->data + write->offset;
    if (write->space == OTPU_SPACE_ACC) {
        fprintf(out, "C %" PRIu64, write->address >> 32);
        print_accumulators(bytes, write->count, out);
    } else if (write->space == OTPU_SPACE_DRAM) {
        fprintf(out, "M %" PRIu64, write->address);
        print_bytes(bytes, write->count, out);
    } else if (write->space == OTPU_SPACE_REG) {
        uint64_t value = 0;
        memcpy(&value, bytes, write->element_bytes);
        fprintf(out, "R %" PRIu64 " %0*" PRIx64, write->address, register_digits, value);
    } else {
        fprintf(out, "T %" PRIu64, write->address);
        print_words(bytes, write->count, out);
    }
    fputc('\n', out);
}

static void print_act_row(const effects *flat, const effects_write *act,
                          const effects_write *scales, uint32_t block_size, FILE *out) {
    for (size_t k = 0; k < scales->count; k++) {
        const uint8_t *scale = flat->data + scales->offset + k * sizeof(otpu_scale);
        fprintf(out, "A %" PRIu64 " %zu", scales->address >> 32, (uint32_t)scales->address + k);
        print_words(scale, 1, out);
        print_bytes(scale + offsetof(otpu_scale, offsets), 4, out);
        print_bytes(flat->data + act->offset + k * block_size, block_size, out);
        fputc('\n', out);
    }
}

void list_otpu_effects(const lockstep_config *config, const effects *record, FILE *out) {
    uint32_t block_size = (uint32_t)lockstep_config_get(config, "D", 0);
    int register_digits = lockstep_config_get(config, "AW", 32) > 32 ? 16 : 8;
    effects flat = {0};
    effects_flatten(record, &flat);
    size_t next = 0;
    while (next < flat.write_count && flat.writes[next].space < OTPU_SPACE_ACT)
        print_line(&flat, &flat.writes[next++], register_digits, out);
    // What follows is the bytes of each ACT row, and then the scales of each.
    size_t scales = next;
    while (scales < flat.write_count && flat.writes[scales].space == OTPU_SPACE_ACT)
        scales++;
    for (; scales < flat.write_count && flat.writes[scales].space == OTPU_SPACE_SCALE &&
           flat.writes[next].space == OTPU_SPACE_ACT &&
           flat.writes[next].count == flat.writes[scales].count * block_size;
         next++, scales++)
        print_act_row(&flat, &flat.writes[next], &flat.writes[scales], block_size, out);
    effects_free(&flat);
}
