// A program outside the project that uses both halves of the installed library.
#include <lockstep.h>

#include "sim/npu/npu.h"

int main(void) {
    void *(*volatile attach)(const char *, const char *, int) = lockstep_attach;
    enum { SWAP = 0x6b | 4 << 7 };
    npu_model model = {0};
    npu_step(&model, SWAP, NULL);
    return attach && model.active_bank == 1 ? 0 : 1;
}
