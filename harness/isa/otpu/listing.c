// The effect lines of openTPU's listing; docs/reference/model.md gives the format.
#include <inttypes.h>
#include <string.h>

#include "harness/isa/otpu/text.h"
#include "sim/otpu/otpu.h"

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

static void print_line(const effects *flat, const effects_write *write, FILE *out) {
    const uint8_t *bytes = flat->data + write->offset;
    if (write->space == OTPU_SPACE_ACC) {
        fprintf(out, "C %" PRIu64, write->address >> 32);
        print_accumulators(bytes, write->count, out);
    } else if (write->space == OTPU_SPACE_DRAM) {
        fprintf(out, "M %" PRIu64, write->address);
        print_bytes(bytes, write->count, out);
    } else {
        fprintf(out, "%c %" PRIu64, write->space == OTPU_SPACE_REG ? 'R' : 'T', write->address);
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

void isa_otpu_list_effects(uint32_t block_size, const effects *record, FILE *out) {
    effects flat = {0};
    effects_flatten(record, &flat);
    size_t next = 0;
    while (next < flat.write_count && flat.writes[next].space < OTPU_SPACE_ACT)
        print_line(&flat, &flat.writes[next++], out);
    // What is left is the bytes of each ACT row, and then the scales of each.
    size_t rows = (flat.write_count - next) / 2;
    for (size_t row = next; row < next + rows; row++)
        print_act_row(&flat, &flat.writes[row], &flat.writes[row + rows], block_size, out);
    effects_free(&flat);
}
