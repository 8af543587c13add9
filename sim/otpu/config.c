#include "sim/otpu/otpu.h"

otpu_config otpu_default_config(void) {
    return (otpu_config){.slices = 1,
                         .block_size = 32,
                         .mxu_columns = 8,
                         .act_rows = 8,
                         .act_blocks = 64,
                         .tmem_words = 1 << 16,
                         .imem_words = 1 << 16,
                         .dram_bytes = 1 << 20};
}

static bool is_between(uint64_t value, uint64_t least, uint64_t most) {
    return least <= value && value <= most;
}

const char *otpu_config_problem(const otpu_config *config) {
    uint32_t block = config->block_size;
    if (!is_between(config->slices, 1, OTPU_MAX_SLICES))
        return "S must be from 1 to 16";
    // A block has up to eight groups, and above 512 an accumulator could outgrow 48 bits.
    if (!is_between(block, 8, 512) || (block & (block - 1)))
        return "D must be a power of two from 8 to 512";
    if (!is_between(config->mxu_columns, 1, 256))
        return "MCOLS must be from 1 to 256";
    if (!is_between(config->act_rows, config->mxu_columns, 256))
        return "ACT_ROWS must be from MCOLS to 256";
    if (!is_between(config->act_blocks, 1, 1024))
        return "ACT_BLOCKS must be from 1 to 1024";
    if (!is_between(config->tmem_words, 1, 1 << 24))
        return "TMEM_WORDS must be from 1 to 2^24";
    if (!is_between(config->imem_words, OTPU_WORDS, 1 << 26) || config->imem_words % OTPU_WORDS)
        return "IMEM_WORDS must be a multiple of 8, from 8 to 2^26";
    if (!is_between(config->dram_bytes, block, UINT64_C(1) << 32) || config->dram_bytes % block)
        return "DRAM_BYTES must be a multiple of D, from D to 2^32";
    return NULL;
}
