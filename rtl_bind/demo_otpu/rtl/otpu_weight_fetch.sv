// Reads an MM's weights and scales from DRAM, and presents them a block at a time. Two cursors
// walk the same path: one asks for beats, and the other follows as they arrive.
module otpu_weight_fetch
  import otpu_pkg::*;
  import otpu_isa_pkg::*;
  import otpu_fp_pkg::One;
#(
    parameter int unsigned D = 32
) (
    input logic clk_i,
    input logic rst_ni,

    input logic start_i,
    // verilator lint_off UNUSEDSIGNAL
    input mm_t  mm_i,
    // verilator lint_on UNUSEDSIGNAL

    output logic             valid_o,
    input  logic             take_i,
    output logic  [    15:0] n_o,
    output logic  [     7:0] k_o,
    output word_t            row_scale_o,
    output logic  [    63:0] block_scale_o,  // The block's entry in the scale row, from bit 0.
    output beat_t [D/32-1:0] elements_o,     // Still packed, from bit 0.

    output dram_req_t req_o,
    input  logic      req_taken_i,
    input  logic      beat_valid_i,
    input  beat_t     beat_i,
    output logic      beat_pop_o
);
  // A block's parts, in the order fetched. Those from Elements on are its beats.
  localparam logic [7:0] RowScale = 0, BlockScale = 1, Elements = 2;

  typedef struct packed {
    logic        active;
    logic [15:0] n;
    logic [7:0]  k, part;
  } cursor_t;

  cursor_t ask_q, receive_q;
  word_t block_bytes;
  assign block_bytes = mm_i.format == Int8 ? D : D / 2;
  assign beat_pop_o  = beat_valid_i && (!valid_o || take_i);

  function automatic cursor_t row_start(logic [15:0] n);
    return '{active: 1'b1, n: n, k: 0, part: mm_i.unit ? Elements : RowScale};
  endfunction

  function automatic logic ends_block(logic [7:0] part);
    return part >= Elements && (32'(part) - 32'(Elements) + 1) * BeatBytes >= block_bytes;
  endfunction

  // Weight rows go from the last to the first; otpu_mxu says why.
  function automatic cursor_t after(cursor_t at);
    cursor_t next = at;
    logic [7:0] first_part = mm_i.unit || mm_i.rsc ? Elements : BlockScale;
    if (!ends_block(at.part)) begin
      next.part = at.part == RowScale ? first_part : at.part + 1;
    end else if (at.k + 8'd1 != mm_i.kb) begin
      next.k = at.k + 1;
      next.part = first_part;
    end else begin
      next = row_start(at.n - 1);
      next.active = at.n != 0;
    end
    return next;
  endfunction

  function automatic word_t address(logic [15:0] n, logic [7:0] k, logic [7:0] part);
    word_t scale_row = mm_i.ssa + n * mm_i.srs;
    if (part == RowScale) return scale_row;
    if (part == BlockScale)
      return scale_row + block_scale_offset(mm_i.format, 32'(mm_i.k0) + 32'(k));
    return mm_i.sa + n * mm_i.rs + k * block_bytes + (32'(part) - 32'(Elements)) * BeatBytes;
  endfunction

  task automatic receive();
    beat_t aligned = beat_i >> 8 * (address(receive_q.n, receive_q.k, receive_q.part) % BeatBytes);
    if (receive_q.part == RowScale) row_scale_o <= aligned[0];
    else if (receive_q.part == BlockScale) block_scale_o <= aligned[1:0];
    else elements_o[32'(receive_q.part)-32'(Elements)] <= aligned;
    valid_o <= ends_block(receive_q.part);
    n_o <= receive_q.n;
    k_o <= receive_q.k;
    receive_q <= after(receive_q);
  endtask

  always_ff @(posedge clk_i) begin
    if (take_i) valid_o <= 1'b0;
    if (req_taken_i) req_o.valid <= 1'b0;
    if (!rst_ni) begin
      valid_o <= 1'b0;
      req_o.valid <= 1'b0;
      ask_q.active <= 1'b0;
    end else if (start_i) begin
      ask_q <= row_start(mm_i.n - 1);
      receive_q <= row_start(mm_i.n - 1);
      row_scale_o <= One;
    end else begin
      if (ask_q.active && (!req_o.valid || req_taken_i)) begin
        req_o <= dram_read(address(ask_q.n, ask_q.k, ask_q.part));
        ask_q <= after(ask_q);
      end
      if (beat_pop_o) receive();
    end
  end
endmodule
