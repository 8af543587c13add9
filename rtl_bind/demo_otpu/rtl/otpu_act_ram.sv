// ACT RAM. The quantizer writes eight bytes a cycle; the MXU reads a whole block combinationally.
module otpu_act_ram
  import otpu_pkg::*;
#(
    parameter int unsigned D = 32,
    parameter int unsigned ROWS = 8,
    parameter int unsigned BLOCKS = 64
) (
    input logic clk_i,
    input logic rst_ni,

    input act_write_t write_i,

    input  logic       [7:0]        row_i,
    input  word_t                   block_i,
    output logic       [D-1:0][7:0] bytes_o,
    output act_scale_t              scale_o
);
  octet_t [D/8-1:0] bytes_q[ROWS*BLOCKS];
  act_scale_t scales_q[ROWS*BLOCKS];

  initial begin
    for (int unsigned i = 0; i < ROWS * BLOCKS; i++) begin
      bytes_q[i]  = '0;
      scales_q[i] = '0;
    end
  end

  assign bytes_o = bytes_q[row_i*BLOCKS+block_i];
  assign scale_o = scales_q[row_i*BLOCKS+block_i];

  task automatic store(logic [7:0] row);
    if (write_i.bytes_valid)
      bytes_q[row*BLOCKS+write_i.element/D][write_i.element%D/8] <= write_i.bytes;
    if (write_i.scale_valid) scales_q[row*BLOCKS+write_i.element/D] <= write_i.scale;
  endtask

  // An always_ff could not share its arrays with the initial block.
  always @(posedge clk_i) begin
    if (rst_ni) begin
      store(write_i.row);
      if (write_i.dup) store(write_i.dup_row);
    end
  end
endmodule
