// Reports what one slice of demo_otpu does. Writes are taken at the units' ports, so whatever goes
// wrong inside a memory is left for the audit to find. The flags are taken at the top level's pins.
module demo_otpu_probe
  import lockstep_pkg::*;
  import otpu_pkg::*;
  import otpu_isa_pkg::*;
#(
    parameter int unsigned SID = 0,
    parameter int unsigned S = 1,
    parameter int unsigned D = 32,
    parameter int unsigned MCOLS = 8,
    parameter int unsigned ACT_ROWS = 8,
    parameter int unsigned ACT_BLOCKS = 64,
    parameter int unsigned TMEM_WORDS = 65536
) (
    input logic clk_i,
    input logic rst_ni
);
  // The probe's own variables are read by nothing else, and change in step with its calls.
  // verilator lint_off BLKSEQ
  chandle probe;
  u64_t cycle, wake;
  u64_t issued;  // The index of the last instruction issued.
  u64_t index_in[Slots];
  word_t loaded;  // How far a CHAIN had got at the last poll.
  data_t data = '0;  // These two are for audits.
  logic [8*D-1:0] block;
  bit finishing;  // The last instruction issued needs no unit.
  bit running, has_halted, has_failed;
  bit chaining;  // The model has reset its registers, and the core has yet to.

  wire halted = demo_otpu.halted_o[SID], error = demo_otpu.error_o[SID];

  initial begin
    {cycle, wake, loaded, finishing, running, has_halted, has_failed, chaining} = '0;
    probe = lockstep_attach("otpu", "demo_otpu", SID);
    lockstep_parameter(probe, "S", 64'(S));
    lockstep_parameter(probe, "D", 64'(D));
    lockstep_parameter(probe, "MCOLS", 64'(MCOLS));
    lockstep_parameter(probe, "ACT_ROWS", 64'(ACT_ROWS));
    lockstep_parameter(probe, "ACT_BLOCKS", 64'(ACT_BLOCKS));
    lockstep_parameter(probe, "TMEM_WORDS", 64'(TMEM_WORDS));
    lockstep_will_audit(probe, 1 << OtpuTmem | 1 << OtpuAct | 1 << OtpuScale);
  end

  function automatic u64_t at(u32_t row, u32_t column);
    return {row, column};
  endfunction

  function automatic u64_t index_on(unit_e unit);
    return index_in[u_scoreboard.running_q[unit]];
  endfunction

  task automatic report_register(u64_t index, reg_write_t write);
    if (write.valid) lockstep_register(probe, cycle, index, 32'(write.number), write.value);
  endtask

  task automatic report_control();
    if (u_sequencer.beginning || !running) begin
      for (int i = 0; i < 8; i++) lockstep_load_argument(probe, i, u_sequencer.args_i[i]);
      lockstep_begin(probe, cycle);
      {running, chaining} = 2'b10;
    end
    if (u_scoreboard.dispatch_i) index_in[u_scoreboard.tail_q] = issued;
    if (u_sequencer.issue) begin
      issued = lockstep_issue(probe, cycle, u_sequencer.pc_o, u_sequencer.instr_q);
      chaining = u_sequencer.head.opcode == OpHalt && u_sequencer.instr_q.flags[0];
    end
    if (u_scoreboard.fetch_o)
      lockstep_start(probe, cycle, index_in[u_scoreboard.fetcher_q], UnitMxu);
    if (u_scoreboard.start_o != 0) begin
      for (int u = 0; u < Units; u++)
        if (u_scoreboard.start_o[u] && u != UnitMxu)
          lockstep_start(probe, cycle, index_on(unit_e'(u)), u);
    end
  endtask

  // Were it inlined, its wide argument would be cleared at every edge.
  task automatic report_tmem(chandle to, u64_t when, unit_e unit, tmem_write_t write);
    /* verilator no_inline_task */
    lockstep_write_masked(to, when, 32'(unit), OtpuTmem, 64'(write.addr), 64'(write.enables),
                          data_t'(write.data));
  endtask

  task automatic report_act(logic [7:0] row);
    if (u_quantizer.act_write_o.bytes_valid)
      lockstep_write(probe, cycle, UnitQuantizer, OtpuAct,
                     at(32'(row), u_quantizer.act_write_o.element), 8,
                     data_t'(u_quantizer.act_write_o.bytes));
    if (u_quantizer.act_write_o.scale_valid)
      lockstep_write(probe, cycle, UnitQuantizer, OtpuScale,
                     at(32'(row), u_quantizer.act_write_o.element / D), 1,
                     data_t'(u_quantizer.act_write_o.scale));
  endtask

  task automatic report_writes();
    if (u_copy.tmem_write_o.enables != 0) report_tmem(probe, cycle, Dma, u_copy.tmem_write_o);
    if (u_stream.tmem_write_o.enables != 0) report_tmem(probe, cycle, Dma, u_stream.tmem_write_o);
    if (u_mxu.tmem_write_o.enables != 0) report_tmem(probe, cycle, Mxu, u_mxu.tmem_write_o);
    if (u_collective.tmem_write_o.enables != 0)
      report_tmem(probe, cycle, Collective, u_collective.tmem_write_o);
    if (u_vpu.enables_o != 0)
      lockstep_write_masked(probe, cycle, UnitVpu, OtpuTmem, 64'(u_vpu.write_addr_o),
                            64'(u_vpu.enables_o), data_t'(u_vpu.write_o));
    if (u_mxu.acc_valid)
      lockstep_write(probe, cycle, UnitMxu, OtpuAcc, at(32'(u_mxu.j), u_mxu.acc_addr), 1,
                     data_t'(unsigned'(u_mxu.acc)));
    report_act(u_quantizer.act_write_o.row);
    if (u_quantizer.act_write_o.dup) report_act(u_quantizer.act_write_o.dup_row);
    if (u_dram_port.req_o.valid && u_dram_port.req_o.write && u_dram_port.req_ready_i)
      lockstep_write_masked(probe, cycle,
                            u_dram_port.owner_q == ClientQuantizer ? UnitQuantizer : UnitDma,
                            OtpuDram, 64'(u_dram_port.req_o.addr), 64'(u_dram_port.req_o.be),
                            data_t'(u_dram_port.req_o.data));
    report_register(issued, u_sequencer.write_q);
    if (u_collective.reg_write_o.valid)
      report_register(index_on(Collective), u_collective.reg_write_o);
  endtask

  // Returns whether anything ended, which calls for a poll.
  function automatic logic report_endings();
    logic ends_here = finishing && !u_scoreboard.dispatch_i;
    logic stops = !has_failed && (halted != has_halted || error);
    finishing = u_sequencer.issue;
    if (ends_here) lockstep_done(probe, cycle, issued);
    if (u_scoreboard.done_i != 0) begin
      for (int u = 0; u < Units; u++)
        if (u_scoreboard.done_i[u]) lockstep_done(probe, cycle, index_on(unit_e'(u)));
    end
    if (stops) begin
      {has_halted, has_failed} = {1'b1, error || has_halted};
      if (error) lockstep_error(probe, cycle, "error-flag: the core raised its error flag");
      else if (has_failed) lockstep_error(probe, cycle, "halted-fell: the halted flag fell");
      else lockstep_halt(probe, cycle);
    end
    return ends_here || stops || u_scoreboard.done_i != 0;
  endfunction

  function automatic void audit(u64_t when);
    localparam int unsigned Piece = D < 4 * DataWords ? D : 4 * DataWords;
    for (int r = 0; r < 16; r++) data[32*r+:32] = u_sequencer.regs_q[r];
    if (!chaining) lockstep_audit(probe, when, OtpuReg, 0, 1, 16, data);
    for (u32_t first = 0; first < TMEM_WORDS; first += DataWords) begin
      for (int k = 0; k < DataWords; k++) data[32*k+:32] = u_tmem.words_q[first+k];
      lockstep_audit(probe, when, OtpuTmem, 64'(first), 1,
                     TMEM_WORDS - first < DataWords ? TMEM_WORDS - first : DataWords, data);
    end
    for (u32_t i = 0; i < ACT_ROWS * ACT_BLOCKS; i++) begin
      block = u_act_ram.bytes_q[i];
      for (u32_t first = 0; first < D; first += Piece)
        lockstep_audit(probe, when, OtpuAct, at(i / ACT_BLOCKS, i % ACT_BLOCKS * D + first), 1,
                       Piece, data_t'(block[8*first+:8*Piece]));
      lockstep_audit(probe, when, OtpuScale, at(i / ACT_BLOCKS, i % ACT_BLOCKS), 1, 1,
                     data_t'(u_act_ram.scales_q[i]));
    end
  endfunction

  task automatic poll();
    u32_t asked;
    // Loading a long program makes no event, and is no hang while its beats keep coming and fit.
    if (chaining && u_imem.loaded_q != loaded && loaded < u_imem.Capacity)
      lockstep_stall(probe, cycle);
    loaded = u_imem.loaded_q;
    asked  = lockstep_poll(probe, cycle, wake);
    if ((asked & PollAudit) != 0) audit(cycle);
    if ((asked & PollFail) != 0) $fatal(1, "lockstep: the run failed");
  endtask

  always @(posedge clk_i) begin
    if (rst_ni) begin
      report_control();
      report_writes();
      // Until the edge that begins a program has passed, the registers are not yet its own.
      if ((report_endings() || cycle >= wake) && !u_sequencer.beginning) poll();
    end else if (running) begin
      if (!has_halted) lockstep_reset(probe, cycle);
      {running, finishing, has_halted, has_failed} = '0;
    end
    cycle += 1;
  end

  final begin
    if (running) audit(AtEnd);
    lockstep_detach(probe, cycle);
  end
  // verilator lint_on BLKSEQ
endmodule

bind otpu_slice demo_otpu_probe #(
    .SID(SID), .S(S), .D(D), .MCOLS(MCOLS), .ACT_ROWS(ACT_ROWS), .ACT_BLOCKS(ACT_BLOCKS),
    .TMEM_WORDS(TMEM_WORDS)
) u_probe (.clk_i, .rst_ni);
