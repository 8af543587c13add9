module otpu_top #(
    parameter int S = 1, D = 32, MCOLS = 8, ACT_ROWS = 8, ACT_BLOCKS = 64, LANES = 8,
    parameter int TMEM_WORDS = 65536, IMEM_WORDS = 65536, DRAM_WORDS = 262144, AXI = 0
) (
    input logic clk, sys_rst, rst, boot, dump,
    input logic [31:0] rinit[8],
    output logic [S-1:0] halted, error
);
  for (genvar s = 0; s < S; s++) begin : g_slice
    logic b_req, b_we, sw_req;
    logic [31:0] b_addr, sw_addr, sw_wdata;
    logic [D/4-1:0] b_wmask;
    logic [D*8-1:0] b_wdata;
    logic [3:0] sw_be;

    if (AXI == 0) begin : g_dram
      otpu_dram #(.WORDS(DRAM_WORDS), .D(D), .SID(s)) u_dram (.*);
    end else begin : g_native
      initial $fatal(1, "the stand-in has only the behavioural DRAM");
    end
    otpu_slice #(s, S, D, MCOLS, ACT_ROWS, ACT_BLOCKS, LANES, TMEM_WORDS, IMEM_WORDS) u_slice (
        .halted(halted[s]), .error(error[s]), .b_rdy(1'b1), .sw_rdy(1'b1), .*);
  end
endmodule
