// The arrays trail the slice's writes by three cycles. +act_fault and +scale_fault spoil each one.
// verilator lint_off BLKSEQ
module otpu_actram #(
    parameter int D = 32, MCOLS = 8, ROWS = 8, BLOCKS = 64
`ifdef OTPU_LATER
    , parameter int STAGES = 0  // If not 0, byte i of a block is in RAM i % STAGES.
`endif
) (
    input logic clk
);
  localparam int Entries = ROWS / MCOLS * BLOCKS, Delay = 3;
  typedef struct packed {
    int due, row, column;
    bit is_scale;
    logic [63:0] value;
  } write_t;
  write_t waiting[$];
  int now;
  bit act_fault = $test$plusargs("act_fault") != 0;
  bit scale_fault = $test$plusargs("scale_fault") != 0;

  // What lands at the next edge, by column. Bytes are in the order of the RAMs.
  logic [MCOLS-1:0] has_bytes, has_scale;
  logic [8*D-1:0] mask[MCOLS], bytes[MCOLS];
  logic [63:0] scale[MCOLS];
  int byte_entry[MCOLS], scale_entry[MCOLS];

  function automatic void write(int row, int column, bit is_scale, logic [63:0] value);
    waiting.push_back({now + Delay, row, column, is_scale, value});
  endfunction

  function automatic int place_of(int position);
`ifdef OTPU_LATER
    if (STAGES != 0) return position % STAGES * (D / STAGES) + position / STAGES;
`endif
    return position;
  endfunction

  always @(posedge clk) now <= now + 1;

  always @(negedge clk) begin
    {has_bytes, has_scale} = 0;
    while (waiting.size() != 0) begin
      write_t next;
      bit [$clog2(MCOLS)-1:0] j;
      next = waiting[0];
      if (next.due > now) break;
      void'(waiting.pop_front());
      j = $bits(j)'(next.row % MCOLS);
      if (next.is_scale) begin
        {has_scale[j], scale[j]} = {1'b1, next.value ^ 64'(scale_fault)};
        scale_entry[j] = next.row / MCOLS * BLOCKS + next.column;
      end else begin
        if (!has_bytes[j]) mask[j] = 0;
        has_bytes[j] = 1;
        mask[j][8*place_of(next.column%D)+:8] = '1;
        bytes[j][8*place_of(next.column%D)+:8] = 8'(next.value) ^ 8'(act_fault);
        byte_entry[j] = next.row / MCOLS * BLOCKS + next.column / D;
      end
    end
  end

  for (genvar j = 0; j < MCOLS; j++) begin : g_row
    otpu_ram_1r1w #(64, Entries) u_asc ();
    always @(posedge clk) if (has_scale[j]) u_asc.g_auto.mem[scale_entry[j]] <= scale[j];

    for (genvar p = 0; p < D / 32; p++) begin : g_pc
`ifdef OTPU_LATER
      if (STAGES == 0) begin : g_p
        otpu_ram_1r1w_be #(256, Entries, "auto") u_act (
            clk, has_bytes[j], byte_entry[j], mask[j][256*p+:256], bytes[j][256*p+:256]);
      end else begin : g_s
        localparam int W = 8 * D / STAGES;
        for (genvar t = 0; t < 256 / W; t++) begin : g_t
          otpu_ram_1r1w_be #(W, Entries, "block") u_act (
              clk, has_bytes[j], byte_entry[j], mask[j][256*p+W*t+:W], bytes[j][256*p+W*t+:W]);
        end
      end
`else
      otpu_ram_1r1w_be #(256, Entries, "auto") u_act (
          clk, has_bytes[j], byte_entry[j], mask[j][256*p+:256], bytes[j][256*p+:256]);
`endif
    end
  end
endmodule
