# shellcheck shell=bash
# Writes NPU programs by hand, so that tests know the right answer without the model's help.
word() { printf '%08x\n' $(((${4:-0} & 0x3fff) << 18 | ${3:-0} << 14 | ${2:-0} << 10 | $1 << 7 | 0x6b)); }
load_w() { word 0 "$1" "$2" "$3"; } # ROW COLUMN DATA
load_a() { word 1 0 "$1" "$2"; }    # COLUMN DATA
compute() { word 2; }
compute_acc() { word 3; }
swap() { word 4; }
set_prec() { word 5 "$1"; }
nop() { word 7; }

# npu_case DIRECTORY: makes a case of the program on standard input.
npu_case() {
    mkdir -p "$1"
    echo '{"isa": "npu"}' >"$1/case.json"
    cat >"$1/prog_0.hex"
}

# The first known answer. LOAD_W of row r, column c is instruction 1 + 16 r + c; COMPUTE is 274.
row_sums() {
    set_prec 0
    for k in {0..255}; do load_w $((k / 16)) $((k % 16)) $((k / 16 + 1)); done
    swap
    for k in {0..15}; do load_a "$k" 1; done
    compute
}

# Reaches each of the bundled NPU's mutants in turn. The comments give the index.
mutant_tour() {
    nop            # 0
    load_w 1 0 5   # 1, the first LOAD_W
    load_a 0 3     # 2, the first LOAD_A
    load_w 15 1 2  # 3, the first of row 15
    load_a 1 1     # 4
    swap           # 5
    compute        # 6, the first results; acc[15] = 2
    compute_acc    # 7, the first COMPUTE_ACC
    load_a 15 7    # 8, the first of column 15
    load_w 9 15 4  # 9
    swap           # 10, back to bank 0
    compute        # 11; acc[9] = 28, all of it from column 15
    load_a 15 -7   # 12, the first negative INT8
    compute        # 13, the first negative product
    echo 0000026a  # 14, a SWAP but for its opcode
    set_prec 1     # 15
    load_a 0 -8192 # 16, the first INT16
    load_w 0 0 -8192
    swap
    compute                                 # 19; acc[0] = 2^26
    for _ in {20..50}; do compute_acc; done # 50; acc[0] = 2^31
    set_prec 0                              # 51, back to INT8
    nop
}

# Puts the wrapped NPU, its binding and its testbench in $SCRATCH/soc.
make_soc() {
    cp -r rtl_bind/npu/tests/wrapped "$SCRATCH/soc"
    sed 's/^module npu/module mac_array/; s/\bclk\b/ck/g; s/\bnpu_valid\b/in_valid/g; s/\bacc\b/acc_q/g' \
        rtl_bind/demo_npu/rtl/npu.sv >"$SCRATCH/soc/mac_array.sv"
}

# Fills the wrapper's FIFO behind a COMPUTE, and ends with a NOP.
queue_filler() {
    set_prec 0
    load_a 0 5
    compute
    for k in {1..8}; do load_a "$k" "$k"; done
    compute
    nop
}
