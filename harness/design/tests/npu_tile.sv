// The wrapper of the example in docs/reference/bindings.md: it lets a result lane out only now and then.
module npu_tile #(
    parameter int unsigned READY_EVERY = 1
) (
    input logic clk,
    input logic rst_n,
    input logic npu_valid,
    output logic npu_ready,
    input logic [31:0] npu_instruction,
    output logic result_valid,
    output logic [3:0] result_index,
    output logic [31:0] result_data,
    input logic result_ready
);
  logic lane_valid;
  int unsigned waited;
  wire open = waited + 1 == READY_EVERY;
  assign result_valid = lane_valid && open;

  always_ff @(posedge clk or negedge rst_n) begin
    if (!rst_n) waited <= 0;
    else if (!open) waited <= waited + 1;
    else if (result_valid && result_ready) waited <= 0;
  end

  npu u_npu (
      .result_valid(lane_valid),
      .result_ready(result_ready && open),
      .*
  );
endmodule
