// The MXU's integer half: multiplies a block of weights with one ACT row a cycle, and presents each
// accumulator as its last block is added.
module otpu_mac
  import otpu_pkg::*;
  import otpu_isa_pkg::*;
#(
    parameter int unsigned D = 32,
    parameter int unsigned ROWS = 8
) (
    input logic clk_i,
    input logic rst_ni,

    // verilator lint_off UNUSEDSIGNAL
    input mm_t mm_i,
    // verilator lint_on UNUSEDSIGNAL

    input  logic             block_valid_i,
    output logic             block_take_o,
    input  logic  [    15:0] n_i,
    input  logic  [     7:0] k_i,
    input  word_t            row_scale_i,
    input  logic  [    63:0] block_scale_i,
    input  logic  [ 8*D-1:0] elements_i,

    output logic       [7:0]        act_row_o,
    output word_t                   act_block_o,
    input  logic       [D-1:0][7:0] act_bytes_i,
    input  act_scale_t              act_scale_i,

    output logic               valid_o,
    output logic        [ 7:0] j_o,
    output logic        [15:0] n_o,
    output logic signed [47:0] acc_o,
    output word_t              weight_scale_o,
    output word_t              act_scale_o,
    output int                 headroom_o       // W: the accumulator is scaled by 2^W.
);
  // Every format's groups are made of whole eighths of a block.
  localparam int unsigned Eighth = D / 8;

  typedef struct packed {logic [7:0] offset, multiplier;} group_t;

  logic busy_q;
  logic [7:0] j_q, k_q;
  logic [15:0] n_q;
  word_t row_scale_q;
  logic [D-1:0][7:0] weights_q;
  group_t [7:0] groups_q;
  logic signed [47:0] accs_q[ROWS];
  word_t act_scales_q[ROWS];

  assign headroom_o = mm_i.format == Int8 ? 16 : mm_i.format == Nvfp4 ? 13 : 11;
  assign block_take_o = block_valid_i && (!busy_q || j_q + 8'd1 == mm_i.m);
  assign act_row_o = mm_i.pair && k_q[0] ? j_q + mm_i.m : j_q;
  assign act_block_o = 32'(mm_i.ab) + 32'(k_q);

  // Eight 4-bit elements as signed bytes.
  function automatic octet_t widen(word_t nibbles, logic is_integer);
    /* verilator no_inline_task */
    localparam logic [7:0][3:0] Fp4Magnitudes = {4'd12, 4'd8, 4'd6, 4'd4, 4'd3, 4'd2, 4'd1, 4'd0};
    octet_t bytes;
    for (int i = 0; i < 8; i++) begin
      logic [3:0] nibble = nibbles[4*i+:4];
      logic [7:0] magnitude = 8'(Fp4Magnitudes[nibble[2:0]]);
      bytes[i] = is_integer ? 8'(signed'(nibble)) : nibble[3] ? -magnitude : magnitude;
    end
    return bytes;
  endfunction

  function automatic group_t group_of(int eighth);
    logic [6:0] s = block_scale_i[8*eighth+:7];
    if (mm_i.unit || mm_i.rsc) return '{offset: 0, multiplier: 1};
    if (mm_i.format == Int8) return '{offset: block_scale_i[7:0], multiplier: 1};
    if (mm_i.format != Nvfp4)
      return '{offset: block_scale_i[7:0], multiplier: 8'(block_scale_i[8+6*(eighth/2)+:6])};
    if (s[6:3] == 0) return '{offset: 14, multiplier: 8'(s[2:0])};
    return '{offset: 15 - 8'(s[6:3]), multiplier: 8'(s[2:0]) + 8};
  endfunction

  task automatic take_block();
    busy_q <= 1'b1;
    j_q <= '0;
    k_q <= k_i;
    n_q <= n_i;
    row_scale_q <= row_scale_i;
    for (int e = 0; e < 8; e++) groups_q[e] <= group_of(e);
    if (mm_i.format == Int8) weights_q <= elements_i;
    else
      for (int i = 0; i < D / 8; i++)
        weights_q[8*i+:8] <= widen(elements_i[32*i+:32], mm_i.format == Int4);
  endtask

  function automatic int dot4(word_t weights, word_t activations);
    /* verilator no_inline_task */
    int sum = 0;
    for (int i = 0; i < 4; i++)
      sum += int'(signed'(weights[8*i+:8])) * int'(signed'(activations[8*i+:8]));
    return sum;
  endfunction

  function automatic logic signed [47:0] block_product();
    logic signed [47:0] sum = '0;
    for (int e = 0; e < 8; e++) begin
      int shift = headroom_o - int'(groups_q[e].offset) - int'(act_scale_i.offsets[e/2]);
      int dot = 0;
      for (int i = e * Eighth; i < (e + 1) * Eighth; i += 4)
        dot += dot4(weights_q[i+:4], act_bytes_i[i+:4]);
      if (shift >= 0) sum += 48'(dot) * signed'(48'(groups_q[e].multiplier)) <<< shift[4:0];
    end
    return sum;
  endfunction

  task automatic multiply();
    logic signed [47:0] acc = block_product() + (k_q == 0 ? 48'sd0 : accs_q[32'(j_q)]);
    word_t act_scale = k_q == 0 ? act_scale_i.scale : act_scales_q[32'(j_q)];
    accs_q[32'(j_q)] <= acc;
    act_scales_q[32'(j_q)] <= act_scale;
    valid_o <= k_q + 8'd1 == mm_i.kb;
    j_o <= j_q;
    n_o <= n_q;
    acc_o <= acc;
    weight_scale_o <= row_scale_q;
    act_scale_o <= act_scale;
    j_q <= j_q + 1;
    busy_q <= j_q + 8'd1 != mm_i.m;
  endtask

  // The tasks above belong to this block, but newer linters take them for other processes.
  // verilator lint_off MULTIDRIVEN
  always_ff @(posedge clk_i) begin
    valid_o <= 1'b0;
    if (!rst_ni) begin
      busy_q <= 1'b0;
    end else begin
      if (busy_q) multiply();
      if (block_take_o) take_block();
    end
  end
  // verilator lint_on MULTIDRIVEN
endmodule
