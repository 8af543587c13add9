// A reference that computes nothing. It plays back the effects listing that $LISTING names, in
// place of the simulator of openTPU's later revision that made it. One slice, one run, and no
// CHAIN.
#include <stdlib.h>
#include <string.h>

#include "lockstep_isa.h"

enum { REGISTER_BITS = 36, OPCODE_VOP = 0x30, FUNCTION_RSUM = 0x10, FLAG_FSUM = 1 << 26 };
static const uint32_t PLACEHOLDER = 0x7fc00000;

typedef struct {
    FILE *file;
    char *line; // The next `I` line, between steps.
    size_t capacity;
    bool has_line;
} listing;

static void read_line(listing *self) {
    self->has_line = self->file && getline(&self->line, &self->capacity, self->file) > 0;
}

static void *create(lockstep_model *model) {
    listing *self = calloc(1, sizeof *self);
    const char *path = getenv("LISTING");
    if (!self)
        abort();
    self->file = path ? fopen(path, "re") : NULL;
    read_line(self);
    if (!self->has_line)
        lockstep_failed(model, "$LISTING must name an effects listing, not compressed");
    return self;
}

static void destroy(lockstep_model *model) {
    listing *self = model->state;
    if (self->file)
        fclose(self->file);
    free(self->line);
    free(self);
}

static void reset(lockstep_model *model) {
    const uint32_t *arguments = lockstep_case_arguments(model->source, model->run);
    for (unsigned k = 0; k < LOCKSTEP_ARGUMENTS; k++)
        lockstep_put(model, LOCKSTEP_OTPU_REG, LOCKSTEP_ARGUMENTS + k, arguments[k]);
}

static uint64_t next_number(char **text, int base) {
    return strtoull(*text, text, base);
}

static bool has_more(const char *text) {
    return *text == ' ';
}

static void put_bytes(lockstep_model *model, unsigned space, uint64_t address, const char *text) {
    for (text++; text[0] > ' '; text += 2)
        lockstep_put(model, space, address++, strtol((char[]){text[0], text[1], 0}, NULL, 16));
}

// An EXP2SUB with FSUM lists a NaN for each row's sum, and the RSUM that takes them lists the sums.
static effects_timing timing_of(const uint32_t *words, uint32_t value) {
    if ((words[0] & 0xff) != OPCODE_VOP || !(words[0] & FLAG_FSUM))
        return WRITE_NOW;
    if ((words[6] >> 16 & 0xff) == FUNCTION_RSUM)
        return WRITE_VOUCHING;
    return value == PLACEHOLDER ? WRITE_DEFERRED : WRITE_NOW;
}

static void put_words(lockstep_model *model, uint64_t address, char *text) {
    while (has_more(text)) {
        uint32_t value = (uint32_t)next_number(&text, 16);
        lockstep_put_elements(model, LOCKSTEP_OTPU_TMEM, address++, 1, &value,
                              timing_of(model->words, value));
    }
}

static void put_accumulators(lockstep_model *model, uint32_t row, char *text) {
    uint32_t word = (uint32_t)lockstep_operand_value(model, "out") +
                    row * (uint32_t)lockstep_operand_value(model, "ors");
    while (has_more(text))
        lockstep_put(model, LOCKSTEP_OTPU_ACC, effects_address(row, word++),
                     strtoll(text, &text, 10));
}

static void put_block(lockstep_model *model, uint32_t row, char *text) {
    uint32_t block = (uint32_t)next_number(&text, 10);
    uint32_t size = (uint32_t)lockstep_config_get(model->config, "D", 0);
    uint64_t scale = next_number(&text, 16);
    scale |= (uint64_t)__builtin_bswap32((uint32_t)next_number(&text, 16)) << 32;
    put_bytes(model, LOCKSTEP_OTPU_ACT, effects_address(row, block * size), text);
    lockstep_put(model, LOCKSTEP_OTPU_SCALE, effects_address(row, block), (int64_t)scale);
}

static lockstep_status step(lockstep_model *model) {
    listing *self = model->state;
    if (!self->has_line)
        return lockstep_failed(model, "the listing has ended");
    for (read_line(self); self->has_line; read_line(self)) {
        char *text = self->line + 1;
        uint64_t first = next_number(&text, 10);
        switch (self->line[0]) {
        case 'I':
            model->next_pc = (uint32_t)next_number(&text, 10);
            return LOCKSTEP_DONE;
        case 'R':
            lockstep_put(model, LOCKSTEP_OTPU_REG, first, (int64_t)next_number(&text, 16));
            break;
        case 'C':
            put_accumulators(model, (uint32_t)first, text);
            break;
        case 'T':
            put_words(model, first, text);
            break;
        case 'M':
            put_bytes(model, LOCKSTEP_OTPU_DRAM, first, text);
            break;
        case 'A':
            put_block(model, (uint32_t)first, text);
            break;
        default:
            return lockstep_failed(model, "the listing has a line '%.20s'", self->line);
        }
    }
    return LOCKSTEP_DONE;
}

static lockstep_space spaces[LOCKSTEP_MAX_SPACES];
static lockstep_key keys[LOCKSTEP_MAX_KEYS];

// The built-in set's spaces and keys, with what the later revision adds to them.
__attribute__((constructor)) static void describe(void) {
    static const char *const formats[] = {"", "e6m9", "bf16", NULL};
    static const char *const flags[] = {"CHASH", "GALL",   "KT",    "DSTEP2", "ST16S", "ICACHE",
                                        "FSUM",  "VSIG",   "VMAC",  "OUTER1", "QHL",   "QSTHL",
                                        "QONCE", "SPLITQ", "SPLMM", NULL};
    const lockstep_isa *older = lockstep_builtin_isa("otpu");
    for (unsigned k = 0; older->spaces[k].name; k++)
        spaces[k] = older->spaces[k];
    spaces[LOCKSTEP_OTPU_REG].bits = REGISTER_BITS;

    lockstep_key *key = keys;
    for (const lockstep_key *old = older->keys; old->name; old++, key++) {
        *key = *old;
        if (strcmp(key->name, "DRAM_BYTES") == 0)
            key->maximum = UINT64_C(1) << REGISTER_BITS;
    }
    *key++ = (lockstep_key){.name = "AW", .default_value = 32, .maximum = REGISTER_BITS};
    *key++ = (lockstep_key){.name = "WG", .default_value = 1};
    *key++ = (lockstep_key){.name = "ST16", .maximum = 2, .choices = formats};
    *key++ = (lockstep_key){.name = "OUTER", .default_value = 1, .maximum = 1, .is_flag = true};
    for (const char *const *name = flags; *name; name++)
        *key++ = (lockstep_key){.name = *name, .maximum = 1, .is_flag = true};
}

static const char *resolve_config(lockstep_config *config) {
    for (unsigned k = 0; keys[k].name; k++)
        if (strcmp(keys[k].name, "ACT_ROWS") == 0 && !config->values[k])
            config->values[k] = lockstep_config_get(config, "MCOLS", 0);
    return NULL;
}

const lockstep_isa lockstep_reference = {.version = LOCKSTEP_ISA_VERSION,
                                         .name = "otpu",
                                         .extends = "otpu",
                                         .replaces_model = true,
                                         .spaces = spaces,
                                         .keys = keys,
                                         .resolve_config = resolve_config,
                                         .step = step,
                                         .create = create,
                                         .destroy = destroy,
                                         .reset = reset};
