// Plays events.txt, from the working directory, back on the signals that the probe reads: once for
// each run, with the log's cycle 4 as the first out of reset. Signals change on the falling edge.
// verilator lint_off BLKSEQ
module otpu_slice #(
    parameter int SID = 0, S = 1, D = 32, MCOLS = 8, ACT_ROWS = 8, ACT_BLOCKS = 64, LANES = 8,
    parameter int TMEM_WORDS = 65536, IMEM_WORDS = 65536, ULANES = LANES, WIN = 32
) (
    input logic clk, sys_rst, rst, boot, b_rdy, sw_rdy,
    input logic [31:0] rinit[8],
    output logic halted, error, b_req, b_we, sw_req,
    output logic [31:0] b_addr, sw_addr, sw_wdata,
    output logic [D/4-1:0] b_wmask,
    output logic [D*8-1:0] b_wdata,
    output logic [3:0] sw_be
);
  logic chaining, act_dup, asc_we;
  logic [3:0][LANES-1:0] w_en;
  logic [3:0][LANES-1:0][31:0] w_addr, w_data;
  logic [ULANES-1:0] act_we;
  logic [ULANES-1:0][7:0] act_data;
  logic [7:0] act_row, act_off, asc_row;
  logic [31:0] act_idx;
  logic [15:0] asc_blk;
  logic [63:0] asc_data;
  wire srst = rst || chaining;

  otpu_seq #(IMEM_WORDS, D, WIN, SID) u_seq ();
  otpu_mxu #(MCOLS / 2) u_mxu (.rst(srst));
  otpu_tmem #(TMEM_WORDS, LANES, SID) u_tmem (.*);
  otpu_actram #(D, MCOLS, ACT_ROWS, ACT_BLOCKS, ULANES) u_act (.*);

  typedef logic [$clog2(WIN)-1:0] slot_t;
  int file, now, issued, awaiting_slot[$], boot_address = 0, boot_count = 0;
  bit in_reset_q;
  logic [WIN-1:0] slots_used;
  slot_t slot_of[int];
  string fields[$];  // Of the slice's next line; empty at the end.

  function automatic int number(int position);
    string field = fields[position];
    return field.atoi();
  endfunction

  function automatic int hex(int position, int first_digit = 0, int digits = 8);
    string field = fields[position];
    field = field.substr(first_digit, first_digit + digits - 1);
    return field.atohex();
  endfunction

  function automatic int byte_count();
    string field = fields[fields.size()-1];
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
    if (u_seq.r_ret) {u_seq.r_wr, u_seq.ir_rdh, u_seq.r_wd} = {1'b1, 16'd1 << number(4), hex(5)};
    else {u_seq.rl_v, u_seq.rl_rd, u_seq.rl_val} = {1'b1, 4'(number(4)), hex(5)};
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
      int address = number(4) + k;
      if (number(3) == 0) begin
        {b_req, b_we, b_wmask[address%D/4]} = '1;
        b_addr = address / D * (D / 4);
        b_wdata[8*(address%D)+:8] = 8'(hex(5, 2 * k, 2));
      end else begin
        {sw_req, sw_be[address%4]} = '1;
        sw_addr = address / 4;
        sw_wdata[8*(address%4)+:8] = 8'(hex(5, 2 * k, 2));
      end
    end
  endtask

  task automatic play_act();
    if (act_we != 0) begin
      {act_dup, act_off} = {1'b1, 8'(number(3)) - act_row};
    end else begin
      {act_row, act_idx} = {8'(number(3)), number(4)};
      for (int k = 0; k < byte_count(); k++)
        {act_we[k], act_data[k]} = {1'b1, 8'(hex(5, 2 * k, 2))};
    end
  endtask

  task automatic play_scale();
    if (asc_we) begin
      {act_dup, act_off} = {1'b1, 8'(number(3)) - asc_row};
    end else begin
      {asc_we, asc_row, asc_blk, asc_data[31:0]} = {1'b1, 8'(number(3)), 16'(number(4)), hex(5)};
      for (int k = 0; k < 4; k++) asc_data[32+8*k+:8] = 8'(hex(6, 2 * k, 2));
    end
  endtask

  task automatic play_accumulator();
    int lane = $countones(u_mxu.dln);
    string field = fields[5];
    logic [47:0] value;
    void'($sscanf(field, "%d", value));
    {u_mxu.drain_go, u_mxu.dln[lane]} = '1;
    u_mxu.dg = 8'(number(3) / MCOLS);
    u_mxu.dcol_l[lane] = 8'(number(3) % MCOLS);
    u_mxu.dal[lane] = number(4);
    u_mxu.dx_l[lane] = value;
  endtask

  task automatic play_line();
    string kind = fields[2];
    if (kind == "issue") play_issue();
    if (kind == "reg") play_register();
    if (kind == "start")
      {u_seq.ustart[number(4)], u_seq.ucs[number(4)]} = {1'b1, slot_of[number(3)]};
    if (kind == "done" && !(u_seq.r_ret && number(3) == issued)) u_seq.fin[slot_of[number(3)]] = 1;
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

  initial begin
    void'($value$plusargs("boot_addr=%d", boot_address));
    void'($value$plusargs("boot_n=%d", boot_count));
    file = $fopen("events.txt", "r");
    if (file == 0) $fatal(1, "there is no events.txt to play");
  end

  always @(posedge clk) in_reset_q <= rst;

  always @(negedge clk) begin
    give_slot();
    {u_seq.ir_v, u_seq.r_ret, u_seq.r_wr, u_seq.rl_v, u_seq.ustart, u_seq.fin} = 0;
    {u_mxu.drain_go, u_mxu.dln, w_en, b_req, b_we, b_wmask, sw_req, sw_be} = 0;
    {act_we, act_dup, asc_we} = 0;
    if (in_reset_q) begin
      {halted, error, slots_used} = 0;
      now = 4;
      void'($fseek(file, 0, 0));
      read_line();
    end
    while (fields.size() != 0 && number(0) <= now) begin
      play_line();
      read_line();
    end
    now++;
    chaining = fields.size() != 0 && fields[2] == "begin" && number(0) == now;
    for (int word = 0; boot && word < 8 * boot_count; word++)
      u_seq.store(word, g_dram.u_dram.mem[boot_address/4+word]);
  end
endmodule
