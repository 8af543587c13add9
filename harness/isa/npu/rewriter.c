#include <string.h>

#include "harness/debug/rewrite/rewriter.h"
#include "sim/npu/encoding.h"
#include "sim/support/alloc.h"

static size_t knobs(const uint32_t *words, knob found[MOST_KNOBS]) {
    enum { ROW = 0x0a04, COLUMN = 0x0e04, DATA = 0x120e, DATA_BEYOND_INT8 = 0x1a06 };
    unsigned command = npu_command(words[0]);
    const knob all[] = {{.field = ROW},
                        {.field = COLUMN},
                        {.field = DATA_BEYOND_INT8},
                        {.field = DATA, .step = command == NPU_LOAD_W || command == NPU_LOAD_A}};
    memcpy(found, all, sizeof all);
    return COUNT_OF(all);
}

const rewriter npu_rewriter = {.knobs = knobs};
