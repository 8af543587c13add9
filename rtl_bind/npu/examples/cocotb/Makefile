# cocotb's usual makefile. The one line that adds lockstep is COMPILE_ARGS.
#     make [NPU=your/npu.sv] [LOCKSTEP=path/to/lockstep]
HERE := $(dir $(abspath $(lastword $(MAKEFILE_LIST))))
NPU ?= $(HERE)../../../demo_npu/rtl/npu.sv
LOCKSTEP ?= lockstep

SIM := verilator
TOPLEVEL_LANG := verilog
VERILOG_SOURCES := $(NPU) $(HERE)../npu_chiplet_top.sv
COCOTB_TOPLEVEL := npu_chiplet_top
COCOTB_TEST_MODULES := known_answers
export PYTHONPATH := $(HERE)

COMPILE_ARGS += $(shell $(LOCKSTEP) flags --dut npu)

include $(shell cocotb-config --makefiles)/Makefile.sim
