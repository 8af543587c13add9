// The vector unit: walks a VOP's tile in row-major order, LANES columns a cycle.
module otpu_vpu
  import otpu_pkg::*;
  import otpu_isa_pkg::*;
  import otpu_fp_pkg::*;
  import otpu_math_pkg::*;
#(
    parameter int unsigned LANES = 8
) (
    input logic clk_i,
    input logic rst_ni,

    input  logic start_i,
    // verilator lint_off UNUSEDSIGNAL
    input  vop_t vop_i,
    // verilator lint_on UNUSEDSIGNAL
    output logic done_o,

    output word_t             read_addr_o[2],
    input  word_t [LANES-1:0] read_i     [2],
    output logic  [LANES-1:0] enables_o,
    output word_t             write_addr_o,
    output word_t [LANES-1:0] write_o
);
  typedef word_t [LANES-1:0] vector_t;

  typedef enum logic [2:0] {
    Idle,
    Preload,
    Walk,
    AwaitSum,
    WriteMax,
    WriteColumn
  } state_e;

  state_e state_q;
  word_t row_q, col_q, best_q, best_col_q;
  // OUTER's two vectors, read before its first write.
  vector_t gains_q[MostCols/LANES], columns_q[MostCols/LANES];

  word_t cols, dst_row;
  logic ends_row;
  assign cols = 32'(vop_i.cols);
  assign dst_row = vop_i.dst + row_q * vop_i.drs;
  assign ends_row = col_q + LANES >= cols;

  // A sum's terms leave by the write port's data register, with no lane enabled.
  logic terms_valid_q, sum_valid;
  word_t terms_col_q, sum;

  otpu_sum64 #(
      .LANES(LANES)
  ) u_sum (
      .clk_i,
      .rst_ni,
      .valid_i (terms_valid_q),
      .column_i(terms_col_q),
      .length_i(cols),
      .terms_i (write_o),
      .valid_o (sum_valid),
      .sum_o   (sum)
  );

  always_comb begin
    if (state_q == Preload) begin
      read_addr_o[0] = vop_i.a + (vop_i.scalar_gain ? 0 : col_q);
      read_addr_o[1] = vop_i.imm + col_q;
    end else begin
      read_addr_o[0] = (vop_i.fn == FnOuter ? dst_row : vop_i.a + row_q * vop_i.ars) + col_q;
      read_addr_o[1] = vop_i.b + (vop_i.bmode == BPerColumn ? 0 : row_q * vop_i.brs) +
          (vop_i.bmode == BPerRow ? 0 : col_q);
    end
  end

  // An element's result, or its term in a sum. Only OUTER uses `gain` and `column`.
  function automatic word_t element(logic [7:0] fn, word_t a, word_t b, word_t gain, word_t column);
    /* verilator no_inline_task */
    case (fn)
      FnAdd: return fp_add(a, b);
      FnSub: return fp_sub(a, b);
      FnRsub: return fp_sub(b, a);
      FnMul, FnRdot: return fp_mul(a, b);
      FnMax: return fp_max(a, b);
      FnMin: return fp_min(a, b);
      FnOuter: return fp_mul_add(a, gain, fp_mul(b, column));
      FnExp2: return fp_exp2(a);
      FnRecip: return fp_recip(a);
      FnRsqrt: return fp_rsqrt(a);
      FnAbs: return fp_abs(a);
      FnFill: return fp_ftz(b);
      FnExp2sub: return fp_exp2(fp_sub(a, b));
      FnLog2: return fp_log2(a);
      FnRssq: return fp_mul(a, a);
      FnCopy: return fp_ftz(a);
      default: return a;
    endcase
  endfunction

  task automatic next_row();
    row_q   <= row_q + 1;
    state_q <= Walk;
    if (row_q + 1 == 32'(vop_i.rows)) begin
      done_o  <= 1'b1;
      state_q <= Idle;
    end
  endtask

  task automatic write_word(word_t addr, word_t value);
    enables_o <= 1;
    write_addr_o <= addr;
    write_o[0] <= value;
  endtask

  task automatic preload();
    gains_q[col_q/LANES] <=
        vop_i.unit_gain ? {LANES{One}} : vop_i.scalar_gain ? {LANES{read_i[0][0]}} : read_i[0];
    columns_q[col_q/LANES] <= read_i[1];
    if (ends_row) state_q <= Walk;
  endtask

  task automatic compute();
    for (int k = 0; k < LANES; k++) begin
      word_t b = vop_i.bmode == BImmediate ? vop_i.imm :
          vop_i.bmode == BPerRow ? read_i[1][0] : read_i[1][k];
      if (col_q + k < cols)
        write_o[k] <=
            element(vop_i.fn, read_i[0][k], b, gains_q[col_q/LANES][k], columns_q[col_q/LANES][k]);
    end
    if (vop_i.fn < FnRsum) begin
      enables_o <= LANES'(low_bits(cols - col_q));
      write_addr_o <= dst_row + col_q;
      if (ends_row) next_row();
    end else begin
      terms_valid_q <= 1'b1;
      terms_col_q <= col_q;
      if (ends_row) state_q <= AwaitSum;
    end
  endtask

  task automatic search();
    word_t best = col_q == 0 ? Lowest : best_q;
    word_t best_col = col_q == 0 ? 0 : best_col_q;
    for (int k = 0; k < LANES; k++) begin
      if (col_q + k < cols && fp_above(read_i[0][k], best)) begin
        best = read_i[0][k];
        best_col = col_q + k;
      end
    end
    best_q <= best;
    best_col_q <= best_col;
    if (ends_row) state_q <= WriteMax;
  endtask

  // The tasks above belong to this block, but newer linters take them for other processes.
  // verilator lint_off MULTIDRIVEN
  always_ff @(posedge clk_i) begin
    done_o <= 1'b0;
    enables_o <= '0;
    terms_valid_q <= 1'b0;
    col_q <= state_q inside {Preload, Walk} && !ends_row ? col_q + LANES : 0;
    if (!rst_ni) begin
      state_q <= Idle;
    end else begin
      case (state_q)
        Preload: preload();
        Walk:
        if (vop_i.fn inside {FnRmax, FnArgmax}) search();
        else compute();
        AwaitSum:
        if (sum_valid) begin
          write_word(dst_row, sum);
          next_row();
        end
        WriteMax: begin
          write_word(dst_row, fp_ftz(best_q));
          if (vop_i.fn == FnArgmax) state_q <= WriteColumn;
          else next_row();
        end
        WriteColumn: begin
          write_word(dst_row + 1, fp_from_int(64'(signed'(32'(best_col_q + vop_i.imm)))));
          next_row();
        end
        default:
        if (start_i) begin
          row_q <= '0;
          if (vop_i.rows == 0 || cols == 0) done_o <= 1'b1;
          else state_q <= vop_i.fn == FnOuter ? Preload : Walk;
        end
      endcase
    end
  end
  // verilator lint_on MULTIDRIVEN
endmodule
