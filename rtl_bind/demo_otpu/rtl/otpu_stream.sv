// The DMA's engine for DSTEP and STREAM. A DSTEP is a STREAM with a fixed descriptor. Each row is
// loaded, reduced to its scalar d, updated and stored. The outputs wait until the last row is done,
// so that no operand in TMEM changes under it.
module otpu_stream
  import otpu_pkg::*;
  import otpu_isa_pkg::*;
  import otpu_fp_pkg::*;
(
    input logic clk_i,
    input logic rst_ni,

    input  logic   start_i,
    input  instr_t op_i,
    output logic   done_o,

    // The main port reads the descriptor, K0, X and the dot products' slots; port b also reads K1.
    output word_t       main_addr_o,
    input  beat_t       main_i,
    output word_t       b_addr_o,
    input  beat_t       b_i,
    output word_t       gain_addr_o,
    input  beat_t       gain_i,
    output tmem_write_t tmem_write_o,

    output dram_req_t req_o,
    input  logic      req_taken_i,
    input  logic      beat_valid_i,  // Always taken at once.
    input  beat_t     beat_i
);
  localparam logic [1:0] GainSlot = 1, GainConstant = 2;

  typedef enum logic [2:0] {
    Idle,
    Constants,
    Request,
    Load,
    Scalar,
    Update,
    Output,
    Flush
  } state_e;

  typedef struct packed {
    logic       a_en, q_en;
    logic [1:0] a_idx, g_src;
    logic [3:0] op_count;  // The hardware's scalar programs differ in length, or in a_en.
    word_t      rows, cols, src, dst, slots, x, constants, ks, out;
  } plan_t;

  // verilator lint_off UNUSEDSIGNAL
  dstep_t  dstep;
  stream_t stream;
  // verilator lint_on UNUSEDSIGNAL
  assign dstep  = op_i;
  assign stream = op_i;

  state_e state_q;
  plan_t  plan_q;
  word_t row_q, col_q, k0_q, k1_q, d_q;
  beat_t state_row_q[MostCols/BeatWords];
  beat_t outputs_q  [MostRows/BeatWords];

  logic terms_valid_q, sum_valid;
  word_t terms_col_q, sum;
  beat_t terms_q;

  otpu_sum64 #(
      .LANES(BeatWords)
  ) u_sum (
      .clk_i,
      .rst_ni,
      .valid_i (terms_valid_q),
      .column_i(terms_col_q),
      .length_i(plan_q.cols),
      .terms_i (terms_q),
      .valid_o (sum_valid),
      .sum_o   (sum)
  );

  word_t row_offset;
  assign row_offset = 4 * row_q * plan_q.cols;

  always_comb begin
    b_addr_o = plan_q.slots + plan_q.cols + col_q;
    gain_addr_o = plan_q.slots + 3 * plan_q.cols + col_q;
    case (state_q)
      Idle: main_addr_o = 32'(stream.descriptor);
      Constants: begin
        main_addr_o = plan_q.constants;
        b_addr_o = plan_q.constants + plan_q.ks;
      end
      Load: main_addr_o = plan_q.slots + plan_q.a_idx * plan_q.cols + col_q;
      Scalar: main_addr_o = plan_q.x + row_q;
      default: main_addr_o = plan_q.slots + col_q;
    endcase
  end

  function automatic plan_t dstep_plan();
    return '{
        a_en: 1'b1, q_en: 1'b1, a_idx: 1, g_src: GainConstant, op_count: 3,
        rows: 32'(dstep.rows), cols: 32'(dstep.cols), src: dstep.state, dst: dstep.state,
        slots: dstep.slots, x: dstep.x, constants: dstep.constants, ks: dstep.ks, out: dstep.out
    };
  endfunction

  // The subset's other fields have one legal value each.
  function automatic plan_t stream_plan();
    return '{
        a_en: main_i[1][0], q_en: main_i[1][20], a_idx: main_i[1][4:3],
        g_src: main_i[1][8:7], op_count: main_i[2][3:0],
        rows: 32'(main_i[0][11:0]), cols: 32'(main_i[0][22:12]), src: stream.src,
        dst: stream.dst, slots: stream.slots, x: stream.x, constants: stream.constants,
        ks: 32'(stream.ks), out: stream.out
    };
  endfunction

  // Adds a beat's products with the slot on the main port to the running dot product.
  task automatic dot_and_step(beat_t values, state_e after_row);
    for (int k = 0; k < BeatWords; k++) terms_q[k] <= fp_mul(values[k], main_i[k]);
    terms_valid_q <= 1'b1;
    terms_col_q <= col_q;
    col_q <= col_q + BeatWords;
    if (col_q + BeatWords >= plan_q.cols) begin
      col_q   <= '0;
      state_q <= after_row;
    end
  endtask

  task automatic load();
    if (req_taken_i) begin
      req_o.valid <= req_o.addr + BeatBytes != plan_q.src + row_offset + 4 * plan_q.cols;
      req_o.addr  <= req_o.addr + BeatBytes;
    end
    if (beat_valid_i || stream.zero) begin
      beat_t values = stream.zero ? '0 : beat_i;
      state_row_q[col_q/BeatWords] <= values;
      dot_and_step(values, Scalar);
    end
  endtask

  function automatic word_t scalar(word_t a, word_t x);
    word_t factor = plan_q.a_en ? a : x;
    if (plan_q.op_count == 3) factor = fp_sub(x, fp_mul(a, k0_q));
    if (plan_q.op_count == 2) factor = fp_sub(x, a);
    return fp_mul(factor, k1_q);
  endfunction

  task automatic update();
    beat_t y = state_row_q[col_q/BeatWords];
    word_t scalar_gain = plan_q.g_src == GainConstant ? k0_q : One;
    for (int k = 0; k < BeatWords; k++) begin
      word_t gain = plan_q.g_src == GainSlot ? gain_i[k] : scalar_gain;
      y[k] = fp_mul_add(y[k], gain, fp_mul(d_q, b_i[k]));
    end
    req_o <= dram_write(plan_q.dst + row_offset + 4 * col_q, '1, y);
    dot_and_step(y, Output);
  endtask

  // Here col_q counts the outputs written.
  task automatic flush();
    beat_t outputs = outputs_q[col_q/BeatWords];
    if (plan_q.q_en) tmem_write_o <= tmem_write(plan_q.out + col_q, plan_q.rows - col_q, outputs);
    col_q <= col_q + BeatWords;
    if (!plan_q.q_en || col_q + BeatWords >= plan_q.rows) begin
      done_o  <= 1'b1;
      state_q <= Idle;
    end
  endtask

  // The tasks above belong to this block, but newer linters take them for other processes.
  // verilator lint_off MULTIDRIVEN
  always_ff @(posedge clk_i) begin
    done_o <= 1'b0;
    terms_valid_q <= 1'b0;
    tmem_write_o.enables <= '0;
    if (req_taken_i) req_o.valid <= 1'b0;
    if (!rst_ni) begin
      state_q <= Idle;
      req_o.valid <= 1'b0;
    end else begin
      unique case (state_q)
        Idle:
        if (start_i) begin
          if (op_i.head.opcode == OpDstep) plan_q <= dstep_plan();
          else plan_q <= stream_plan();
          state_q <= Constants;
        end
        Constants: begin
          k0_q <= main_i[0];
          k1_q <= b_i[0];
          row_q <= '0;
          col_q <= '0;
          state_q <= Request;
        end
        Request:
        if (!req_o.valid) begin
          if (!stream.zero) req_o <= dram_read(plan_q.src + row_offset);
          state_q <= Load;
        end
        Load: load();
        Scalar:
        if (sum_valid) begin
          d_q <= scalar(sum, main_i[0]);
          state_q <= Update;
        end
        Update: if (!req_o.valid || req_taken_i) update();
        Output:
        if (sum_valid) begin
          outputs_q[row_q/BeatWords][row_q%BeatWords] <= sum;
          row_q <= row_q + 1;
          state_q <= row_q + 1 >= plan_q.rows ? Flush : Request;
        end
        Flush: if (!req_o.valid) flush();
      endcase
    end
  end
  // verilator lint_on MULTIDRIVEN
endmodule
