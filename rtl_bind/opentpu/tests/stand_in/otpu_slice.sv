// Plays events.txt, from the working directory, back on the signals that the probe reads: once for
// each run, with the log's cycle 4 as the first out of reset. Signals change on the falling edge.
// A `reg` line has the cycle of the write, so the register holds its value one edge later.
// verilator lint_off BLKSEQ
module otpu_slice #(
    parameter int SID = 0, S = 1, D = 32, MCOLS = 8, ACT_ROWS = 8, ACT_BLOCKS = 64, LANES = 8,
    parameter int TMEM_WORDS = 65536, IMEM_WORDS = 65536, WIN = 32, TMEM_IMPL = 0, StoreWords = 1,
    parameter bit SEQ_WC = 0
`ifdef OTPU_LATER
    // verilator lint_off UNUSEDPARAM
    , parameter int AW = 32, WG = 1, NCH = 2, CB = 64, QUANT_SWW = 1, QUANT_PW = 1, ACT_UCOLS = 0,
    parameter int ST16 = 0, VPU_FSUM = 0, VPU_SIG = 0, VPU_MAC = 0, VPU_OUTER1 = 0, MXU_SPL = 0,
    parameter bit CHASH = 1, OUTER = 1, KT = 0, DSTEP2 = 0, ST16S = 0, ICACHE = 0, QONCE = 0,
    parameter bit QUANT_SPLIT = 0, QUANT_HL = 0, QUANT_QSTB = 0, QUANT_QSTHL = 0
    // verilator lint_on UNUSEDPARAM
`endif
) (
    input logic clk, sys_rst, rst, b_rdy, sw_rdy,
    input logic [31:0] rinit[8],
`ifdef OTPU_LATER
    input logic [31:0] pg_addr, pg_n,
`endif
    output logic halted, error, b_req, b_we, sw_req,
    output logic [33:0] b_addr, sw_addr,
    output logic [D/4-1:0] b_wmask,
    output logic [D*8-1:0] b_wdata,
    output logic [4*StoreWords-1:0] sw_be,
    output logic [32*StoreWords-1:0] sw_wdata
);
`ifdef OTPU_LATER
  localparam int RegisterBits = AW, ActLanes = LANES * QUANT_PW, RowsInGroup = WG > 1 ? 1 : MCOLS;
  logic [ActLanes-1:0] la_we;
  logic [ActLanes-1:0][7:0] la_data;
  logic [7:0] la_row, la_srow;
  logic [31:0] la_idx;
  logic la_swe;
  logic [15:0] la_sblk;
  logic [63:0] la_sdata;
  otpu_actram #(D, MCOLS, ACT_ROWS, ACT_BLOCKS, WG > 1 ? 16 : 0) u_act (.clk);
`else
  localparam int RegisterBits = 32, ActLanes = LANES, RowsInGroup = MCOLS;
  otpu_actram #(D, MCOLS, ACT_ROWS, ACT_BLOCKS) u_act (.clk);
`endif
`ifdef OTPU_EVERY_NAME
  localparam bit HAS_DSTEP = 1, DUAL = 0;
`endif
  logic chaining, act_dup, asc_we;
  logic [3:0][LANES-1:0] w_en;
  logic [3:0][LANES-1:0][31:0] w_addr, w_data;
  logic [ActLanes-1:0] act_we;
  logic [ActLanes-1:0][7:0] act_data;
  logic [7:0] act_row, act_off, asc_row;
  logic [31:0] act_idx;
  logic [15:0] asc_blk;
  logic [63:0] asc_data;
  logic [RegisterBits-1:0] rl_val;  // The value that a register takes at the next edge.
  logic [3:0] written;
  wire srst = rst || chaining;

  otpu_seq #(IMEM_WORDS, D, WIN, SID, RegisterBits) u_seq ();
  otpu_mxu #(MCOLS) u_mxu (.rst(srst));
  otpu_tmem #(TMEM_WORDS, LANES, SID, TMEM_IMPL) u_tmem (.*);

  typedef logic [$clog2(WIN)-1:0] slot_t;
  int file, now, issued, awaiting_slot[$];
  int next_cycle;  // Before it, no signal changes.
  bit in_reset_q;
  logic [WIN-1:0] slots_used;
  slot_t slot_of[int];
  string fields[$];  // Of the slice's next line; empty at the end.

  function automatic longint decimal(string field);
    /* verilator no_inline_task */
    longint value;
    void'($sscanf(field, "%d", value));
    return value;
  endfunction

  function automatic longint hex_digits(string field, int first, int count);
    /* verilator no_inline_task */
    longint value;
    string digits = field.substr(first, count == 0 ? field.len() - 1 : first + count - 1);
    void'($sscanf(digits, "%h", value));
    return value;
  endfunction

  function automatic int number(int position);
    return 32'(decimal(fields[position]));
  endfunction

  function automatic int hex(int position);
    return 32'(hex_digits(fields[position], 0, 0));
  endfunction

  function automatic logic [7:0] byte_at(int position, int k);
    return 8'(hex_digits(fields[position], 2 * k, 2));
  endfunction

  function automatic int byte_count();
    string field = fields[5];
    return field.len() / 2;
  endfunction

  task automatic read_line();
    string line;
    fields.delete();
    while (fields.size() == 0) begin
      int first = 0;
      if ($fgets(line, file) == 0) break;
      for (int at = 0; at < line.len(); at++)
        if (line[at] <= " ") begin
          fields.push_back(line.substr(first, at - 1));
          first = at + 1;
        end
      if (fields[0] == "#" || number(1) != SID) fields.delete();
    end
  endtask

  task automatic play_issue();
    issued = number(3);
    u_seq.pc = number(4);
    for (int k = 0; k < 8; k++) u_seq.iw[k] = hex(5 + k);
    u_seq.ir_v = 1;
    u_seq.r_ret = u_seq.iw[0][7:0] <= 4;
    u_seq.dunit = u_seq.r_ret ? -1 : 0;
    if (!u_seq.r_ret) awaiting_slot.push_back(issued);
  endtask

  task automatic play_register();
    {written, rl_val} = {4'(number(4)), RegisterBits'(hex_digits(fields[5], 0, 0))};
    u_seq.rl_v = !u_seq.r_ret;
  endtask

  task automatic play_tmem();
    int port = number(3) == 4 ? 2 : number(3);
    for (int k = 5; k < fields.size(); k++) begin
      int lane = $countones(w_en[port]);
      w_en[port][lane] = 1;
      w_addr[port][lane] = number(4) + k - 5;
      w_data[port][lane] = hex(k);
    end
  endtask

  task automatic play_dram();
    for (int k = 0; k < byte_count(); k++) begin
      longint address = decimal(fields[4]) + 64'(k);
      int low = 32'(address[15:0]);
      if (number(3) == 0) begin
        {b_req, b_we, b_wmask[low%D/4]} = '1;
        b_addr = 34'(address / 64'(D) * 64'(D) / 4);
        b_wdata[8*(low%D)+:8] = byte_at(5, k);
      end else begin
        {sw_req, sw_be[low%(4*StoreWords)]} = '1;
        sw_addr = 34'(address / 4);
        sw_wdata[8*(low%(4*StoreWords))+:8] = byte_at(5, k);
      end
    end
  endtask

  task automatic play_act();
    logic [ActLanes-1:0] enables = 0;
    logic [ActLanes-1:0][7:0] data = 0;
    for (int k = 0; k < byte_count(); k++) begin
      {enables[k], data[k]} = {1'b1, byte_at(5, k)};
      u_act.write(number(3), number(4) + k, 0, 64'(data[k]));
    end
`ifdef OTPU_LATER
    if (fields.size() > 6)
      {la_we, la_row, la_idx, la_data} = {enables, 8'(number(3)), number(4), data};
    else
`endif
    if (act_we != 0) {act_dup, act_off} = {1'b1, 8'(number(3)) - act_row};
    else {act_we, act_row, act_idx, act_data} = {enables, 8'(number(3)), number(4), data};
  endtask

  task automatic play_scale();
    logic [63:0] data = {byte_at(6, 3), byte_at(6, 2), byte_at(6, 1), byte_at(6, 0), hex(5)};
    u_act.write(number(3), number(4), 1, data);
`ifdef OTPU_LATER
    if (fields.size() > 7)
      {la_swe, la_srow, la_sblk, la_sdata} = {1'b1, 8'(number(3)), 16'(number(4)), data};
    else
`endif
    if (asc_we) {act_dup, act_off} = {1'b1, 8'(number(3)) - asc_row};
    else {asc_we, asc_row, asc_blk, asc_data} = {1'b1, 8'(number(3)), 16'(number(4)), data};
  endtask

  task automatic play_accumulator();
    int lane = $countones(u_mxu.dln);
    {u_mxu.drain_go, u_mxu.dln[lane]} = '1;
    u_mxu.dg = 8'(number(3) / RowsInGroup);
    u_mxu.dcol_l[lane] = RowsInGroup == 1 ? 8'(lane) : 8'(number(3) % RowsInGroup);
    u_mxu.dal[lane] = number(4);
    u_mxu.dx_l[lane] = 48'(decimal(fields[5]));
  endtask

  task automatic play_line();
    string kind = fields[2];
    int index = fields.size() > 3 ? number(3) : 0;
    if (kind == "issue") play_issue();
    if (kind == "reg") play_register();
    if (kind == "start") begin
      int unit = number(4);
      {u_seq.ustart[unit%5], u_seq.ucs[unit%5]} = {1'b1, slot_of[index]};
    end
    if (kind == "done" && !(u_seq.r_ret && index == issued)) u_seq.fin[slot_of[index]] = 1;
    if (kind == "tmem") play_tmem();
    if (kind == "dram") play_dram();
    if (kind == "act") play_act();
    if (kind == "scale") play_scale();
    if (kind == "acc") play_accumulator();
    if (kind == "halt") halted = 1;
    if (kind == "error") error = 1;
  endtask

  task automatic give_slot();
    slots_used &= ~u_seq.fin;
    u_seq.c_go = awaiting_slot.size() != 0 && !(&slots_used);
    if (u_seq.c_go) begin
      int index = awaiting_slot.pop_front();
      u_seq.free_slot = 0;
      while (slots_used[u_seq.free_slot]) u_seq.free_slot += 1;
      slots_used[u_seq.free_slot] = 1;
      slot_of[index] = u_seq.free_slot;
    end
  endtask

  task automatic play_cycle();
    bit has_played = fields.size() != 0 && number(0) <= now;
    give_slot();
    if (written != 0) u_seq.R[written] = rl_val;
    if (in_reset_q || chaining)
      for (int k = 0; k < 16; k++) u_seq.R[k] = k < 8 ? 0 : RegisterBits'(rinit[k%8]);
    {u_seq.ir_v, u_seq.r_ret, u_seq.rl_v, u_seq.ustart, u_seq.fin, written} = 0;
    {u_mxu.drain_go, u_mxu.dln, w_en, b_req, b_we, b_wmask, sw_req, sw_be} = 0;
    {act_we, act_dup, asc_we} = 0;
`ifdef OTPU_LATER
    {la_we, la_swe} = 0;
`endif
    while (fields.size() != 0 && number(0) <= now) begin
      play_line();
      read_line();
    end
    chaining = fields.size() != 0 && fields[2] == "begin" && number(0) == now + 1;
    if (has_played || u_seq.c_go) next_cycle = now + 1;
    else next_cycle = fields.size() == 0 ? 32'h7fff_ffff : number(0) - 1;
  endtask

  initial begin
    file = $fopen("events.txt", "r");
    if (file == 0) $fatal(1, "there is no events.txt to play");
  end

  always @(posedge clk) in_reset_q <= rst;

  always @(negedge clk) begin
    if (in_reset_q) begin
      {halted, error, slots_used, next_cycle} = 0;
      now = 4;
      void'($fseek(file, 0, 0));
      read_line();
    end
    if (now >= next_cycle) play_cycle();
    now++;
  end
endmodule
