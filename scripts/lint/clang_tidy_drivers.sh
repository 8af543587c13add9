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
    clang-tidy --quiet "rtl_bind/drivers/$driver.cpp" -- -std=c++20 -Iharness/include \
        -isystem "$SCRATCH/$driver" -isystem "$root/include" -isystem "$root/include/vltstd" \
        -DVM_SC="$is_systemc" -DVM_TRACE_FST=0 -DVM_COVERAGE=0 -DLOCKSTEP_PARAMETER_S=1
}

echo 'module tb_top; bit clk; always #1 clk = !clk; endmodule' >"$SCRATCH/tb_top.sv"
check "clang-tidy on the NPU driver" tidy npu_verilator 0 --cc "${NPU_RTL[@]}"
check "clang-tidy on its SystemC driver" tidy npu_systemc 1 --sc "${NPU_RTL[@]}"
check "clang-tidy on the openTPU driver" tidy otpu_verilator 0 --cc "${OTPU_RTL[@]}"
check "clang-tidy on its SystemC driver" tidy otpu_systemc 1 --sc "${OTPU_RTL[@]}"
check "clang-tidy on the testbench driver" tidy testbench_verilator 0 --cc --timing \
    "$SCRATCH/tb_top.sv"
