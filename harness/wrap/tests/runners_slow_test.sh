#!/usr/bin/env bash
# Whole regressions under `lockstep wrap`: pytest, and cocotb's makefile with a build from before.
. scripts/test_lib.sh
cd "$SCRATCH" || exit 1

EXAMPLES=$ROOT/rtl_bind/npu/examples
export PYTHONDONTWRITEBYTECODE=1 SOURCES="$EXAMPLES/npu_tb.sv $EXAMPLES/npu_chiplet_top.sv npu.sv"
# +bug switches on a wrong bit that no testbench can see.
# shellcheck disable=SC2016 # The dollar is Verilog's.
sed 's/: row_sum\[r\];/: row_sum[r] ^ (48'\''($test$plusargs("bug") != 0) << 40);/' \
    "$ROOT/rtl_bind/demo_npu/rtl/npu.sv" >npu.sv
cp "$ROOT/harness/wrap/tests/regression.py" test_rtl.py

wrapped() { expect_exit "$1" "$LOCKSTEP" wrap --json --dut npu -o checked "${@:2}"; }
PYTEST=(/usr/bin/python3 -m pytest -q -p no:cacheprovider)

pytest_passes() {
    PLUSARGS='+one +two' wrapped 0 -- "${PYTEST[@]}"
    expect_json '.totals.passed == 8 and .compared.acc > 0 and
                 (.targets[0].results[0].case | startswith("test_rtl.py::test_pair[+one] #1"))'
}

hidden_divergence_fails() {
    PLUSARGS='+one +bug' wrapped 1 -- "${PYTEST[@]}"
    expect_text '2 passed'
    expect_json '.totals.passed == 4 and .divergence.space == "acc" and
                 all(.buckets[].examples[]; .case | startswith("test_rtl.py::test_pair[+bug]"))'
    expect_exit 1 env PATH="$(dirname "$LOCKSTEP"):$PATH" sh -c "$(jq -r '.buckets[0].replay' out)"
    expect_exit 1 "$LOCKSTEP" report checked
}

failing_command_is_no_divergence() {
    wrapped 2 -- sh -c 'cache/*/Vnpu_tb; exit 1'
    expect_json '.totals.passed == 2 and .buckets == [] and (.message | test("command failed"))'
    [ -z "$(ls checked/traces)" ]
}

cocotb_is_rebuilt() {
    PATH=$ROOT/build/tools/bin:$PATH
    unset VERILATOR
    cp -r "$EXAMPLES" examples
    sed -i '/flags --dut/d' examples/cocotb/Makefile
    cd examples/cocotb
    local make=(make -s NPU="$SCRATCH/npu.sv" BUILD_ARGS='OPT_FAST=-O0 OPT_GLOBAL=-O0 VM_PARALLEL_BUILDS=0')
    expect_exit 0 "${make[@]}" COCOTB_PLUSARGS=+bug
    wrapped 1 -- "${make[@]}" COCOTB_PLUSARGS=+bug
    expect_json '.divergence.space == "acc"'
    local built
    built=$(stat -c %y sim_build/Vtop)
    wrapped 0 -- "${make[@]}"
    expect_json '.totals.passed == 1 and .retired > 800'
    [ "$(stat -c %y sim_build/Vtop)" = "$built" ]
}

check "pytest's parallel simulations are gathered under their tests' names" pytest_passes
check "a divergence fails it, though every test passes" hidden_divergence_fails
check "if only the command fails, the exit code is 2" failing_command_is_no_divergence
if [ -x "$ROOT/build/tools/bin/cocotb-config" ]; then
    check "cocotb's build from before is made again with probes, once" cocotb_is_rebuilt
else
    skip "cocotb's build from before is made again with probes, once" "no cocotb"
fi
