// The function pointers of `isa`, for callers that do not yet use the isa_ and machine_ functions.
#include "harness/isa/isa.h"

#define THUNKS(set)                                                                                \
    static const char *mnemonic_##set(const uint32_t *words) {                                     \
        return isa_mnemonic(&isa_##set, words);                                                    \
    }                                                                                              \
    static void variant_##set(const uint32_t *words, char text[ISA_TEXT_BYTES]) {                  \
        isa_variant(&isa_##set, words, text);                                                      \
    }                                                                                              \
    static void disassemble_##set(const uint32_t *words, char text[ISA_TEXT_BYTES]) {              \
        isa_disassemble(&isa_##set, words, text);                                                  \
    }
THUNKS(otpu)
THUNKS(npu)

void isa_add_old_members(isa *set) {
    bool is_wide = set->instruction_words > 1;
    set->resolve_config = isa_resolve_config;
    set->create = machine_create;
    set->destroy = machine_destroy;
    set->start_run = machine_start_run;
    set->fetch = machine_fetch;
    set->step = machine_step;
    set->fault_rule = machine_fault_rule;
    set->fault_is_limit = machine_fault_is_limit;
    set->unsupported = machine_unsupported;
    set->describe_wait = machine_describe_wait;
    set->wait_accepts = machine_wait_accepts;
    set->read = machine_read;
    set->write = machine_write;
    set->dram = machine_dram;
    set->tile = machine_tile;
    set->locate = isa_locate;
    set->mnemonic = is_wide ? mnemonic_otpu : mnemonic_npu;
    set->variant = is_wide ? variant_otpu : variant_npu;
    set->disassemble = is_wide ? disassemble_otpu : disassemble_npu;
}
