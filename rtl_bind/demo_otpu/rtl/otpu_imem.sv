// Supplies the instruction at pc: from the boot ROM, until a CHAIN loads a program from DRAM.
module otpu_imem
  import otpu_pkg::*;
#(
    parameter int unsigned IMEM_WORDS = 65536
) (
    input logic clk_i,
    input logic rst_ni,

    input  word_t pc_i,
    output beat_t instr_o,
    output word_t length_o,
    input  beat_t boot_data_i,
    input  word_t boot_count_i,

    input  logic  chain_i,
    input  word_t chain_addr_i,
    input  word_t chain_count_i,
    output logic  chain_done_o,

    output dram_req_t req_o,
    input  logic      req_taken_i,
    input  logic      beat_valid_i,
    input  beat_t     beat_i
);
  // An instruction is one beat.
  localparam int unsigned Capacity = IMEM_WORDS / BeatWords;

  beat_t program_q[Capacity];
  logic chained_q;
  word_t length_q, asked_q, loaded_q;

  assign instr_o  = chained_q ? program_q[pc_i%Capacity] : boot_data_i;
  assign length_o = chained_q ? length_q : boot_count_i;

  always_ff @(posedge clk_i) begin
    chain_done_o <= 1'b0;
    if (!rst_ni) begin
      chained_q   <= 1'b0;
      req_o.valid <= 1'b0;
    end else if (chain_i) begin
      chained_q <= 1'b1;
      length_q <= chain_count_i;
      asked_q <= 1;
      loaded_q <= '0;
      req_o <= dram_read(chain_addr_i);
    end else begin
      if (req_taken_i) begin
        req_o.valid <= asked_q < length_q;
        req_o.addr <= req_o.addr + BeatBytes;
        asked_q <= asked_q + 1;
      end
      if (beat_valid_i) begin
        program_q[loaded_q] <= beat_i;
        loaded_q <= loaded_q + 1;
        chain_done_o <= loaded_q + 1 == length_q;
      end
    end
  end
endmodule
