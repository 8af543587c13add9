#!/usr/bin/env bash
# The NPU's probe inside testbenches that are not ours: a --binary one, and cocotb's.
source scripts/test_lib.sh

EXAMPLES=$ROOT/rtl_bind/npu/examples
QUICK_BUILD='OPT_FAST=-O0 OPT_GLOBAL=-O0 VM_PARALLEL_BUILDS=0'
export LOCKSTEP_TRACE=$SCRATCH/passive.trace

# Our NPU with a bug that +bug switches on, in a bit that no testbench can see.
BUGGY=$SCRATCH/npu.sv
# shellcheck disable=SC2016 # The dollar is Verilog's.
sed 's/: row_sum\[r\];/: row_sum[r] ^ (48'\''($test$plusargs("bug") != 0) << 40);/' \
    rtl_bind/demo_npu/rtl/npu.sv >"$BUGGY"

build_testbench() {
    local flags
    read -ra flags < <("$LOCKSTEP" flags --dut npu)
    "${VERILATOR:-verilator}" --binary -Wall --threads 2 -Wno-UNOPTTHREADS --top-module npu_tb \
        --Mdir "$SCRATCH/tb" -MAKEFLAGS "$QUICK_BUILD" \
        "$EXAMPLES/npu_tb.sv" "$EXAMPLES/npu_chiplet_top.sv" "$BUGGY" "${flags[@]}"
}

# Twice 275 instructions, less the COMPUTE that the reset cuts short.
each_instance_passes() {
    expect_exit 0 "$SCRATCH/tb/Vnpu_tb"
    [ "$(grep -c '549 instructions' "$SCRATCH/err")" -eq 2 ]
}

a_divergence_fails_the_simulation() {
    if "$SCRATCH/tb/Vnpu_tb" +bug 2>"$SCRATCH/err" >"$SCRATCH/out"; then return 1; fi
    expect_text 'COMPUTE'
    expect_exit 1 "$LOCKSTEP" replay "$LOCKSTEP_TRACE" --offline --json
    expect_json '.divergence | .index == 274 and .kind == "value" and .space == "acc"'
    expect_exit 0 "$LOCKSTEP" replay "$LOCKSTEP_TRACE" --dut demo-npu
}

cocotb_example() {
    make -s -f "$EXAMPLES/cocotb/Makefile" -C "$SCRATCH" LOCKSTEP="$LOCKSTEP" NPU="$BUGGY" \
        BUILD_ARGS="$QUICK_BUILD" "$@"
}

cocotb_passes_and_then_fails_on_the_bug() {
    export PYTHONDONTWRITEBYTECODE=1
    expect_exit 0 cocotb_example
    expect_text 'PASS=2 FAIL=0'
    expect_text '824 instructions'
    rm -f "$LOCKSTEP_TRACE"
    expect_exit 2 cocotb_example COCOTB_PLUSARGS=+bug
    expect_exit 1 "$LOCKSTEP" replay "$LOCKSTEP_TRACE" --offline --json
    expect_json '.divergence | .index == 274 and .space == "acc"'
}

check "the probe adds no warning to a threaded --binary build" build_testbench
check "two instances pass, each through a reset in mid-run" each_instance_passes
check "a divergence fails the simulation and leaves a trace" a_divergence_fails_the_simulation

PATH=$ROOT/build/tools/bin:$PATH
if command -v cocotb-config >/dev/null; then
    check "cocotb's known answers pass, and fail on a hidden bug" cocotb_passes_and_then_fails_on_the_bug
else
    skip "cocotb's known answers" "no cocotb; scripts/setup.sh --tests installs it"
fi
