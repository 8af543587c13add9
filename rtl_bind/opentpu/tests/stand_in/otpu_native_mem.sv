// The board's memory, in two halves, with none of its adapter. All host writes that are due land at
// one edge. +dram_fault=WORD spoils the DMA's writes there.
// verilator lint_off BLKSEQ
module otpu_native_mem #(
    parameter int WORDS = 262144, D = 128, SID = 0
) (
    input logic clk, b_req, b_we, sw_req,
    input logic [31:0] b_addr, sw_addr, sw_wdata,
    input logic [D/4-1:0] b_wmask,
    input logic [D*8-1:0] b_wdata,
    input logic [3:0] sw_be
);
  localparam int Half = WORDS / 2;
  logic [31:0] mem_lo[Half], mem_hi[WORDS-Half];
  longint pk_c[4096], cyc;
  logic [31:0] pk_a[4096], pk_v[4096];
  int pk_n, pk_i, file, flipped_word = -1;
  string directory;
`ifdef OTPU_EVERY_NAME
  localparam int CB = 64;
  logic [31:0] hv[longint];
`endif

  function automatic void store(int word, logic [31:0] mask, logic [31:0] value);
    if (word < Half) mem_lo[word] = mem_lo[word] & ~mask | value & mask;
    else mem_hi[word-Half] = mem_hi[word-Half] & ~mask | value & mask;
  endfunction

  initial begin
    void'($value$plusargs("dir=%s", directory));
    void'($value$plusargs("dram_fault=%d", flipped_word));
    file = $fopen($sformatf("%s/dram_%0d.bin", directory, SID), "rb");
    if (file != 0) void'($fread(mem_lo, file));
    if (file != 0) void'($fread(mem_hi, file));
    file = $fopen($sformatf("%s/poke_%0d.txt", directory, SID), "r");
    if (file != 0)
      while ($fscanf(file, "%h %h %h", pk_c[pk_n], pk_a[pk_n], pk_v[pk_n]) == 3) pk_n++;
  end

  always @(posedge clk) begin
    cyc <= cyc + 1;
    for (; pk_i < pk_n && cyc >= pk_c[pk_i]; pk_i++) store(pk_a[pk_i], '1, pk_v[pk_i]);
    if (b_req && b_we)
      for (int k = 0; b_wmask >> k != 0; k++)
        if (b_wmask[k]) store(b_addr + k, '1, b_wdata[32*k+:32] ^ 32'(b_addr + k == flipped_word));
    if (sw_req)
      for (int k = 0; k < 4; k++) if (sw_be[k]) store(sw_addr, 32'hff << 8 * k, sw_wdata);
  end
endmodule
