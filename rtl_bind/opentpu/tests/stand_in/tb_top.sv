// A stand-in for openTPU's testbench: the same hierarchy, plusargs and reset timing, around slices
// that compute nothing and play an event log back (see otpu_slice.sv). It has the names of the older
// revision, or with OTPU_LATER those of the later one. OTPU_EVERY_NAME adds to these all that the
// probe has fallbacks for, since IEEE 1800, unlike Verilator, hides those from a `bind`.
module tb_top #(
    parameter int S = 1, D = 32, MCOLS = 8, ACT_ROWS = MCOLS, ACT_BLOCKS = 64, LANES = 8,
    parameter int TMEM_WORDS = 65536, IMEM_WORDS = 65536, DRAM_WORDS = 262144, AXI = 0, WIN = 32,
    parameter int TMEM_IMPL = 0,
    // verilator lint_off UNUSEDPARAM
    parameter int DRAM_LAT = 8, RPB = 4, WPB = 2, FIFO_DEPTH = 128,
    // verilator lint_on UNUSEDPARAM
    parameter bit SEQ_WC = 0
`ifdef OTPU_LATER
    // verilator lint_off UNUSEDPARAM
    , parameter int AW = 32, WG = 1, NCH = 2, CB = 64, QUANT_SWW = 1, QUANT_PW = 1, ACT_UCOLS = 0,
    parameter int ST16 = 0, VPU_FSUM = 0, VPU_SIG = 0, VPU_MAC = 0, VPU_OUTER1 = 0, MXU_SPL = 0,
    parameter bit CHASH = 1, OUTER = 1, KT = 0, DSTEP2 = 0, ST16S = 0, ICACHE = 0, QONCE = 0,
    parameter bit QUANT_SPLIT = 0, QUANT_HL = 0, QUANT_QSTB = 0, QUANT_QSTHL = 0
    // verilator lint_on UNUSEDPARAM
`endif
);
  logic clk = 0, sys_rst = 1, rst = 1, boot = 0, dump = 0;
  logic [31:0] rinit[8] = '{default: 0}, boot_address = 0, boot_count = 0;
  logic [S-1:0] halted, error;
  int cycles = 0, max_cycles = 1000000, runs = 1;

  otpu_top #(
      S, D, MCOLS, ACT_ROWS, ACT_BLOCKS, LANES, TMEM_WORDS, IMEM_WORDS, DRAM_WORDS, AXI, WIN,
      TMEM_IMPL, SEQ_WC
`ifdef OTPU_LATER
      , AW, WG, NCH, CB, QUANT_SWW, QUANT_PW, ACT_UCOLS, ST16, VPU_FSUM, VPU_SIG, VPU_MAC,
      VPU_OUTER1, MXU_SPL, CHASH, OUTER, KT, DSTEP2, ST16S, ICACHE, QONCE, QUANT_SPLIT, QUANT_HL,
      QUANT_QSTB, QUANT_QSTHL
`endif
  ) dut (.*);

  initial forever #5 clk = !clk;

  // The log fixes the timing. +show=NAME writes what +NAME= asked for to shown.txt.
  initial begin
    string name, value;
    int file;
    if ($value$plusargs("show=%s", name)) begin
      name = {name, "=%s"};
      void'($value$plusargs(name, value));
      file = $fopen("shown.txt", "a");
      $fdisplay(file, "%s", value);
      $fclose(file);
    end
  end

  initial begin
    void'($value$plusargs("boot_addr=%d", boot_address));
    void'($value$plusargs("boot_n=%d", boot_count));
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
