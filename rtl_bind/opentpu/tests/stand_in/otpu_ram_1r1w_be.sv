module otpu_ram_1r1w_be #(
    parameter int W = 256, N = 64,
    parameter string STYLE = "auto"
) (
    input logic clk, we,
    input int wa,
    input logic [W-1:0] mask, wd
);
  if (STYLE == "block") begin : g_bram
    logic [W-1:0] mem[N];
    always @(posedge clk) if (we) mem[wa%N] <= mem[wa%N] & ~mask | wd & mask;
  end else begin : g_auto
    logic [W-1:0] mem[N];
    always @(posedge clk) if (we) mem[wa%N] <= mem[wa%N] & ~mask | wd & mask;
  end
endmodule
