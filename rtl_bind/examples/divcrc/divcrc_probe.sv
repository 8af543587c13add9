// Tells lockstep what divcrc does. It reads the design's signals by upward reference.

// DPI results are needed at once.
// verilator lint_off BLKSEQ
module divcrc_probe (
    input logic clk,
    input logic rst_n
);
  import lockstep_pkg::*;

  // In the order in which model.py gives them.
  localparam u32_t Reg = 0, Buffer = 1;
  localparam u32_t Arithmetic = 0, Checksum = 1;

  chandle probe;
  data_t words = '0;  // For audits. In a function, it would be cleared at every edge.
  u64_t cycle, wake;
  u64_t running[2];  // Each unit's instruction, by the index that lockstep gave it.
  u32_t pc;
  bit has_begun, is_offered;

  initial begin
    probe = lockstep_attach("divcrc", $sformatf("%m"), 0);
    lockstep_settle(probe, 1);  // A write shows in the arrays one edge after it is reported.
    lockstep_will_audit(probe, 1 << Reg | 1 << Buffer);
  end

  function automatic void write(u32_t unit, u32_t space, u64_t address, bit [15:0] value);
    lockstep_write(probe, cycle, unit, space, address, 1, data_t'(value));
  endfunction

  function automatic void follow_units();
    if (divcrc.arith_writes) write(Arithmetic, Reg, 64'(divcrc.arith_rd), divcrc.arith_result);
    if (divcrc.sum_writes) write(Checksum, Reg, 64'(divcrc.sum_rd), divcrc.sum);
    if (divcrc.buffer_writes) write(Checksum, Buffer, 64'(divcrc.sum_at), divcrc.sum);
    if (divcrc.arith_done) lockstep_done(probe, cycle, running[Arithmetic]);
    if (divcrc.sum_done) lockstep_done(probe, cycle, running[Checksum]);
  endfunction

  function automatic void follow_port();
    if (divcrc.valid && divcrc.ready) begin
      running[divcrc.is_checksum] = lockstep_issue(probe, cycle, pc, 256'(divcrc.instruction));
      lockstep_start(probe, cycle, running[divcrc.is_checksum], u32_t'(divcrc.is_checksum));
      pc++;
    end else if (divcrc.valid && !is_offered) begin
      lockstep_offer(probe, cycle, 256'(divcrc.instruction));
    end else if (!divcrc.valid && is_offered) begin
      lockstep_withdraw(probe, cycle);
    end
    is_offered = divcrc.valid && !divcrc.ready;
  endfunction

  function automatic void audit(u64_t when);
    for (int i = 0; i < 8; i++) words[16*i+:16] = divcrc.regs[i];
    lockstep_audit(probe, when, Reg, 0, 1, 8, words);
    for (int i = 0; i < 16; i++) words[16*i+:16] = divcrc.buffer[i];
    lockstep_audit(probe, when, Buffer, 0, 1, 16, words);
  endfunction

  function automatic void poll();
    u32_t request = lockstep_poll(probe, cycle, wake);
    if ((request & PollAudit) != 0) audit(cycle);
    if ((request & PollFail) != 0) $fatal(1, "lockstep: the run failed; see the report above");
  endfunction

  always @(posedge clk) cycle <= cycle + 1;

  always @(posedge clk or negedge rst_n) begin
    if (!rst_n) begin
      if (has_begun) lockstep_reset(probe, cycle);
      {has_begun, is_offered, pc} = '0;
    end else begin
      if (!has_begun) lockstep_begin(probe, cycle);
      has_begun = 1'b1;
      follow_units();
      follow_port();
      if (divcrc.arith_done || divcrc.sum_done || cycle >= wake) poll();
    end
  end

  final begin
    if (has_begun) audit(AtEnd);
    lockstep_detach(probe, cycle);
  end
endmodule
// verilator lint_on BLKSEQ

bind divcrc divcrc_probe u_lockstep (.*);
