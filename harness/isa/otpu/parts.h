// The members of openTPU's lockstep_isa that have files of their own.
#ifndef HARNESS_ISA_OTPU_PARTS_H
#define HARNESS_ISA_OTPU_PARTS_H

#include "harness/include/lockstep_stimulus.h"
#include "sim/otpu/otpu.h"

extern const lockstep_editor editor_otpu;
extern const lockstep_generator generator_otpu;
extern const lockstep_coverage coverage_otpu;

void list_otpu_effects(const lockstep_config *config, const effects *record, FILE *out);

#endif
