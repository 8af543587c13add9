// Stores QST's bytes at any stride, with one request for those that share a beat.
module otpu_scatter
  import otpu_pkg::*;
(
    input logic clk_i,
    input logic rst_ni,

    input  scatter_t job_i,    // Taken while ready_o; a count of 0 is no job.
    output logic     ready_o,
    output logic     idle_o,

    output dram_req_t req_o,
    input  logic      req_taken_i
);
  scatter_t job_q;

  assign ready_o = job_q.count == 0;
  assign idle_o  = ready_o && !req_o.valid;

  task automatic send();
    scatter_t rest = job_q;
    logic [BeatBytes-1:0][7:0] data = '0;
    word_t be = '0;
    for (int i = 0; i < 8; i++) begin
      if (rest.count != 0 && beat_of(rest.addr) == beat_of(job_q.addr)) begin
        data[rest.addr[4:0]] = rest.bytes[0];
        be[rest.addr[4:0]] = 1'b1;
        rest.bytes >>= 8;
        rest.addr += rest.stride;
        rest.count -= 1;
      end
    end
    req_o <= dram_write(job_q.addr, be, data);
    job_q <= rest;
  endtask

  always_ff @(posedge clk_i) begin
    if (req_taken_i) req_o.valid <= 1'b0;
    if (!rst_ni) begin
      job_q.count <= '0;
      req_o.valid <= 1'b0;
    end else if (ready_o) begin
      job_q <= job_i;
    end else if (!req_o.valid || req_taken_i) begin
      send();
    end
  end
endmodule
