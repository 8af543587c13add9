// Takes the place of ../lockstep_npu_state.sv for an NPU whose state cannot be read.
// verilator lint_off UNUSED
// verilator coverage_off
// verilator tracing_off
module lockstep_npu_state
  import lockstep_pkg::*;
#(
    parameter bit SeesPrecision = 1'b0
) (
    input logic precision
);
  function automatic u32_t spaces();
    return 0;
  endfunction

  function automatic void report_target(chandle probe, u64_t cycle, bit [31:0] word);
  endfunction

  function automatic void report_changes(chandle probe, u64_t cycle);
  endfunction

  function automatic void pass_state(chandle probe, u64_t cycle, bit adopt);
  endfunction
endmodule
// verilator lint_on UNUSED
