#!/usr/bin/env bash
# A driver compiles only against a Verilated design, so each gets one.
source scripts/test_lib.sh
source scripts/lint/designs.inc

# tidy DRIVER IS_SYSTEMC VERILATOR_ARGUMENT...
tidy() {
    local driver=$1 is_systemc=$2 root
    shift 2
    root=$(verilator --getenv VERILATOR_ROOT)
    verilator --prefix Vdut --Mdir "$SCRATCH/$driver" "$@"
    printf '#define LOCKSTEP_%s\n' 'INPUTS(X) X(clk) X(npu_instruction)' 'OUTPUTS(X) X(npu_ready)' \
        'INPUT_RANGES(X) X(clk,0,0)' >"$SCRATCH/$driver/Vdut_ports.h"
    echo '{"", 0, 0}' >"$SCRATCH/$driver/Vdut_always.h"
    clang-tidy --quiet "rtl_bind/drivers/$driver.cpp" -- -std=c++20 -Iharness/include \
        -isystem "$SCRATCH/$driver" -isystem "$root/include" -isystem "$root/include/vltstd" \
        -DVM_SC="$is_systemc" -DVM_TRACE_FST=0 -DVM_COVERAGE=0 -DLOCKSTEP_PARAMETER_S=1 \
        -DLOCKSTEP_TIES= -DPROFILING=1
}

echo 'module tb_top; bit clk; always #1 clk = !clk; endmodule' >"$SCRATCH/tb_top.sv"
for driver in npu stream otpu; do
    rtl=("${NPU_RTL[@]}")
    [ $driver != otpu ] || rtl=(--top-module demo_otpu "${OTPU_RTL[@]}")
    check "clang-tidy on the $driver driver" tidy ${driver}_verilator 0 --cc "${rtl[@]}"
    check "clang-tidy on it under SystemC" tidy ${driver}_systemc 1 --sc "${rtl[@]}"
done
for file in testbench_verilator tuned_entry; do
    check "clang-tidy on $file.cpp" tidy $file 0 --cc --timing "$SCRATCH/tb_top.sv"
done
