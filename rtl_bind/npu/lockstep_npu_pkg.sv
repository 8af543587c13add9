// What the NPU's probe calls things. A binding's "names" and "ports" arrive as these macros.
`ifndef LOCKSTEP_NAME_MODULE
`define LOCKSTEP_NAME_MODULE npu
`endif
`ifndef LOCKSTEP_NAME_WEIGHT_BANK
`define LOCKSTEP_NAME_WEIGHT_BANK weight_bank
`endif
`ifndef LOCKSTEP_NAME_ACTIVATIONS
`define LOCKSTEP_NAME_ACTIVATIONS activations
`endif
`ifndef LOCKSTEP_NAME_ACTIVE_BANK
`define LOCKSTEP_NAME_ACTIVE_BANK active_bank
`endif
`ifndef LOCKSTEP_NAME_ACC
`define LOCKSTEP_NAME_ACC acc
`endif
`ifndef LOCKSTEP_NAME_CLK
`define LOCKSTEP_NAME_CLK clk
`endif
`ifndef LOCKSTEP_NAME_RST_N
`define LOCKSTEP_NAME_RST_N rst_n
`endif
`ifndef LOCKSTEP_NAME_NPU_VALID
`define LOCKSTEP_NAME_NPU_VALID npu_valid
`endif
`ifndef LOCKSTEP_NAME_NPU_READY
`define LOCKSTEP_NAME_NPU_READY npu_ready
`endif
`ifndef LOCKSTEP_NAME_NPU_INSTRUCTION
`define LOCKSTEP_NAME_NPU_INSTRUCTION npu_instruction
`endif
`ifndef LOCKSTEP_NAME_RESULT_VALID
`define LOCKSTEP_NAME_RESULT_VALID result_valid
`endif
`ifndef LOCKSTEP_NAME_RESULT_INDEX
`define LOCKSTEP_NAME_RESULT_INDEX result_index
`endif
`ifndef LOCKSTEP_NAME_RESULT_DATA
`define LOCKSTEP_NAME_RESULT_DATA result_data
`endif
`ifndef LOCKSTEP_NAME_RESULT_READY
`define LOCKSTEP_NAME_RESULT_READY result_ready
`endif

// A wrapper's ports are named as those of the NPU inside, unless "ports" says how.
`ifndef LOCKSTEP_TOP
`define LOCKSTEP_TOP `LOCKSTEP_NAME_MODULE
`endif
`ifndef LOCKSTEP_PORT_RESET_N
`define LOCKSTEP_PORT_RESET_N `LOCKSTEP_NAME_RST_N
`ifdef LOCKSTEP_NAME_RST
`ifndef LOCKSTEP_PORT_RESET
`define LOCKSTEP_PORT_RESET `LOCKSTEP_NAME_RST
`endif
`endif
`endif
`ifndef LOCKSTEP_PORT_CLOCK
`define LOCKSTEP_PORT_CLOCK `LOCKSTEP_NAME_CLK
`endif
`ifndef LOCKSTEP_PORT_VALID
`define LOCKSTEP_PORT_VALID `LOCKSTEP_NAME_NPU_VALID
`endif
`ifndef LOCKSTEP_PORT_READY
`define LOCKSTEP_PORT_READY `LOCKSTEP_NAME_NPU_READY
`endif
`ifndef LOCKSTEP_PORT_INSTRUCTION
`define LOCKSTEP_PORT_INSTRUCTION `LOCKSTEP_NAME_NPU_INSTRUCTION
`endif
`ifndef LOCKSTEP_PORT_RESULT_VALID
`define LOCKSTEP_PORT_RESULT_VALID `LOCKSTEP_NAME_RESULT_VALID
`endif
`ifndef LOCKSTEP_PORT_RESULT_INDEX
`define LOCKSTEP_PORT_RESULT_INDEX `LOCKSTEP_NAME_RESULT_INDEX
`endif
`ifndef LOCKSTEP_PORT_RESULT_DATA
`define LOCKSTEP_PORT_RESULT_DATA `LOCKSTEP_NAME_RESULT_DATA
`endif
`ifndef LOCKSTEP_PORT_RESULT_READY
`define LOCKSTEP_PORT_RESULT_READY `LOCKSTEP_NAME_RESULT_READY
`endif

`define LOCKSTEP_TEXT(name) `"name`"

// verilator coverage_off
// verilator tracing_off
package lockstep_npu_pkg;
  localparam int unsigned Unit = 0;
  localparam bit IsWrapped =
      string'(`LOCKSTEP_TEXT(`LOCKSTEP_TOP)) != string'(`LOCKSTEP_TEXT(`LOCKSTEP_NAME_MODULE));

  // The encoding, for a user's own lockstep_npu_state. Ours asks the model instead.
  // verilator lint_off UNUSEDSIGNAL
  // verilator lint_off UNUSEDPARAM
  localparam int unsigned Size = 16;

  typedef enum bit [2:0] {
    CmdLoadW,
    CmdLoadA,
    CmdCompute,
    CmdComputeAcc,
    CmdSwap,
    CmdSetPrec,
    CmdUnused,
    CmdNop
  } command_e;

  function automatic command_e command_of(bit [31:0] word);
    return word[6:0] == 7'h6B ? command_e'(word[9:7]) : CmdNop;
  endfunction

  function automatic bit [3:0] row_of(bit [31:0] word);
    return word[13:10];
  endfunction

  function automatic bit [3:0] column_of(bit [31:0] word);
    return word[17:14];
  endfunction

  function automatic bit has_results(bit [31:0] word);
    return command_of(word) == CmdCompute || command_of(word) == CmdComputeAcc;
  endfunction
  // verilator lint_on UNUSEDPARAM
  // verilator lint_on UNUSEDSIGNAL
endpackage
