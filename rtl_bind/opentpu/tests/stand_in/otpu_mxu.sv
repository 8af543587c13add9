// The MXU's probed signals, which the slice drives.
module otpu_mxu #(
    parameter int LANES = 4
) (
    input logic rst
);
  logic ea = 1, drain_go;
  logic [7:0] dg;
  logic [LANES-1:0] dln;
  logic [LANES-1:0][7:0] dcol_l;
  logic [LANES-1:0][31:0] dal;
  logic [LANES-1:0][47:0] dx_l;
endmodule
