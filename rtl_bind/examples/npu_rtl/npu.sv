// The NPU as two teams changed it: with another size, and with RELU as command 110.
module npu #(
    parameter int Size = 16,
    parameter int HasRelu = 0,
    localparam int Bits = $clog2(Size)
) (
    input  logic            clk,
    input  logic            rst_n,
    input  logic            npu_valid,
    output logic            npu_ready,
    input  logic [    31:0] npu_instruction,
    output logic            result_valid,
    output logic [Bits-1:0] result_index,
    output logic [    31:0] result_data,
    input  logic            result_ready
);
  localparam logic [2:0] LoadW = 0, LoadA = 1, Compute = 2, ComputeAcc = 3, Swap = 4, SetPrec = 5;
  localparam logic [2:0] Relu = 6;

  logic signed [15:0] weight_bank[2][Size][Size], activations[Size];
  logic signed [47:0] acc[Size], next_acc[Size];
  logic active_bank, is_int16;

  wire is_taken = npu_valid && npu_ready && npu_instruction[6:0] == 7'h6b;
  wire [2:0] command = npu_instruction[9:7];
  wire has_results = command == Compute || command == ComputeAcc;
  wire [Bits-1:0] row = npu_instruction[10+:Bits], column = npu_instruction[10+Bits+:Bits];
  wire signed [21-2*Bits:0] field = npu_instruction[31:10+2*Bits];
  wire signed [15:0] data = is_int16 ? 16'(field) : 16'(signed'(field[7:0]));

  function automatic logic signed [47:0] dot(logic [Bits-1:0] r);
    dot = '0;
    for (int c = 0; c < Size; c++) dot += 48'(weight_bank[active_bank][r][c]) * 48'(activations[c]);
  endfunction

  always_comb begin
    for (int r = 0; r < Size; r++) begin
      next_acc[r] = acc[r];
      if (command == Compute || (command == Relu && HasRelu != 0 && acc[r][47])) next_acc[r] = '0;
      if (is_taken && has_results) next_acc[r] += dot(Bits'(r));
    end
  end

  assign npu_ready   = !result_valid;
  assign result_data = acc[result_index][31:0];

  always_ff @(posedge clk) begin
    if (is_taken && command == LoadW) weight_bank[!active_bank][row][column] <= data;
    if (is_taken && command == LoadA) activations[column] <= data;
  end

  always_ff @(posedge clk or negedge rst_n) begin
    if (!rst_n) begin
      {active_bank, is_int16, result_valid, result_index} <= '0;
      acc <= '{default: '0};
    end else if (result_valid && result_ready) begin
      result_valid <= result_index != '1;
      result_index <= result_index + 1'b1;
    end else if (is_taken) begin
      result_valid <= has_results;
      if (command == Swap) active_bank <= !active_bank;
      if (command == SetPrec) is_int16 <= row[0];
      acc <= next_acc;
    end
  end
endmodule
