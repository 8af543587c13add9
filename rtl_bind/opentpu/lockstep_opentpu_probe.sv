// All that lockstep knows of the hierarchy of openTPU (github.com/FeSens/openTPU), for the older
// revision a5ab8ce1 and the later ff0b3e2b. See docs/reference/opentpu.md.
//
// One module is bound into each slice and reports its events. The others are bound into memories,
// and pass their arrays to the checker when that one asks. Dotted names resolve upward.
// verilator lint_save
// verilator lint_off TIMESCALEMOD
// verilator lint_off DECLFILENAME
// verilator lint_off BLKSEQ

// ---- Names that some revisions or builds lack ----
// A name in a `bind` is looked up in the target first, and here only if the target has none.
// verilator lint_save
// verilator lint_off VARHIDDEN
// verilator lint_off UNUSED
// verilator lint_off UNDRIVEN
localparam int AW = 32, WG = 1, CB = 64, NC = 1, NREG = 1, AXI = 0, TMEM_IMPL = 0, ACT_UCOLS = 0;
localparam int ST16 = 0, VPU_FSUM = 0, VPU_SIG = 0, VPU_MAC = 0, VPU_OUTER1 = 0, MXU_SPL = 0;
localparam bit HAS_DSTEP = 1, OUTER = 1, CHASH = 0, KT = 0, DSTEP2 = 0, ST16S = 0, DUAL = 0;
localparam bit QUANT_SPLIT = 0, QUANT_HL = 0, QUANT_QSTHL = 0, QONCE = 0, SEQ_WC = 0, ICACHE = 0;
localparam bit la_we = 0, la_data = 0, la_row = 0, la_idx = 0, pg_addr = 0, pg_n = 0;
localparam bit la_swe = 0, la_srow = 0, la_sblk = 0, la_sdata = 0;
logic [31:0] hv[longint];
// A build at AXI=0 may leave out otpu_native_mem, and its `bind` must still resolve.
logic [31:0] mem_lo[1], mem_hi[1], pk_a[1], pk_v[1];
longint pk_c[1], cyc;
int pk_n;
localparam int SID = 0;
// verilator lint_restore

package lockstep_opentpu_pkg;
  import lockstep_pkg::*;

  function automatic int position_of(string path, string text);
    /* verilator no_inline_task */
    int at = path.len() - text.len();
    while (at >= 0 && path.substr(at, at + text.len() - 1) != text) at--;
    return at;
  endfunction

  // Which `block` of a generate loop an instance path goes through, or -1.
  function automatic int index_of(string path, string block);
    /* verilator no_inline_task */
    int at = position_of(path, {".", block, "["});
    string rest = path.substr(at + block.len() + 2, path.len() - 1);
    return at < 0 ? -1 : rest.atoi();
  endfunction

  // The slices of one design share the name of the instance above them. `final` blocks run in no
  // set order, so whatever has one attaches by itself: the last detach ends a passive run.
  function automatic chandle attach(string path);
    /* verilator no_inline_task */
    int slice = index_of(path, "g_slice");
    int length = position_of(path, slice < 0 ? ".u_lockstep" : ".g_slice[");
    return lockstep_attach("otpu", path.substr(0, length - 1), slice < 0 ? 0 : slice);
  endfunction

  function automatic void pass(chandle probe, u64_t cycle, bit is_load, u32_t space, u64_t address,
                               u32_t stride, u32_t count, data_t data);
    /* verilator no_inline_task */
    if (is_load) lockstep_load(probe, space, address, stride, count, data);
    else lockstep_audit(probe, cycle, space, address, stride, count, data);
  endfunction
endpackage

// ---- A slice ----
// These functions are inlined, and Verilator clears their variables at every edge, whether they run
// or not. So none that reports an event has a variable or an argument wider than 64 bits.
module lockstep_opentpu_probe
  import lockstep_pkg::*;
  import lockstep_opentpu_pkg::*;
#(
    parameter int D = 32, MCOLS = 8, ACT_ROWS = 8, ACT_BLOCKS = 64, TMEM_WORDS = 65536,
    parameter int IMEM_WORDS = 65536, LANES = 8, WIN = 32, Groups = 1,
    parameter int ActLanes = 8, StoreBytes = 4,
    parameter bit HasTmemCopies = 1, HasInstructionCache = 0,
    // This gives each slice a module of its own, whose dotted names lead into that slice's.
    // verilator lint_off UNUSEDPARAM
    parameter int SID = 0
    // verilator lint_on UNUSEDPARAM
) (
    input logic clk, sys_rst, rst, srst, halted, error,
    input logic [31:0] rinit[8], program_address, program_length,
    input logic [3:0][LANES-1:0] w_en,
    input logic [3:0][LANES-1:0][31:0] w_addr, w_data,
    input logic b_req, b_we, b_rdy, sw_req, sw_rdy,
    input logic [63:0] b_addr, sw_addr,
    input logic [D/4-1:0] b_wmask,
    input logic [D*8-1:0] b_wdata,
    input logic [StoreBytes-1:0] sw_be,
    input logic [8*StoreBytes-1:0] sw_wdata,
    input logic [ActLanes-1:0] act_we, lda_we,
    input logic [8*ActLanes-1:0] act_data, lda_data,
    input logic act_dup, asc_we, lda_scale_we,
    input logic [7:0] act_row, act_off, asc_row, lda_row, lda_scale_row,
    input logic [31:0] act_idx, lda_element,
    input logic [15:0] asc_blk, lda_block,
    input logic [63:0] asc_data, lda_scale
);
  localparam u32_t SettleCycles = 8;
  localparam bit [7:0] TmemCopies = HasTmemCopies ? 8'b0101_1111 : 0;  // By read port.
  localparam bit [7:0] OpcodeLi = 8'h02, OpcodeAddi = 8'h03, OpcodeRld = 8'h06;

  chandle probe;
  u64_t lockstep_cycle  /*verilator public_flat_rd*/;
  u64_t wake, settled_cycle;
  u64_t index_in_slot[WIN], awaiting_slot[$];
  u64_t registers[16], issued_index, rld_index;
  bit [3:0] issued_destination, rld_destination;
  bit has_issued, issued_is_done, rld_has_landed, rld_is_done;  // All at the edge before.
  bit passive, has_news, in_run, in_program, has_halted, has_failed;
  // The toggle wakes the scanners once this edge's events are in. A load gives a passive run its
  // first contents; any other scan is an audit.
  bit scan_toggle, scan_is_load, scan_only_recent;
  u64_t scan_cycle;
  wire [63:0] now = lockstep_cycle;

  initial begin
    probe = attach($sformatf("%m"));
    passive = (lockstep_mode(probe) & ModePassive) != 0;
    lockstep_settle(probe, SettleCycles);
    lockstep_will_audit(probe, 1 << OtpuTmem | 1 << OtpuDram | 1 << OtpuAct | 1 << OtpuScale);
    if (HasInstructionCache && !$test$plusargs("boot"))
      lockstep_refuse(probe, {"ICACHE runs a program only from DRAM, with +boot. Use lockstep ",
                              "wrap, or set ICACHE=0, which changes no result"});
  end

  function automatic void request_scan(bit is_load, bit only_recent);
    {scan_cycle, scan_is_load, scan_only_recent} = {now, is_load, only_recent};
    scan_toggle <= !scan_toggle;
  endfunction

  function automatic void report_done(u64_t index);
    lockstep_done(probe, now, index);
    has_news = 1;
  endfunction

  function automatic void report_register(u64_t index, bit [3:0] number);
    registers[number] = 64'(u_seq.R[number]);
    lockstep_register_wide(probe, now, index, 32'(number), registers[number]);
  endfunction

  function automatic void report_stray_registers(u64_t index);
    for (int k = 1; k < 16; k++) if (64'(u_seq.R[k]) != registers[k]) report_register(index, 4'(k));
  endfunction

  // A register is read where it is stored, one edge after it is written. The done waits for that.
  function automatic void report_last_edge();
    if (rld_has_landed && rld_destination != 0) report_register(rld_index, rld_destination);
    if (has_issued && issued_destination != 0) report_register(issued_index, issued_destination);
    report_stray_registers(has_issued ? issued_index : rld_index);
    if (rld_is_done) report_done(rld_index);
    if (issued_is_done) report_done(issued_index);
    {has_issued, issued_is_done, rld_has_landed, rld_is_done} = 0;
  endfunction

  function automatic void report_issue();
    bit [7:0] opcode = u_seq.iw[0][7:0];
    bit [3:0] destination = u_seq.iw[0][23:20];
    issued_index = lockstep_issue(probe, now, u_seq.pc, {u_seq.iw[7], u_seq.iw[6], u_seq.iw[5],
                                  u_seq.iw[4], u_seq.iw[3], u_seq.iw[2], u_seq.iw[1], u_seq.iw[0]});
    issued_destination = opcode == OpcodeLi || opcode == OpcodeAddi ? destination : 0;
    {has_issued, issued_is_done} = {1'b1, u_seq.r_ret};
    if (!u_seq.r_ret) awaiting_slot.push_back(issued_index);
    if (opcode == OpcodeRld) {rld_index, rld_destination} = {issued_index, destination};
  endfunction

  function automatic void report_begin();
    lockstep_begin(probe, now);
    for (int k = 0; k < 16; k++) registers[k] = 64'(u_seq.R[k]);
    awaiting_slot.delete();
    if (passive && !in_run) request_scan(1, 0);
    in_run = 1;
  endfunction

  function automatic void report_sequencer();
    if (!in_program) report_begin();
    rld_has_landed = u_seq.rl_v;
    if (u_seq.r_ret || (u_seq.ir_v && !u_seq.stopping && !u_seq.halted && !u_seq.rl_wait &&
                        u_seq.dunit >= 0 && u_seq.r_take))
      report_issue();
    if (u_seq.c_go) index_in_slot[u_seq.free_slot] = awaiting_slot.pop_front();
    if (u_seq.ustart != 0)
      for (int unit = 0; unit <= UnitCollective; unit++)
        if (u_seq.ustart[unit]) lockstep_start(probe, now, index_in_slot[u_seq.ucs[unit]], unit);
  endfunction

  function automatic void report_completions();
    for (bit [WIN-1:0] left = u_seq.fin; left != 0; left &= left - 1) begin
      u64_t index = index_in_slot[$clog2(left & -left)];
      if (rld_has_landed && index == rld_index) rld_is_done = 1;
      else report_done(index);
    end
  endfunction

  function automatic void report_burst();
    int first = 0;
    while (first < D / 4) begin
      int count = 0;
      while (first + count < D / 4 && count < DataWords && b_wmask[first+count]) count++;
      if (count != 0)
        lockstep_write(probe, now, UnitDma, OtpuDram, 4 * (b_addr + 64'(first)), 4 * count,
                       data_t'((8 * D + 32 * DataWords)'(b_wdata) >> 32 * first));
      first += count == 0 ? 1 : count;
    end
  endfunction

  function automatic void report_quantizer(u32_t row_offset);
    if (act_we != 0)
      lockstep_write_masked(probe, now, UnitQuantizer, OtpuAct,
                            {32'(act_row) + row_offset, act_idx}, 64'(act_we), data_t'(act_data));
    if (asc_we)
      lockstep_write(probe, now, UnitQuantizer, OtpuScale,
                     {32'(asc_row) + row_offset, 32'(asc_blk)}, 1, data_t'(asc_data));
  endfunction

  function automatic void report_accumulators();
    for (u64_t left = 64'(u_mxu.dln); left != 0; left &= left - 1) begin
      int k = $clog2(left & -left);
      u32_t row = Groups > 1 ? 32'(u_mxu.dg) : 32'(u_mxu.dg) * MCOLS + 32'(u_mxu.dcol_l[k]);
      lockstep_write(probe, now, UnitMxu, OtpuAcc, {row, 32'(u_mxu.dal[k])}, 1,
                     data_t'(u_mxu.dx_l[k]));
    end
  endfunction

  function automatic void report_writes();
    if (w_en != 0)
      for (int port = 0; port < 4; port++)
        if (w_en[port] != 0)
          lockstep_write_lanes(probe, now, port == 2 ? UnitCollective : port, OtpuTmem, 0,
                               32'(w_en[port]), data_t'(w_addr[port]), data_t'(w_data[port]));
    if (b_req && b_we && b_rdy) report_burst();
    if (sw_req && sw_rdy)
      lockstep_write_masked(probe, now, UnitQuantizer, OtpuDram, 4 * sw_addr & -64'(StoreBytes),
                            64'(sw_be), data_t'(sw_wdata));
    if (act_we != 0 || asc_we) begin
      report_quantizer(0);
      if (act_dup) report_quantizer(32'(act_off));
    end
    if (lda_we != 0)
      lockstep_write_masked(probe, now, UnitDma, OtpuAct, {32'(lda_row), lda_element}, 64'(lda_we),
                            data_t'(lda_data));
    if (lda_scale_we)
      lockstep_write(probe, now, UnitDma, OtpuScale, {32'(lda_scale_row), 32'(lda_block)}, 1,
                     data_t'(lda_scale));
    if (u_mxu.drain_go && u_mxu.ea && !u_mxu.rst) report_accumulators();
  endfunction

  function automatic void report_status();
    if (error && !has_failed) lockstep_error(probe, now, "");
    if (halted && !has_halted) begin
      if (!srst) report_stray_registers(issued_index);
      lockstep_halt(probe, now);
      settled_cycle = now + 64'(SettleCycles);
    end
    {has_halted, has_failed, has_news} = {halted, error, 1'b1};
  endfunction

  function automatic void poll();
    u32_t request = lockstep_poll(probe, now, wake);
    // The halt's audit skips the last writes. Look again before a next run loads the arrays.
    bit must_look_again = passive && has_halted && now <= settled_cycle;
    if ((request & PollAudit) != 0) request_scan(0, (request & PollRecent) != 0);
    else if (must_look_again && now == settled_cycle) request_scan(0, 0);
    if (must_look_again) wake = now + 1;
    // After a halt the testbench ends by itself, and the design is watched until it does.
    if ((request & PollStop) != 0 && !has_halted) $finish;
    if ((request & PollFail) != 0) $fatal(1, "lockstep: the run failed; see the report above");
    has_news = 0;
  endfunction

  always @(posedge clk) begin
    if (has_issued || rld_has_landed) report_last_edge();
    if (rst) begin
      if (in_run) lockstep_reset(probe, now);
      {in_run, has_halted, has_failed} = 0;
    end
    if (!srst) report_sequencer();
    in_program = !srst;
    if (!sys_rst) report_writes();
    if (!srst) report_completions();
    if (!rst && (halted != has_halted || error != has_failed)) report_status();
    if (has_news || now >= wake) poll();
    lockstep_cycle <= now + 1;
  end

  final lockstep_detach(probe, now);

  always @(edge scan_toggle)
    if (scan_is_load) begin
      for (int k = 0; k < 8; k++) lockstep_load_argument(probe, k, rinit[k]);
      for (int word = 0; word < (HasInstructionCache ? 0 : IMEM_WORDS); word += 8)
        lockstep_load_program(probe, word, 8, data_t'(
                              u_seq.u_imem.g_auto.mem[word/(D/4)][32*(word%(D/4))+:256]));
    end

  for (genvar copy = 0; copy < 8; copy++) begin : g_tmem
    for (genvar bank = 0; bank < (TmemCopies[copy] ? LANES : 0); bank++) begin : g_scan
      chandle own;
      function automatic void pass_bank(u64_t cycle, bit is_load);
        data_t data;
        for (int row = 0; row < TMEM_WORDS / LANES; row++) begin
          int k = row % DataWords, first = (row - k) * LANES + bank;
          data[32*k+:32] = u_tmem.g_port[copy].g_copy.g_bank[bank].mem[row];
          if (k == DataWords - 1 || row == TMEM_WORDS / LANES - 1)
            pass(own, cycle, is_load, OtpuTmem, 64'(first), LANES, k + 1, data);
        end
      endfunction
      initial own = attach($sformatf("%m"));
      always @(edge scan_toggle)
        if (copy == 0 || !scan_is_load) pass_bank(scan_cycle, scan_is_load);
      final begin
        pass_bank(AtEnd, 0);
        lockstep_detach(own, AtEnd);
      end
    end
  end

  for (genvar column = 0; column < MCOLS; column++) begin : g_scales
    chandle own;
    int entries = ACT_ROWS / MCOLS * ACT_BLOCKS;  // A variable keeps its loop from unrolling.
    function automatic void pass_column(u64_t cycle, bit is_load);
      for (int entry = 0; entry < entries; entry++)
        pass(own, cycle, is_load, OtpuScale,
             {32'(entry / ACT_BLOCKS * MCOLS + column), 32'(entry % ACT_BLOCKS)}, 1, 1,
             data_t'(u_act.g_row[column].u_asc.g_auto.mem[entry]));
    endfunction
    initial own = attach($sformatf("%m"));
    always @(edge scan_toggle) pass_column(scan_cycle, scan_is_load);
    final begin
      pass_column(AtEnd, 0);
      lockstep_detach(own, AtEnd);
    end
  end
endmodule

bind otpu_slice lockstep_opentpu_probe #(
    .D(D), .MCOLS(MCOLS), .ACT_ROWS(ACT_ROWS), .ACT_BLOCKS(ACT_BLOCKS), .TMEM_WORDS(TMEM_WORDS),
    .IMEM_WORDS(IMEM_WORDS), .LANES(LANES), .WIN(WIN), .Groups(WG), .ActLanes($bits(act_we)),
    .StoreBytes($bits(sw_be)), .HasTmemCopies(TMEM_IMPL == 0), .HasInstructionCache(ICACHE != 0),
    .SID(SID)
) u_lockstep (
    .b_addr(64'(b_addr)), .sw_addr(64'(sw_addr)),
    .program_address(32'(pg_addr)), .program_length(32'(pg_n)),
    .lda_we($bits(act_we)'(la_we)), .lda_data($bits(act_data)'(la_data)),
    .lda_row(8'(la_row)), .lda_element(32'(la_idx)), .lda_scale_we(la_swe),
    .lda_scale_row(8'(la_srow)), .lda_block(16'(la_sblk)), .lda_scale(64'(la_sdata)), .*
);

// ---- A piece of ACT RAM ----
// The paths down to these RAMs differ between revisions, and only ACT RAM uses their module.
module lockstep_opentpu_act
  import lockstep_pkg::*;
  import lockstep_opentpu_pkg::*;
#(
    parameter int Bytes = 32, Entries = 64,
    parameter bit IsBlockRam = 0, IsAutoRam = 1
);
  chandle probe;
  int column, first, stride, entries = Entries;

  // With weight groups, a block's bytes are dealt in turn to the parts of all its pieces.
  initial begin
    automatic string path = $sformatf("%m");
    automatic int piece = index_of(path, "g_pc"), part = index_of(path, "g_t");
    probe = attach(path);
    column = index_of(path, "g_row");
    first = part < 0 ? Bytes * piece : 32 / Bytes * piece + part;
    stride = part < 0 ? 1 : u_lockstep.D / Bytes;
  end

  function automatic void pass_entry(u64_t cycle, bit is_load, int entry,
                                     bit [8*Bytes-1:0] stored);
    u32_t row = entry / u_lockstep.ACT_BLOCKS * u_lockstep.MCOLS + column;
    u32_t element = entry % u_lockstep.ACT_BLOCKS * u_lockstep.D + first;
    pass(probe, cycle, is_load, OtpuAct, {row, element}, stride, Bytes, data_t'(stored));
  endfunction

  if (IsBlockRam) begin : g_block
    always @(edge u_lockstep.scan_toggle)
      for (int k = 0; k < entries; k++)
        pass_entry(u_lockstep.scan_cycle, u_lockstep.scan_is_load, k, g_bram.mem[k]);
    final begin
      for (int k = 0; k < entries; k++) pass_entry(AtEnd, 0, k, g_bram.mem[k]);
      lockstep_detach(probe, AtEnd);
    end
  end else if (IsAutoRam) begin : g_automatic
    always @(edge u_lockstep.scan_toggle)
      for (int k = 0; k < entries; k++)
        pass_entry(u_lockstep.scan_cycle, u_lockstep.scan_is_load, k, g_auto.mem[k]);
    final begin
      for (int k = 0; k < entries; k++) pass_entry(AtEnd, 0, k, g_auto.mem[k]);
      lockstep_detach(probe, AtEnd);
    end
  end
endmodule

// verilator lint_save
// verilator lint_off WIDTH
bind otpu_ram_1r1w_be lockstep_opentpu_act #(
    .Bytes(W / 8), .Entries(N), .IsBlockRam(STYLE == "block"), .IsAutoRam(STYLE == "auto")
) u_lockstep_act ();
// verilator lint_restore

// ---- A slice's DRAM, and the host ----
// Its words are those of `low`, then of `high`, then of `sparse`, where an absent word is 0.
module lockstep_opentpu_dram
  import lockstep_pkg::*;
  import lockstep_opentpu_pkg::*;
#(
    parameter int LowWords = 1, HighWords = 0, AddressBits = 32, Pokes = 64, PokeBits = 32,
    parameter int BeatBytes = 0,  // Only the board's memory has beats.
    // verilator lint_off UNUSEDPARAM
    parameter int SID = 0
    // verilator lint_on UNUSEDPARAM
) (
    input logic [31:0] low[LowWords], high[HighWords == 0 ? 1 : HighWords], sparse[longint],
    input longint count, poke_cycles[Pokes],
    input logic [PokeBits-1:0] poke_addresses[Pokes],
    input logic [31:0] poke_values[Pokes],
    input int poke_count
);
  // Inlined, the ports are other names for the arrays, and no copies.
  /* verilator inline_module */
  localparam u64_t DenseWords = 64'(LowWords) + 64'(HighWords), PageWords = 1024;
  localparam bit IsSparse = AddressBits > 32;
  chandle probe;
  int next_poke;

  initial begin
    probe = attach($sformatf("%m"));
    if (!IsSparse) lockstep_parameter(probe, "DRAM_BYTES", 4 * DenseWords);
    else if ((lockstep_mode(probe) & ModePassive) != 0)
      lockstep_parameter(probe, "DRAM_BYTES", 64'd1 << AddressBits);
    if (BeatBytes != 0) lockstep_beat(probe, UnitQuantizer, BeatBytes);
  end

  // The board's memory takes all that are due at one edge, and the behavioural one takes the first.
  always @(posedge u_slice.clk)
    while (next_poke < poke_count && count >= poke_cycles[next_poke]) begin
      lockstep_host(probe, u_slice.u_lockstep.now, 4 * 64'(poke_addresses[next_poke]),
                    poke_values[next_poke]);
      next_poke++;
      if (BeatBytes == 0) break;
    end

  function automatic bit [31:0] word_at(u64_t word);
    if (word < 64'(LowWords)) return low[32'(word)];
    if (word < DenseWords) return high[32'(word)-LowWords];
    return IsSparse && sparse.exists(word) != 0 ? sparse[word] : 0;
  endfunction

  function automatic void pass_words(u64_t cycle, bit is_load, u64_t first, u64_t last);
    data_t data;
    int k = 0;
    for (u64_t word = first; word <= last; word++) begin
      data[32*k+:32] = word_at(word);
      k++;
      if (k == DataWords || word == last) begin
        pass(probe, cycle, is_load, OtpuDram, 4 * (word + 1 - 64'(k)), 1, 4 * k, data);
        k = 0;
      end
    end
  endfunction

  function automatic void pass_dram(u64_t cycle, bit is_load, bit only_recent);
    u64_t page = only_recent ? 0 : 4 * (DenseWords & -PageWords);
    if (!only_recent) begin
      pass_words(cycle, is_load, 0, DenseWords - 1);
      foreach (sparse[word]) pass_words(cycle, is_load, word, word);
    end
    // Above the dense words, only the model knows of a write that the design lost.
    if (only_recent || (IsSparse && !is_load))
      while (lockstep_next_written_page(probe, 32'(only_recent), page) != 0) begin
        pass_words(cycle, is_load, page / 4, page / 4 + PageWords - 1);
        page += 4 * PageWords;
      end
  endfunction

  function automatic void load_program(u32_t address, u32_t length);
    for (u32_t k = 0; k < 8 * length; k++)
      lockstep_load_program(probe, k, 1, data_t'(word_at(64'(address) / 4 + 64'(k))));
  endfunction

  always @(edge u_slice.u_lockstep.scan_toggle) begin
    pass_dram(u_slice.u_lockstep.scan_cycle, u_slice.u_lockstep.scan_is_load,
              u_slice.u_lockstep.scan_only_recent);
    if (u_slice.u_lockstep.scan_is_load && u_slice.u_lockstep.HasInstructionCache)
      load_program(u_slice.u_lockstep.program_address, u_slice.u_lockstep.program_length);
  end

  final begin
    pass_dram(AtEnd, 0, 0);
    lockstep_detach(probe, AtEnd);
  end
endmodule

// The older otpu_dram's AW counts word addresses, but is 32 in every design that we follow.
bind otpu_dram lockstep_opentpu_dram #(
    .LowWords($size(mem)), .AddressBits(AW), .Pokes($size(pk_a)),
    .PokeBits($bits(pk_a[0])), .SID(SID)
) u_lockstep_dram (
    .low(mem), .high(mem_hi), .sparse(hv), .count(pk_cyc), .poke_cycles(pk_c),
    .poke_addresses(pk_a), .poke_values(pk_v), .poke_count(pk_n)
);

bind otpu_native_mem lockstep_opentpu_dram #(
    .LowWords($size(mem_lo)), .HighWords($size(mem_hi)), .Pokes($size(pk_a)),
    .PokeBits($bits(pk_a[0])), .BeatBytes(CB > 64 ? CB : 64), .SID(SID)
) u_lockstep_dram (
    .low(mem_lo), .high(mem_hi), .sparse(hv), .count(cyc), .poke_cycles(pk_c),
    .poke_addresses(pk_a), .poke_values(pk_v), .poke_count(pk_n)
);

// ---- The configuration, under the names of isasim's Config ----
// `Absent` is the value that stands for a design without the feature. A key that changes no result
// of a legal program is `Optional`: a passive run records it, and no case has to match it.
module lockstep_opentpu_key
  import lockstep_pkg::*;
  import lockstep_opentpu_pkg::*;
#(
    parameter string Key = "",
    parameter Value = 0, Absent = 0, Optional = 0
);
  chandle probe;
  initial begin
    probe = attach($sformatf("%m"));
    if (Optional == 0 || (lockstep_mode(probe) & ModePassive) != 0)
      lockstep_feature(probe, Key, 64'(Value), Optional != 0 ? 64'(Value) : 64'(Absent));
  end
  final lockstep_detach(probe, AtEnd);
endmodule

// ---- What the probe cannot follow ----
// The message stops the build, or the run if the build takes it for a warning.
module lockstep_opentpu_limit
  import lockstep_pkg::*;
  import lockstep_opentpu_pkg::*;
#(
    parameter string Name = "",
    parameter int Value = 0, Most = 0
);
  if (Value > Most) begin : g_refused
    $error("lockstep: %s is %0d, but the openTPU probe follows at most %0d", Name, Value, Most);
    initial
      lockstep_refuse(attach($sformatf("%m")), $sformatf(
                      "%s is %0d, but the openTPU probe follows at most %0d", Name, Value, Most));
  end
endmodule

bind otpu_slice lockstep_opentpu_key #("S", S) u_lockstep_s ();
bind otpu_slice lockstep_opentpu_key #("D", D) u_lockstep_d ();
bind otpu_slice lockstep_opentpu_key #("MCOLS", MCOLS) u_lockstep_mcols ();
bind otpu_slice lockstep_opentpu_key #("ACT_ROWS", ACT_ROWS) u_lockstep_act_rows ();
bind otpu_slice lockstep_opentpu_key #("ACT_BLOCKS", ACT_BLOCKS) u_lockstep_act_blocks ();
bind otpu_slice lockstep_opentpu_key #("TMEM_WORDS", TMEM_WORDS) u_lockstep_tmem_words ();
bind otpu_slice lockstep_opentpu_key #("IMEM_WORDS", IMEM_WORDS) u_lockstep_imem_words ();
bind otpu_slice lockstep_opentpu_key #("LANES", LANES) u_lockstep_lanes ();
bind otpu_slice lockstep_opentpu_key #("AW", AW, 32) u_lockstep_aw ();
bind otpu_slice lockstep_opentpu_key #("WG", WG, 1) u_lockstep_wg ();
bind otpu_slice lockstep_opentpu_key #("OUTER", OUTER, 1) u_lockstep_outer ();
bind otpu_slice lockstep_opentpu_key #("OUTER1", VPU_OUTER1) u_lockstep_outer1 ();
bind otpu_slice lockstep_opentpu_key #("FSUM", VPU_FSUM) u_lockstep_fsum ();
bind otpu_slice lockstep_opentpu_key #("VSIG", VPU_SIG) u_lockstep_vsig ();
bind otpu_slice lockstep_opentpu_key #("VMAC", VPU_MAC) u_lockstep_vmac ();
bind otpu_slice lockstep_opentpu_key #("SPLITQ", QUANT_SPLIT) u_lockstep_splitq ();
bind otpu_slice lockstep_opentpu_key #("QHL", QUANT_HL) u_lockstep_qhl ();
bind otpu_slice lockstep_opentpu_key #("QSTHL", QUANT_QSTHL) u_lockstep_qsthl ();
bind otpu_slice lockstep_opentpu_key #("QONCE", QONCE) u_lockstep_qonce ();
bind otpu_slice lockstep_opentpu_key #("SPLMM", MXU_SPL) u_lockstep_splmm ();
bind otpu_slice lockstep_opentpu_key #("KT", KT) u_lockstep_kt ();
bind otpu_slice lockstep_opentpu_key #("DSTEP2", DSTEP2) u_lockstep_dstep2 ();
bind otpu_slice lockstep_opentpu_key #("ST16", ST16) u_lockstep_st16 ();
bind otpu_slice lockstep_opentpu_key #("ST16S", ST16S) u_lockstep_st16s ();
bind otpu_slice lockstep_opentpu_key #("DUAL", DUAL) u_lockstep_dual ();
bind otpu_slice lockstep_opentpu_key #("CHASH", WG > 1 && CHASH, 0, WG == 1) u_lockstep_chash ();
bind otpu_slice lockstep_opentpu_key #("GALL", WG > 1, 0, WG == 1) u_lockstep_gall ();
bind otpu_slice lockstep_opentpu_key #("PAIR", WG == 1, 0, 1) u_lockstep_pair ();
bind otpu_slice lockstep_opentpu_key #("DSTEP", HAS_DSTEP && LANES == 8, 0, 1) u_lockstep_dstep ();
bind otpu_slice lockstep_opentpu_key #("STREAM", HAS_DSTEP && LANES == 8, 0, 1)
    u_lockstep_stream ();
bind otpu_slice lockstep_opentpu_key #("SEQ_WC", SEQ_WC, 0, 1) u_lockstep_seq_wc ();
bind otpu_slice lockstep_opentpu_key #("ICACHE", ICACHE, 0, 1) u_lockstep_icache ();

bind otpu_top lockstep_opentpu_limit #("AXI", AXI, 1) u_lockstep_axi ();
bind otpu_top lockstep_opentpu_limit #("NC", NC, 1) u_lockstep_cards ();
bind otpu_top lockstep_opentpu_limit #("2^(DAW - 32)", NREG, 1) u_lockstep_regions ();
bind otpu_slice lockstep_opentpu_limit #("TMEM_IMPL", TMEM_IMPL, 0) u_lockstep_tmem ();
bind otpu_slice lockstep_opentpu_limit #("ACT_UCOLS", ACT_UCOLS, 0) u_lockstep_ultra ();
bind otpu_slice lockstep_opentpu_limit #("LANES", LANES, 32) u_lockstep_banks ();
bind otpu_slice lockstep_opentpu_limit #("$bits(rl_val)", $bits(rl_val), 62) u_lockstep_rl_val ();
bind otpu_slice lockstep_opentpu_limit #("$bits(b_addr)", $bits(b_addr), 62) u_lockstep_b_addr ();
bind otpu_slice lockstep_opentpu_limit #("$bits(sw_addr)", $bits(sw_addr), 62)
    u_lockstep_sw_addr ();
bind otpu_slice lockstep_opentpu_limit #("$bits(sw_be)", $bits(sw_be), 64) u_lockstep_sw_be ();
bind otpu_slice lockstep_opentpu_limit #("$bits(act_we)", $bits(act_we), 64) u_lockstep_act_we ();
bind otpu_slice lockstep_opentpu_limit #("$bits(act_row)", $bits(act_row), 8) u_lockstep_act_row ();
bind otpu_slice lockstep_opentpu_limit #("$bits(act_idx)", $bits(act_idx), 32)
    u_lockstep_act_idx ();
bind otpu_slice lockstep_opentpu_limit #("$bits(asc_blk)", $bits(asc_blk), 16)
    u_lockstep_asc_blk ();
bind otpu_slice lockstep_opentpu_limit #("$bits(asc_data)", $bits(asc_data), 64)
    u_lockstep_asc_data ();
bind otpu_slice lockstep_opentpu_limit #("$bits(w_en)", $bits(w_en), 4 * LANES) u_lockstep_w_en ();
bind otpu_slice lockstep_opentpu_limit #("$bits(w_data)", $bits(w_data), 128 * LANES)
    u_lockstep_w_data ();
bind otpu_slice lockstep_opentpu_limit #("$bits(b_wdata)", $bits(b_wdata), 8 * D)
    u_lockstep_b_wdata ();
bind otpu_slice lockstep_opentpu_limit #("$bits(la_we)", $bits(la_we), $bits(act_we))
    u_lockstep_la_we ();
bind otpu_mxu lockstep_opentpu_limit #("$bits(dln)", $bits(dln), 64) u_lockstep_dln ();
bind otpu_mxu lockstep_opentpu_limit #("$bits(dx_l[0])", $bits(dx_l[0]), 48) u_lockstep_dx_l ();
// verilator lint_restore
