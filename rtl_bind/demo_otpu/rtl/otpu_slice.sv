// One slice: the sequencer and scoreboard, five units, and the memories that they share.
module otpu_slice
  import otpu_pkg::*;
  import otpu_isa_pkg::*;
#(
    parameter int unsigned S = 1,
    parameter int unsigned D = 32,
    parameter int unsigned MCOLS = 8,
    parameter int unsigned ACT_ROWS = 8,
    parameter int unsigned ACT_BLOCKS = 64,
    parameter int unsigned TMEM_WORDS = 65536,
    parameter int unsigned IMEM_WORDS = 65536,
    parameter int unsigned LANES = 8,
    // Slices are alike; this only tells them apart from outside.
    // verilator lint_off UNUSEDPARAM
    parameter int unsigned SID = 0
    // verilator lint_on UNUSEDPARAM
) (
    input logic  clk_i,
    input logic  rst_ni,
    input word_t args_i[8],

    output word_t boot_addr_o,
    input  beat_t boot_data_i,
    input  word_t boot_count_i,

    output dram_req_t dram_req_o,
    input  logic      dram_req_ready_i,
    input  logic      dram_rsp_valid_i,
    input  beat_t     dram_rsp_data_i,

    output logic  arrived_o,
    input  logic  all_arrived_i,
    output beat_t offer_o,
    input  beat_t offers_i     [S],

    output logic halted_o,
    output logic error_o
);
  // Control.
  instr_t instr, dispatched, ops[Units], fetch_op;
  word_t program_length;
  logic dispatch, full, empty, chain, chain_done, dma_streams, copy_done, stream_done;
  logic fetch, fetched;
  logic [Units-1:0] start, done;
  logic [2:0] faults;
  reg_write_t rld_write;

  // DRAM.
  dram_req_t reqs[Clients];
  beat_t beats[Clients];
  logic [Clients-1:0] req_taken, beat_valid, beat_pop;
  logic mxu_pop;

  // TMEM.
  word_t word_addrs[WordReads], words[WordReads], read_addrs[BeatReads];
  beat_t reads[BeatReads];
  tmem_write_t writes[BeatWrites];
  word_t vector_addrs[2], vector_write_addr;
  word_t [LANES-1:0] vectors[2], vector_write;
  logic [LANES-1:0] vector_enables;

  // ACT RAM.
  act_write_t act_write;
  logic [7:0] act_row;
  word_t act_block;
  logic [D-1:0][7:0] act_bytes;
  act_scale_t act_scale;

  assign dma_streams = ops[Dma].head.opcode inside {OpDstep, OpStream};
  assign done[Dma] = copy_done || stream_done;
  assign offer_o = reads[6];

  // Only the MXU ever makes a beat wait.
  always_comb begin
    beat_pop = beat_valid;
    beat_pop[ClientMxu] = mxu_pop;
  end

  always_ff @(posedge clk_i) error_o <= rst_ni && (error_o || faults != 0);

  otpu_sequencer u_sequencer (
      .clk_i, .rst_ni, .args_i, .halted_o, .fault_o(faults[0]),
      .pc_o(boot_addr_o), .instr_i(instr), .length_i(program_length),
      .dispatch_o(dispatch), .op_o(dispatched), .full_i(full), .empty_i(empty),
      .rld_write_i(rld_write), .chain_o(chain), .chain_done_i(chain_done)
  );

  otpu_imem #(.IMEM_WORDS(IMEM_WORDS)) u_imem (
      .clk_i, .rst_ni, .boot_data_i, .boot_count_i,
      .pc_i(boot_addr_o), .instr_o(instr), .length_o(program_length),
      .chain_i(chain), .chain_addr_i(dispatched.w1), .chain_count_i(dispatched.w2),
      .chain_done_o(chain_done),
      .req_o(reqs[ClientChain]), .req_taken_i(req_taken[ClientChain]),
      .beat_valid_i(beat_valid[ClientChain]), .beat_i(beats[ClientChain])
  );

  otpu_scoreboard #(.S(S), .D(D)) u_scoreboard (
      .clk_i, .rst_ni,
      .dispatch_i(dispatch), .op_i(dispatched), .full_o(full), .empty_o(empty),
      .start_o(start), .op_o(ops), .done_i(done),
      .fetch_o(fetch), .fetch_op_o(fetch_op), .fetched_i(fetched)
  );

  otpu_copy u_copy (
      .clk_i, .rst_ni,
      .start_i(start[Dma] && !dma_streams), .op_i(ops[Dma]), .done_o(copy_done),
      .fault_o(faults[1]),
      .tmem_addr_o(read_addrs[0]), .tmem_i(reads[0]), .tmem_write_o(writes[WriteCopy]),
      .req_o(reqs[ClientCopy]), .req_taken_i(req_taken[ClientCopy]),
      .beat_valid_i(beat_valid[ClientCopy]), .beat_i(beats[ClientCopy])
  );

  otpu_stream u_stream (
      .clk_i, .rst_ni,
      .start_i(start[Dma] && dma_streams), .op_i(ops[Dma]), .done_o(stream_done),
      .main_addr_o(read_addrs[1]), .main_i(reads[1]),
      .b_addr_o(read_addrs[2]), .b_i(reads[2]),
      .gain_addr_o(read_addrs[3]), .gain_i(reads[3]), .tmem_write_o(writes[WriteStream]),
      .req_o(reqs[ClientStream]), .req_taken_i(req_taken[ClientStream]),
      .beat_valid_i(beat_valid[ClientStream]), .beat_i(beats[ClientStream])
  );

  otpu_mxu #(.D(D), .MCOLS(MCOLS), .ROWS(ACT_ROWS)) u_mxu (
      .clk_i, .rst_ni,
      .fetch_i(fetch), .fetch_mm_i(fetch_op), .fetched_o(fetched),
      .start_i(start[Mxu]), .mm_i(ops[Mxu]), .done_o(done[Mxu]),
      .tmem_addr_o(word_addrs[0]), .tmem_i(words[0]), .tmem_write_o(writes[WriteMxu]),
      .act_row_o(act_row), .act_block_o(act_block),
      .act_bytes_i(act_bytes), .act_scale_i(act_scale),
      .req_o(reqs[ClientMxu]), .req_taken_i(req_taken[ClientMxu]),
      .beat_valid_i(beat_valid[ClientMxu]), .beat_i(beats[ClientMxu]), .beat_pop_o(mxu_pop)
  );

  otpu_quantizer #(.D(D)) u_quantizer (
      .clk_i, .rst_ni,
      .start_i(start[Quantizer]), .op_i(ops[Quantizer]), .done_o(done[Quantizer]),
      .values_addr_o(read_addrs[4]), .values_i(reads[4]),
      .column_scales_addr_o(read_addrs[5]), .column_scales_i(reads[5]),
      .row_scale_addr_o(word_addrs[1]), .row_scale_i(words[1]), .act_write_o(act_write),
      .req_o(reqs[ClientQuantizer]), .req_taken_i(req_taken[ClientQuantizer])
  );

  otpu_vpu #(.LANES(LANES)) u_vpu (
      .clk_i, .rst_ni,
      .start_i(start[Vpu]), .vop_i(ops[Vpu]), .done_o(done[Vpu]),
      .read_addr_o(vector_addrs), .read_i(vectors),
      .enables_o(vector_enables), .write_addr_o(vector_write_addr), .write_o(vector_write)
  );

  otpu_collective #(.S(S)) u_collective (
      .clk_i, .rst_ni, .arrived_o, .all_arrived_i, .offers_i,
      .start_i(start[Collective]), .op_i(ops[Collective]), .done_o(done[Collective]),
      .fault_o(faults[2]), .reg_write_o(rld_write),
      .tmem_addr_o(read_addrs[6]), .tmem_i(reads[6][0]), .tmem_write_o(writes[WriteCollective])
  );

  otpu_tmem #(.TMEM_WORDS(TMEM_WORDS), .LANES(LANES)) u_tmem (
      .clk_i, .rst_ni,
      .word_addr_i(word_addrs), .word_o(words), .beat_addr_i(read_addrs), .beat_o(reads),
      .write_i(writes), .vector_addr_i(vector_addrs), .vector_o(vectors),
      .vector_enables_i(vector_enables), .vector_write_addr_i(vector_write_addr),
      .vector_i(vector_write)
  );

  otpu_act_ram #(.D(D), .ROWS(ACT_ROWS), .BLOCKS(ACT_BLOCKS)) u_act_ram (
      .clk_i, .rst_ni, .write_i(act_write),
      .row_i(act_row), .block_i(act_block), .bytes_o(act_bytes), .scale_o(act_scale)
  );

  otpu_dram_port u_dram_port (
      .clk_i, .rst_ni,
      .req_i(reqs), .req_taken_o(req_taken),
      .beat_valid_o(beat_valid), .beat_o(beats), .beat_pop_i(beat_pop),
      .req_o(dram_req_o), .req_ready_i(dram_req_ready_i),
      .rsp_valid_i(dram_rsp_valid_i), .rsp_data_i(dram_rsp_data_i)
  );
endmodule
