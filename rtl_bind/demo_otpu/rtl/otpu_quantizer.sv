// QACT and QST, eight elements a cycle. Each row is scanned for its scale; then each group is
// scanned for its offset, and read once more to be converted.
module otpu_quantizer
  import otpu_pkg::*;
  import otpu_isa_pkg::*;
  import otpu_fp_pkg::*;
  import otpu_math_pkg::fp_recip;
#(
    parameter int unsigned D = 32
) (
    input logic clk_i,
    input logic rst_ni,

    input  logic   start_i,
    input  instr_t op_i,
    output logic   done_o,

    output word_t      values_addr_o,
    input  beat_t      values_i,
    output word_t      column_scales_addr_o,
    input  beat_t      column_scales_i,
    output word_t      row_scale_addr_o,
    input  word_t      row_scale_i,
    output act_write_t act_write_o,

    output dram_req_t req_o,
    input  logic      req_taken_i
);
  localparam word_t Fp127 = 32'h42FE0000, Fp127th = 32'h3C010204;

  typedef enum logic [2:0] {
    Idle,
    ScanRow,
    ScanGroup,
    Convert,
    Finish
  } state_e;

  // verilator lint_off UNUSEDSIGNAL
  qact_t qact;
  qst_t  qst;
  // verilator lint_on UNUSEDSIGNAL
  assign qact = op_i;
  assign qst  = op_i;

  logic to_act;
  word_t rows, cols, group_size;
  assign to_act = op_i.head.opcode == OpQact;
  assign rows = to_act ? 32'(qact.rows) : 32'(qst.rows);
  assign cols = (to_act ? 32'(qact.kb) : 32'(qst.kb)) * D;
  assign group_size = to_act ? D / 4 : D;

  state_e state_q;
  word_t row_q, col_q, largest_q, amax_q, inverse_q, factor_q;
  act_scale_t scale_q;
  scatter_t job_q;
  logic scatter_ready, scatter_idle;

  otpu_scatter u_scatter (
      .clk_i,
      .rst_ni,
      .job_i  (job_q),
      .ready_o(scatter_ready),
      .idle_o (scatter_idle),
      .req_o,
      .req_taken_i
  );

  word_t next_col;
  logic  ends_group;
  assign next_col = col_q + BeatWords;
  assign ends_group = (next_col & (group_size - 1)) == 0;
  assign values_addr_o = qact.src + row_q * (to_act ? qact.srs : qst.srs) + col_q;
  assign column_scales_addr_o = qact.column_scales + col_q;
  assign row_scale_addr_o = qact.row_scales + row_q;

  function automatic beat_t scaled_values();
    beat_t x = values_i;
    if (to_act && qact.rscale) for (int k = 0; k < BeatWords; k++) x[k] = fp_mul(x[k], row_scale_i);
    if (to_act && qact.cscale)
      for (int k = 0; k < BeatWords; k++) x[k] = fp_mul(x[k], column_scales_i[k]);
    return x;
  endfunction

  function automatic word_t largest_with(beat_t x);
    word_t largest = largest_q;
    for (int k = 0; k < BeatWords; k++) if (fp_abs(x[k]) > largest) largest = fp_abs(x[k]);
    return largest;
  endfunction

  function automatic word_t scale_row();
    return qst.scales + row_q * qst_scale_pitch(qst.whole_row, qst.kb);
  endfunction

  task automatic set_scale(word_t amax);
    word_t scale = fp_mul(amax, Fp127th);
    word_t inverse = fp_mul(Fp127, fp_recip(amax));
    amax_q <= amax;
    inverse_q <= inverse;
    factor_q <= inverse;
    scale_q <= '{offsets: '0, scale: scale};
    if (!to_act) job_q <= '{count: 4, stride: 1, addr: scale_row(), bytes: 64'(scale)};
    col_q   <= '0;
    state_q <= qact.whole_row ? Convert : ScanGroup;
  endtask

  task automatic set_offset(word_t largest);
    // The difference of the bits is that of the exponents, less a borrow from the fractions.
    word_t gap = (amax_q - largest) >> 23;
    logic [7:0] offset = largest == 0 ? 0 : gap > 31 ? 31 : 8'(gap);
    word_t block = col_q / D;
    // The last offset of a row brings the padding.
    logic [3:0] count = next_col == cols ? 4'(4 - block % 4) : 1;
    factor_q <= fp_mul(inverse_q, fp_power(int'(offset)));
    if (to_act) scale_q.offsets[col_q%D/(D/4)] <= offset;
    else job_q <= '{count: count, stride: 1, addr: scale_row() + 4 + block, bytes: 64'(offset)};
    col_q   <= next_col - group_size;
    state_q <= Convert;
  endtask

  task automatic scan(word_t largest);
    logic ends_scan = state_q == ScanRow ? next_col == cols : ends_group;
    largest_q <= ends_scan ? '0 : largest;
    col_q <= next_col;
    if (ends_scan && state_q == ScanRow) set_scale(largest);
    if (ends_scan && state_q == ScanGroup) set_offset(largest);
  endtask

  task automatic convert(beat_t x);
    octet_t bytes;
    for (int k = 0; k < BeatWords; k++) bytes[k] = fp_to_int8(fp_mul(x[k], factor_q));
    if (to_act) begin
      act_write_o <= '{
          bytes_valid: 1'b1, scale_valid: next_col % D == 0, dup: qact.dup,
          dup_row: 8'(row_q + rows), row: 8'(row_q), element: qact.ab * D + col_q,
          scale: scale_q, bytes: bytes
      };
    end else begin
      job_q <= '{
          count: 8, stride: qst.stride, addr: qst.dst + row_q * qst.drs + col_q * qst.stride,
          bytes: bytes
      };
    end
    col_q <= next_col;
    if (next_col == (!to_act && qst.half ? cols / 2 : cols)) begin
      col_q   <= '0;
      row_q   <= row_q + 1;
      state_q <= row_q + 1 == rows ? Finish : ScanRow;
    end else if (ends_group && !qact.whole_row) begin
      state_q <= ScanGroup;
    end
  endtask

  // The tasks above belong to this block, but newer linters take them for other processes.
  // verilator lint_off MULTIDRIVEN
  always_ff @(posedge clk_i) begin
    done_o <= 1'b0;
    act_write_o.bytes_valid <= 1'b0;
    act_write_o.scale_valid <= 1'b0;
    if (!rst_ni) begin
      state_q <= Idle;
      job_q.count <= '0;
    end else if (state_q == Idle) begin
      row_q <= '0;
      col_q <= '0;
      largest_q <= '0;
      if (start_i) state_q <= rows == 0 || cols == 0 ? Finish : ScanRow;
    end else if (job_q.count == 0 || scatter_ready) begin
      job_q.count <= '0;
      if (state_q != Finish) begin
        automatic beat_t x = scaled_values();
        if (state_q == Convert) convert(x);
        else scan(largest_with(x));
      end else if (job_q.count == 0 && scatter_idle) begin
        done_o  <= 1'b1;
        state_q <= Idle;
      end
    end
  end
  // verilator lint_on MULTIDRIVEN
endmodule
