// As much of the NPU's encoding as a probe needs to know where an instruction should write.
// verilator lint_off UNUSEDSIGNAL
// verilator coverage_off
// verilator tracing_off
package lockstep_npu_pkg;
  localparam int unsigned Size = 16, Unit = 0;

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
endpackage
// verilator lint_on UNUSEDSIGNAL
