// A stand-in for openTPU's testbench: the same hierarchy, plusargs and reset timing, around slices
// that compute nothing and play an event log back (see otpu_slice.sv).
module tb_top #(
    parameter int S = 1, D = 32, MCOLS = 8, ACT_ROWS = MCOLS, ACT_BLOCKS = 64, LANES = 8,
    parameter int TMEM_WORDS = 65536, IMEM_WORDS = 65536, DRAM_WORDS = 262144
);
  logic clk = 0, sys_rst = 1, rst = 1, boot = 0, dump = 0;
  logic [31:0] rinit[8] = '{default: 0};
  logic [S-1:0] halted, error;
  int cycles = 0, max_cycles = 1000000, runs = 1;

  otpu_top #(S, D, MCOLS, ACT_ROWS, ACT_BLOCKS, LANES, TMEM_WORDS, IMEM_WORDS, DRAM_WORDS) dut (.*);

  initial forever #5 clk = !clk;

  initial begin
    void'($value$plusargs("max_cycles=%d", max_cycles));
    void'($value$plusargs("runs=%d", runs));
    for (int k = 0; k < 8; k++) begin
      automatic string format = $sformatf("arg%0d=%%d", k);
      void'($value$plusargs(format, rinit[k]));
    end
    repeat (3) @(negedge clk);
    sys_rst = 0;
    if ($test$plusargs("boot")) begin
      boot = 1;
      repeat (20) @(negedge clk);
      boot = 0;
    end
    for (int run = 0; run < runs; run++) begin
      rst = 1;
      repeat (run == 0 ? 1 : 5) @(negedge clk);
      rst = 0;
      for (; !(&halted) && cycles < max_cycles; cycles++) @(negedge clk);
      repeat (256) @(negedge clk);
    end
    dump = 1;
    @(negedge clk);
    $display("RESULT cycles=%0d halted=%0d error=%0d", cycles, &halted, |error);
    $finish;
  end
endmodule
