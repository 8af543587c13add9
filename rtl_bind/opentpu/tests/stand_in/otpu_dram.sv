module otpu_dram #(
    parameter int WORDS = 262144, D = 32, SID = 0
) (
    input logic clk, dump, b_req, b_we, sw_req,
    input logic [31:0] b_addr, sw_addr, sw_wdata,
    input logic [D/4-1:0] b_wmask,
    input logic [D*8-1:0] b_wdata,
    input logic [3:0] sw_be
);
  logic [31:0] mem[WORDS];
  longint pk_c[64], pk_cyc;
  logic [63:0] pk_a[64];
  logic [31:0] pk_v[64];
  int pk_n, pk_i, file, flipped_word = -1;
  string directory;

  initial begin
    void'($value$plusargs("dir=%s", directory));
    void'($value$plusargs("dram_fault=%d", flipped_word));
    foreach (mem[word]) mem[word] = 0;
    file = $fopen($sformatf("%s/dram_%0d.bin", directory, SID), "rb");
    if (file != 0) void'($fread(mem, file));
    file = $fopen($sformatf("%s/poke_%0d.txt", directory, SID), "r");
    if (file != 0)
      while ($fscanf(file, "%h %h %h", pk_c[pk_n], pk_a[pk_n], pk_v[pk_n]) == 3) pk_n++;
  end

  always @(posedge clk) begin
    pk_cyc <= pk_cyc + 1;
    if (pk_i < pk_n && pk_cyc >= pk_c[pk_i]) begin
      mem[32'(pk_a[pk_i])] <= pk_v[pk_i];
      pk_i <= pk_i + 1;
    end
    for (int k = 0; k < D / 4; k++)
      if (b_req && b_we && b_wmask[k])
        mem[b_addr+k] <= b_wdata[32*k+:32] ^ 32'(b_addr + k == flipped_word);
    for (int k = 0; k < 4; k++)
      if (sw_req && sw_be[k]) mem[sw_addr%WORDS][8*k+:8] <= sw_wdata[8*k+:8];
  end

  always @(posedge clk)
    if (dump) begin
      int out;
      out = $fopen($sformatf("%s/dram_out_%0d.bin", directory, SID), "wb");
      foreach (mem[word]) $fwrite(out, "%u", mem[word]);
      $fclose(out);
    end
endmodule
