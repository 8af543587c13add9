// The types that the core's modules exchange.
package otpu_pkg;
  typedef logic [31:0] word_t;

  // A beat is what DRAM moves in a cycle, and what every unit but the VPU takes from TMEM.
  localparam int unsigned BeatWords = 8;
  localparam int unsigned BeatBytes = 32;
  typedef word_t [BeatWords-1:0] beat_t;

  localparam int unsigned Units = 5;
  typedef enum logic [2:0] {
    Dma,
    Mxu,
    Quantizer,
    Vpu,
    Collective
  } unit_e;

  // The scoreboard's window.
  localparam int unsigned Slots = 16;
  typedef logic [$clog2(Slots)-1:0] slot_t;

  // Who shares the DRAM port. Copy and Stream are the two engines of the DMA.
  localparam int unsigned Clients = 5;
  typedef enum logic [2:0] {
    ClientCopy,
    ClientStream,
    ClientMxu,
    ClientQuantizer,
    ClientChain
  } client_e;

  // TMEM's ports, other than the VPU's.
  localparam int unsigned WordReads = 2, BeatReads = 7, BeatWrites = 4;
  localparam int unsigned WriteCopy = 0, WriteStream = 1, WriteMxu = 2, WriteCollective = 3;

  typedef struct packed {
    logic  valid;
    logic  write;
    word_t addr;
    word_t be;
    beat_t data;
  } dram_req_t;

  // Word k goes to addr + k.
  typedef struct packed {
    logic [BeatWords-1:0] enables;
    word_t                addr;
    beat_t                data;
  } tmem_write_t;

  typedef struct packed {
    logic       valid;
    logic [3:0] number;
    word_t      value;
  } reg_write_t;

  // The quantizer makes eight int8 values a cycle.
  typedef logic [BeatWords-1:0][7:0] octet_t;

  typedef struct packed {
    logic [3:0][7:0] offsets;
    word_t           scale;
  } act_scale_t;

  // With `dup`, the same goes to `dup_row`. The scale belongs to the block that holds `element`.
  typedef struct packed {
    logic       bytes_valid;
    logic       scale_valid;
    logic       dup;
    logic [7:0] dup_row;
    logic [7:0] row;
    word_t      element;
    act_scale_t scale;
    octet_t     bytes;
  } act_write_t;

  // `count` bytes for DRAM, `stride` apart.
  typedef struct packed {
    logic [3:0] count;
    word_t      stride;
    word_t      addr;
    octet_t     bytes;
  } scatter_t;

  // A mask of the lowest `count` bits.
  function automatic word_t low_bits(word_t count);
    return count >= 32 ? '1 : (32'd1 << count) - 1;
  endfunction

  function automatic word_t beat_of(word_t addr);
    return addr & ~(BeatBytes - 1);
  endfunction

  function automatic dram_req_t dram_read(word_t addr);
    return '{valid: 1'b1, write: 1'b0, addr: beat_of(addr), be: '0, data: '0};
  endfunction

  function automatic dram_req_t dram_write(word_t addr, word_t be, beat_t data);
    return '{valid: 1'b1, write: 1'b1, addr: beat_of(addr), be: be, data: data};
  endfunction

  function automatic tmem_write_t tmem_write(word_t addr, word_t count, beat_t data);
    return '{enables: BeatWords'(low_bits(count)), addr: addr, data: data};
  endfunction
endpackage
