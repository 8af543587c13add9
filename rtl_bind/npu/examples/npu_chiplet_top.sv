// Stands for the chip around the NPU. The probe finds npu_inst wherever it is.
module npu_chiplet_top (
    input  logic        clk,
    input  logic        rst_n,
    input  logic        npu_valid,
    output logic        npu_ready,
    input  logic [31:0] npu_instruction,
    output logic        result_valid,
    output logic [ 3:0] result_index,
    output logic [31:0] result_data,
    input  logic        result_ready
);
  npu npu_inst (.*);
endmodule
