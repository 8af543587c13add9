// The DMA's engine for LD, ST and WAITW. It moves up to a beat a cycle.
module otpu_copy
  import otpu_pkg::*;
  import otpu_isa_pkg::*;
(
    input logic clk_i,
    input logic rst_ni,

    input  logic   start_i,
    input  instr_t op_i,
    output logic   done_o,
    output logic   fault_o,

    output word_t       tmem_addr_o,
    input  beat_t       tmem_i,
    output tmem_write_t tmem_write_o,

    output dram_req_t req_o,
    input  logic      req_taken_i,
    input  logic      beat_valid_i,  // Always taken at once.
    input  beat_t     beat_i
);
  // A longer poll interval is cut to this, so that a waiting slice never looks hung.
  localparam int unsigned LongestPause = 1000;

  typedef enum logic [2:0] {
    Idle,
    Load,
    Store,
    Poll,
    Pause
  } state_e;

  // verilator lint_off UNUSEDSIGNAL
  copy_t  copy;
  waitw_t waitw;
  // verilator lint_on UNUSEDSIGNAL
  assign copy  = op_i;
  assign waitw = op_i;

  state_e state_q;
  word_t moved_q;  // Words.
  word_t waited_q, paused_q;  // Cycles.

  // The words that the next beat moves: `count` of them, from its word `skew`.
  word_t dram_addr, skew, left, count;
  assign dram_addr = copy.dram + 4 * moved_q;
  assign skew = dram_addr / 4 % BeatWords;
  assign left = copy.count - moved_q;
  assign count = left < BeatWords - skew ? left : BeatWords - skew;
  assign tmem_addr_o = copy.tmem + moved_q;

  task automatic finish();
    state_q <= Idle;
    done_o  <= 1'b1;
  endtask

  task automatic accept();
    moved_q  <= '0;
    waited_q <= '0;
    if (op_i.head.opcode != OpWaitw && copy.count == 0) begin
      finish();
    end else if (op_i.head.opcode == OpSt) begin
      state_q <= Store;
    end else begin
      req_o   <= dram_read(copy.dram);
      state_q <= op_i.head.opcode == OpLd ? Load : Poll;
    end
  endtask

  task automatic load();
    if (req_taken_i) begin
      req_o.valid <= req_o.addr != beat_of(copy.dram + 4 * (copy.count - 1));
      req_o.addr  <= req_o.addr + BeatBytes;
    end
    if (beat_valid_i) begin
      tmem_write_o <= tmem_write(tmem_addr_o, count, beat_i >> 32 * skew);
      moved_q <= moved_q + count;
      if (count == left) finish();
    end
  endtask

  task automatic store();
    if (!req_o.valid || req_taken_i) begin
      if (left == 0) finish();
      else req_o <= dram_write(dram_addr, low_bits(4 * count) << 4 * skew, tmem_i << 32 * skew);
      moved_q <= moved_q + count;
    end
  endtask

  function automatic logic satisfies(word_t polled);
    word_t difference = (polled & waitw.mask) - waitw.wanted;
    return waitw.at_least ? !difference[31] : waitw.differs == (difference != 0);
  endfunction

  task automatic poll();
    if (satisfies(beat_i[skew])) begin
      tmem_write_o <= tmem_write(waitw.tmem, 1, beat_t'(beat_i[skew]));
      finish();
    end else begin
      if (waitw.timeout != 0 && waited_q > waitw.timeout) fault_o <= 1'b1;
      paused_q <= '0;
      state_q  <= Pause;
    end
  endtask

  // The tasks above belong to this block, but newer linters take them for other processes.
  // verilator lint_off MULTIDRIVEN
  always_ff @(posedge clk_i) begin
    done_o <= 1'b0;
    fault_o <= 1'b0;
    tmem_write_o.enables <= '0;
    waited_q <= waited_q + 1;
    if (req_taken_i) req_o.valid <= 1'b0;
    if (!rst_ni) begin
      state_q <= Idle;
      req_o.valid <= 1'b0;
    end else begin
      case (state_q)
        Load:  load();
        Store: store();
        Poll:  if (beat_valid_i) poll();
        Pause: begin
          paused_q <= paused_q + 1;
          if (paused_q == waitw.interval || paused_q == LongestPause) begin
            req_o   <= dram_read(waitw.dram);
            state_q <= Poll;
          end
        end
        default: if (start_i) accept();
      endcase
    end
  end
  // verilator lint_on MULTIDRIVEN
endmodule
