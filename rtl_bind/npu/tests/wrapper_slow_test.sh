#!/usr/bin/env bash
# The wrapped NPU's checks again, on the other kernel and the other Verilator.
source scripts/test_lib.sh
source rtl_bind/npu/tests/npu_programs.sh

# again LABEL VARIABLE=VALUE...
again() { env "${@:2}" rtl_bind/npu/tests/wrapper_test.sh | sed -E "s/^((not )?ok - )/\1$1: /"; }

# refused KEY VALUE PATTERN
refused() {
    jq "$1 = $2" "$SCRATCH/soc/soc.json" >"$SCRATCH/soc/wrong.json"
    expect_exit 2 "$LOCKSTEP" run --seed 1 --dut "$SCRATCH/soc/wrong.json"
    expect_text "$3"
}

again SystemC KERNEL=systemc
if [ -x build/tools/bin/verilator ]; then
    again "current Verilator" VERILATOR="$ROOT/build/tools/bin/verilator"
else
    skip "the wrapped NPU on the current Verilator" "not in build/tools"
fi
make_soc
check "a port that the top lacks is named, with those that it has" \
    refused .ties '{"enabled": 1}' "no input 'enabled'.* enable "
