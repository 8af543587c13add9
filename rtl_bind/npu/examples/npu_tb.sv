// An ordinary testbench for `verilator --binary`, which knows nothing of lockstep. It runs two
// chips at once, each through the first known answer, a reset inside OUTPUT_ST, and the same again.
// verilator lint_off DECLFILENAME
module npu_tb;
  logic clk;
  logic [1:0] finished;

  initial begin
    clk = 1'b0;
    forever #5 clk = !clk;
  end

  npu_tester #(.Activation(1)) left (.clk, .finished(finished[0]));
  npu_tester #(.Activation(3)) right (.clk, .finished(finished[1]));

  always @(posedge clk) if (&finished) $finish;
endmodule

module npu_tester #(
    parameter int Activation = 1
) (
    input  logic clk,
    output logic finished
);
  localparam logic [2:0] LoadW = 0, LoadA = 1, Compute = 2, Swap = 4, SetPrec = 5;

  logic rst_n, npu_valid, npu_ready, result_valid, result_ready;
  logic [31:0] npu_instruction, result_data;
  logic [3:0] result_index;

  npu_chiplet_top chip (.*);

  // Inputs change on the falling edge.
  task automatic reset();
    {rst_n, npu_valid, result_ready} = '0;
    repeat (2) @(negedge clk);
    rst_n = 1'b1;
  endtask

  task automatic send(logic [2:0] command, logic [3:0] row, logic [3:0] column, logic [13:0] data);
    npu_instruction = {data, column, row, command, 7'h6B};
    npu_valid = 1'b1;
    while (!npu_ready) @(negedge clk);
    @(negedge clk);
    npu_valid = 1'b0;
  endtask

  task automatic check_lanes(int count);
    for (int lane = 0; lane < count; lane++) begin
      result_ready = 1'b1;
      while (!result_valid) @(negedge clk);
      if (result_data != 16 * (lane + 1) * Activation)
        $fatal(1, "lane %0d is %0d", result_index, result_data);
      @(negedge clk);
      result_ready = 1'b0;
      repeat (lane % 3) @(negedge clk);
    end
  endtask

  initial begin
    finished = 1'b0;
    for (int lanes = 8; lanes <= 16; lanes += 8) begin
      reset();
      send(SetPrec, 0, 0, 0);
      for (int k = 0; k < 256; k++) send(LoadW, k[7:4], k[3:0], 14'(k[7:4]) + 14'd1);
      send(Swap, 0, 0, 0);
      for (int k = 0; k < 16; k++) send(LoadA, 0, k[3:0], 14'(Activation));
      send(Compute, 0, 0, 0);
      check_lanes(lanes);
    end
    finished = 1'b1;
  end
endmodule
// verilator lint_on DECLFILENAME
