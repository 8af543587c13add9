# shellcheck shell=bash disable=SC2034
# The sources of each bundled design, packages first, for the linters that elaborate them.
DPI=(rtl_bind/dpi/lockstep_pkg.sv)
NPU_RTL=(rtl_bind/demo_npu/rtl/npu.sv)
OTPU_RTL=(-y rtl_bind/demo_otpu/rtl rtl_bind/demo_otpu/rtl/otpu_{,isa_,fp_,math_,footprint_}pkg.sv
    rtl_bind/demo_otpu/rtl/demo_otpu.sv)

# each_design LINTER: calls LINTER NAME TOP ARGUMENT... for every SystemVerilog file where it is used.
each_design() {
    local npu=rtl_bind/npu examples=rtl_bind/examples stand_in=rtl_bind/opentpu/tests/stand_in
    local state=("${DPI[@]}" "$npu"/lockstep_npu_{pkg,state,probe}.sv "$npu"/npu_bind.sv)
    local ports=("${DPI[@]}" "$npu"/{lockstep_npu_pkg,ports_only/lockstep_npu_state}.sv
        "$npu"/{lockstep_npu_probe,npu_bind}.sv)
    "$1" demo-otpu demo_otpu "${DPI[@]}" "${OTPU_RTL[@]}" rtl_bind/demo_otpu/*.sv
    "$1" "demo-otpu at its largest" demo_otpu "${OTPU_RTL[@]}" \
        -GS=2 -GD=128 -GMCOLS=4 -GACT_ROWS=8 -GLANES=16
    "$1" demo-npu npu "${state[@]}" "${NPU_RTL[@]}" +define+LOCKSTEP_NAME_PRECISION=int16_mode \
        rtl_bind/dpi/lockstep_mutant_pkg.sv
    "$1" "the NPU testbench" npu_tb +define+LOCKSTEP_TOP=npu_chiplet_top "${state[@]}" \
        "$npu"/examples/*.sv "${NPU_RTL[@]}"
    "$1" "the second NPU" npu "${ports[@]}" "$npu"/tests/pipelined/npu.sv
    "$1" "the example binding" npu_tile harness/design/tests/*.sv "${NPU_RTL[@]}"
    "$1" "the NPU with RELU" npu "${state[@]}" "$examples"/npu_rtl/npu.sv -GHasRelu=1
    "$1" "the 32 x 32 NPU" npu "${state[@]}" "$examples"/npu_rtl/npu.sv -GSize=32
    "$1" divcrc divcrc "${DPI[@]}" "$examples"/divcrc/*.sv
    "$1" "the openTPU probe" tb_top "${DPI[@]}" "$stand_in"/*.sv rtl_bind/opentpu/*.sv
    "$1" "it on the later revision" tb_top "${DPI[@]}" -F "$stand_in"/later.f rtl_bind/opentpu/*.sv
}
