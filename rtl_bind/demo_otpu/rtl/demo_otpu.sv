// A core that runs the openTPU instruction set: S slices, joined for BAR and GATHER.
//
// Every input is sampled on the rising clock edge and no output depends on an input within a
// cycle. Arrays have one element a slice.
module demo_otpu #(
    parameter int unsigned S = 1,
    parameter int unsigned D = 32,
    parameter int unsigned MCOLS = 8,
    parameter int unsigned ACT_ROWS = 0,  // 0 means MCOLS.
    parameter int unsigned ACT_BLOCKS = 64,
    parameter int unsigned TMEM_WORDS = 65536,
    parameter int unsigned IMEM_WORDS = 65536,
    parameter int unsigned LANES = 8
) (
    input logic clk_i,
    // Synchronous. Hold it low for two edges or more, from the very first; outputs mean nothing
    // until then. The program starts when it rises. TMEM and ACT RAM keep their contents.
    input logic rst_ni,

    // R8..R15. Stable from reset to halt.
    input logic [31:0] args_i[8],

    // The first program is read from a ROM outside: by the next edge, boot_data_i must be
    // instruction number boot_addr_o, with w0 in the low bits (anything, past the end). A CHAIN
    // loads its program into the slice's own IMEM. boot_count_i is the ROM's length in
    // instructions, stable from reset to halt.
    output logic [ 31:0] boot_addr_o [S],
    input  logic [255:0] boot_data_i [S],
    input  logic [ 31:0] boot_count_i[S],

    // DRAM, in beats of 32 bytes with byte 0 in the low bits. The address counts bytes and is a
    // multiple of 32. A request is taken at an edge where valid and ready are both high, and holds
    // still until then. It takes effect at that edge: a write stores the enabled bytes and has no
    // response; a read is answered at a later edge, in order, by one cycle of rsp_valid, which the
    // core always accepts. Reset drops the responses still owed.
    output logic         dram_req_valid_o[S],
    input  logic         dram_req_ready_i[S],
    output logic         dram_req_write_o[S],
    output logic [ 31:0] dram_req_addr_o [S],
    output logic [255:0] dram_req_data_o [S],
    output logic [ 31:0] dram_req_be_o   [S],
    input  logic         dram_rsp_valid_i[S],
    input  logic [255:0] dram_rsp_data_i [S],

    // Both stay high until reset. halted_o: the slice has stopped and drained. The probes report
    // either at the edge after it rises, so clock once more.
    output logic halted_o[S],
    output logic error_o [S]
);
  import otpu_pkg::*;

  localparam int unsigned MostLanes = 32;  // LANES changes only timing.

  if (D < BeatBytes) begin : g_bad_d
    $fatal(1, "demo_otpu needs D to be 32 or more");
  end

  logic [S-1:0] arrived;
  beat_t offers[S];

  for (genvar s = 0; s < S; s++) begin : g_slice
    dram_req_t req;
    assign dram_req_valid_o[s] = req.valid;
    assign dram_req_write_o[s] = req.write;
    assign dram_req_addr_o[s] = req.addr;
    assign dram_req_data_o[s] = req.data;
    assign dram_req_be_o[s] = req.be;

    otpu_slice #(
        .S         (S),
        .D         (D),
        .MCOLS     (MCOLS),
        .ACT_ROWS  (ACT_ROWS == 0 ? MCOLS : ACT_ROWS),
        .ACT_BLOCKS(ACT_BLOCKS),
        .TMEM_WORDS(TMEM_WORDS),
        .IMEM_WORDS(IMEM_WORDS),
        .LANES     (LANES < MostLanes ? LANES : MostLanes),
        .SID       (s)
    ) u_slice (
        .clk_i,
        .rst_ni,
        .args_i,
        .boot_addr_o     (boot_addr_o[s]),
        .boot_data_i     (boot_data_i[s]),
        .boot_count_i    (boot_count_i[s]),
        .dram_req_o      (req),
        .dram_req_ready_i(dram_req_ready_i[s]),
        .dram_rsp_valid_i(dram_rsp_valid_i[s]),
        .dram_rsp_data_i (dram_rsp_data_i[s]),
        .arrived_o       (arrived[s]),
        .all_arrived_i   (&arrived),
        .offer_o         (offers[s]),
        .offers_i        (offers),
        .halted_o        (halted_o[s]),
        .error_o         (error_o[s])
    );
  end
endmodule
