// All that lockstep knows of the hierarchy of openTPU (github.com/FeSens/openTPU, around a5ab8ce1,
// AXI=0 and TMEM_IMPL=0). Dotted names resolve upward from the slice. See docs/how-to/opentpu.md.
// verilator lint_save
// verilator lint_off TIMESCALEMOD
// verilator lint_off BLKSEQ
module lockstep_opentpu_probe
  import lockstep_pkg::*;
#(
    parameter int SID = 0, S = 1, D = 32, MCOLS = 8, ACT_ROWS = 8, ACT_BLOCKS = 64,
    parameter int TMEM_WORDS = 65536, IMEM_WORDS = 65536, LANES = 8, ULANES = 8, WIN = 32
) (
    input logic clk, sys_rst, rst, srst, halted, error,
    input logic [31:0] rinit[8],
    input logic [3:0][LANES-1:0] w_en,
    input logic [3:0][LANES-1:0][31:0] w_addr, w_data,
    input logic b_req, b_we, b_rdy, sw_req, sw_rdy,
    input logic [63:0] b_addr, sw_addr,
    input logic [D/4-1:0] b_wmask,
    input logic [D*8-1:0] b_wdata,
    input logic [3:0] sw_be,
    input logic [31:0] sw_wdata, act_idx,
    input logic [ULANES-1:0] act_we,
    input logic [ULANES-1:0][7:0] act_data,
    input logic act_dup, asc_we,
    input logic [7:0] act_row, act_off, asc_row,
    input logic [15:0] asc_blk,
    input logic [63:0] asc_data
);
  localparam u32_t SettleCycles = 8;
  localparam bit [7:0] TmemCopies = 8'b0101_1111;  // The read ports that have a copy of their own.
  localparam bit [7:0] OpcodeRld = 8'h06;

  chandle probe;
  int act_entries = ACT_ROWS / MCOLS * ACT_BLOCKS;  // A variable keeps its loop from unrolling.
  u64_t lockstep_cycle  /*verilator public_flat_rd*/;
  u64_t wake, settled_cycle, last_rld;
  u64_t index_in_slot[WIN], awaiting_slot[$];
  bit passive, has_news;
  bit in_run_q, in_program_q, halted_q, error_q, audit_q;
  wire [63:0] now = lockstep_cycle;
  wire run_starts = !srst && !in_run_q;
  wire loads = passive && run_starts;

  // The slices of one design share the name of the instance above them.
  function automatic chandle attach();
    string path = $sformatf("%m");
    int dot = path.len() - 1;
    while (dot > 0 && path.substr(dot, dot + 8) != ".g_slice[") dot--;
    return lockstep_attach("otpu", path.substr(0, dot - 1), SID);
  endfunction

  function automatic u64_t in_row(int row, int column);
    return {row, column};
  endfunction

  initial begin
    probe = attach();
    passive = (lockstep_mode(probe) & ModePassive) != 0;
    lockstep_settle(probe, SettleCycles);
    lockstep_parameter(probe, "S", 64'(S));
    lockstep_parameter(probe, "D", 64'(D));
    lockstep_parameter(probe, "MCOLS", 64'(MCOLS));
    lockstep_parameter(probe, "ACT_ROWS", 64'(ACT_ROWS));
    lockstep_parameter(probe, "ACT_BLOCKS", 64'(ACT_BLOCKS));
    lockstep_parameter(probe, "TMEM_WORDS", 64'(TMEM_WORDS));
    lockstep_parameter(probe, "IMEM_WORDS", 64'(IMEM_WORDS));
    lockstep_parameter(probe, "LANES", 64'(LANES));
    lockstep_parameter(probe, "DRAM_BYTES", 4 * 64'($size(g_dram.u_dram.mem)));
    if (passive) begin
      lockstep_parameter(probe, "PAIR", 1);
      lockstep_parameter(probe, "DSTEP", LANES == 8 ? 1 : 0);
      lockstep_parameter(probe, "STREAM", LANES == 8 ? 1 : 0);
    end
  end

  // ---- Events ----
  task automatic load_program();
    for (int k = 0; k < 8; k++) lockstep_load_argument(probe, k, rinit[k]);
    // This array's name often changes, and a run that is given its case has no use for it.
`ifndef LOCKSTEP_HAS_CASE
    for (int word = 0; word < IMEM_WORDS; word += 8)
      lockstep_load_program(probe, word, 8,
                            data_t'(u_seq.u_imem.g_auto.mem[word/(D/4)][32*(word%(D/4))+:256]));
`endif
  endtask

  task automatic report_issue();
    bit [255:0] words;
    u64_t index;
    for (int k = 0; k < 8; k++) words[32*k+:32] = u_seq.iw[k];
    index = lockstep_issue(probe, now, u_seq.pc, words);
    for (int k = 1; k < 16; k++)
      if (u_seq.r_wr && u_seq.ir_rdh[k]) lockstep_register(probe, now, index, k, u_seq.r_wd);
    if (u_seq.r_ret) begin
      report_done(index);
    end else begin
      awaiting_slot.push_back(index);
      if (words[7:0] == OpcodeRld) last_rld = index;
    end
  endtask

  task automatic report_done(u64_t index);
    lockstep_done(probe, now, index);
    has_news = 1;
  endtask

  task automatic report_sequencer();
    if (!in_program_q) lockstep_begin(probe, now);
    if (u_seq.rl_v && u_seq.rl_rd != 0)
      lockstep_register(probe, now, last_rld, 32'(u_seq.rl_rd), u_seq.rl_val);
    if (u_seq.r_ret || (u_seq.ir_v && !u_seq.stopping && !u_seq.halted && !u_seq.rl_wait &&
                        u_seq.dunit >= 0 && u_seq.r_take))
      report_issue();
    if (u_seq.c_go) index_in_slot[u_seq.free_slot] = awaiting_slot.pop_front();
    for (int unit = 0; unit <= UnitCollective; unit++)
      if (u_seq.ustart[unit]) lockstep_start(probe, now, index_in_slot[u_seq.ucs[unit]], unit);
  endtask

  task automatic report_burst();
    bit [D*8+32*DataWords-1:0] padded = {data_t'(0), b_wdata};
    int count = 0;
    for (int word = 0; word < D / 4; word++) begin
      count = b_wmask[word] ? count + 1 : 0;
      if (count != 0 && (count == DataWords || (b_wmask >> word & 2) == 0)) begin
        int first = word + 1 - count;
        lockstep_write(probe, now, UnitDma, OtpuDram, 4 * (b_addr + 64'(first)),
                       4 * count, padded[32*first+:32*DataWords]);
        count = 0;
      end
    end
  endtask

  task automatic report_act(int row_offset);
    if (act_we != 0)
      lockstep_write_masked(probe, now, UnitQuantizer, OtpuAct,
                            in_row(32'(act_row) + row_offset, act_idx), 64'(act_we),
                            data_t'(act_data));
    if (asc_we)
      lockstep_write(probe, now, UnitQuantizer, OtpuScale,
                     in_row(32'(asc_row) + row_offset, 32'(asc_blk)), 1, data_t'(asc_data));
  endtask

  task automatic report_writes();
    for (int port = 0; port < 4; port++)
      if (w_en[port] != 0)
        lockstep_write_lanes(probe, now, port == 2 ? UnitCollective : port, OtpuTmem, 0,
                             32'(w_en[port]), data_t'(w_addr[port]), data_t'(w_data[port]));
    if (b_req && b_we && b_rdy) report_burst();
    if (sw_req && sw_rdy)
      lockstep_write_masked(probe, now, UnitQuantizer, OtpuDram, 4 * sw_addr, 64'(sw_be),
                            data_t'(sw_wdata));
    report_act(0);
    if (act_dup) report_act(32'(act_off));
    if (!u_mxu.rst && u_mxu.ea && u_mxu.drain_go)
      for (int k = 0; k < $bits(u_mxu.dln); k++)
        if (u_mxu.dln[k])
          lockstep_write(probe, now, UnitMxu, OtpuAcc,
                         in_row(32'(u_mxu.dg) * MCOLS + 32'(u_mxu.dcol_l[k]), u_mxu.dal[k]), 1,
                         data_t'(u_mxu.dx_l[k]));
  endtask

  task automatic report_host();
    int next = g_dram.u_dram.pk_i;
    if (next < g_dram.u_dram.pk_n && g_dram.u_dram.pk_cyc >= g_dram.u_dram.pk_c[next])
      lockstep_host(probe, now, 4 * 64'(g_dram.u_dram.pk_a[next]), g_dram.u_dram.pk_v[next]);
  endtask

  task automatic report_status();
    if (error && !error_q) lockstep_error(probe, now, "");
    if (halted && !halted_q) begin
      lockstep_halt(probe, now);
      settled_cycle = now + 64'(SettleCycles);
    end
    has_news |= error != error_q || halted != halted_q;
  endtask

  always @(posedge clk) begin
    automatic u32_t request = 0;
    has_news = 0;
    if (audit_q || loads) scan_dram(now, loads);
    if (loads) load_program();
    if (rst && in_run_q) lockstep_reset(probe, now);
    if (srst) awaiting_slot.delete();
    else report_sequencer();
    if (!sys_rst) report_writes();
    if (!srst && u_seq.fin != 0)
      for (int slot = 0; slot < WIN; slot++) if (u_seq.fin[slot]) report_done(index_in_slot[slot]);
    report_host();
    if (!rst) report_status();

    if (has_news || now >= wake) request = lockstep_poll(probe, now, wake);
    if ((request & PollStop) != 0) $finish;
    if ((request & PollFail) != 0) $fatal(1, "lockstep: the run failed; see the report above");
    // The halt's audit skips the last writes. Look again before a next run loads the arrays.
    audit_q <= (request & PollAudit) != 0 || (passive && halted_q && now == settled_cycle);
    in_run_q <= !rst && (in_run_q || run_starts);
    in_program_q <= !srst;
    halted_q <= halted && !rst;
    error_q <= error && !rst;
    lockstep_cycle <= now + 1;
  end

  // ---- Storage ----
  // `final` blocks run in no set order, so each attaches: the last detach ends a passive run.
  task automatic pass(u64_t cycle, bit is_load, u32_t space, u64_t address, u32_t stride,
                      u32_t count, data_t data);
    if (is_load) lockstep_load(probe, space, address, stride, count, data);
    else lockstep_audit(probe, cycle, space, address, stride, count, data);
  endtask

  task automatic scan_dram(u64_t cycle, bit is_load);
    data_t data;
    for (int word = 0; word < $size(g_dram.u_dram.mem); word++) begin
      int k = word % DataWords, first = word - k;
      data[32*k+:32] = g_dram.u_dram.mem[word];
      if (k == DataWords - 1 || word == $size(g_dram.u_dram.mem) - 1)
        pass(cycle, is_load, OtpuDram, 4 * 64'(first), 1, 4 * (k + 1), data);
    end
  endtask

  final begin
    scan_dram(AtEnd, 0);
    lockstep_detach(probe, now);
  end

  for (genvar copy = 0; copy < 8; copy++) begin : g_tmem
    for (genvar bank = 0; bank < (TmemCopies[copy] ? LANES : 0); bank++) begin : g_scan
      chandle own;
      task automatic scan(u64_t cycle, bit is_load);
        data_t data;
        for (int row = 0; row < TMEM_WORDS / LANES; row++) begin
          int k = row % DataWords, first = (row - k) * LANES + bank;
          data[32*k+:32] = u_tmem.g_port[copy].g_copy.g_bank[bank].mem[row];
          if (k == DataWords - 1 || row == TMEM_WORDS / LANES - 1)
            pass(cycle, is_load, OtpuTmem, 64'(first), LANES, k + 1, data);
        end
      endtask
      initial own = attach();
      always @(posedge clk) if (loads ? copy == 0 : audit_q) scan(now, loads);
      final begin
        scan(AtEnd, 0);
        lockstep_detach(own, AtEnd);
      end
    end
  end

  for (genvar column = 0; column < MCOLS; column++) begin : g_act
    for (genvar piece = 0; piece < D / 32; piece++) begin : g_scan
      chandle own;
      task automatic scan(u64_t cycle, bit is_load);
        for (int entry = 0; entry < act_entries; entry++) begin
          int row = entry / ACT_BLOCKS * MCOLS + column, block = entry % ACT_BLOCKS;
          pass(cycle, is_load, OtpuAct, in_row(row, block * D + 32 * piece), 1, 32,
               data_t'(u_act.g_row[column].g_pc[piece].u_act.g_auto.mem[entry]));
          if (piece == 0)
            pass(cycle, is_load, OtpuScale, in_row(row, block), 1, 1,
                 data_t'(u_act.g_row[column].u_asc.g_auto.mem[entry]));
        end
      endtask
      initial own = attach();
      always @(posedge clk) if (audit_q || loads) scan(now, loads);
      final begin
        scan(AtEnd, 0);
        lockstep_detach(own, AtEnd);
      end
    end
  end
endmodule

bind otpu_slice lockstep_opentpu_probe #(
    .SID(SID), .S(S), .D(D), .MCOLS(MCOLS), .ACT_ROWS(ACT_ROWS), .ACT_BLOCKS(ACT_BLOCKS),
    .TMEM_WORDS(TMEM_WORDS), .IMEM_WORDS(IMEM_WORDS), .LANES(LANES), .ULANES(ULANES), .WIN(WIN)
) u_lockstep (.b_addr(64'(b_addr)), .sw_addr(64'(sw_addr)), .*);
// verilator lint_restore
