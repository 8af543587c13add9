// TMEM. Every port reaches consecutive words from any address. Reads are combinational, and the
// scoreboard keeps two ports from writing one word at once.
module otpu_tmem
  import otpu_pkg::*;
#(
    parameter int unsigned TMEM_WORDS = 65536,
    parameter int unsigned LANES = 8
) (
    input logic clk_i,
    input logic rst_ni,

    input  word_t       word_addr_i[WordReads],
    output word_t       word_o     [WordReads],
    input  word_t       beat_addr_i[BeatReads],
    output beat_t       beat_o     [BeatReads],
    input  tmem_write_t write_i    [BeatWrites],

    input  word_t             vector_addr_i      [2],
    output word_t [LANES-1:0] vector_o           [2],
    input  logic  [LANES-1:0] vector_enables_i,
    input  word_t             vector_write_addr_i,
    input  word_t [LANES-1:0] vector_i
);
  word_t words_q[TMEM_WORDS];

  initial for (int unsigned i = 0; i < TMEM_WORDS; i++) words_q[i] = '0;

  always_comb begin
    for (int p = 0; p < WordReads; p++) word_o[p] = words_q[word_addr_i[p]];
  end
  for (genvar p = 0; p < BeatReads; p++) begin : g_beat
    always_comb for (int k = 0; k < BeatWords; k++) beat_o[p][k] = words_q[beat_addr_i[p]+k];
  end
  for (genvar p = 0; p < 2; p++) begin : g_vector
    always_comb for (int k = 0; k < LANES; k++) vector_o[p][k] = words_q[vector_addr_i[p]+k];
  end

  // Before the first edge of reset, the ports hold noise.
  // An always_ff could not share its arrays with the initial block.
  always @(posedge clk_i) begin
    for (int p = 0; p < BeatWrites; p++) begin
      if (rst_ni && write_i[p].enables != 0) begin
        for (int k = 0; k < BeatWords; k++)
          if (write_i[p].enables[k]) words_q[write_i[p].addr+k] <= write_i[p].data[k];
      end
    end
    if (rst_ni && vector_enables_i != 0) begin
      for (int k = 0; k < LANES; k++)
        if (vector_enables_i[k]) words_q[vector_write_addr_i+k] <= vector_i[k];
    end
  end
endmodule
