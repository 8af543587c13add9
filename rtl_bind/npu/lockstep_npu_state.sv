// Reads an NPU's state.
//
// Write enables have no published names. So after each instruction this reports the elements that
// the model writes, and every other one that differs from a copy taken before it.
`define LOCKSTEP_NPU_SEES_STATE

// verilator lint_off BLKSEQ
// verilator lint_off MULTIDRIVEN
// verilator coverage_off
// verilator tracing_off
module lockstep_npu_state
  import lockstep_pkg::*;
#(
    parameter bit SeesPrecision = 1'b0,
    parameter int unsigned Rows = 16,
    parameter int unsigned Columns = 16
) (
    input logic precision
);
  import lockstep_npu_pkg::*;

  localparam int unsigned Weights = 2 * Rows * Columns, Quads = (Columns + 3) / 4;
  localparam int unsigned Batch = DataWords / 2;  // Elements in one call, of up to 64 bits each.

  // Four 16-bit elements to a machine word, which makes the comparison a quarter of the work.
  typedef bit [3:0][15:0] quad_t;
  quad_t seen_weights[2*Rows][Quads], seen_activations[Quads];
  u64_t seen_acc[Rows];
  bit seen_bank, seen_precision = 1'b0;
  data_t data;

  function automatic u32_t spaces();
    return 1 << NpuWeight | 1 << NpuActivation | 1 << NpuBank | 1 << NpuAcc |
        u32_t'(SeesPrecision) << NpuPrecision;
  endfunction

  function automatic u32_t elements_in(u32_t space);
    case (space)
      NpuWeight: return Weights;
      NpuActivation: return Columns;
      NpuBank: return 1;
      NpuPrecision: return u32_t'(SeesPrecision);
      NpuAcc: return Rows;
      default: return 0;
    endcase
  endfunction

  // An index has more bits than these arrays need.
  // verilator lint_off UNUSEDSIGNAL

  // `line` counts rows through both banks. Columns that only fill the last quad are 0.
  function automatic bit [15:0] weight(u32_t line, u32_t column);
    return column < Columns ?
        16'(`LOCKSTEP_NAME_MODULE.`LOCKSTEP_NAME_WEIGHT_BANK[line/Rows][line%Rows][column]) : '0;
  endfunction

  function automatic bit [15:0] activation(u32_t column);
    return column < Columns ? 16'(`LOCKSTEP_NAME_MODULE.`LOCKSTEP_NAME_ACTIVATIONS[column]) : '0;
  endfunction

  function automatic u64_t accumulator(u32_t row);
    return 64'(`LOCKSTEP_NAME_MODULE.`LOCKSTEP_NAME_ACC[row]);
  endfunction

  function automatic bit bank();
    return `LOCKSTEP_NAME_MODULE.`LOCKSTEP_NAME_ACTIVE_BANK;
  endfunction

  function automatic u64_t element(u32_t space, u32_t at);
    case (space)
      NpuWeight: return 64'(weight(at / Columns, at % Columns));
      NpuActivation: return 64'(activation(at));
      NpuBank: return 64'(bank());
      NpuPrecision: return 64'(precision);
      default: return accumulator(at);
    endcase
  endfunction

  function automatic u64_t seen(u32_t space, u32_t at);
    case (space)
      NpuWeight: return 64'(seen_weights[at/Columns][at%Columns/4][at%Columns%4]);
      NpuActivation: return 64'(seen_activations[at/4][at%4]);
      NpuBank: return 64'(seen_bank);
      NpuPrecision: return 64'(seen_precision);
      default: return seen_acc[at];
    endcase
  endfunction

  function automatic void remember(u32_t space, u32_t at, u64_t value);
    case (space)
      NpuWeight: seen_weights[at/Columns][at%Columns/4][at%Columns%4] = value[15:0];
      NpuActivation: seen_activations[at/4][at%4] = value[15:0];
      NpuBank: seen_bank = value[0];
      NpuPrecision: seen_precision = value[0];
      default: seen_acc[at] = value;
    endcase
  endfunction
  // verilator lint_on UNUSEDSIGNAL

  // Leaves a batch from `first` in `data`, brings its copy up to date and returns its size.
  function automatic u32_t gather(u32_t space, u32_t first, u32_t past);
    u32_t count = past - first < Batch ? past - first : Batch;
    for (u32_t k = 0; k < count; k++) begin
      u64_t value = element(space, first + k);
      remember(space, first + k, value);
      if (space == NpuAcc) data[64*k[3:0]+:64] = value;
      else data[16*k[3:0]+:16] = value[15:0];
    end
    return count;
  endfunction

  // What lies outside this design's arrays is left out, and so is found missing.
  function automatic void report(chandle probe, u64_t cycle, u32_t space, u32_t first, u32_t count);
    u32_t past = first + count < elements_in(space) ? first + count : elements_in(space);
    for (u32_t at = first; at < past; at += Batch) begin
      u32_t gathered = gather(space, at, past);
      lockstep_write(probe, cycle, Unit, space, u64_t'(at), gathered, data);
    end
  endfunction

  // verilator lint_off UNUSEDSIGNAL
  function automatic void report_target(chandle probe, u64_t cycle, bit [31:0] word);
    u32_t length = 1, space = 0;
    u64_t address = 0;
    for (u32_t k = 0; length != 0; k++) begin
      length = lockstep_target(probe, lockstep_npu_probe.index, k, space, address);
      report(probe, cycle, space, 32'(address), length);
    end
  endfunction
  // verilator lint_on UNUSEDSIGNAL

  // The loops unroll into straight-line code: this runs after every instruction.
  function automatic bit anything_changed();
    u64_t difference = u64_t'(bank() != seen_bank || precision != seen_precision);
    for (u32_t line = 0; line < 2 * Rows; line++)
      for (u32_t at = 0; at < Columns; at += 4)
        difference |= seen_weights[line][at/4] ^
            {weight(line, at + 3), weight(line, at + 2), weight(line, at + 1), weight(line, at)};
    for (u32_t at = 0; at < Columns; at += 4)
      difference |= seen_activations[at/4] ^
          {activation(at + 3), activation(at + 2), activation(at + 1), activation(at)};
    for (u32_t row = 0; row < Rows; row++) difference |= seen_acc[row] ^ accumulator(row);
    return difference != 0;
  endfunction

  function automatic void report_changes(chandle probe, u64_t cycle);
    if (anything_changed())
      for (u32_t space = 0; space <= NpuAcc; space++)
        for (u32_t at = 0; at < elements_in(space); at++)
          if (element(space, at) != seen(space, at)) report(probe, cycle, space, at, 1);
  endfunction

  // Hands over the whole state. With `adopt`, the model takes it over in place of comparing it.
  function automatic void pass_state(chandle probe, u64_t cycle, bit adopt);
    for (u32_t space = 0; space <= NpuAcc; space++)
      for (u32_t at = 0; at < elements_in(space); at += Batch) begin
        u32_t count = gather(space, at, elements_in(space));
        if (adopt) lockstep_load(probe, space, u64_t'(at), 1, count, data);
        else lockstep_audit(probe, cycle, space, u64_t'(at), 1, count, data);
      end
  endfunction
endmodule
// verilator lint_on MULTIDRIVEN
// verilator lint_on BLKSEQ
