#include "harness/isa/isa.h"

#include <strings.h>

#include "sim/support/alloc.h"

const isa *isa_find(const char *name) {
    static const isa *const known[] = {&isa_otpu, &isa_npu};
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (strcasecmp(known[i]->name, name) == 0)
            return known[i];
    return NULL;
}
