// sum64 of a row that arrives LANES terms at a time. The sum follows two cycles after the last.
module otpu_sum64
  import otpu_pkg::*;
  import otpu_fp_pkg::*;
#(
    parameter int unsigned LANES = 8
) (
    input logic clk_i,
    input logic rst_ni,

    input logic              valid_i,
    input word_t             column_i,  // Of lane 0.
    input word_t             length_i,
    input word_t [LANES-1:0] terms_i,

    output logic  valid_o,
    output word_t sum_o
);
  localparam int unsigned Partials = 64, Groups = Partials / LANES;

  word_t [LANES-1:0] partials_q[Groups];
  logic complete_q;

  task automatic accumulate();
    word_t [LANES-1:0] sums = column_i < Partials ? '0 : partials_q[column_i/LANES%Groups];
    for (int k = 0; k < LANES; k++)
      sums[k] = fp_add(sums[k], column_i + k < length_i ? terms_i[k] : 0);
    partials_q[column_i/LANES%Groups] <= sums;
  endtask

  function automatic word_t total();
    word_t p[Partials];
    // The groups that the row's end did not reach still get their padding, which turns -0 to +0.
    for (int unsigned i = 0; i < Partials; i++) begin
      p[i] = partials_q[i/LANES][i%LANES];
      if (i / LANES * LANES > (length_i - 1) % Partials && (length_i < Partials || p[i] == SignBit))
        p[i] = '0;
    end
    for (int h = Partials / 2; h > 0; h /= 2)
      for (int i = 0; i < h; i++) p[i] = fp_add(p[i], p[i+h]);
    return p[0];
  endfunction

  always_ff @(posedge clk_i) begin
    complete_q <= rst_ni && valid_i && column_i + LANES >= length_i;
    valid_o <= rst_ni && complete_q;
    if (valid_i) accumulate();
    if (complete_q) sum_o <= total();
  end
endmodule
