// A wrapper's ports are named as those of the NPU inside, unless the binding's "ports" says how.
#ifndef NPU_PORTS_H
#define NPU_PORTS_H

#include "stream_bench.h"

inline PortNames npu_ports() {
    return {NAME_OR(LOCKSTEP_NAME_CLK, "clk"),
            NAME_OR(LOCKSTEP_NAME_RST_N, "rst_n"),
            *NAME_OR(LOCKSTEP_PORT_RESET_N, "") ? "" : NAME_OR(LOCKSTEP_NAME_RST, ""),
            NAME_OR(LOCKSTEP_NAME_NPU_VALID, "npu_valid"),
            NAME_OR(LOCKSTEP_NAME_NPU_READY, "npu_ready"),
            NAME_OR(LOCKSTEP_NAME_NPU_INSTRUCTION, "npu_instruction"),
            NAME_OR(LOCKSTEP_NAME_RESULT_VALID, "result_valid"),
            NAME_OR(LOCKSTEP_NAME_RESULT_READY, "result_ready"),
            ""};
}

#endif
