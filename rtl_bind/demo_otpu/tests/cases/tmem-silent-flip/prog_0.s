VOP FILL dst=0 b_imm imm=1.0 cols=8
VOP FILL dst=16 b_imm imm=0x3f8014a0 cols=8 # Bits 12:5 are A5, and nothing reads the result.
VOP FILL dst=32 b_imm imm=2.0 cols=8
HALT
