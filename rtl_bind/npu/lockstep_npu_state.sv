// Reads an NPU's state by the specification's names, which appear in no other file.
//
// Write enables have no published names. So after each instruction this reports the instruction's
// own target, and every other element that differs from a copy taken before it.

// verilator lint_off BLKSEQ
// verilator coverage_off
// verilator tracing_off
module lockstep_npu_state
  import lockstep_pkg::*;
#(
    parameter bit SeesPrecision = 1'b0
) (
    input logic precision
);
  import lockstep_npu_pkg::*;

  localparam int unsigned Weights = 2 * Size * Size;

  // Four 16-bit elements to a machine word, which makes the comparison a quarter of the work.
  typedef bit [3:0][15:0] quad_t;
  quad_t seen_weights[Weights/4], seen_activations[Size/4];
  bit [47:0] seen_acc[Size];
  bit seen_bank, seen_precision = 1'b0;
  data_t data;

  function automatic u32_t spaces();
    return 1 << NpuWeight | 1 << NpuActivation | 1 << NpuBank | 1 << NpuAcc |
        u32_t'(SeesPrecision) << NpuPrecision;
  endfunction

  function automatic u32_t elements_in(u32_t space);
    case (space)
      NpuWeight: return Weights;
      NpuBank: return 1;
      NpuPrecision: return u32_t'(SeesPrecision);
      default: return Size;
    endcase
  endfunction

  function automatic bit [15:0] weight(bit [8:0] at);
    return npu.weight_bank[at[8]][at[7:4]][at[3:0]];
  endfunction

  function automatic bit [15:0] activation(bit [3:0] at);
    return npu.activations[at];
  endfunction

  function automatic bit [47:0] accumulator(bit [3:0] at);
    return npu.acc[at];
  endfunction

  function automatic bit bank();
    return npu.active_bank;
  endfunction

  function automatic bit [47:0] element(u32_t space, bit [8:0] at);
    case (space)
      NpuWeight: return 48'(weight(at));
      NpuActivation: return 48'(activation(at[3:0]));
      NpuBank: return 48'(bank());
      NpuPrecision: return 48'(precision);
      default: return accumulator(at[3:0]);
    endcase
  endfunction

  function automatic bit [47:0] seen(u32_t space, bit [8:0] at);
    case (space)
      NpuWeight: return 48'(seen_weights[at[8:2]][at[1:0]]);
      NpuActivation: return 48'(seen_activations[at[3:2]][at[1:0]]);
      NpuBank: return 48'(seen_bank);
      NpuPrecision: return 48'(seen_precision);
      default: return seen_acc[at[3:0]];
    endcase
  endfunction

  function automatic void remember(u32_t space, bit [8:0] at, bit [47:0] value);
    case (space)
      NpuWeight: seen_weights[at[8:2]][at[1:0]] = value[15:0];
      NpuActivation: seen_activations[at[3:2]][at[1:0]] = value[15:0];
      NpuBank: seen_bank = value[0];
      NpuPrecision: seen_precision = value[0];
      default: seen_acc[at[3:0]] = value;
    endcase
  endfunction

  // Leaves at most Size elements in `data`, and brings their copy up to date.
  function automatic void gather(u32_t space, u32_t first, u32_t count);
    for (u32_t k = 0; k < count; k++) begin
      bit [47:0] value = element(space, 9'(first + k));
      remember(space, 9'(first + k), value);
      if (space == NpuAcc) data[64*k[3:0]+:64] = 64'(value);
      else data[16*k[3:0]+:16] = value[15:0];
    end
  endfunction

  function automatic void report(chandle probe, u64_t cycle, u32_t space, u32_t first, u32_t count);
    gather(space, first, count);
    lockstep_write(probe, cycle, Unit, space, u64_t'(first), count, data);
  endfunction

  // The loops unroll into straight-line code: this runs after every instruction.
  function automatic bit anything_changed();
    u64_t difference = u64_t'(bank() != seen_bank || precision != seen_precision);
    for (int row = 0; row < Weights; row += Size)
      for (int at = row; at < row + Size; at += 4)
        difference |= seen_weights[at/4] ^
            {weight(9'(at + 3)), weight(9'(at + 2)), weight(9'(at + 1)), weight(9'(at))};
    for (int at = 0; at < Size; at += 4)
      difference |= seen_activations[at/4] ^
          {activation(4'(at + 3)), activation(4'(at + 2)),
           activation(4'(at + 1)), activation(4'(at))};
    for (int at = 0; at < Size; at++) difference |= {16'd0, seen_acc[at] ^ accumulator(4'(at))};
    return difference != 0;
  endfunction

  function automatic void report_target(chandle probe, u64_t cycle, bit [31:0] word);
    case (command_of(word))
      CmdLoadW:
        report(probe, cycle, NpuWeight, 32'({!seen_bank, row_of(word), column_of(word)}), 1);
      CmdLoadA: report(probe, cycle, NpuActivation, 32'(column_of(word)), 1);
      CmdCompute, CmdComputeAcc: report(probe, cycle, NpuAcc, 0, Size);
      CmdSwap: report(probe, cycle, NpuBank, 0, 1);
      CmdSetPrec: if (SeesPrecision) report(probe, cycle, NpuPrecision, 0, 1);
      default: ;
    endcase
  endfunction

  function automatic void report_changes(chandle probe, u64_t cycle);
    if (anything_changed())
      for (u32_t space = 0; space <= NpuAcc; space++)
        for (u32_t at = 0; at < elements_in(space); at++)
          if (element(space, 9'(at)) != seen(space, 9'(at))) report(probe, cycle, space, at, 1);
  endfunction

  // Hands over the whole state, for the model to adopt or to be compared with.
  function automatic void pass_state(chandle probe, u64_t cycle, bit adopt);
    for (u32_t space = 0; space <= NpuAcc; space++) begin
      u32_t count = elements_in(space) < Size ? elements_in(space) : Size;
      for (u32_t first = 0; first < elements_in(space); first += Size) begin
        gather(space, first, count);
        if (adopt) lockstep_load(probe, space, u64_t'(first), 1, count, data);
        else lockstep_audit(probe, cycle, space, u64_t'(first), 1, count, data);
      end
    end
  endfunction
endmodule
// verilator lint_on BLKSEQ
