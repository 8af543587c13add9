// The DPI-C face of liblockstep. lockstep.h states the contract of each call. Those that
// take elements go by way of a function that checks their count against the size of data_t.
package lockstep_pkg;
  // Each probe uses only the names of its own design.
  // verilator lint_off UNUSEDPARAM
  localparam int unsigned OtpuReg = 0, OtpuAcc = 1, OtpuTmem = 2, OtpuDram = 3, OtpuAct = 4;
  localparam int unsigned OtpuScale = 5;
  localparam int unsigned NpuWeight = 0, NpuActivation = 1, NpuBank = 2, NpuPrecision = 3;
  localparam int unsigned NpuAcc = 4, NpuResult = 5;
  localparam int unsigned UnitDma = 0, UnitMxu = 1, UnitQuantizer = 2, UnitVpu = 3;
  localparam int unsigned UnitCollective = 4;
  localparam int unsigned ModePassive = 1, ModeStrict = 2;
  localparam int unsigned PollAudit = 1, PollStop = 2, PollFail = 4, PollRecent = 8;
  localparam int unsigned PollDiverged = 16, QuietCycles = 64;
  localparam longint unsigned AtEnd = '1;
  localparam int unsigned DataWords = 32;
  // verilator lint_on UNUSEDPARAM

  typedef bit [32*DataWords-1:0] data_t;
  typedef longint unsigned u64_t;
  typedef int unsigned u32_t;

  import "DPI-C" function int lockstep_bind_reference(string path);
`ifdef LOCKSTEP_REFERENCE
  // An initializer runs before any probe's initial block.
  int unused_binding = lockstep_bind_reference(`"`LOCKSTEP_REFERENCE`");
`endif

  import "DPI-C" function chandle lockstep_attach(string isa, string design_name, int slice);
  import "DPI-C" function void lockstep_detach(chandle probe, u64_t cycle);
  import "DPI-C" function void lockstep_parameter(chandle probe, string name, u64_t value);
  import "DPI-C" function void lockstep_feature(
      chandle probe, string name, u64_t value, u64_t absent);
  import "DPI-C" function void lockstep_observe(chandle probe, u32_t spaces);
  import "DPI-C" function void lockstep_settle(chandle probe, u32_t cycles);
  import "DPI-C" function void lockstep_will_audit(chandle probe, u32_t spaces);
  import "DPI-C" function void lockstep_beat(chandle probe, u32_t unit, u32_t bytes);
  import "DPI-C" function void lockstep_refuse(chandle probe, string reason);
  import "DPI-C" function u32_t lockstep_mode(chandle probe);

  import "DPI-C" lockstep_vector_load_program = function void lockstep_load_program(
      chandle probe, u32_t first_word, u32_t count, data_t data);
  import "DPI-C" function void lockstep_load_argument(chandle probe, u32_t number, u32_t value);
  import "DPI-C" lockstep_vector_load = function void lockstep_load(
      chandle probe, u32_t space, u64_t address, u32_t stride, u32_t count, data_t data);

  import "DPI-C" function void lockstep_begin(chandle probe, u64_t cycle);
  import "DPI-C" function void lockstep_reset(chandle probe, u64_t cycle);
  import "DPI-C" function void lockstep_offer(chandle probe, u64_t cycle, bit [255:0] data);
  import "DPI-C" function void lockstep_withdraw(chandle probe, u64_t cycle);
  import "DPI-C" function void lockstep_send(chandle probe, u64_t cycle, bit [255:0] data);
  // `levels` is {result_ready, ready, valid, in_reset}.
  import "DPI-C" function void lockstep_ports(
      chandle probe, u64_t cycle, u32_t levels, bit [255:0] data);
  import "DPI-C" function u64_t lockstep_issue(
      chandle probe, u64_t cycle, u32_t pc, bit [255:0] data);
  import "DPI-C" function void lockstep_start(chandle probe, u64_t cycle, u64_t index, u32_t unit);
  import "DPI-C" function void lockstep_done(chandle probe, u64_t cycle, u64_t index);
  import "DPI-C" function u32_t lockstep_target(
      chandle probe, u64_t index, u32_t k, output u32_t space, output u64_t address);
  import "DPI-C" function u64_t lockstep_unfinished(chandle probe);

  import "DPI-C" lockstep_vector_write = function void lockstep_write(
      chandle probe, u64_t cycle, u32_t unit, u32_t space, u64_t address, u32_t count,
      data_t data);
  import "DPI-C" lockstep_vector_write_masked = function void lockstep_write_masked(
      chandle probe, u64_t cycle, u32_t unit, u32_t space, u64_t address, u64_t enables,
      data_t data);
  import "DPI-C" lockstep_vector_write_lanes = function void lockstep_write_lanes(
      chandle probe, u64_t cycle, u32_t unit, u32_t space, u32_t row, u32_t enables,
      data_t addresses, data_t data);
  import "DPI-C" function void lockstep_register(
      chandle probe, u64_t cycle, u64_t index, u32_t number, u32_t value);
  import "DPI-C" function void lockstep_register_wide(
      chandle probe, u64_t cycle, u64_t index, u32_t number, u64_t value);
  import "DPI-C" function void lockstep_host(chandle probe, u64_t cycle, u64_t address, u32_t value);
  import "DPI-C" function void lockstep_stall(chandle probe, u64_t cycle);
  import "DPI-C" function void lockstep_backpressure(chandle probe, u64_t cycle);
  import "DPI-C" function void lockstep_halt(chandle probe, u64_t cycle);
  import "DPI-C" function void lockstep_error(chandle probe, u64_t cycle, string rule);

  import "DPI-C" function u32_t lockstep_poll(chandle probe, u64_t cycle, output u64_t wake);
  import "DPI-C" lockstep_vector_audit = function void lockstep_audit(
      chandle probe, u64_t cycle, u32_t space, u64_t address, u32_t stride, u32_t count,
      data_t data);
  import "DPI-C" function int lockstep_next_written_page(
      chandle probe, int only_recent, inout u64_t address);
endpackage
