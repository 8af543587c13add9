// Its owner writes the array directly.
module otpu_ram_1r1w #(
    parameter int W = 32, N = 64
);
  if (N > 0) begin : g_auto
    logic [W-1:0] mem[N];
  end
endmodule
