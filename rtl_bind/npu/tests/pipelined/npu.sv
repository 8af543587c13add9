// A second NPU, as unlike the bundled one as the specification allows: other names, packed arrays,
// a synchronous reset, a slow start, a pipelined compute, and its own answer to every open point.
`timescale 1ns / 1ps
module npu #(
    parameter int N = 16,
    parameter int SUM_BITS = 48
) (
    input  wire        clk,
    input  wire        rst_n,
    input  wire        npu_valid,
    output wire        npu_ready,
    // verilator lint_off UNUSEDSIGNAL
    input  wire [31:0] npu_instruction,  // Any opcode is executed.
    // verilator lint_on UNUSEDSIGNAL
    output wire        result_valid,
    output wire [ 3:0] result_index,
    output wire [31:0] result_data,
    input  wire        result_ready
);
  localparam [2:0] S_BOOT = 0, S_WAIT = 1, S_DECODE = 2, S_STORE = 3, S_MAC = 4, S_DRAIN = 5;

  reg [2:0] fsm;
  reg [4:0] step;
  reg [31:7] ir;
  reg front, wide;
  // Reset leaves the arrays as they are.
  reg [1:0][N-1:0][N-1:0][15:0] wmem;
  reg [N-1:0][15:0] xvec;
  reg [N-1:0][SUM_BITS-1:0] sums;
  reg [N-1:0][31:0] products;

  // The tests switch these on.
  bit bug_row, bug_top_bit;
  initial begin
    bug_row = $test$plusargs("bug_row") != 0;
    bug_top_bit = $test$plusargs("bug_top_bit") != 0;
  end

  wire [15:0] operand = wide ? {{2{ir[31]}}, ir[31:18]} : {{8{ir[25]}}, ir[25:18]};
  wire [ 3:0] row = bug_row && ir[13:10] == 4'd5 ? 4'd4 : ir[13:10];

  assign npu_ready = fsm == S_WAIT;
  assign result_valid = fsm == S_DRAIN;
  assign result_index = step[3:0];
  assign result_data = sums[step[3:0]][31:0];

  always @(posedge clk) begin
    case (fsm)
      S_BOOT: begin
        step <= step + 1;
        if (step == 5) fsm <= S_WAIT;
      end
      S_WAIT: begin
        ir   <= npu_instruction[31:7];
        step <= 0;
        if (npu_valid) fsm <= S_DECODE;
      end
      S_DECODE: begin
        fsm <= ir[9] ? S_WAIT : ir[8] ? S_MAC : S_STORE;
        if (ir[9:7] == 3'b010) sums <= 0;
        if (ir[9] && !ir[7]) front <= !front;  // Command 110 swaps too.
        if (ir[9:7] == 3'b101) wide <= ir[10];
      end
      S_STORE: begin
        if (ir[7]) xvec[ir[17:14]] <= operand;
        else wmem[!front][row][ir[17:14]] <= operand;
        fsm <= S_WAIT;
      end
      S_MAC: begin
        // One column a cycle: multiply, and add a cycle later.
        for (int r = 0; r < N; r++) begin
          products[r] <= 32'($signed(wmem[front][r][step[3:0]])) * 32'($signed(xvec[step[3:0]]));
          if (step != 0) sums[r] <= sums[r] + SUM_BITS'($signed(products[r]));
        end
        step <= step[4] ? 0 : step + 1;
        if (step[4]) fsm <= S_DRAIN;
      end
      default: begin
        if (bug_top_bit && step == 15) sums[3][SUM_BITS-1] <= 1'b1;
        if (result_ready) step <= step + 1;
        if (result_ready && step == 15) fsm <= S_WAIT;
      end
    endcase
    if (!rst_n) {fsm, step, front, wide} <= {S_BOOT, 5'd0, 1'b1, 1'b1};
  end
endmodule
