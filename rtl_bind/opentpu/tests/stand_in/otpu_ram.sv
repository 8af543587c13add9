// Its owner writes the array directly.
module otpu_ram #(
    parameter int WIDTH = 32, DEPTH = 64
);
  if (DEPTH > 0) begin : g_auto
    logic [WIDTH-1:0] mem[DEPTH];
  end
endmodule
