// The public interface of liblockstep: what probes report and what drivers may ask.
//
// Probes reach the first half over DPI-C, through rtl_bind/dpi/lockstep_pkg.sv. Under `lockstep
// run` they join the co-simulation that the command set up. In any other simulation the first
// lockstep_attach() starts a passive co-simulation, which learns its case from the probes.
//
// Call order: attach, then parameter / observe / settle, all before the first clock edge; then
// events, from clocked blocks only; then detach, from a `final` block. `cycle` counts rising clock
// edges from 0 and never decreases. No call fails: a wrong one makes the run an error.
#ifndef LOCKSTEP_H
#define LOCKSTEP_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// Spaces, with the size of an element. An address counts elements; where a space has rows, the row
// is the upper 32 bits.
enum {
    LOCKSTEP_OTPU_REG,  // 4 bytes
    LOCKSTEP_OTPU_ACC,  // 8, of which the low 48 bits count; row j, the TMEM word it is bound for
    LOCKSTEP_OTPU_TMEM, // 4
    LOCKSTEP_OTPU_DRAM, // 1
    LOCKSTEP_OTPU_ACT,  // 1; row, block * D + position
    LOCKSTEP_OTPU_SCALE // 8: Sa, then da[0..3]; row, block
};
enum {
    LOCKSTEP_NPU_WEIGHT,     // 2 bytes; bank * 256 + row * 16 + column
    LOCKSTEP_NPU_ACTIVATION, // 2
    LOCKSTEP_NPU_BANK,       // 1; the active bank, at address 0
    LOCKSTEP_NPU_PRECISION,  // 1; 0 INT8 or 1 INT16, at address 0
    LOCKSTEP_NPU_ACC,        // 8, of which the low 48 bits count
    LOCKSTEP_NPU_RESULT      // 4; the lane
};

// openTPU's units. The NPU has the one unit 0.
enum { LOCKSTEP_DMA, LOCKSTEP_MXU, LOCKSTEP_QUANTIZER, LOCKSTEP_VPU, LOCKSTEP_COLLECTIVE };

// Over DPI, `data` is a vector of this many 32-bit words, with element 0 in the low bits. A count
// of more elements than it holds is an error.
enum { LOCKSTEP_DATA_WORDS = 32 };

// Joins `slice` of the design instance named `design`, whose ISA has the name `isa`. Any number of
// probes may join one slice. The result is the `probe` of every other call.
void *lockstep_attach(const char *isa, const char *design, int slice);

// Names the reference of passive co-simulations, unless LOCKSTEP_REFERENCE does. lockstep_pkg calls
// it, ahead of any attach, when the binding has a reference. Returns 0.
int lockstep_bind_reference(const char *path);

// The last detach from a passive co-simulation ends it, and fails the process unless the run
// passed. Without that detach the run is incomplete.
void lockstep_detach(void *probe, uint64_t cycle);

// States one configuration key. A passive co-simulation adopts it; otherwise it must match the
// case.
void lockstep_parameter(void *probe, const char *name, uint64_t value);

// The same for a key that only some references have. One that lacks it will do if `value` equals
// `absent`, which is the value that stands for hardware without the feature.
void lockstep_feature(void *probe, const char *name, uint64_t value, uint64_t absent);

// The spaces, one bit each, whose writes the probes report. The default is all of them.
void lockstep_observe(void *probe, unsigned spaces);

// How many cycles the arrays may trail the reported writes. The default is 0.
void lockstep_settle(void *probe, unsigned cycles);

// The spaces, one bit each, that this probe will audit at the end. A run passes only if that audit
// covers all that the model wrote there.
void lockstep_will_audit(void *probe, unsigned spaces);

// `unit` writes DRAM by reading and writing back whole aligned beats of this many bytes, so that it
// races with a host write anywhere in such a beat.
void lockstep_beat(void *probe, unsigned unit, unsigned bytes);

// The probe cannot follow this design. The run is an error, with `reason` as its message.
void lockstep_refuse(void *probe, const char *reason);

enum {
    LOCKSTEP_PASSIVE = 1, // There is no case: the probes load the program and the memories.
    LOCKSTEP_STRICT = 2   // Also check what the specification leaves open, such as reset values.
};
unsigned lockstep_mode(void *probe);

// What a program starts from. Call these after a reset and before the first issue. Only a passive
// co-simulation uses the program and arguments; an NPU's program is the words that it takes.
void lockstep_load_program(void *probe, uint32_t first_word, unsigned count, const uint32_t *data);
void lockstep_load_argument(void *probe, unsigned number, uint32_t value);
// `count` elements, `stride` apart, become the model's contents too.
void lockstep_load(void *probe, unsigned space, uint64_t address, unsigned stride, unsigned count,
                   const uint32_t *data);

// A program starts: out of reset, or after a CHAIN.
void lockstep_begin(void *probe, uint64_t cycle);
// Reset was asserted in mid-run. Instructions in flight are dropped; a begin must follow.
void lockstep_reset(void *probe, uint64_t cycle);
// An instruction is offered and the design is not taking it. The offer stands until the next send,
// issue, reset or withdrawal, and silence meanwhile is a hang. One call for each offer is enough.
void lockstep_offer(void *probe, uint64_t cycle, const uint32_t *data);
// The design has become ready, but the testbench no longer offers anything.
void lockstep_withdraw(void *probe, uint64_t cycle);
// A wrapper took this instruction into its queue. Those sent must be issued, in the same order,
// unless a reset drops them. Report a send before an issue of the same cycle.
void lockstep_send(void *probe, uint64_t cycle, const uint32_t *data);
// Records the timing of a passive run's outermost ports, so that its trace replays to the cycle.
// Call it once when a reset begins, and in each cycle out of reset: after a begin, and before a
// send or an issue. `data` is what the instruction port carries.
enum {
    LOCKSTEP_PORT_IN_RESET = 1,
    LOCKSTEP_PORT_IS_VALID = 2,
    LOCKSTEP_PORT_IS_READY = 4,
    LOCKSTEP_PORT_TAKES_RESULT = 8
};
void lockstep_ports(void *probe, uint64_t cycle, unsigned levels, const uint32_t *data);
// Instructions are issued in program order. Returns the index that names this one from now on.
uint64_t lockstep_issue(void *probe, uint64_t cycle, uint32_t pc, const uint32_t *data);
void lockstep_start(void *probe, uint64_t cycle, uint64_t index, unsigned unit);
// Report an instruction's writes before its done, also within one cycle.
void lockstep_done(void *probe, uint64_t cycle, uint64_t index);

// The length and place of range `k`, from 0, of those that the model writes for an instruction in
// flight; 0 past the last. For a probe that sees state but no write enables. It gives no values.
unsigned lockstep_target(void *probe, uint64_t index, unsigned k, unsigned *space,
                         uint64_t *address);
// How many instructions have been offered, sent or issued, and are not yet done.
uint64_t lockstep_unfinished(void *probe);

// A unit wrote `count` consecutive elements.
void lockstep_write(void *probe, uint64_t cycle, unsigned unit, unsigned space, uint64_t address,
                    unsigned count, const uint32_t *data);
// As lockstep_write, for the elements from `address` whose bit is set in `enables`.
void lockstep_write_masked(void *probe, uint64_t cycle, unsigned unit, unsigned space,
                           uint64_t address, uint64_t enables, const uint32_t *data);
// As lockstep_write, for lanes with an address each: lane k, if enabled, is at `row`, addresses[k].
void lockstep_write_lanes(void *probe, uint64_t cycle, unsigned unit, unsigned space, uint32_t row,
                          uint32_t enables, const uint32_t *addresses, const uint32_t *data);
// Instruction `index` wrote a register.
void lockstep_register(void *probe, uint64_t cycle, uint64_t index, unsigned number,
                       uint32_t value);
// The same for registers of up to 64 bits.
void lockstep_register_wide(void *probe, uint64_t cycle, uint64_t index, unsigned number,
                            uint64_t value);
// The host wrote the DRAM word at byte `address`.
void lockstep_host(void *probe, uint64_t cycle, uint64_t address, uint32_t value);
// The silence is no hang: the testbench is holding the design up, or it is loading a program.
// Call it before a poll.
void lockstep_stall(void *probe, uint64_t cycle);
// The design has output that the testbench is not taking. Call it last before the detach, if so:
// nothing else excuses an instruction that is unfinished at the end.
void lockstep_backpressure(void *probe, uint64_t cycle);
// The slice has stopped and drained. Go on reporting: a later write or error is a divergence.
void lockstep_halt(void *probe, uint64_t cycle);
// The design raised its error flag or broke the handshake rule that `rule` names. In
// "some-name: a sentence", the name alone goes into the signature.
void lockstep_error(void *probe, uint64_t cycle, const char *rule);

enum {
    LOCKSTEP_AUDIT = 1, // Pass the arrays to lockstep_audit, in this cycle or the next.
    LOCKSTEP_STOP = 2,  // The verdict is in: a driver stops the clock.
    LOCKSTEP_FAIL = 4,  // A passive run failed and its report is printed: call $fatal.
    // With LOCKSTEP_AUDIT: of DRAM, the pages written since the last audit are enough.
    LOCKSTEP_RECENT = 8,
    // Given once for each divergence of a passive run that goes on from the next reset.
    LOCKSTEP_DIVERGED = 16
};
// A driver clocks a halted design this long before it resets it. After the last run it goes on
// until LOCKSTEP_STOP, which comes when the design has been quiet for as long.
enum { LOCKSTEP_QUIET_CYCLES = 64 };
// Call at the end of a cycle with a done, halt or error, and when `cycle` reaches the last `*wake`
// (at first 0). Returns what the checker asks of this probe.
unsigned lockstep_poll(void *probe, uint64_t cycle, uint64_t *wake);

// Array contents, `stride` elements apart, to compare with the model. Valid at any time. Call it
// from `final` blocks too, with LOCKSTEP_AT_END as the cycle, when every write has settled.
#define LOCKSTEP_AT_END UINT64_MAX
void lockstep_audit(void *probe, uint64_t cycle, unsigned space, uint64_t address, unsigned stride,
                    unsigned count, const uint32_t *data);

// Steps a page-aligned `*address` up to the next 4096-byte page of DRAM that the model has written,
// ever or since the last audit; 0 if there is none. Audit these and those that the design wrote.
int lockstep_next_written_page(void *probe, int only_recent, uint64_t *address);

// ---- Drivers ----
// A driver is the C++ that clocks a Verilated design. `lockstep` builds the two into a shared
// object, loads it in a process of its own and calls lockstep_design_main once.

typedef struct {
    uint64_t cycle, address; // A byte address. Writes land in order, none before its cycle.
    uint32_t value;
} lockstep_host_write;

typedef struct lockstep_drive {
    int argc;
    const char **argv;    // For Verilator: the binding's plusargs and the mutant's switch.
    uint64_t timing_seed; // Seeds stalls, latencies and the first values of flip-flops.
    uint64_t max_cycles;
    unsigned slice_count;
    size_t run_count; // The driver resets the design between runs; memories are kept.
    int probed;       // 0: no probes and no co-simulation, so the driver calls nothing above.
    // If set, leave dram_out_<s>.bin (plain bytes) and tmem_<s>.hex here at the end.
    const char *final_state_directory;
    const char *wave_path; // If set, write an FST of cycles wave_first..wave_last.
    uint64_t wave_first, wave_last;
    const void *test_case; // Read through the functions below.

    // Set by the driver.
    uint64_t cycles;
    int halted; // Every slice finished its last run.
} lockstep_drive;

void lockstep_design_main(lockstep_drive *drive);

const uint32_t *lockstep_drive_program(const lockstep_drive *drive, size_t run, unsigned slice,
                                       size_t *word_count);
const uint32_t *lockstep_drive_arguments(const lockstep_drive *drive, size_t run); // Eight.
uint64_t lockstep_drive_parameter(const lockstep_drive *drive, const char *name);
const lockstep_host_write *lockstep_drive_host_writes(const lockstep_drive *drive, unsigned slice,
                                                      size_t *count);

// The timing of one instruction at the ports of a design that is fed through valid and ready.
// Cycles count from 0, which is the one after an instruction is taken, or the first out of reset.
typedef struct {
    uint32_t after, cycles;
} lockstep_span;

typedef struct {
    uint32_t gap; // Nothing is offered for this long after the previous instruction is taken.
    // Once it is taken the instruction stays on the port until the next is offered, or, if
    // `has_idle_word`, each word of the port carries `idle_word`.
    uint32_t has_idle_word, idle_word;
    // When results are refused, in rising order. The next instruction's replace them once it is
    // taken.
    const lockstep_span *stalls;
    uint32_t stall_count;
    // The last two count only for the last instruction of a run. If `tail` is not 0, the reset
    // comes in the tail-th cycle after it is taken, finished or not; the last run lasts that long
    // at least.
    uint32_t tail;
    uint32_t reset_cycles; // The length of that reset; 0 leaves it to the driver.
} lockstep_timing;

// The timing of the run's `instruction`; its stalls last until the next call. Returns 0 if the
// case has none, as in a version 1 trace: the driver then draws its own from the timing seed.
int lockstep_drive_timing(const lockstep_drive *drive, size_t run, size_t instruction,
                          lockstep_timing *timing);
unsigned lockstep_drive_instruction_words(const lockstep_drive *drive);
const char *lockstep_drive_isa(const lockstep_drive *drive); // For lockstep_attach.

// The case's first DRAM contents: the 4096-byte page that holds `address`, and a way to step a
// page-aligned `*address` up to the next page that is not all zero (0 if there is none).
const uint8_t *lockstep_drive_dram_page(const lockstep_drive *drive, unsigned slice,
                                        uint64_t address);
int lockstep_drive_next_dram_page(const lockstep_drive *drive, unsigned slice, uint64_t *address);

// For $fatal, $stop and Verilator's own fatal errors: ends the run at once with a verdict.
void lockstep_drive_died(const char *message);
// For a fault of the driver or of its set-up: ends the run at once as an error.
void lockstep_drive_failed(const char *message);

#ifdef __cplusplus
}
#endif

#endif
