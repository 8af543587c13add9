// Holds issued instructions in a ring of slots. A free unit starts its oldest instruction that no
// older, unfinished one conflicts with, so instructions start and finish out of order.
//
// An MM goes through two stages, in program order. It starts to fetch as soon as its weights are in
// DRAM and the MM before it has had its own, which can be long before it may compute and write.
module otpu_scoreboard
  import otpu_pkg::*;
  import otpu_isa_pkg::*;
  import otpu_footprint_pkg::*;
#(
    parameter int unsigned S = 1,
    parameter int unsigned D = 32
) (
    input logic clk_i,
    input logic rst_ni,

    input  logic   dispatch_i,
    input  instr_t op_i,
    output logic   full_o,
    output logic   empty_o,

    // A unit's op_o holds still from its start to its done.
    output logic   [Units-1:0] start_o,
    output instr_t             op_o   [Units],
    input  logic   [Units-1:0] done_i,

    // fetch_op_o holds still from fetch_o to fetched_i.
    output logic   fetch_o,
    output instr_t fetch_op_o,
    input  logic   fetched_i
);
  typedef logic [Slots-1:0] slots_t;

  instr_t ops_q[Slots];
  footprint_t footprints_q[Slots];
  slots_t [Slots-1:0] waits_for_q;
  slots_t [Slots-1:0] fetch_waits_for_q;
  slots_t [Units-1:0] queued_q;  // Not yet started, by unit.
  slots_t live_q;  // Not yet done.
  slot_t tail_q;  // The next to fill, and so the oldest.
  slot_t [Units-1:0] running_q;
  logic [Units-1:0] busy_q;
  slot_t fetcher_q;
  logic fetching_q;
  logic changed_q;  // Something may have become ready.

  assign full_o  = live_q[tail_q];
  assign empty_o = live_q == 0;

  task automatic allocate();
    footprint_t footprint;
    slots_t conflicts = '0, fetch_conflicts = '0;
    find_footprint(op_i, D, S, footprint);
    for (int s = 0; s < Slots; s++) begin
      if (live_q[s]) conflicts[s] = must_wait(footprint, footprints_q[s]);
      if (conflicts[s]) fetch_conflicts[s] = must_wait_to_fetch(footprint, footprints_q[s]);
      waits_for_q[s][tail_q] <= 1'b0;
      fetch_waits_for_q[s][tail_q] <= 1'b0;
    end
    fetch_waits_for_q[tail_q] <= fetch_conflicts;
    waits_for_q[tail_q] <= conflicts;
    ops_q[tail_q] <= op_i;
    footprints_q[tail_q] <= footprint;
    queued_q[unit_of(op_i.head.opcode)][tail_q] <= 1'b1;
    live_q[tail_q] <= 1'b1;
    tail_q <= tail_q + 1;
  endtask

  function automatic slot_t oldest(slots_t candidates, slot_t tail);
    /* verilator no_inline_task */
    for (int age = 0; age < Slots; age++)
      if (candidates[tail+slot_t'(age)]) return tail + slot_t'(age);
    return tail;
  endfunction

  task automatic start_fetch();
    slot_t slot = oldest(queued_q[Mxu], tail_q);
    if ((fetch_waits_for_q[slot] & live_q) == 0) begin
      fetcher_q <= slot;
      fetching_q <= 1'b1;
      fetch_o <= 1'b1;
      fetch_op_o <= ops_q[slot];
    end
  endtask

  task automatic start_ready();
    slots_t unblocked;
    for (int s = 0; s < Slots; s++) unblocked[s] = (waits_for_q[s] & live_q) == 0;
    unblocked &= ~queued_q[Mxu] | slots_t'(fetching_q) << fetcher_q;
    if (!fetching_q && queued_q[Mxu] != 0) start_fetch();
    for (int u = 0; u < Units; u++) begin
      if (!busy_q[u] && (queued_q[u] & unblocked) != 0) begin
        slot_t slot = oldest(queued_q[u] & unblocked, tail_q);
        queued_q[u][slot] <= 1'b0;
        running_q[u] <= slot;
        busy_q[u] <= 1'b1;
        start_o[u] <= 1'b1;
        op_o[u] <= ops_q[slot];
      end
    end
  endtask

  // The tasks above belong to this block, but newer linters take them for other processes.
  // verilator lint_off MULTIDRIVEN
  always_ff @(posedge clk_i) begin
    start_o   <= '0;
    fetch_o   <= 1'b0;
    changed_q <= dispatch_i || done_i != 0 || fetch_o || fetched_i;
    if (!rst_ni) begin
      queued_q <= '0;
      live_q   <= '0;
      tail_q   <= '0;
      busy_q   <= '0;
      fetching_q <= 1'b0;
    end else begin
      if (dispatch_i) allocate();
      if (changed_q) start_ready();
      if (fetched_i) fetching_q <= 1'b0;
      for (int u = 0; u < Units; u++) begin
        if (done_i[u]) begin
          live_q[running_q[u]] <= 1'b0;
          busy_q[u] <= 1'b0;
        end
      end
    end
  end
  // verilator lint_on MULTIDRIVEN
endmodule
