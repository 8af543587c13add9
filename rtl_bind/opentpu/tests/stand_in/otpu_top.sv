module otpu_top #(
    parameter int S = 1, D = 32, MCOLS = 8, ACT_ROWS = 8, ACT_BLOCKS = 64, LANES = 8,
    parameter int TMEM_WORDS = 65536, IMEM_WORDS = 65536, DRAM_WORDS = 262144, AXI = 0, WIN = 32,
    parameter int TMEM_IMPL = 0,
    parameter bit SEQ_WC = 0
`ifdef OTPU_LATER
    // verilator lint_off UNUSEDPARAM
    , parameter int AW = 32, WG = 1, NCH = 2, CB = 64, QUANT_SWW = 1, QUANT_PW = 1, ACT_UCOLS = 0,
    parameter int ST16 = 0, VPU_FSUM = 0, VPU_SIG = 0, VPU_MAC = 0, VPU_OUTER1 = 0, MXU_SPL = 0,
    parameter bit CHASH = 1, OUTER = 1, KT = 0, DSTEP2 = 0, ST16S = 0, ICACHE = 0, QONCE = 0,
    parameter bit QUANT_SPLIT = 0, QUANT_HL = 0, QUANT_QSTB = 0, QUANT_QSTHL = 0
    // verilator lint_on UNUSEDPARAM
`endif
) (
    input logic clk, sys_rst, rst, boot, dump,
    input logic [31:0] rinit[8], boot_address, boot_count,
    output logic [S-1:0] halted, error
);
`ifdef OTPU_LATER
  localparam int StoreWords = QUANT_SWW;
  localparam bit LoadsProgram = ICACHE == 0;
`else
  localparam int StoreWords = 1;
  localparam bit LoadsProgram = 1;
`endif
`ifdef OTPU_EVERY_NAME
  localparam int NC = 1, NREG = 1;
`endif

  for (genvar s = 0; s < S; s++) begin : g_slice
    logic b_req, b_we, sw_req;
    logic [33:0] b_addr, sw_addr;
    logic [D/4-1:0] b_wmask;
    logic [D*8-1:0] b_wdata;
    logic [4*StoreWords-1:0] sw_be;
    logic [32*StoreWords-1:0] sw_wdata;

    if (AXI == 0) begin : g_dram
      otpu_dram #(DRAM_WORDS, D, s, StoreWords
`ifdef OTPU_LATER
                  , AW
`endif
      ) u_dram (.*);
      // verilator lint_off BLKSEQ
      always @(negedge clk)
        for (int word = 0; boot && LoadsProgram && word < 8 * boot_count; word++)
          u_slice.u_seq.u_imem.g_auto.mem[word/(D/4)][32*(word%(D/4))+:32] =
              u_dram.mem[boot_address/4+word];
    end else begin : g_native
      if (AXI == 1) begin : g_model
        otpu_native_mem #(DRAM_WORDS, D, s) u_mem (.b_addr(32'(b_addr)), .sw_addr(32'(sw_addr)), .*);
      end
      // verilator lint_off UNUSED
      wire unused = boot ^ dump ^ (^{boot_address, boot_count, b_addr, sw_addr, LoadsProgram});
      // verilator lint_on UNUSED
    end

    otpu_slice #(
        s, S, D, MCOLS, ACT_ROWS, ACT_BLOCKS, LANES, TMEM_WORDS, IMEM_WORDS, WIN, TMEM_IMPL,
        StoreWords, SEQ_WC
`ifdef OTPU_LATER
        , AW, WG, NCH, CB, QUANT_SWW, QUANT_PW, ACT_UCOLS, ST16, VPU_FSUM, VPU_SIG, VPU_MAC,
        VPU_OUTER1, MXU_SPL, CHASH, OUTER, KT, DSTEP2, ST16S, ICACHE, QONCE, QUANT_SPLIT, QUANT_HL,
        QUANT_QSTB, QUANT_QSTHL
`endif
    ) u_slice (
`ifdef OTPU_LATER
        .pg_addr(boot_address), .pg_n(boot_count),
`endif
        .halted(halted[s]), .error(error[s]), .b_rdy(1'b1), .sw_rdy(1'b1), .*);
  end
endmodule
