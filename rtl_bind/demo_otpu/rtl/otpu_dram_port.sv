// Shares the DRAM port in turn, and queues each client's responses. A read is sent only when its
// response will have room.
module otpu_dram_port
  import otpu_pkg::*;
(
    input logic clk_i,
    input logic rst_ni,

    input  dram_req_t               req_i       [Clients],
    output logic      [Clients-1:0] req_taken_o,
    output logic      [Clients-1:0] beat_valid_o,
    output beat_t                   beat_o      [Clients],
    input  logic      [Clients-1:0] beat_pop_i,

    output dram_req_t req_o,
    input  logic      req_ready_i,
    input  logic      rsp_valid_i,
    input  beat_t     rsp_data_i
);
  localparam int unsigned Depth = 8;
  typedef logic [$clog2(Depth):0] count_t;

  logic [2:0] owner_q;
  logic [Clients-1:0] wants;
  count_t asked_q[Clients], filled_q[Clients], popped_q[Clients];
  beat_t beats_q[Clients][Depth];

  // Whose each outstanding read is. At most two clients read at once.
  logic [2:0] readers_q[2*Depth];
  count_t sent_q, answered_q;

  for (genvar c = 0; c < Clients; c++) begin : g_client
    assign wants[c] = req_i[c].valid &&
        (req_i[c].write || asked_q[c] - popped_q[c] != count_t'(Depth));
    assign beat_valid_o[c] = filled_q[c] != popped_q[c];
    assign beat_o[c] = beats_q[c][popped_q[c][2:0]];
  end

  always_comb begin
    req_o = req_i[owner_q];
    req_o.valid = wants[owner_q];
  end
  assign req_taken_o = Clients'(req_o.valid && req_ready_i) << owner_q;

  function automatic logic [2:0] next_owner();
    for (int c = 0; c < Clients; c++) if (wants[c] && 3'(c) > owner_q) return 3'(c);
    for (int c = 0; c < Clients; c++) if (wants[c]) return 3'(c);
    return owner_q;
  endfunction

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      owner_q <= '0;
      sent_q <= '0;
      answered_q <= '0;
      for (int c = 0; c < Clients; c++) begin
        asked_q[c]  <= '0;
        filled_q[c] <= '0;
        popped_q[c] <= '0;
      end
    end else begin
      if (wants != 0 && (!req_o.valid || req_ready_i)) owner_q <= next_owner();
      if (req_o.valid && req_ready_i && !req_o.write) begin
        asked_q[owner_q] <= asked_q[owner_q] + 1;
        readers_q[sent_q] <= owner_q;
        sent_q <= sent_q + 1;
      end
      if (rsp_valid_i) begin
        automatic logic [2:0] reader = readers_q[answered_q];
        beats_q[reader][filled_q[reader][2:0]] <= rsp_data_i;
        filled_q[reader] <= filled_q[reader] + 1;
        answered_q <= answered_q + 1;
      end
      for (int c = 0; c < Clients; c++) if (beat_pop_i[c]) popped_q[c] <= popped_q[c] + 1;
    end
  end
endmodule
