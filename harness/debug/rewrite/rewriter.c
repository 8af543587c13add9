#include "harness/debug/rewrite/rewriter.h"

static size_t no_knobs(const uint32_t *words, knob found[MOST_KNOBS]) {
    (void)words, (void)found;
    return 0;
}

const rewriter *rewriter_for(const isa *set) {
    // With these rules alone, shrinking still drops instructions and data.
    static const rewriter plain = {.knobs = no_knobs};
    return set == &isa_otpu ? &otpu_rewriter : set == &isa_npu ? &npu_rewriter : &plain;
}
