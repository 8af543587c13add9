#!/usr/bin/env bash
# Nights on RTL and a model that a user keeps in a repository.
. harness/nightly/tests/night_lib.sh

git init -q .
cp "$ROOT/rtl_bind/demo_npu/rtl/npu.sv" .
git add npu.sv
git -c user.name=test -c user.email=test@example.invalid commit -qm first

own_night() { expect_exit "$1" "$LOCKSTEP" nightly --json --dut npu --rtl npu.sv --seeds 1..8 "${@:2}"; }

page_names_the_revision() {
    own_night 0 -o clean
    grep -F "RTL revision<dd><code>$(git rev-parse --short=12 HEAD)</code>" clean/report.html
}

strict_parts_choose_the_bins() {
    own_night 0 --strict=ignored-encodings -o part
    own_night 0 --strict=reset-acc,reset-bank -o resets
    expect_exit 0 jq -s 'map(.coverage.reachable)' {clean,part,resets}/report.json
    expect_json '.[0] < .[1] and .[0] == .[2]'
}

drift_of_a_model_fails_a_night() {
    cat >drifted.c <<'END'
#include "lockstep_isa.h"
static lockstep_status step(lockstep_model *model) {
    return lockstep_is(model, "SWAP") ? LOCKSTEP_DONE : lockstep_step_base(model);
}
const lockstep_isa lockstep_reference = {LOCKSTEP_ISA_VERSION, .extends = "npu", .step = step};
END
    sed 's/LOCKSTEP_DONE/lockstep_step_base(model)/' drifted.c >same.c
    sed 's/"SWAP"/"NONE"/' drifted.c >broken.c
    own_night 2 --reference broken.c --against builtin -o broken
    expect_json '.totals.errors == 8'
    own_night 0 --reference same.c --against builtin -o same
    own_night 1 --reference drifted.c --against builtin -o drifted
    expect_text 'the models differ at instruction [0-9]+ .*SWAP'
}

check "the page names the RTL's revision" page_names_the_revision
check "each part of --strict adds the bins that it can reach" strict_parts_choose_the_bins
check "--against builtin finds the instruction where a model has drifted" drift_of_a_model_fails_a_night
