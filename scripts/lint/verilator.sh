#!/usr/bin/env bash
# Lints every SystemVerilog file where it is used, with Debian's Verilator and the current one.
source scripts/test_lib.sh
source scripts/lint/designs.inc

npu=rtl_bind/npu
state_probe=("${DPI[@]}" "$npu"/lockstep_npu_{pkg,state,probe}.sv)
port_probe=("${DPI[@]}" "$npu"/{lockstep_npu_pkg,ports_only/lockstep_npu_state,lockstep_npu_probe}.sv)

lint_all() {
    local lint=("$1" --lint-only -Wall --timescale 1ns/1ps) version
    version=$("$1" --version | cut -d' ' -f1-2)
    check "$version: demo-otpu" "${lint[@]}" "${DPI[@]}" "${OTPU_RTL[@]}" rtl_bind/demo_otpu/*.sv
    check "$version: demo-otpu at its largest" "${lint[@]}" "${OTPU_RTL[@]}" \
        -GS=2 -GD=128 -GMCOLS=4 -GACT_ROWS=8 -GLANES=16
    check "$version: demo-npu" "${lint[@]}" "${state_probe[@]}" "${NPU_RTL[@]}" \
        +define+LOCKSTEP_NAME_PRECISION=int16_mode "$npu"/npu_bind.sv \
        rtl_bind/dpi/lockstep_mutant_pkg.sv
    check "$version: the NPU testbench" "${lint[@]}" --timing --top-module npu_tb \
        +define+LOCKSTEP_TOP=npu_chiplet_top \
        "${state_probe[@]}" "$npu"/npu_bind.sv "$npu"/examples/*.sv rtl_bind/demo_npu/rtl/npu.sv
    check "$version: the second NPU" "${lint[@]}" --top-module npu "${port_probe[@]}" \
        "$npu"/npu_bind.sv "$npu"/tests/pipelined/npu.sv
    check "$version: the example binding" "${lint[@]}" --top-module npu_tile \
        harness/design/tests/*.sv rtl_bind/demo_npu/rtl/npu.sv
    check "$version: the openTPU probe" "${lint[@]}" --timing --top-module tb_top "${DPI[@]}" \
        rtl_bind/opentpu/tests/stand_in/*.sv rtl_bind/opentpu/*.sv
}

lint_all verilator
if [ -x build/tools/bin/verilator ]; then
    lint_all build/tools/bin/verilator
else
    skip "lint with the current Verilator" "not in build/tools"
fi
