// The arrays trail the ports by three cycles. +act_fault and +scale_fault spoil every write.
module otpu_actram #(
    parameter int D = 32, MCOLS = 8, ROWS = 8, BLOCKS = 64, LANES = 8
) (
    input logic clk, act_dup, asc_we,
    input logic [LANES-1:0] act_we,
    input logic [LANES-1:0][7:0] act_data,
    input logic [7:0] act_row, act_off, asc_row,
    input logic [31:0] act_idx,
    input logic [15:0] asc_blk,
    input logic [63:0] asc_data
);
  typedef struct packed {
    logic [LANES-1:0] enables;
    logic [LANES-1:0][7:0] bytes;
    logic has_scale;
    logic [63:0] scale;
    int row, scale_row, row_offset, element, block;
  } write_t;
  write_t [2:0] writes_q;
  write_t due;
  bit act_fault = $test$plusargs("act_fault") != 0;
  bit scale_fault = $test$plusargs("scale_fault") != 0;

  assign due = writes_q[2];
  always @(posedge clk)
    writes_q <= {writes_q[1:0], act_we, act_data, asc_we, asc_data, 32'(act_row), 32'(asc_row),
                 act_dup ? 32'(act_off) : 32'd0, act_idx, 32'(asc_blk)};

  for (genvar j = 0; j < MCOLS; j++) begin : g_row
    int row, scale_row;
    assign row = due.row % MCOLS == j ? due.row : due.row + due.row_offset;
    assign scale_row = due.scale_row % MCOLS == j ? due.scale_row : due.scale_row + due.row_offset;

    otpu_ram #(64, ROWS / MCOLS * BLOCKS) u_asc ();
    always @(posedge clk)
      if (due.has_scale && scale_row % MCOLS == j)
        u_asc.g_auto.mem[scale_row/MCOLS*BLOCKS+due.block] <= due.scale ^ 64'(scale_fault);

    for (genvar p = 0; p < D / 32; p++) begin : g_pc
      otpu_ram #(256, ROWS / MCOLS * BLOCKS) u_act ();
      always @(posedge clk)
        for (int k = 0; k < LANES; k++)
          if (due.enables[k] && row % MCOLS == j && due.element % D / 32 == p)
            u_act.g_auto.mem[row/MCOLS*BLOCKS+due.element/D][8*(due.element%32+k)+:8] <=
                due.bytes[k] ^ 8'(act_fault);
    end
  end
endmodule
