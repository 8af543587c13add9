# shellcheck shell=bash disable=SC2034
# The sources of each bundled design, packages first, for the linters that elaborate them.
DPI=(rtl_bind/dpi/lockstep_pkg.sv)
NPU_RTL=(--top-module npu rtl_bind/demo_npu/rtl/npu.sv)
OTPU_RTL=(--top-module demo_otpu -y rtl_bind/demo_otpu/rtl
    rtl_bind/demo_otpu/rtl/otpu_{,isa_,fp_,math_,footprint_}pkg.sv rtl_bind/demo_otpu/rtl/demo_otpu.sv)
