// The behavioural DRAM. +dram_fault=WORD spoils the DMA's writes there; +dram_deaf drops them all.
// verilator lint_off BLKSEQ
module otpu_dram #(
    parameter int WORDS = 262144, D = 32, SID = 0, SWW = 1
`ifdef OTPU_LATER
    , parameter int AW = 32
`endif
) (
    input logic clk, dump, b_req, b_we, sw_req,
    input logic [33:0] b_addr, sw_addr,
    input logic [D/4-1:0] b_wmask,
    input logic [D*8-1:0] b_wdata,
    input logic [4*SWW-1:0] sw_be,
    input logic [32*SWW-1:0] sw_wdata
);
  logic [31:0] mem[WORDS];
  longint pk_c[64], pk_cyc, flipped_word = -1;
  logic [63:0] pk_a[64];
  logic [31:0] pk_v[64];
  int pk_n, pk_i, file;
  bit is_deaf = $test$plusargs("dram_deaf") != 0;
  string directory;
`ifdef OTPU_LATER
  logic [31:0] hv[longint];
`endif
`ifdef OTPU_EVERY_NAME
  logic [31:0] mem_hi[1];
`endif

  function automatic void store(longint word, logic [31:0] mask, logic [31:0] value);
`ifdef OTPU_LATER
    if (AW > 32 && word >= 64'(WORDS)) begin
      hv[word] = (hv.exists(word) != 0 ? hv[word] : 0) & ~mask | value & mask;
      return;
    end
`endif
    word %= 64'(WORDS);
    mem[32'(word)] = mem[32'(word)] & ~mask | value & mask;
  endfunction

  initial begin
    void'($value$plusargs("dir=%s", directory));
    void'($value$plusargs("dram_fault=%d", flipped_word));
    foreach (mem[word]) mem[word] = 0;
    file = $fopen($sformatf("%s/dram_%0d.bin", directory, SID), "rb");
    if (file != 0) void'($fread(mem, file));
`ifdef OTPU_LATER
    file = $fopen($sformatf("%s/dram_hi_%0d.txt", directory, SID), "r");
    if (file != 0) while ($fscanf(file, "%h %h", pk_c[0], pk_v[0]) == 2) hv[pk_c[0]] = pk_v[0];
`endif
    file = $fopen($sformatf("%s/poke_%0d.txt", directory, SID), "r");
    if (file != 0)
      while ($fscanf(file, "%h %h %h", pk_c[pk_n], pk_a[pk_n], pk_v[pk_n]) == 3) pk_n++;
  end

  always @(posedge clk) begin
    pk_cyc <= pk_cyc + 1;
    if (pk_i < pk_n && pk_cyc >= pk_c[pk_i]) begin
      store(pk_a[pk_i], '1, pk_v[pk_i]);
      pk_i <= pk_i + 1;
    end
    if (b_req && b_we && !is_deaf)
      for (int k = 0; b_wmask >> k != 0; k++)
        if (b_wmask[k])
          store(64'(b_addr) + 64'(k), '1,
                b_wdata[32*k+:32] ^ 32'(64'(b_addr) + 64'(k) == flipped_word));
    if (sw_req)
      for (int k = 0; sw_be >> k != 0; k++)
        if (sw_be[k])
          store(64'(sw_addr) / 64'(SWW) * 64'(SWW) + 64'(k) / 4, 32'hff << 8 * (k % 4),
                sw_wdata[32*(k/4)+:32]);
    if (dump) begin
      file = $fopen($sformatf("%s/dram_out_%0d.bin", directory, SID), "wb");
      foreach (mem[word]) $fwrite(file, "%u", mem[word]);
      $fclose(file);
    end
  end
endmodule
