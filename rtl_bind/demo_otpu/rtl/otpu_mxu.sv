// The matrix unit: fetches weights, accumulates, and turns each accumulator into a TMEM word. It
// holds two MMs, since the next one's fetch begins while the last sums of this one are on their way.
//
// Where output rows overlap, every old value must be read before it is replaced and the last row
// must win. So columns go from the last to the first, and a word that a later row covers is not
// written.
module otpu_mxu
  import otpu_pkg::*;
  import otpu_isa_pkg::*;
  import otpu_fp_pkg::*;
#(
    parameter int unsigned D = 32,
    parameter int unsigned MCOLS = 8,
    parameter int unsigned ROWS = 8
) (
    input logic clk_i,
    input logic rst_ni,

    input  logic fetch_i,
    input  mm_t  fetch_mm_i,
    output logic fetched_o,

    input  logic start_i,
    input  mm_t  mm_i,
    output logic done_o,

    output word_t       tmem_addr_o,
    input  word_t       tmem_i,
    output tmem_write_t tmem_write_o,

    output logic       [7:0]        act_row_o,
    output word_t                   act_block_o,
    input  logic       [D-1:0][7:0] act_bytes_i,
    input  act_scale_t              act_scale_i,

    output dram_req_t req_o,
    input  logic      req_taken_i,
    input  logic      beat_valid_i,
    input  beat_t     beat_i,
    output logic      beat_pop_o
);
  typedef enum logic [1:0] {
    Idle,
    Factors,
    Drain,
    Maxima
  } state_e;

  state_e state_q;
  word_t  row_q;  // While reading factors or writing maxima.
  word_t factors_q[MCOLS], maxima_q[MCOLS];

  logic is_fed_q;  // This MM has taken its last block, so any other is the next one's.
  logic block_valid, block_take;
  logic [15:0] block_n;
  logic [7:0] block_k;
  word_t row_scale;
  logic [63:0] block_scale;
  logic [8*D-1:0] elements;

  otpu_weight_fetch #(
      .D(D)
  ) u_fetch (
      .clk_i,
      .rst_ni,
      .start_i      (fetch_i),
      .mm_i         (fetch_mm_i),
      .valid_o      (block_valid),
      .take_i       (block_take),
      .n_o          (block_n),
      .k_o          (block_k),
      .row_scale_o  (row_scale),
      .block_scale_o(block_scale),
      .elements_o   (elements),
      .req_o,
      .req_taken_i,
      .beat_valid_i,
      .beat_i,
      .beat_pop_o
  );

  logic acc_valid;
  logic [7:0] j;
  logic [15:0] n;
  logic signed [47:0] acc;
  word_t weight_scale, act_scale, acc_addr;
  int headroom;

  otpu_mac #(
      .D   (D),
      .ROWS(ROWS)
  ) u_mac (
      .clk_i,
      .rst_ni,
      .mm_i,
      .block_valid_i (block_valid && state_q == Drain && !is_fed_q),
      .block_take_o  (block_take),
      .n_i           (block_n),
      .k_i           (block_k),
      .row_scale_i   (row_scale),
      .block_scale_i (block_scale),
      .elements_i    (elements),
      .act_row_o,
      .act_block_o,
      .act_bytes_i,
      .act_scale_i,
      .valid_o       (acc_valid),
      .j_o           (j),
      .n_o           (n),
      .acc_o         (acc),
      .weight_scale_o(weight_scale),
      .act_scale_o   (act_scale),
      .headroom_o    (headroom)
  );

  function automatic word_t output_addr(logic [7:0] row, word_t column);
    return mm_i.out + 32'(row) * 32'(mm_i.ors) + column;
  endfunction

  assign fetched_o = block_take && block_n == 0 && block_k + 8'd1 == mm_i.kb;
  assign acc_addr = output_addr(j, 32'(n));
  assign tmem_addr_o = state_q == Factors ? mm_i.ssa + row_q : acc_addr;

  task automatic finish();
    state_q <= Idle;
    done_o  <= 1'b1;
  endtask

  task automatic drain();
    logic last_row = j + 8'd1 == mm_i.m;
    word_t scaled = fp_mul(fp_from_int(64'(acc)), weight_scale);
    word_t y = fp_mul(scaled, fp_mul(act_scale, fp_power(-headroom)));
    if (mm_i.ascale) y = fp_mul_add(tmem_i, factors_q[32'(j)], y);
    else if (mm_i.acc) y = fp_add(tmem_i, y);
    if (last_row || n < mm_i.ors) tmem_write_o <= tmem_write(acc_addr, 1, beat_t'(y));
    if (mm_i.rmax) maxima_q[32'(j)] <= fp_max(y, n + 16'd1 == mm_i.n ? Lowest : maxima_q[32'(j)]);
    if (last_row && n == 0) begin
      row_q <= '0;
      if (mm_i.rmax) state_q <= Maxima;
      else finish();
    end
  endtask

  // The tasks above belong to this block, but newer linters take them for other processes.
  // verilator lint_off MULTIDRIVEN
  always_ff @(posedge clk_i) begin
    done_o <= 1'b0;
    tmem_write_o.enables <= '0;
    is_fed_q <= fetched_o || (is_fed_q && !start_i);
    if (!rst_ni) begin
      state_q <= Idle;
    end else begin
      unique case (state_q)
        Idle:
        if (start_i) begin
          row_q   <= '0;
          state_q <= mm_i.ascale ? Factors : Drain;
        end
        Factors: begin
          factors_q[row_q] <= tmem_i;
          row_q <= row_q + 1;
          if (row_q + 1 >= 32'(mm_i.m)) state_q <= Drain;
        end
        Drain: if (acc_valid) drain();
        Maxima: begin
          tmem_write_o <= tmem_write(output_addr(mm_i.m, row_q), 1, beat_t'(maxima_q[row_q]));
          row_q <= row_q + 1;
          if (row_q + 1 >= 32'(mm_i.m)) finish();
        end
      endcase
    end
  end
  // verilator lint_on MULTIDRIVEN
endmodule
